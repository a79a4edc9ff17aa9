/* The ground and the rules of a problem, and the cost models that put a price on its moves. */
#ifndef GRIDBENCH_TERRAIN_H
#define GRIDBENCH_TERRAIN_H

#include <gridbench/option.h>

GB_BEGIN_C

#define GB_MAX_SIDE 32768
#define GB_MAX_CELLS ((int64_t)1 << 30)
#define GB_SQRT2 1.4142135623730951

/* How many of the two cells beside a diagonal move may be blocked: none, one or both. */
typedef enum gb_corner_cutting {
    GB_CUT_NEVER,
    GB_CUT_ONE_BLOCKED,
    GB_CUT_ALWAYS
} gb_corner_cutting;

/* The connectivity of the rule in any_angle.h, which goes with GB_SQRT2 and GB_CUT_NEVER. */
#define GB_ANY_ANGLE 360

typedef struct gb_movement {
    int connectivity;     /* 4, 8 or GB_ANY_ANGLE */
    double diagonal_cost; /* GB_SQRT2, or a number from 1 to 2 with at most six decimals */
    gb_corner_cutting corner_cutting;
} gb_movement;

/* 8 moves, sqrt2, no corner cutting. */
gb_movement gb_movement_default(void);

static inline bool gb_is_any_angle(gb_movement movement) {
    return movement.connectivity == GB_ANY_ANGLE;
}

/* A number per cell that a cost model may read, such as congestion. */
typedef struct gb_layer {
    const char *name;
    const double *values; /* by gb_cell */
} gb_layer;

/* Whoever fills it owns its arrays. */
typedef struct gb_terrain {
    int32_t width, height;
    uint8_t *letters;  /* by gb_cell: a map letter, or any other byte that names a kind of ground */
    double costs[256]; /* by letter; 0 blocks */
    bool may_appear[256]; /* letters that later changes may write; all false on a fixed map */
    const gb_layer *layers;
    size_t layer_count;

    /* For a map with more costs than there are letters; else NULL. A cell with `own_cost_letter`
     * costs its positive number here, and that letter's entry in `costs` is the highest of them. */
    const double *own_costs; /* by gb_cell */
    uint8_t own_cost_letter;
} gb_terrain;

static inline double gb_terrain_cell_cost(const gb_terrain *terrain, size_t cell) {
    uint8_t letter = terrain->letters[cell];
    return terrain->own_costs && letter == terrain->own_cost_letter ? terrain->own_costs[cell]
                                                                    : terrain->costs[letter];
}

/* The terrain cost of a cell; 0 if it is blocked or off the map. */
static inline double gb_terrain_cost(const gb_terrain *terrain, int32_t x, int32_t y) {
    if (x < 0 || y < 0 || x >= terrain->width || y >= terrain->height) {
        return 0;
    }
    return gb_terrain_cell_cost(terrain, (size_t)y * (size_t)terrain->width + (size_t)x);
}

/* A move costs rate x its length + charge. The rate is positive and the charge is not negative. */
typedef struct gb_price {
    double rate, charge;
} gb_price;

/* Everything here outlives the model's state. */
typedef struct gb_cost_setup {
    const gb_config *config;
    const gb_terrain *terrain;
    double cheapest, dearest; /* of the terrain costs that the map has or may get */
    gb_allocator *allocator;
    const double *option_values; /* gb_config_option_values of `config` */
} gb_cost_setup;

enum {
    GB_PRICE_BY_CELL = 1U << 0U,  /* a price depends only on the cell entered */
    GB_PRICE_SYMMETRIC = 1U << 1U /* a move and its reverse have the same price */
};

typedef struct gb_cost_model {
    gb_descriptor info;
    unsigned traits;

    /* Optional. Without `create`, the state is the gb_cost_setup. */
    gb_status (*create)(const gb_cost_setup *setup, void **state, gb_error *error);
    void (*destroy)(void *state);

    /* No move is ever priced below `lowest` or above `highest`. The lowest rate keeps heuristics
     * admissible. When the two are equal and have no charge, the grid is uniform. */
    void (*bounds)(void *state, gb_price *lowest, gb_price *highest);

    /* The price of a legal move. It may read the terrain of `from`, `to` and the two cells beside
     * a diagonal, as they are now. */
    gb_price (*price)(void *state, gb_point from, gb_point to);
} gb_cost_model;

#define GB_COST_MODEL_INFO(name, summary, options) \
    { GB_ABI_VERSION, GB_COST_MODEL, name, summary, options }

/* A cost model at work on one terrain. */
typedef struct gb_tariff gb_tariff;

/* `config` is a cost model's, or NULL for `enter`. It and `terrain` outlive the tariff. */
gb_status gb_tariff_create(const gb_config *config, const gb_terrain *terrain, gb_tariff **tariff,
                           gb_error *error);
void gb_tariff_destroy(gb_tariff *tariff);

unsigned gb_tariff_traits(const gb_tariff *tariff);
void gb_tariff_bounds(const gb_tariff *tariff, gb_price *lowest, gb_price *highest);
gb_price gb_tariff_price(const gb_tariff *tariff, gb_point from, gb_point to);

GB_END_C

#endif
