/* Focal search: of the open nodes whose g + h is at most `weight` times a lower bound on the
 * optimum, it expands the one that a second heuristic ranks first. With an admissible h, a path
 * costs at most `weight` times the optimum, however bad the ranking. That needs reopening even when
 * h is consistent. Pearl and Kim, "Studies in Semi-Admissible Heuristics", 1982. */
#include "../../core/fraction.h"
#include "../../core/side.h"

/* Every open node is in the side's open list, by f, and in one of the two heaps. All three keep the
 * entries of nodes that have since been improved or closed, which are skipped. */
typedef struct focal {
    gb_side side;
    gb_estimator *ranking; /* NULL to rank by h */
    gb_fraction weight;
    gb_heap within; /* the focal list: `key` is the rank and `g` is f, which breaks ties */
    gb_heap beyond; /* by f */

    /* Of the query in progress. */
    gb_cost threshold; /* the highest f of the focal list; it never falls */
    int64_t peak_open, peak_entries;
} focal;

/* An integer that orders as the number does. A network's outputs may lie closer together than the
 * grid's costs can. */
static gb_cost key_of_rank(double rank) {
    double size = fabs(rank);
    gb_cost bits;
    memcpy(&bits, &size, sizeof bits);
    return rank < 0 ? -bits : bits;
}

static gb_cost times_weight(gb_fraction weight, gb_cost f) {
    gb_cost whole = f / weight.denominator;
    if (whole >= INT64_MAX / 2 / weight.numerator) {
        return INT64_MAX;
    }
    return whole * weight.numerator +
           f % weight.denominator * weight.numerator / weight.denominator;
}

/* `entry` has f for its key. There is room for it. */
static void admit(focal *self, gb_entry entry) {
    gb_cost rank = entry.key - entry.g;
    if (self->ranking) {
        gb_point point = gb_grid_point(self->side.grid, entry.cell);
        rank = key_of_rank(gb_rank(self->ranking, point, self->side.target));
    }
    gb_heap_push(&self->within, (gb_entry){rank, entry.key, entry.order, entry.cell, 0}, GB_LOW_G);
}

GB_INLINE void open_node(focal *self, gb_way way, bool plain) {
    gb_side *side = &self->side;
    gb_cost h = gb_side_estimate(side, way.point, plain);
    gb_side_open(side, way, h, plain);
    gb_entry entry = {way.g + h, way.g, gb_entry_order(GB_LIFO, side->generated), way.cell, 0};
    gb_queue_push(&side->open, (gb_queued){entry.key, way.cell, way.g});
    if (entry.key <= self->threshold) {
        admit(self, entry);
    } else {
        gb_heap_push(&self->beyond, entry, GB_LIFO);
    }
}

/* The open node with the least f, or NULL. */
static const gb_queued *least_open(gb_side *side) {
    const gb_queued *first;
    while ((first = gb_queue_first(&side->open)) &&
           !gb_side_is_open_at(side, first->cell, first->g)) {
        gb_queue_take(&side->open);
    }
    return first;
}

/* Lets in the nodes that a lower bound brings within the weight. False when memory is short. */
static bool raise_threshold(focal *self, gb_cost lower_bound) {
    gb_cost threshold = times_weight(self->weight, lower_bound);
    self->threshold = threshold > self->threshold ? threshold : self->threshold;
    while (self->beyond.count && self->beyond.entries[0].key <= self->threshold) {
        if (!gb_heap_reserve(&self->within, 1)) {
            return false;
        }
        gb_entry entry = gb_heap_remove(&self->beyond, 0, GB_LIFO);
        if (gb_side_is_open_at(&self->side, entry.cell, entry.g)) {
            admit(self, entry);
        }
    }
    return true;
}

/* The node with the least f is in the list, so there is one. A node's latest entry has the lowest
 * f, and so comes before its older ones. */
static gb_cell take_best_ranked(focal *self) {
    gb_cell cell;
    do {
        cell = gb_heap_remove(&self->within, 0, GB_LOW_G).cell;
    } while (gb_side_has_closed(&self->side, cell));
    return cell;
}

static void note_peaks(focal *self) {
    int64_t open = gb_side_open_count(&self->side);
    int64_t entries = (int64_t)self->within.count + self->beyond.count;
    self->peak_open = open > self->peak_open ? open : self->peak_open;
    self->peak_entries = entries > self->peak_entries ? entries : self->peak_entries;
}

GB_INLINE gb_outcome search(focal *self, gb_result *result, bool plain) {
    gb_side *side = &self->side;
    gb_cell goal = gb_grid_cell(side->grid, side->target);
    for (const gb_queued *least; (least = least_open(side));) {
        note_peaks(self);
        if (side->open.out_of_memory || !raise_threshold(self, least->key) ||
            !gb_heap_reserve(&self->within, 8) || !gb_heap_reserve(&self->beyond, 8)) {
            return GB_MEMORY_LIMIT;
        }
        gb_cell cell = take_best_ranked(self);
        if (cell == goal) {
            return gb_side_append_path(side, goal, result) ? GB_SOLVED : GB_MEMORY_LIMIT;
        }
        if (gb_limit_reached(side->query, side->expanded)) {
            return gb_limit_outcome(side->query, side->expanded);
        }
        gb_expansion from = gb_side_expand(side, cell, gb_side_g(side, cell), plain);
        while (from.moves) {
            open_node(self, gb_side_take_way(side, &from, plain), plain);
        }
    }
    return side->open.out_of_memory ? GB_MEMORY_LIMIT : GB_NO_PATH;
}

static gb_outcome find(void *state, const gb_query *query, gb_result *result) {
    focal *self = state;
    gb_side *side = &self->side;
    self->within.count = self->beyond.count = 0;
    self->peak_open = self->peak_entries = 0;
    gb_way start = gb_side_start(side, query);
    gb_cost h = gb_side_estimate(side, start.point, false);
    self->threshold = times_weight(self->weight, h);
    gb_cost fall = gb_side_fall(side, h);
    gb_cost slack = (self->threshold < 2 * h ? self->threshold : 2 * h) - h;
    gb_queue_start(&side->open, h, fall, fall + slack + 2 * side->grid->dearest_move);
    open_node(self, start, false);
    gb_outcome outcome = side->is_plain ? search(self, result, true) : search(self, result, false);
    result->counters = (gb_counters){
        .peak_open = self->peak_open,
        .memory_bytes = self->peak_entries * (int64_t)sizeof(gb_entry),
    };
    gb_side_finish(side, &result->counters);
    return outcome;
}

static void destroy(void *state) {
    focal *self = state;
    gb_allocator *allocator = self->within.allocator;
    gb_side_destroy(&self->side);
    gb_release(allocator, self->within.entries);
    gb_release(allocator, self->beyond.entries);
    gb_release(allocator, self);
}

static gb_status create(const gb_setup *setup, void **state, gb_error *error) {
    focal *self = *state = gb_allocate(setup->allocator, 1, sizeof *self);
    if (self) {
        self->ranking = gb_setup_heuristic(setup, "rank", 0);
        self->weight = gb_fraction_of(gb_config_number(setup->config, "weight"));
        self->within.allocator = self->beyond.allocator = setup->allocator;
        if (gb_side_create(&self->side, setup, false) && gb_heap_grow(&self->within)) {
            return GB_OK;
        }
        destroy(self);
    }
    return gb_fail(error, GB_NO_MEMORY, "out of memory for the nodes");
}

static double bound(const gb_config *config, unsigned promises) {
    return promises & GB_ADMISSIBLE ? gb_config_number(config, "weight") : INFINITY;
}

static gb_status accepts(const gb_grid *grid, const gb_config *config, gb_error *error) {
    (void)grid;
    return gb_accepts_fraction(config, "weight", error);
}

static const gb_option options[] = {
    {.name = "weight",
     .type = GB_OPTION_NUMBER,
     .default_value = "1.5",
     .minimum = 1,
     .maximum = 1000000,
     .summary = "the bound on the cost, as a multiple of the optimum, with at most six decimals"},
    GB_HEURISTIC_OPTION,
    {.name = "rank",
     .type = GB_OPTION_HEURISTIC,
     .role = GB_ROLE_RANKING,
     .summary = "orders the nodes within the bound, lowest first; it needs no promise and may be "
                "negative; by default it is `heuristic`"},
    {0},
};

const gb_search gb_focal = {
    .info = GB_SEARCH_INFO("focal", "focal search: the best-ranked node within a bound on g + h",
                           options),
    .family = GB_FAMILY_BEST_FIRST,
    .guarantee = GB_WITHIN_FACTOR,
    .bound = bound,
    .supports = GB_SUPPORTS_ALL,
    .angles = GB_CORNERS_TOO,
    .accepts = accepts,
    .find = find,
    .create = create,
    .destroy = destroy,
    .update = gb_side_update,
};
