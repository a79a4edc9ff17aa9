/* Running an experiment into a results file. */
#ifndef HARNESS_RUN_RUN_H
#define HARNESS_RUN_RUN_H

#include "experiment/experiment.h"
#include "run/schedule.h"

typedef struct run_options {
    const char *output;
    const char *command; /* as typed, for the provenance */
    int workers;
    shard part;
    bool resume, force;
    bool instructions; /* the caller has called instructions_enter, unless this is a dry run */
    bool dry_run;      /* make the checks, say what would be run and write nothing */
} run_options;

typedef struct run_end {
    int stopped_by; /* SIGINT or SIGTERM, after which the file is marked as partial; or 0 */
    bool faultless; /* every row was seen, and findings_report would have nothing to say */
} run_end;

/* GB_OK means that the results file is whole, whatever its rows show. */
gb_status run_experiment(const experiment *source, const run_options *options, run_end *end,
                         gb_error *error);

#endif
