/* The trial service: every command has its trials run through it. A service stands for one
 * algorithm. It runs that algorithm in supervised children, so a crash or a hang costs one answer,
 * and it starts a new child whenever one is needed.
 *
 *     service_create      an algorithm
 *     service_load        a problem in memory
 *     service_ask         one query: its rows, path and steps
 *     service_pose,       or many queries, timed in passes
 *       service_pass
 *     service_unload      before the problem is freed
 */
#ifndef HARNESS_TRIAL_SERVICE_H
#define HARNESS_TRIAL_SERVICE_H

#include "process/watchdog.h"
#include "trial/trial.h"

typedef struct service service;

/* `count` of a problem's queries, whose places in problem.queries are `stride` apart. */
typedef struct span {
    size_t problem;
    size_t first, stride, count;
} span;

static inline size_t span_place(const span *queries, size_t position) {
    return queries->first + position * queries->stride;
}

/* The room that several services share for the children that they keep between passes. */
typedef struct service_room {
    int shares; /* the machine's memory is divided among this many rooms */
    size_t children;
    int64_t held_bytes;
} service_room;

/* Only `source` is required. All that it points to outlives the service. */
typedef struct service_definition {
    const experiment *source;
    const algorithm *search; /* NULL for a service that only takes service_call */

    /* A new child inherits the loaded problem. One that is running already makes it again with
     * this, from the `number` and `bytes` of service_problem. Without it, each problem gets new
     * children, as it must if `process_bytes` is to be known. */
    gb_status (*make_problem)(void *user, size_t number, const void *bytes, size_t size,
                              problem **made, gb_error *error);

    size_t most_queries; /* that service_pose takes; 0 is as 1 */
    int32_t repetitions; /* of each; 0 is as 1 */
    service_room *room;  /* NULL to keep every child */
    int64_t spare_bytes; /* that a child may take beyond the problem's memory limit */
    bool is_silent;      /* what its children print is dropped */

    void (*while_waiting)(void *user); /* called a few times a second during a long wait */
    void *user;
} service_definition;

service *service_create(const service_definition *definition);
void service_destroy(service *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(service, service_destroy)

/* Only `task` is required. All that it points to lasts until service_unload. */
typedef struct service_problem {
    const problem *task;
    const instance *map; /* NULL has the child open it, so that no cost model runs in the caller */
    const fault *broken; /* every answer is this fault, and no child is started */

    /* A child that has served another problem will do. Otherwise only one that holds a program with
     * `reuse` goes on. */
    bool takes_any_child;
    size_t number;
    const void *bytes;
    size_t size;

    /* This problem's queries and those that come next, for a heuristic that works in batches. */
    const span *upcoming;
    size_t upcoming_count;
} service_problem;

/* How many upcoming problems an algorithm wants to know of; 1 for most. */
size_t service_lookahead(const algorithm *search);

/* Whether new children for each such problem would take longer than the problems themselves. */
bool is_one_of_many_small(const experiment *source, const problem *task);

/* The search is prepared with the first query. Loading unloads the problem before. */
void service_load(service *self, const service_problem *next);
void service_unload(service *self);

/* Prepares it now. A fault meanwhile is an error here. */
gb_status service_prepare(service *self, gb_error *error);

/* Ends the children, so that the next query meets a search that has seen no other. */
void service_restart(service *self);

/* What has become known about the algorithm on the loaded problem. */
typedef struct service_report {
    double bound; /* gb_search_bound; NaN until it is prepared */
    preparation figures;
    int64_t process_bytes; /* -1 if unknown, as in a child that has served another problem */
    bool time_is_unknown;  /* as in its algorithm */
    bool preparation_disturbed;
    bool works_per_start, works_per_goal; /* its heuristics, if they have any such work */
    bool depends_on_earlier;              /* see answers_differ */
    int64_t busy_ns;                      /* in passes since service_pose */
    int64_t startup_ns;     /* spent on starting programs without `reuse`, on all problems */
    bool cost_model_failed; /* it crashed or hung */
    gb_error refusal;       /* with which the preparation failed; its status is GB_OK for none */
} service_report;

service_report service_findings(const service *self);
double service_bound(const service *self); /* the same figure alone */

/* Its problem and algorithm are left to the caller. `goal_ns` is the work for all goals. */
preparation_row report_preparation_row(const service_report *report, int64_t goal_ns);

/* --- One query --- */

typedef struct service_reply {
    trial_answer answer; /* with the referee's truth, unless the child died */
    row_batch *rows;     /* judged, as a results file would hold them, with a key of zeros */
    recording shown;
} service_reply;

typedef struct ask_options {
    bool warms_up;    /* for a time that is fit to be shown */
    bool is_unjudged; /* the optimum is not looked for */
    recording_request shown;
} ask_options;

/* A crash, a hang or a failed preparation is an answer. An error is a failure of the harness.
 * `reply` is zeroed before, and cleared afterwards even if this fails. */
gb_status service_ask(service *self, const problem_query *query, ask_options options,
                      service_reply *reply, gb_error *error);
void service_reply_clear(service_reply *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(service_reply, service_reply_clear)

const run_row *reply_row(const service_reply *self);
const char *reply_reason(const service_reply *self); /* of a fault; NULL if there is none */

/* --- Many queries, timed --- */

/* Forgets the queries before, and their answers. A query is then known by its position. */
void service_pose(service *self, const problem_query *queries, size_t count);

typedef struct pass_request {
    size_t first, end;                        /* positions */
    int32_t first_repetition, end_repetition; /* all in one repetition_block */
    int64_t budget_ns; /* after which no further query is begun; 0 for no limit */
    bool warms_up;
    int core; /* to begin on, plus one; 0 for any */
} pass_request;

/* Gets those answers that are still missing. Each block of repetitions has a child of its own,
 * unless the preparation is too long to be paid for again. Under a budget, `request->end` may be
 * lowered to a position that was not reached. */
gb_status service_pass(service *self, pass_request *request, gb_error *error);

/* Whether all repetitions of a query are answered. It may be asked during a pass. */
bool service_has_answered(const service *self, size_t position);

/* `*details` may become NULL. Both last until service_pose. */
const trial_answer *service_answer(service *self, size_t position, int32_t repetition,
                                   const row_batch **details);

/* --- Other work with foreign code --- */

/* It runs in the child, under the deadlines that it sets. `bytes` comes from the caller, and goes
 * back as the work leaves it. */
typedef gb_status service_work(const service_definition *definition, const instance *map,
                               GByteArray *bytes, gb_error *error);

/* Returns what the work does. If the child dies, `*died` says how and the status is GB_OK;
 * otherwise its outcome is GB_SOLVED. */
gb_status service_call(service *self, service_work *work, GByteArray *bytes, fault *died,
                       gb_error *error);

#endif
