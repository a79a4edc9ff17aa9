/* Journeys, each of which is one answer. */
#include "trial/kind.h"

#include "journey/agent.h"
#include "process/instructions.h"
#include "store/counters.h"

#include <math.h>

typedef struct journey_trial {
    trial base;
    agent *traveller;
} journey_trial;

static replan_row row_of_plan(size_t index, const plan *made) {
    double optimum = made->judged.settled.optimum;
    return (replan_row){.replan = (int32_t)index,
                        .step = (int32_t)made->made_at.step,
                        .position = made->made_at.position,
                        .changed_cells = (int32_t)made->told.cells,
                        .status = (uint16_t)made->judged.answer.outcome,
                        .check = (uint16_t)made->judged.verdict,
                        .cost = made->judged.answer.cost,
                        .optimal_cost = isfinite(optimum) ? optimum : NAN,
                        .expanded = made->counters.expanded,
                        .generated = made->counters.generated,
                        .time_ns = made->time_ns,
                        .update_ns = made->told.time_ns};
}

static journey_row row_of_journey(const journey_log *log) {
    const plan *first = journey_plan(log, 0);
    journey_row row = {.arrived = log->arrived,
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
        row.slowest_replan_ns = MAX(row.slowest_replan_ns, journey_plan(log, i)->time_ns);
        row.changed_cells += journey_plan(log, i)->told.cells;
    }
    return row;
}

/* Each counter folds as it is declared. It is unknown if one plan does not give it. */
static void fold_counters(const journey_log *log, const gb_config *search, trial_answer *answer) {
    const stored_table *runs = &row_tables[ROWS_RUNS];
    const gb_counter *declared = gb_search_counters(search);
    run_row total = run_row_blank((row_key){0});
    run_row part = total;
    size_t counted = 0;
    for (guint i = 0; i < log->plans->len; i++) {
        const plan *made = journey_plan(log, i);
        if (!made->is_counted) {
            continue;
        }
        part.counters = made->counters;
        memcpy(part.declared, made->declared.values, sizeof made->declared.values);
        if (counted++ == 0) {
            total = part;
            continue;
        }
        for (size_t column = 0; column < runs->column_count; column++) {
            stored_fold(&runs->columns[column], &total, &part);
        }
        for (size_t place = 0; declared[place].name; place++) {
            stored_column column = counter_column_at(place, declared[place].fold);
            stored_fold(&column, &total, &part);
        }
    }
    answer->counters = total.counters;
    memcpy(answer->declared.values, total.declared, sizeof answer->declared.values);
}

/* `details` gets its journey_row and a replan_row for each plan. */
static trial_answer sum_up(const journey_log *log, const gb_config *search, row_batch *details) {
    trial_answer answer = answer_missing(journey_last_plan(log)->judged.answer.outcome);
    answer.time_ns = log->time_ns;
    answer.instructions = log->instructions;
    answer.goal_ns = log->goal_ns;
    answer.is_settled = answer.is_journey = true;
    answer.settled = journey_plan(log, 0)->judged.settled;
    answer.journey_verdict = log->verdict;
    if (log->arrived) {
        answer.walked.cost = log->end.cost;
        answer.walked.length = log->end.distance;
        answer.walked.steps = log->end.moves;
    }
    for (guint i = 0; i < log->plans->len; i++) {
        replan_row replan = row_of_plan(i, journey_plan(log, i));
        row_batch_add(details, ROWS_REPLANS, &replan);
    }
    fold_counters(log, search, &answer);
    journey_row whole = row_of_journey(log);
    if (answer.counters.expanded < 0) {
        whole.expanded = whole.replan_expanded = -1;
    }
    row_batch_add(details, ROWS_JOURNEYS, &whole);
    if (log->reason) {
        details_add_reason(details, log->reason);
    }
    return answer;
}

static gb_status open_journeys(trial *base, const instance *map, gb_error *error) {
    journey_trial *self = (journey_trial *)base;
    TRY(agent_create(map->source, map->task, base->config, &self->traveller, error));
    return trial_attach(base, self->traveller->known->map, self->traveller->known->search, error);
}

static void close_journeys(trial *base) {
    agent_destroy(((journey_trial *)base)->traveller);
}

static gb_status travel(trial *base, const problem_query *query, trial_answer *answer,
                        row_batch *details, gb_error *error) {
    agent *traveller = ((journey_trial *)base)->traveller;
    TRY(agent_travel(traveller, query, error));
    *answer = sum_up(traveller->last, base->config, details);
    if (instructions_counted()) {
        /* A count must not depend on which journeys came before and left the search room enough. */
        int64_t expanded = traveller->last->expanded;
        TRY(agent_travel(traveller, query, error));
        if (traveller->last->expanded == expanded) {
            answer->instructions = traveller->last->instructions;
        }
    }
    return GB_OK;
}

static gb_status record_journey(trial *base, const problem_query *query, recording_request wanted,
                                recording *made, gb_error *error) {
    (void)query, (void)wanted, (void)error;
    const agent *traveller = ((journey_trial *)base)->traveller;
    const journey_log *log = traveller->last;
    const gb_terrain *ground = world_terrain(traveller->outside);
    g_array_append_vals(made->parts[PART_WALK], log->stood->data, log->stood->len);
    g_array_append_vals(made->parts[PART_FIRST_PLAN], log->first_path->data, log->first_path->len);
    g_array_append_vals(made->parts[PART_LAST_MAP], ground->letters,
                        (guint)ground->width * (guint)ground->height);
    g_array_append_vals(made->parts[PART_EDITS], log->edits->data, log->edits->len);
    for (guint i = 0; i < log->plans->len; i++) {
        const plan *each = journey_plan(log, i);
        plan_moment moment = {each->made_at.moves, (int64_t)each->edit_count};
        g_array_append_val(made->parts[PART_PLANS], moment);
    }
    return GB_OK;
}

const trial_kind journey_kind = {.changes_map = true,
                                 .size = sizeof(journey_trial),
                                 .open = open_journeys,
                                 .close = close_journeys,
                                 .ask = travel,
                                 .record = record_journey};
