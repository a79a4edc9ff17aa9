/* The audit toward one goal after another, over every cell and every move. */
#include "audit/audit_state.h"

#include "analysis/statistics.h"
#include "base/clock.h"

#include <math.h>

enum { RATIO_SAMPLE = 1 << 18 };

/* In a shorter sweep, reading the clock would outweigh the calls. */
enum { FEWEST_TIMED_CALLS = 100 };

const double audit_quantile_fractions[AUDIT_QUANTILES] = {0, 0.05, 0.25, 0.5, 0.75, 0.95, 1};

static void note_invalid(finding *validity, gb_bad_estimates bad) {
    if (bad.count > 0 && validity->violations == 0) {
        validity->worst =
            (violation){.cell = bad.from, .goal = bad.to, .estimate = bad.value, .limit = NAN};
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

gb_status auditor_estimate(auditor *self, candidate *heuristic, gb_point goal, gb_error *error) {
    auditor_attend(self, heuristic);
    int64_t start = search_clock_ns(&heuristic->memory);
    gb_status status = gb_estimator_prepare_goal(heuristic->estimator, goal);
    if (status != GB_OK) {
        if (heuristic->said.failure[0]) {
            return gb_fail(error, GB_FINDING, "for the goal %d,%d, %s %s", goal.x, goal.y,
                           heuristic->report->label, heuristic->said.failure);
        }
        return gb_fail(error, status, "%s could not prepare for the goal %d,%d",
                       heuristic->report->label, goal.x, goal.y);
    }
    heuristic->goal_ns += search_clock_ns(&heuristic->memory) - start;
    int64_t prepared = clock_ns();
    call_everywhere(self, heuristic, goal);
    /* The first goals also pay for the pages of the array, so the fastest sweep counts. */
    size_t calls = self->result->passable_cells;
    double call_ns =
        calls < FEWEST_TIMED_CALLS ? NAN : (double)(clock_ns() - prepared) / (double)calls;
    auditor_attend(self, NULL);

    audited *report = heuristic->report;
    report->call_ns = heuristic->goals == 0 ? call_ns : fmin(report->call_ns, call_ns);
    heuristic->goals++;
    report->goal_ns =
        heuristic->prepares_goals ? (double)heuristic->goal_ns / (double)heuristic->goals : NAN;

    finding *validity = &report->findings[PROPERTY_VALID];
    validity->checks += self->result->passable_cells;
    note_invalid(validity, gb_estimator_take_bad_estimates(heuristic->estimator));
    for (size_t i = 0; i < self->result->passable_cells; i++) {
        double *value = &heuristic->estimates[gb_grid_cell(self->map->grid, self->passable[i])];
        if (!isfinite(*value) || *value < 0) {
            note_invalid(validity, (gb_bad_estimates){1, self->passable[i], goal, *value, 0});
            *value = NAN;
        }
    }
    return GB_OK;
}

/* A limit of 0 leaves no room for rounding, so the cheapest move lends its own. */
static bool is_above(const auditor *self, double value, double limit) {
    return cost_exceeds(value, limit) &&
           value > REFEREE_ROUNDING *
                       gb_cost_in_steps(self->map->grid, self->map->grid->cheapest[GB_NORTH]);
}

static inline void hold(const auditor *self, finding *found, violation claim) {
    found->checks++;
    if (!is_above(self, claim.estimate, claim.limit)) {
        return;
    }
    if (found->violations++ == 0 ||
        claim.estimate - claim.limit > found->worst.estimate - found->worst.limit) {
        found->worst = claim;
    }
}

static void note_ratio(auditor *self, candidate *heuristic, double ratio) {
    heuristic->ratio_sum += ratio;
    heuristic->lowest_ratio = fmin(heuristic->lowest_ratio, ratio);
    heuristic->highest_ratio = fmax(heuristic->highest_ratio, ratio);
    if (heuristic->ratio_count++ < RATIO_SAMPLE) {
        g_array_append_val(heuristic->ratios, ratio);
        return;
    }
    /* Heuristics with the same estimates get the same sample. */
    gb_random lot = {self->random.state + heuristic->ratio_count};
    double place = gb_random_fraction(&lot) * (double)heuristic->ratio_count;
    if (place < RATIO_SAMPLE) {
        g_array_index(heuristic->ratios, double, (size_t)place) = ratio;
    }
}

static void check_cells(auditor *self, candidate *heuristic, gb_point goal) {
    finding *findings = heuristic->report->findings;
    double at_goal = heuristic->estimates[gb_grid_cell(self->map->grid, goal)];
    hold(self, &findings[PROPERTY_ZERO_AT_GOAL], (violation){goal, goal, goal, at_goal, 0});
    for (size_t i = 0; i < self->result->passable_cells; i++) {
        gb_point from = self->passable[i];
        gb_cell cell = gb_grid_cell(self->map->grid, from);
        double value = heuristic->estimates[cell];
        double distance = self->distances[cell];
        if (isinf(distance) || isnan(value)) {
            continue;
        }
        hold(self, &findings[PROPERTY_ADMISSIBLE], (violation){from, from, goal, value, distance});
        if (distance > 0) {
            note_ratio(self, heuristic, value / distance);
        }
    }
}

static void check_move(auditor *self, gb_point from, gb_point to, gb_point goal) {
    double cost = referee_move_cost(self->map->judge, from, to);
    for (size_t i = 0; isfinite(cost) && i < self->result->count; i++) {
        const candidate *heuristic = &self->candidates[i];
        double before = heuristic->estimates[gb_grid_cell(self->map->grid, from)];
        double after = heuristic->estimates[gb_grid_cell(self->map->grid, to)];
        hold(self, &heuristic->report->findings[PROPERTY_CONSISTENT],
             (violation){from, to, goal, before, cost + after});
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
    finding *found = &heuristic->report->findings[PROPERTY_TRIANGLE];
    double rest = heuristic->estimates[gb_grid_cell(self->map->grid, via)];
    for (size_t i = 0; i < self->result->passable_cells; i++) {
        gb_cell cell = gb_grid_cell(self->map->grid, self->passable[i]);
        hold(self, found,
             (violation){self->passable[i], via, goal, heuristic->estimates[cell],
                         heuristic->earlier_estimates[cell] + rest});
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
        bool *exceeds = self->result->heuristics[one].exceeds;
        for (size_t other = 0; other < self->result->count; other++) {
            if (other != one && !exceeds[other]) {
                exceeds[other] =
                    exceeds_somewhere(self, &self->candidates[one], &self->candidates[other]);
            }
        }
    }
}

static void summarise_ratios(candidate *heuristic) {
    audited *report = heuristic->report;
    GArray *ratios = heuristic->ratios;
    report->mean_ratio = ratios->len ? heuristic->ratio_sum / (double)heuristic->ratio_count : NAN;
    for (int i = 1; i + 1 < AUDIT_QUANTILES; i++) {
        report->ratio_quantiles[i] =
            statistics_quantile((double *)ratios->data, ratios->len, audit_quantile_fractions[i]);
    }
    report->ratio_quantiles[0] = heuristic->lowest_ratio;
    report->ratio_quantiles[AUDIT_QUANTILES - 1] = heuristic->highest_ratio;
}

gb_status audit_goals(auditor *self, gb_error *error) {
    for (size_t index = 0; index < self->result->goal_count; index++) {
        gb_point goal = self->goals[index];
        TRY(referee_field(self->map->judge, goal, FIELD_TO_POINT, self->distances, error));
        for (size_t i = 0; i < self->result->count; i++) {
            candidate *heuristic = &self->candidates[i];
            double *spare = heuristic->earlier_estimates;
            heuristic->earlier_estimates = heuristic->estimates;
            heuristic->estimates = spare;
            TRY(auditor_estimate(self, heuristic, goal, error));
            check_cells(self, heuristic, goal);
            if (index > 0 && heuristic->report->findings[PROPERTY_TRIANGLE].promised) {
                check_triangles(self, heuristic, self->goals[index - 1], goal);
            }
        }
        check_moves(self, goal);
        compare_heuristics(self);
    }
    for (size_t i = 0; i < self->result->count; i++) {
        summarise_ratios(&self->candidates[i]);
    }
    return GB_OK;
}
