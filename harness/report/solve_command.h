/* The `gridbench solve` command that repeats one query of an experiment. */
#ifndef HARNESS_REPORT_SOLVE_COMMAND_H
#define HARNESS_REPORT_SOLVE_COMMAND_H

#include <glib.h>
#include <gridbench/base.h>

typedef struct solve_reference {
    const char *file;    /* an experiment file, or a results file, which holds its experiment */
    const char *problem; /* as in the results */
    const char *variant; /* NULL or empty for none */
    int64_t query;
    const char *after;         /* the queries to ask first, as --after takes them, or NULL */
    const gb_point *from, *to; /* both given: these ends, in place of `query` */
    const char *label;         /* one of the experiment's algorithms, or NULL */
    const char *beside;        /* a second one, or NULL */
    const char *spec;          /* any other algorithm, or NULL */
} solve_reference;

/* Quoted for a shell, and with --run-code if it needs that. The caller frees it with g_free. */
char *solve_command(const solve_reference *reference);

/* After a space, and quoted if it needs that. */
void append_shell_word(GString *command, const char *word);

#endif
