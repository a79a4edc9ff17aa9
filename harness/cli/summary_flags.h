/* The flags that `table` and `report` share. */
#ifndef HARNESS_CLI_SUMMARY_FLAGS_H
#define HARNESS_CLI_SUMMARY_FLAGS_H

#include "analysis/choice.h"
#include "cli/arguments.h"
#include "report/summary.h"

typedef struct summary_flags {
    char **by, **where, **algorithms, **columns, **definitions;
    char *baseline, *statistic, *claims, *wide, *average, *choose_on, *sort;
    int strict, no_intervals;
    setting_choice choice;
    struct poptOption table[15]; /* for POPT_ARG_INCLUDE_TABLE */
} summary_flags;

void summary_flags_init(summary_flags *flags);
static inline void summary_flags_clear(summary_flags *flags) {
    setting_choice_clear(&flags->choice);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(summary_flags, summary_flags_clear)

/* A list may be given by repeating its flag, with commas, or both. */
void split_at_commas(char ***list);

/* The condition borrows `text`, and spoils it. */
gb_status read_condition(const char *flag, char *text, condition *result, gb_error *error);

/* The first of the columns `names` that is no count; `expanded` if there is none. */
gb_status first_measure(const results *file, const char *const *names, statistic general,
                        measure *found, gb_error *error);

/* After parsing. The options borrow from the flags. */
gb_status summary_flags_read(summary_flags *flags, summary_options *options, gb_error *error);

/* Then defines the file's metrics and the flags'. With --choose-on, it narrows the options to the
 * chosen settings and the other queries. The first metric among `names`, which may be NULL,
 * decides. */
gb_status summary_flags_choose(summary_flags *flags, const results *file, const char *const *names,
                               summary_options *options, gb_error *error);

/* Help that `plot` has too. */
#define HELP_WHERE                                                                                \
    "keep only what has this value, or lies in a range such as 10..20; KEY!=VALUE drops it; may " \
    "be repeated"
#define HELP_STATISTIC STATISTIC_NAMES "; mean by default"
#define HELP_AVERAGE "give equal weight to all queries (the default), maps or seeds"
#define HELP_DEFINE \
    "a metric of your own, such as 'saved=1 - expanded / baseline.expanded'; may be repeated"
#define HELP_CHOOSE_ON \
    "pick each algorithm's best swept setting on these queries, and show it on the others"

#endif
