/* ARA*: rounds of weighted A* with a falling weight, each of which goes on from the nodes of the
 * one before. A round expands a node at most once: one that is improved after that waits for the
 * next. With a consistent heuristic a round's path costs at most its weight times the optimum. With
 * an admissible one, the last path is optimal; the round of weight 1 reopens at once, since it
 * would otherwise be repeated for every reopening in a chain. Likhachev, Gordon and Thrun, "ARA*:
 * Anytime A* with Provable Bounds on Sub-Optimality", 2003. */
#include <gridbench/anytime.h>

#include "../../core/fraction.h"
#include "../../core/side.h"

/* The weights are fractions over `one`, so that ties are exact. */
typedef struct schedule {
    gb_cost one, first, step;
} schedule;

typedef struct arastar {
    gb_side side;
    schedule weights;
    uint32_t round;
    uint32_t *expanded_in; /* by cell: the last round that expanded it */
    gb_heap waiting;       /* in no order: the paper's INCONS, and between rounds all open nodes */

    /* Of the query in progress. */
    gb_query query;
    gb_result *result;
    gb_cell goal;
    gb_cost weight;
    gb_cost floor;    /* the optimum is at least this */
    double promised;  /* the best path costs at most this times the optimum */
    double published; /* the bound of the last solution */
    int64_t peak_open;
    uint32_t peak_waiting;
} arastar;

static gb_cost key_of(const arastar *self, gb_cost g, gb_cost h) {
    return self->weights.one * g + self->weight * h;
}

static gb_cost goal_g(const arastar *self) {
    return gb_side_has_reached(&self->side, self->goal) ? gb_side_g(&self->side, self->goal)
                                                        : GB_COST_INFINITE;
}

/* There is room for eight more nodes to wait. */
GB_INLINE void expand(arastar *self, gb_queued entry, bool plain) {
    gb_side *side = &self->side;
    self->expanded_in[entry.cell] = self->round;
    for (gb_expansion from = gb_side_expand(side, entry.cell, entry.g, plain); from.moves;) {
        gb_way way = gb_side_take_way(side, &from, plain);
        gb_cost h = gb_side_estimate(side, way.point, plain);
        gb_side_open(side, way, h, plain);
        if (self->expanded_in[way.cell] == self->round && self->weight > self->weights.one) {
            self->waiting.entries[self->waiting.count++] = (gb_entry){.g = way.g, .cell = way.cell};
        } else {
            gb_queue_push_successor(&side->open,
                                    (gb_queued){key_of(self, way.g, h), way.cell, way.g});
        }
    }
    int64_t open = gb_side_open_count(side);
    self->peak_open = open > self->peak_open ? open : self->peak_open;
}

/* The paper's ImprovePath: expands until no key is below the goal's. GB_SOLVED, or a limit. */
GB_INLINE gb_outcome improve_path(arastar *self, bool plain) {
    gb_side *side = &self->side;
    for (const gb_queued *first = gb_side_first(side); first; first = gb_side_first(side)) {
        if (gb_side_has_reached(side, self->goal) &&
            first->key >= key_of(self, gb_side_g(side, self->goal), 0)) {
            break;
        }
        if (GB_RARELY(gb_limit_reached(&self->query, side->expanded))) {
            return gb_limit_outcome(&self->query, side->expanded);
        }
        if (GB_RARELY(!gb_heap_reserve(&self->waiting, 8))) {
            return GB_MEMORY_LIMIT;
        }
        expand(self, gb_queue_take(&side->open), plain);
    }
    return side->open.out_of_memory ? GB_MEMORY_LIMIT : GB_SOLVED;
}

/* Keeps the waiting nodes that could lead to a cheaper path, each with its h for a key, and raises
 * the floor to their least g + h. Returns the weight above which a round would expand none. */
static double sift_waiting(arastar *self) {
    gb_side *side = &self->side;
    gb_heap *waiting = &self->waiting;
    gb_cost best = goal_g(self);
    gb_cost least_f = best;
    double useful = 0;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < waiting->count; i++) {
        gb_entry entry = waiting->entries[i];
        if (gb_side_g(side, entry.cell) != entry.g) {
            continue;
        }
        gb_cost h = entry.key =
            gb_side_estimate(side, gb_grid_point(side->grid, entry.cell), false);
        if (entry.g + h < best) {
            least_f = entry.g + h < least_f ? entry.g + h : least_f;
            double ratio = h > 0 ? (double)(best - entry.g) / (double)h : INFINITY;
            useful = ratio > useful ? ratio : useful;
            waiting->entries[kept++] = entry;
        }
    }
    self->peak_waiting = waiting->count > self->peak_waiting ? waiting->count : self->peak_waiting;
    waiting->count = kept;
    self->floor = least_f > self->floor ? least_f : self->floor;
    return useful;
}

/* Reports the path to the goal if it, or its bound, is better than the last. False when memory is
 * short. */
static bool publish(arastar *self) {
    gb_result *result = self->result;
    bool cheaper = result->cost < 0 || gb_side_path_cost(&self->side, self->goal) < result->cost;
    if (cheaper) {
        result->path.count = 0;
        if (!gb_side_append_path(&self->side, self->goal, result)) {
            return false;
        }
    }
    double bound = INFINITY;
    if (self->side.heuristic->promises & GB_ADMISSIBLE) {
        double by_floor = self->floor > 0 ? (double)result->cost / (double)self->floor : INFINITY;
        bound = result->cost <= self->floor ? 1 : fmin(self->promised, by_floor);
    }
    if (!cheaper && bound >= self->published) {
        return true;
    }
    self->published = bound;
    result->counters.expanded = self->side.expanded;
    return gb_report_solution(&self->query, result, bound);
}

/* One step down, or as many as lead only to rounds that would expand nothing. */
static void lower_weight(arastar *self, double useful) {
    schedule weights = self->weights;
    double idle = (double)self->weight - useful * (double)weights.one * (1 + 1e-12);
    gb_cost steps = idle > (double)weights.step ? (gb_cost)ceil(idle / (double)weights.step) : 1;
    gb_cost weight = self->weight - steps * weights.step;
    self->weight = weight > weights.one ? weight : weights.one;
}

/* Lists the waiting nodes under the round's weight. */
static void begin_round(arastar *self) {
    gb_side *side = &self->side;
    gb_heap *waiting = &self->waiting;
    if (GB_RARELY(++self->round == 0)) {
        memset(self->expanded_in, 0, side->grid->cell_count * sizeof *self->expanded_in);
        self->round = 1;
    }
    gb_cost least = INT64_MAX;
    gb_cost highest_h = 0;
    for (uint32_t i = 0; i < waiting->count; i++) {
        gb_entry *entry = &waiting->entries[i];
        highest_h = entry->key > highest_h ? entry->key : highest_h;
        entry->key = key_of(self, entry->g, entry->key);
        least = entry->key < least ? entry->key : least;
    }
    /* Keys fall on the way to the goal, by as much as the weight adds to them. */
    gb_cost rise = key_of(self, side->grid->dearest_move, side->grid->dearest_move);
    gb_cost fall = rise + (self->weight - self->weights.one) * highest_h;
    gb_queue_start(&side->open, least, fall, fall + rise + self->weights.one * highest_h / 2);
    while (waiting->count > 0) {
        gb_entry entry = waiting->entries[--waiting->count];
        gb_queue_push(&side->open, (gb_queued){entry.key, entry.cell, entry.g});
    }
}

static gb_outcome search(arastar *self) {
    for (;;) {
        begin_round(self);
        gb_outcome outcome =
            self->side.is_plain ? improve_path(self, true) : improve_path(self, false);
        if (outcome == GB_SOLVED && !gb_side_drain(&self->side, &self->waiting)) {
            outcome = GB_MEMORY_LIMIT;
        }
        if (goal_g(self) == GB_COST_INFINITE) {
            return outcome == GB_SOLVED ? GB_NO_PATH : outcome;
        }
        if (outcome != GB_SOLVED) {
            return publish(self) ? outcome : GB_MEMORY_LIMIT;
        }
        double useful = sift_waiting(self);
        if (self->side.heuristic->promises & GB_CONSISTENT) {
            self->promised = (double)self->weight / (double)self->weights.one;
        }
        if (!publish(self)) {
            return GB_MEMORY_LIMIT;
        }
        if (self->result->cost <= self->floor || self->published == 1) {
            return GB_SOLVED;
        }
        if (*self->query.interrupt) {
            return GB_TIME_LIMIT;
        }
        lower_weight(self, useful);
    }
}

static gb_outcome find(void *state, const gb_query *query, gb_result *result) {
    arastar *self = state;
    gb_side *side = &self->side;
    self->query = *query;
    self->result = result;
    self->goal = gb_grid_cell(side->grid, query->goal);
    self->weight = self->weights.first;
    self->promised = self->published = INFINITY;
    self->peak_open = self->peak_waiting = 1;

    gb_way start = gb_side_start(side, &self->query);
    gb_cost h = self->floor = gb_side_estimate(side, start.point, false);
    gb_side_open(side, start, h, false);
    self->waiting.entries[0] = (gb_entry){.key = h, .cell = start.cell};
    self->waiting.count = 1;
    gb_outcome outcome = search(self);

    uint32_t most_waiting =
        self->waiting.count > self->peak_waiting ? self->waiting.count : self->peak_waiting;
    result->counters = (gb_counters){
        .peak_open = self->peak_open,
        .memory_bytes = side->touched * (int64_t)sizeof *self->expanded_in +
                        (int64_t)(most_waiting * sizeof(gb_entry)),
    };
    gb_side_finish(side, &result->counters);
    return outcome;
}

static schedule schedule_of(const gb_config *config) {
    gb_fraction weight = gb_fraction_of(gb_config_number(config, "weight"));
    gb_fraction step = gb_fraction_of(gb_config_number(config, "step"));
    gb_cost one = weight.denominator / gb_common_divisor(weight.denominator, step.denominator) *
                  step.denominator;
    return (schedule){one, weight.numerator * (one / weight.denominator),
                      step.numerator * (one / step.denominator)};
}

static double headroom(const gb_config *config) {
    schedule weights = schedule_of(config);
    return (double)(weights.first + weights.one);
}

static gb_status accepts(const gb_grid *grid, const gb_config *config, gb_error *error) {
    (void)grid;
    gb_status status = gb_accepts_fraction(config, "weight", error);
    return status == GB_OK ? gb_accepts_fraction(config, "step", error) : status;
}

static void destroy(void *state) {
    arastar *self = state;
    gb_allocator *allocator = self->waiting.allocator;
    gb_side_destroy(&self->side);
    gb_release(allocator, self->waiting.entries);
    gb_release(allocator, self->expanded_in);
    gb_release(allocator, self);
}

static gb_status create(const gb_setup *setup, void **state, gb_error *error) {
    arastar *self = *state = gb_allocate(setup->allocator, 1, sizeof *self);
    if (self) {
        self->weights = schedule_of(setup->config);
        self->waiting.allocator = setup->allocator;
        self->expanded_in =
            gb_allocate(setup->allocator, setup->grid->cell_count, sizeof *self->expanded_in);
        if (self->expanded_in && gb_side_create(&self->side, setup, false) &&
            gb_heap_grow(&self->waiting)) {
            return GB_OK;
        }
        destroy(self);
    }
    return gb_fail(error, GB_NO_MEMORY, "out of memory for the nodes");
}

static const gb_option options[] = {
    {.name = "weight",
     .type = GB_OPTION_NUMBER,
     .default_value = "3",
     .minimum = 1,
     .maximum = 1000000,
     .summary = "the first round's factor on the heuristic, with at most six decimals"},
    {.name = "step",
     .type = GB_OPTION_NUMBER,
     .default_value = "0.5",
     .minimum = 0.000001,
     .maximum = 1000000,
     .summary = "what each round takes off the weight, down to 1"},
    GB_HEURISTIC_OPTION,
    {0},
};

const gb_search gb_arastar = {
    .info = GB_SEARCH_INFO("arastar",
                           "ARA*: weighted A* with a falling weight, down to the optimum", options),
    .family = GB_FAMILY_ANYTIME,
    .guarantee = GB_OPTIMAL,
    .supports = GB_SUPPORTS_ALL,
    .find = find,
    .create = create,
    .destroy = destroy,
    .update = gb_side_update,
    .accepts = accepts,
    .headroom = headroom,
};
