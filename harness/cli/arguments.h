/* A command's flags and operands, read by popt. */
#ifndef HARNESS_CLI_ARGUMENTS_H
#define HARNESS_CLI_ARGUMENTS_H

#include "base/errors.h"

#include <glib.h>
#include <popt.h>

typedef struct command_syntax {
    const char *operands;       /* for the help: "FILE.h5" */
    size_t least, most;         /* operands */
    struct poptOption *options; /* ends with POPT_TABLEEND */
} command_syntax;

/* `argv[0]` is the command's name. Answers --help itself. `*operands` ends with NULL. They and
 * the flags' strings last as long as the process. */
gb_status arguments_parse(int argc, const char **argv, const command_syntax *syntax,
                          char ***operands, gb_error *error);

/* Lets a block last as long, and returns it. */
void *arguments_keep(void *block);

/* Leaves `*number` alone when `value` is NULL. */
gb_status arguments_number(const char *flag, const char *value, int least, int most, int *number,
                           gb_error *error);

/* The place of a flag's value among `names`, whatever its letter case; 0 when `value` is NULL. */
gb_status arguments_choose(const char *what, const char *value, const char *const *names,
                           size_t count, int *choice, gb_error *error);

#endif
