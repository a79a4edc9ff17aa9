#include "trial/answer.h"

#include "problems/queries.h"
#include "trial/anytime_rows.h"

#include <math.h>
#include <string.h>

/* Cold caches do not make a query this much slower, in both ways at once. */
enum { COLD_FACTOR = 4, COLD_NS = 200000 };

trial_answer answer_missing(gb_outcome outcome) {
    return (trial_answer){.walked = walk_without_path(outcome),
                          .counters = gb_counters_unknown(),
                          .declared = declared_counts_unknown(),
                          .time_ns = -1,
                          .instructions = -1,
                          .start_estimate = NAN};
}

gb_status answer_settle(trial_answer *answer, const instance *map, const problem_query *query,
                        gb_error *error) {
    best_answer best = {0};
    best_answer_add(&best, &answer->walked);
    answer->is_settled = true;
    return instance_settle(map, query, best, &answer->settled, error);
}

static bool both_answered(const trial_answer *first, const trial_answer *again) {
    return first->walked.outcome <= GB_BLOCKED_ENDPOINT &&
           again->walked.outcome <= GB_BLOCKED_ENDPOINT;
}

static bool is_worse(const walk *one, const walk *other) {
    return walk_is_legal_path(other) &&
           (!walk_is_legal_path(one) || cost_exceeds(one->cost, other->cost));
}

bool answers_differ(const trial_answer *first, const trial_answer *again) {
    return both_answered(first, again) &&
           (is_worse(&first->walked, &again->walked) || is_worse(&again->walked, &first->walked) ||
            first->counters.expanded != again->counters.expanded ||
            first->counters.generated != again->counters.generated ||
            first->counters.scanned != again->counters.scanned);
}

bool first_answer_stands(const trial_answer *first, const trial_answer *again) {
    if (again->walked.outcome == GB_CRASHED) {
        return false;
    }
    bool much_faster = first->disturbed != DISTURBED && again->time_ns >= 0 &&
                       first->time_ns > again->time_ns * COLD_FACTOR + COLD_NS;
    bool became_wrong = both_answered(first, again) && is_worse(&again->walked, &first->walked);
    return !became_wrong && (much_faster || answers_differ(first, again));
}

static void add_failure(row_batch *rows, row_key key, const char *reason) {
    failure_row row = {.key = key};
    g_autofree char *valid = g_utf8_make_valid(reason, -1);
    g_strlcpy(row.reason, valid, sizeof row.reason);
    const char *whole_end = NULL;
    g_utf8_validate(row.reason, -1, &whole_end);
    memset(row.reason + (whole_end - row.reason), 0, strlen(whole_end));
    row_batch_add(rows, ROWS_FAILURES, &row);
}

void details_add_reason(row_batch *details, const char *reason) {
    add_failure(details, (row_key){0}, reason);
}

static void add_details(const row_batch *details, row_key key, row_batch *rows) {
    for (row_kind kind = ROWS_RUNS + 1; details && kind < ROW_KIND_COUNT; kind++) {
        GArray *target = rows->rows[kind];
        guint first = target->len;
        g_array_append_vals(target, details->rows[kind]->data, details->rows[kind]->len);
        for (guint i = first; i < target->len; i++) {
            memcpy(target->data + i * row_size(kind), &key, sizeof key);
        }
    }
}

static void add_smoothing(const smoothed_path *figures, row_key key, row_batch *rows) {
    const curve_verdict *curve = &figures->verdict;
    smoothing_row row = {.key = key,
                         .waypoints = figures->waypoints,
                         .check = curve->valid ? CHECK_OK : CHECK_INVALID_PATH,
                         .length_before = curve->before.length,
                         .length_after = curve->after.length,
                         .turning_before = curve->before.turning,
                         .turning_after = curve->after.turning,
                         .clearance_before = curve->before.clearance,
                         .clearance_after = curve->after.clearance,
                         .time_ns = figures->time_ns};
    row_batch_add(rows, ROWS_SMOOTHINGS, &row);
}

static run_row *add_run_row(const trial_answer *answer, const answered_query *asked,
                            const truth *settled, row_batch *rows) {
    const problem_query *query = asked->query;
    GArray *runs = g_array_append_vals(rows->rows[ROWS_RUNS], row_blank(ROWS_RUNS), 1);
    run_row *row = &g_array_index(runs, run_row, runs->len - 1);
    row->key = asked->key;
    row->published_decimals = 0;
    row->start = query->start;
    row->goal = query->goal;
    row->bucket = query->bucket;
    if (row->bucket < 0 && isfinite(settled->optimum)) {
        row->bucket = (int32_t)MIN(settled->optimum / BUCKET_WIDTH, INT32_MAX);
    }
    row->status = (uint8_t)answer->walked.outcome;
    row->cost = answer->walked.cost;
    row->length = answer->walked.length;
    row->steps = answer->walked.steps;
    row->turns = (int32_t)MIN(answer->walked.turns, INT32_MAX);
    row->turning = answer->walked.turning;
    row->counters = answer->counters;
    row->start_estimate = answer->start_estimate;
    int64_t negative = (int64_t)answer->walked.bad_estimates.negative;
    row->negative_estimates = negative > 0 || !isnan(answer->start_estimate) ? negative : -1;
    for (size_t i = 0; asked->search && i < asked->search->counter_count; i++) {
        counter_place place = asked->search->counters[i];
        row->declared[place.shared] = answer->declared.values[place.own];
    }
    row->time_ns = answer->time_ns;
    row->instructions = answer->instructions;
    row->total_time_ns = answer->time_ns < 0 ? -1 : answer->time_ns + answer->goal_ns;
    row->disturbed = answer->disturbed == DISTURBANCE_UNKNOWN ? -1 : answer->disturbed == DISTURBED;
    if (answer->is_journey) {
        row->check = (uint8_t)answer->journey_verdict; /* no one optimum holds for its whole way */
    } else {
        row->check = (uint8_t)referee_check(&answer->walked, asked->bound, settled);
        row->optimal_cost = isfinite(settled->optimum) ? settled->optimum : NAN;
        run_row_set_published(row, query->published_text);
    }
    return row;
}

const run_row *answer_add_rows(const trial_answer *answer, const row_batch *details,
                               const answered_query *asked, row_batch *rows) {
    const truth *settled = answer->is_settled ? &answer->settled : &asked->settled;
    run_row *row = add_run_row(answer, asked, settled, rows);
    guint first_solution = rows->rows[ROWS_SOLUTIONS]->len;
    add_details(details, asked->key, rows);
    if (asked->search && asked->search->time_is_unknown) {
        row->time_ns = row->total_time_ns = row->instructions = -1;
        row->disturbed = -1;
        for (guint i = first_solution; i < rows->rows[ROWS_SOLUTIONS]->len; i++) {
            g_array_index(rows->rows[ROWS_SOLUTIONS], solution_row, i).time_ns = -1;
        }
    }
    bool explained = details && details->rows[ROWS_FAILURES]->len > 0;
    if (!explained && check_is_finding(row->check)) {
        g_autofree char *reason = referee_explain(&answer->walked, asked->bound, settled);
        add_failure(rows, row->key, reason);
    }
    g_autofree char *broken = NULL;
    check of_solutions =
        anytime_judge(rows->rows[ROWS_SOLUTIONS], first_solution, settled, &broken);
    if (check_is_finding(of_solutions) && !run_row_is_finding(row)) {
        row->check = (uint8_t)of_solutions;
        if (broken && !explained) {
            add_failure(rows, row->key, broken);
        }
    }
    if (answer->smoothed.waypoints > 0) {
        add_smoothing(&answer->smoothed, row->key, rows);
        if (!answer->smoothed.verdict.valid && !run_row_is_finding(row)) {
            row->check = CHECK_INVALID_PATH;
            add_failure(rows, row->key, "its smoothed curve touches an obstacle");
        }
    }
    return row;
}
