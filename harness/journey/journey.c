#include "journey/journey.h"

#include "journey/patched.h"
#include "journey/walker.h"
#include "problems/queries.h"
#include "process/instructions.h"
#include "trial/smoothing.h"

#include <math.h>

/* It has one of the two. */
struct traveller {
    walker *journeys;
    patched *scenario;
};

gb_status traveller_create(const experiment *source, const problem *task, const gb_config *config,
                           traveller **created, gb_error *error) {
    traveller self = {0};
    if (task->journey) {
        TRY(walker_create(source, task, config, &self.journeys, error));
    } else {
        TRY(patched_create(source, task, config, &self.scenario, error));
    }
    *created = g_memdup2(&self, sizeof self);
    return GB_OK;
}

void traveller_destroy(traveller *self) {
    if (self) {
        walker_destroy(self->journeys);
        patched_destroy(self->scenario);
        g_free(self);
    }
}

preparation traveller_preparation(const traveller *self) {
    return stage_preparation(self->journeys ? self->journeys->known : self->scenario->known);
}

static double finite_or_missing(double value) {
    return isfinite(value) ? value : NAN;
}

static run_row begin_row(row_key key, const problem_query *query, double optimum) {
    run_row row = run_row_blank(key);
    row.start = query->start;
    row.goal = query->goal;
    row.bucket = query->bucket;
    if (row.bucket < 0 && isfinite(optimum)) {
        row.bucket = (int32_t)MIN(optimum / BUCKET_WIDTH, INT32_MAX);
    }
    return row;
}

static void add_failure(row_batch *rows, row_key key, const char *reason) {
    if (reason) {
        failure_row failure = {.key = key};
        g_strlcpy(failure.reason, reason, sizeof failure.reason);
        row_batch_add(rows, ROWS_FAILURES, &failure);
    }
}

static gb_status run_patched(patched *scenario, const problem_query *query, row_key key,
                             row_batch *rows, traveller_notes *notes, gb_error *error) {
    measurement measured;
    walk answer;
    TRY(patched_find(scenario, query, &measured, &answer, error));
    stage *known = scenario->known;
    smoothed_path smoothed = {0};
    if (scenario->smoother && answer.outcome == GB_SOLVED && answer.fault == PATH_SOUND &&
        !smoothing_measure(scenario->smoother, &known->terrain, &measured.result->path,
                           &smoothed)) {
        answer = walk_without_path(GB_MEMORY_LIMIT);
    }
    judgement judged = {.answer = answer};
    TRY(stage_settle(known, query->start, query->goal, query, &judged, error));
    g_autofree char *reason = stage_check(known, &judged);

    run_row row = begin_row(key, query, judged.settled.optimum);
    run_row_set_published(&row, query->published_text);
    row.status = (uint8_t)answer.outcome;
    row.check = (uint8_t)judged.verdict;
    row.cost = answer.cost;
    row.optimal_cost = finite_or_missing(judged.settled.optimum);
    row.length = answer.length;
    row.steps = answer.steps;
    row.counters = measured.result->counters;
    row.time_ns = measured.time_ns;
    row.instructions = measured.instructions;
    const char *curve_fault = smoothing_record(&smoothed, &row, rows);
    row_batch_add(rows, ROWS_RUNS, &row);
    add_failure(rows, key, reason ? reason : curve_fault);
    *notes = (traveller_notes){measured.goal_ns, judged.settled.published_wrong};
    return GB_OK;
}

static replan_row row_of_plan(row_key key, size_t index, const plan *made) {
    return (replan_row){.key = key,
                        .replan = (int32_t)index,
                        .step = (int32_t)made->made_at.step,
                        .position = made->made_at.position,
                        .changed_cells = (int32_t)made->told.cells,
                        .status = (uint16_t)made->judged.answer.outcome,
                        .check = (uint16_t)made->judged.verdict,
                        .cost = made->judged.answer.cost,
                        .optimal_cost = finite_or_missing(made->judged.settled.optimum),
                        .expanded = made->counters.expanded,
                        .generated = made->counters.generated,
                        .time_ns = made->time_ns,
                        .update_ns = made->told.time_ns};
}

static journey_row row_of_journey(row_key key, const trip *log) {
    const plan *first = trip_plan(log, 0);
    journey_row row = {.key = key,
                       .arrived = log->arrived,
                       .replans = (int32_t)log->plans->len - 1,
                       .steps = log->end.moves,
                       .waits = log->end.step - log->end.moves,
                       .distance = log->end.distance,
                       .cost = log->end.cost,
                       .expanded = log->expanded,
                       .time_ns = log->time_ns,
                       .replan_expanded = log->expanded - MAX(first->counters.expanded, 0),
                       .replan_time_ns = log->time_ns - first->time_ns};
    for (guint i = 1; i < log->plans->len; i++) {
        row.slowest_replan_ns = MAX(row.slowest_replan_ns, trip_plan(log, i)->time_ns);
        row.changed_cells += trip_plan(log, i)->told.cells;
    }
    return row;
}

/* Work adds up over the plans, and space is that of the largest. */
static void add_counters(gb_counters *total, const gb_counters *more) {
    total->expanded = counter_sum(total->expanded, more->expanded);
    total->generated = counter_sum(total->generated, more->generated);
    total->reopened = counter_sum(total->reopened, more->reopened);
    total->scanned = counter_sum(total->scanned, more->scanned);
    total->peak_open = MAX(total->peak_open, more->peak_open);
    total->memory_bytes = MAX(total->memory_bytes, more->memory_bytes);
}

static gb_status run_journey(walker *journeys, const problem_query *query, row_key key,
                             row_batch *rows, traveller_notes *notes, gb_error *error) {
    const trip *log = NULL;
    if (instructions_counted()) {
        /* A count must not depend on which journeys came before and left the search room enough. */
        TRY(walker_travel(journeys, query, &log, error));
    }
    TRY(walker_travel(journeys, query, &log, error));

    run_row row = begin_row(key, query, trip_plan(log, 0)->judged.settled.optimum);
    row.status = (uint8_t)trip_last_plan(log)->judged.answer.outcome;
    row.check = (uint8_t)log->verdict;
    row.time_ns = log->time_ns;
    row.instructions = log->instructions;
    if (log->arrived) {
        row.cost = log->end.cost;
        row.length = log->end.distance;
        row.steps = log->end.moves;
    }
    for (guint i = 0; i < log->plans->len; i++) {
        replan_row replan = row_of_plan(key, i, trip_plan(log, i));
        row_batch_add(rows, ROWS_REPLANS, &replan);
        add_counters(&row.counters, &trip_plan(log, i)->counters);
    }
    journey_row whole = row_of_journey(key, log);
    row_batch_add(rows, ROWS_JOURNEYS, &whole);
    row_batch_add(rows, ROWS_RUNS, &row);
    add_failure(rows, key, log->reason);
    *notes = (traveller_notes){.goal_ns = log->goal_ns};
    return GB_OK;
}

gb_status traveller_run(traveller *self, const problem_query *query, row_key key, row_batch *rows,
                        traveller_notes *notes, gb_error *error) {
    if (self->journeys) {
        return run_journey(self->journeys, query, key, rows, notes, error);
    }
    return run_patched(self->scenario, query, key, rows, notes, error);
}
