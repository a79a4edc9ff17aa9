/* Has one algorithm examined on case after case, in the children of a trial service. */
#ifndef HARNESS_FUZZ_EXAMINER_H
#define HARNESS_FUZZ_EXAMINER_H

#include "fuzz/examination.h"

typedef struct examiner examiner;

/* Both arguments outlive it. */
examiner *examiner_create(const experiment *source, const algorithm *search);
void examiner_destroy(examiner *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(examiner, examiner_destroy)

typedef enum examiner_care {
    EXAMINE_QUICKLY, /* in the process of the case before */
    EXAMINE_AFRESH,  /* in a new one */
    EXAMINE_AS_RUN   /* likewise, and with the whole time limit even if it is known to hang */
} examiner_care;

/* `result` comes with its `wanted` and `rules`, and is otherwise zero. An error is the harness's.
 */
gb_status examine(examiner *self, const fuzz_case *asked, examiner_care care, examination *result,
                  gb_error *error);

/* The same for a problem of any size, in a process of its own. */
gb_status examine_problem(examiner *self, const problem *task, examination *result,
                          gb_error *error);

/* For the first query. Its cost is infinite if there is none. */
gb_status examiner_best_path(examiner *self, const fuzz_case *asked, shown_path *best,
                             gb_error *error);

#endif
