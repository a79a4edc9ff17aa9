/* The straight-line distance. It is the exact ceiling of a norm, because a rounded floating-point
 * root would break consistency and the triangle inequality by one unit here and there. */
#include <gridbench/heuristic.h>

#include <math.h>

static unsigned promises_on(const gb_grid *grid, const gb_config *config) {
    (void)config;
    bool holds = grid->movement.connectivity == 4 || grid->movement.diagonal_cost >= GB_SQRT2;
    return holds ? GB_ADMISSIBLE | GB_CONSISTENT | GB_TRIANGLE : 0;
}

typedef struct norm {
    gb_allocator *allocator;
    uint64_t scale; /* twice the square of a straight step's cost, wrapped around */
    double step;    /* the root of half of it */
} norm;

/* The least h with 2 h^2 >= scale x (dx^2 + dy^2). The products wrap around, but the root is close
 * enough that their difference does not. */
static gb_cost exact(void *state, gb_point from, gb_point to) {
    const norm *self = state;
    int32_t dx = from.x - to.x;
    int32_t dy = from.y - to.y;
    int32_t squared = dx * dx + dy * dy; /* below 2^31, for no side is above 2^15 */
    uint64_t target = self->scale * (uint32_t)squared;
    double nearest = self->step * sqrt(squared) + 0.5;
    uint64_t h = (uint64_t)(gb_cost)nearest;
    if (__builtin_expect(h >> 49U != 0, 0)) {
        /* A double is too short to come within 1. */
        while ((int64_t)(2 * h * h - target) > 0) {
            h--;
        }
        while ((int64_t)(2 * h * h - target) < 0) {
            h++;
        }
    }
    return (gb_cost)(h + ((2 * h * h - target) >> 63U));
}

static gb_status create(const gb_setup *setup, void **state, gb_error *error) {
    const gb_grid *grid = setup->grid;
    uint64_t rate = (uint64_t)grid->cheapest_rate;
    uint64_t straight = (uint64_t)grid->length[GB_NORTH];
    uint64_t diagonal = (uint64_t)grid->length[GB_NORTH_EAST];
    uint64_t scale = 2 * straight * straight;
    /* Every other Pell pair has a diagonal just short of sqrt2. */
    if (grid->movement.diagonal_cost == GB_SQRT2 && diagonal * diagonal < scale) {
        scale = diagonal * diagonal;
    }
    norm *self = *state = gb_allocate(setup->allocator, 1, sizeof *self);
    if (!self) {
        return gb_fail(error, GB_NO_MEMORY, "out of memory");
    }
    *self = (norm){setup->allocator, rate * rate * scale, (double)rate * sqrt((double)scale / 2)};
    return GB_OK;
}

static void destroy(void *state) {
    gb_release(((norm *)state)->allocator, state);
}

/* The grid's cheapest step holds for all that it can ever contain. */
static bool survives(void *state, const gb_cell *cells, size_t count) {
    (void)state;
    (void)cells;
    (void)count;
    return true;
}

const gb_heuristic gb_euclidean = {
    .info = GB_HEURISTIC_INFO(
        "euclidean",
        "the straight-line distance; consistent unless a diagonal costs less than sqrt2", NULL),
    .promises_on = promises_on,
    .exact = exact,
    .create = create,
    .destroy = destroy,
    .survives = survives,
    .angles = GB_ANY_ANGLE_TOO,
};
