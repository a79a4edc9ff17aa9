/* The flags that `plot` and `solve --draw` share. */
#ifndef HARNESS_CLI_FIGURE_FLAGS_H
#define HARNESS_CLI_FIGURE_FLAGS_H

#include "cli/arguments.h"
#include "report/gnuplot.h"

typedef struct figure_flags {
    char *title, *note, *width;
    int keep_script;
    struct poptOption table[5]; /* for POPT_ARG_INCLUDE_TABLE */
} figure_flags;

void figure_flags_init(figure_flags *flags);

/* After parsing, for a figure that goes to `path`. The page borrows from the flags. */
gb_status figure_flags_read(const figure_flags *flags, const char *path, figure_page *page,
                            gb_error *error);

#endif
