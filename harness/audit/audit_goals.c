/* The audit toward one goal after another, over every cell and every move. */
#include "audit/audit_state.h"

#include "analysis/statistics.h"
#include "base/clock.h"

#include <string.h>

enum { RATIO_SAMPLE = 1 << 18 };

/* In a shorter sweep, reading the clock would outweigh the calls. */
enum { FEWEST_TIMED_CALLS = 100 };

static void note_invalid(finding *validity, gb_bad_estimates bad, gb_point start) {
    if (bad.count > 0 && validity->violations == 0) {
        validity->worst = (violation){
            .cell = bad.from, .goal = bad.to, .estimate = bad.value, .limit = NAN, .start = start};
    }
    validity->violations += bad.count;
}

/* A plugin's doubles are kept as it gave them, so that the report shows its author's numbers. */
static void call_everywhere(const auditor *self, candidate *heuristic, gb_point goal) {
    gb_estimator *estimator = heuristic->estimator;
    audit_activity *activity = self->request.activity;
    activity->estimating = true;
    activity->goal = goal;
    for (size_t i = 0; i < self->result->passable_cells; i++) {
        gb_point from = activity->from = self->passable[i];
        heuristic->estimates[gb_grid_cell(self->map->grid, from)] =
            estimator->estimate
                ? estimator->estimate(estimator->state, from, goal)
                : gb_cost_in_steps(self->map->grid, gb_estimate(estimator, from, goal));
    }
}

static void sift_estimates(const auditor *self, candidate *heuristic, target aim) {
    size_t count = self->result->passable_cells;
    finding *validity = &heuristic->report->findings[PROPERTY_VALID];
    gb_bad_estimates bad = gb_estimator_take_bad_estimates(heuristic->estimator);
    validity->checks += count;
    note_invalid(validity, bad, aim.start);
    for (size_t i = 0; i < count; i++) {
        double *value = &heuristic->estimates[gb_grid_cell(self->map->grid, self->passable[i])];
        if (!isfinite(*value)) {
            note_invalid(validity, (gb_bad_estimates){1, self->passable[i], aim.goal, *value, 0},
                         aim.start);
            *value = NAN;
        } else if (*value < 0) {
            bad.negative++;
            *value = heuristic->report->is_ranking ? *value : 0;
        }
    }
    tally_add(heuristic->report->measures, MEASURE_NEGATIVE,
              (tally){(double)MIN(bad.negative, count), (double)count});
}

gb_status auditor_estimate(auditor *self, candidate *heuristic, target aim, gb_error *error) {
    gb_point goal = aim.goal;
    bool is_new =
        heuristic->report->findings[PROPERTY_VALID].checks == 0 ||
        memcmp(&goal, &heuristic->last.goal, sizeof goal) != 0 ||
        (heuristic->report->sees_start && memcmp(&aim, &heuristic->last, sizeof aim) != 0);
    heuristic->last = aim;
    auditor_attend(self, heuristic);
    int64_t start = preparer_clock_ns(&heuristic->means);
    gb_status status = gb_estimator_prepare_query(heuristic->estimator, aim.start, goal);
    if (status != GB_OK) {
        const char *failure = heuristic->means.report.failure;
        return gb_fail(error, *failure ? GB_FINDING : status, "for the goal %d,%d, %s %s", goal.x,
                       goal.y, heuristic->report->label,
                       *failure ? failure : "could not be prepared");
    }
    if (is_new && heuristic->work != GB_WORK_ONCE && !heuristic->is_stored) {
        note(heuristic, MEASURE_GOAL_NS, (double)(preparer_clock_ns(&heuristic->means) - start));
    }
    int64_t prepared = clock_ns();
    call_everywhere(self, heuristic, goal);
    size_t calls = self->result->passable_cells;
    if (calls >= FEWEST_TIMED_CALLS) {
        note(heuristic, MEASURE_CALL_NS, (double)(clock_ns() - prepared) / (double)calls);
    }
    auditor_attend(self, NULL);
    sift_estimates(self, heuristic, aim);
    return GB_OK;
}

/* A limit of 0 leaves no room for rounding, so the cheapest move lends its own. */
static bool is_above(const auditor *self, double value, double limit) {
    return cost_exceeds(value, limit) &&
           value > REFEREE_ROUNDING *
                       gb_cost_in_steps(self->map->grid, self->map->grid->cheapest[GB_NORTH]);
}

/* A ranking is no distance, and is held only to what it promises. */
static inline void hold(const auditor *self, const candidate *heuristic, property promise,
                        violation claim) {
    finding *found = &heuristic->report->findings[promise];
    if (heuristic->report->is_ranking && !found->promised) {
        return;
    }
    found->checks++;
    if (!is_above(self, claim.estimate, claim.limit)) {
        return;
    }
    if (found->violations++ == 0 ||
        claim.estimate - claim.limit > found->worst.estimate - found->worst.limit) {
        found->worst = claim;
        found->worst.start = heuristic->last.start;
    }
}

static void note_ratio(auditor *self, candidate *heuristic, double ratio) {
    note(heuristic, MEASURE_MEAN_RATIO, ratio);
    note(heuristic, MEASURE_LOWEST_RATIO, ratio);
    note(heuristic, MEASURE_HIGHEST_RATIO, ratio);
    double count = heuristic->report->measures[MEASURE_MEAN_RATIO].count;
    if (count <= RATIO_SAMPLE) {
        g_array_append_val(heuristic->ratios, ratio);
        return;
    }
    /* Heuristics with the same estimates get the same sample. */
    gb_random lot = {self->random.state + (uint64_t)count};
    double place = gb_random_fraction(&lot) * count;
    if (place < RATIO_SAMPLE) {
        g_array_index(heuristic->ratios, double, (size_t)place) = ratio;
    }
}

static void check_cells(auditor *self, candidate *heuristic, gb_point goal) {
    double at_goal = heuristic->estimates[gb_grid_cell(self->map->grid, goal)];
    hold(self, heuristic, PROPERTY_ZERO_AT_GOAL,
         (violation){goal, goal, goal, at_goal, .limit = 0});
    for (size_t i = 0; i < self->result->passable_cells; i++) {
        gb_point from = self->passable[i];
        gb_cell cell = gb_grid_cell(self->map->grid, from);
        double value = heuristic->estimates[cell];
        double distance = self->distances[cell];
        if (isinf(distance) || isnan(value)) {
            continue;
        }
        hold(self, heuristic, PROPERTY_ADMISSIBLE,
             (violation){from, from, goal, value, .limit = distance});
        if (distance > 0 && !heuristic->report->is_ranking) {
            note_ratio(self, heuristic, value / distance);
        }
    }
}

static void check_move(auditor *self, gb_point from, gb_point to, gb_point goal) {
    double cost = referee_move_cost(self->map->judge, from, to);
    if (!isfinite(cost)) {
        return;
    }
    gb_cell here = gb_grid_cell(self->map->grid, from);
    gb_cell there = gb_grid_cell(self->map->grid, to);
    bool leads_closer = cost_exceeds(self->distances[here], self->distances[there]);
    for (size_t i = 0; i < self->result->count; i++) {
        const candidate *heuristic = &self->candidates[i];
        double before = heuristic->estimates[here];
        double after = heuristic->estimates[there];
        hold(self, heuristic, PROPERTY_CONSISTENT,
             (violation){from, to, goal, before, .limit = cost + after});
        if (leads_closer) {
            note(heuristic, MEASURE_AGREEMENT, after < before);
        }
    }
}

static void check_moves(auditor *self, gb_point goal) {
    for (size_t i = 0; i < self->result->passable_cells; i++) {
        gb_point from = self->passable[i];
        for (int32_t y = from.y - 1; y <= from.y + 1; y++) {
            for (int32_t x = from.x - 1; x <= from.x + 1; x++) {
                check_move(self, from, (gb_point){x, y}, goal);
            }
        }
    }
}

/* Every cell against the way through the goal before this one. */
static void check_triangles(auditor *self, candidate *heuristic, gb_point via, gb_point goal) {
    double rest = heuristic->estimates[gb_grid_cell(self->map->grid, via)];
    for (size_t i = 0; i < self->result->passable_cells; i++) {
        gb_cell cell = gb_grid_cell(self->map->grid, self->passable[i]);
        hold(self, heuristic, PROPERTY_TRIANGLE,
             (violation){self->passable[i], via, goal, heuristic->estimates[cell],
                         .limit = heuristic->earlier_estimates[cell] + rest});
    }
}

/* Only cells with a path to the goal count: elsewhere an estimate means nothing. */
static bool exceeds_somewhere(const auditor *self, const candidate *one, const candidate *other) {
    for (size_t i = 0; i < self->result->passable_cells; i++) {
        gb_cell cell = gb_grid_cell(self->map->grid, self->passable[i]);
        if (is_above(self, one->estimates[cell], other->estimates[cell]) &&
            isfinite(self->distances[cell])) {
            return true;
        }
    }
    return false;
}

static void compare_heuristics(auditor *self) {
    for (size_t one = 0; one < self->result->count; one++) {
        for (size_t other = 0; other < self->result->count; other++) {
            bool *exceeds = audit_exceeds(self->result, one, other);
            if (other != one && !*exceeds && audit_compares(self->result, one, other)) {
                *exceeds =
                    exceeds_somewhere(self, &self->candidates[one], &self->candidates[other]);
            }
        }
    }
}

static void note_quantiles(const candidate *heuristic) {
    GArray *ratios = heuristic->ratios;
    for (measure which = 0; which < MEASURE_COUNT && ratios->len > 0; which++) {
        double fraction = audit_measures[which].quantile;
        if (fraction > 0) {
            note(heuristic, which,
                 statistics_quantile((double *)ratios->data, ratios->len, fraction));
        }
    }
}

gb_status audit_goals(auditor *self, gb_error *error) {
    for (size_t index = 0; index < self->result->goal_count; index++) {
        const target *aim = &g_array_index(self->targets, target, index);
        gb_point goal = aim->goal;
        TRY(referee_field(self->map->judge, goal, FIELD_TO_POINT, self->distances, error));
        for (size_t i = 0; i < self->result->count; i++) {
            candidate *heuristic = &self->candidates[i];
            double *spare = heuristic->earlier_estimates;
            heuristic->earlier_estimates = heuristic->estimates;
            heuristic->estimates = spare;
            TRY(auditor_estimate(self, heuristic, *aim, error));
            check_cells(self, heuristic, goal);
            if (index > 0 && heuristic->report->findings[PROPERTY_TRIANGLE].promised) {
                check_triangles(self, heuristic, aim[-1].goal, goal);
            }
        }
        check_moves(self, goal);
        compare_heuristics(self);
    }
    for (size_t i = 0; i < self->result->count; i++) {
        note_quantiles(&self->candidates[i]);
    }
    return GB_OK;
}
