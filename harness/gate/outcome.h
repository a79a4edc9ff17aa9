/* What `compare`, `race` or `history` found, ready to be shown in any format. */
#ifndef HARNESS_GATE_OUTCOME_H
#define HARNESS_GATE_OUTCOME_H

#include "analysis/breakdown.h"
#include "analysis/regression.h"
#include "report/table.h"

typedef enum gate_format { GATE_TEXT, GATE_MARKDOWN, GATE_JSON, GATE_JUNIT } gate_format;

enum { GATE_FORMAT_COUNT = GATE_JUNIT + 1 };
extern const char *const gate_format_names[GATE_FORMAT_COUNT];
extern const char *const gate_verdict_names[GATE_VERDICT_COUNT];

typedef struct gate_finding {
    gate_verdict verdict;
    const char *commit, *heading;  /* of its step in a history, or NULL */
    const char *algorithm;         /* NULL if it is about none */
    const char *problem, *variant; /* NULL if it is about no single problem */
    int64_t query;                 /* -1 if it is about the whole problem */
    const char *reason;
    const char *command; /* that repeats it, or NULL */
} gate_finding;

/* One algorithm or commit, which is one test in JUnit. */
typedef struct gate_case {
    const char *label;
    gate_verdict verdict;
    const char *message;
} gate_case;

typedef struct gate_outcome {
    const char *command;
    bool strict;                         /* undecided fails */
    const char *incomplete;              /* why it is undecided even if no case is, or NULL */
    const char *old_commit, *new_commit; /* NULL where it is not known */
    const char *summary;
    table *rows;          /* one for each case */
    const char *rows_key; /* their name in JSON */
    table *figures;       /* the numbers behind them, or NULL */
    GArray *cases;        /* gate_case */
    GArray *findings;     /* gate_finding, the worst first */
    GPtrArray *notes;
    GStringChunk *strings;
} gate_outcome;

gate_outcome *gate_outcome_create(const char *command, bool strict);
void gate_outcome_destroy(gate_outcome *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gate_outcome, gate_outcome_destroy)

/* The text lasts as long as the outcome. gate_keep takes it from GLib's allocator. */
const char *gate_keep(gate_outcome *self, char *text);
const char *gate_text(gate_outcome *self, const char *format, ...) GB_PRINTF(2, 3);

void gate_note(gate_outcome *self, const char *format, ...) GB_PRINTF(2, 3);

/* Adds findings that say on which problems and lengths of path an algorithm's `figure` rose. */
void gate_add_breakdown(gate_outcome *self, const char *algorithm, const char *figure,
                        const breakdown *parts, const GPtrArray *problem_names);

/* Puts the worst verdict first, and keeps the order within each. */
void gate_sort_findings(gate_outcome *self);

/* "NAME (VARIANT)", or the name alone. */
const char *gate_problem_text(gate_outcome *self, const char *name, const char *variant);

/* Also adds the reason as a note. */
void gate_set_incomplete(gate_outcome *self, const char *reason);

/* Either may be NULL or empty. */
void gate_outcome_set_commits(gate_outcome *self, const char *old, const char *new);

/* The worst of its cases, and never better than GATE_PASS. */
gate_verdict gate_outcome_verdict(const gate_outcome *self);

/* Prints it to stdout, and returns GB_FINDING if the gate fails. Undecided is also a warning. */
gb_status gate_outcome_print(const gate_outcome *self, gate_format format);

gb_status gate_outcome_save(const gate_outcome *self, gate_format format, const char *path,
                            gb_error *error);

#endif
