/* What a run has done and found so far. */
#ifndef HARNESS_RUN_TALLY_H
#define HARNESS_RUN_TALLY_H

#include "run/scoring.h"
#include "run/survey.h"

typedef struct tally {
    workload done;
    bool has_faults;        /* a finding, or a search that was killed */
    int64_t *wrong_lengths; /* by problem */
    int32_t *dependent_on; /* by algorithm: a problem where it depends on earlier queries, plus 1 */
    int64_t startup_ns;
} tally;

tally tally_begin(const survey *surveyed);
void tally_end(tally *self);

/* Counts a worker's batch, and returns its receipt. */
receipt tally_add(tally *self, const row_batch *batch);

/* Warns of scenario files whose lengths do not fit their maps, of algorithms whose answers depend
 * on earlier queries, and of programs that spent most of `worked_ns` on starting. */
void tally_warn(const tally *self, const survey *surveyed, int64_t worked_ns);

#endif
