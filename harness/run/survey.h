/* The checks before a run: every input is loaded and every combination accepted before any output
 * exists. Problems are looked at one at a time, and workers load them again. */
#ifndef HARNESS_RUN_SURVEY_H
#define HARNESS_RUN_SURVEY_H

#include "run/progress.h"
#include "run/schedule.h"
#include "run/vetting.h"
#include "store/catalog.h"

typedef struct surveyed_problem {
    uint64_t hash;        /* of its contents and files */
    const char *scenario; /* the file with its published lengths, or NULL */
    size_t ends_on_water; /* queries that have one, where water is blocked */
    fault *broken;        /* NULL unless no algorithm can run on it */
} surveyed_problem;

typedef struct survey {
    const experiment *source;
    catalog *contents;
    surveyed_problem *problems;
    span *spans;     /* by problem: this shard's queries */
    workload total;  /* of this shard */
    problem *only;   /* an experiment's single problem, which need not be loaded twice */
    char **warnings; /* by algorithm: the first that it earned, or NULL */
    GPtrArray *problem_warnings;
} survey;

gb_status survey_create(const experiment *source, shard part, survey **created, gb_error *error);
void survey_destroy(survey *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(survey, survey_destroy)

/* Warns of doubtful files, and of heuristics that are not admissible or not consistent. */
void survey_warn(const survey *self);

/* Like problem_load, but fails if the problem is no longer the one that was surveyed. */
gb_status survey_load(survey *self, size_t index, problem **task, gb_error *error);

#endif
