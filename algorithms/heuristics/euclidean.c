/* The straight-line distance. It is the exact ceiling of a norm, because a rounded floating-point
 * root would break consistency and the triangle inequality by one unit here and there. */
#include <gridbench/heuristic.h>

#include <math.h>

static unsigned promises_on(const gb_grid *grid, const gb_config *config) {
    (void)config;
    bool holds = grid->movement.connectivity == 4 || grid->movement.diagonal_cost >= GB_SQRT2;
    return holds ? GB_ADMISSIBLE | GB_CONSISTENT | GB_TRIANGLE : 0;
}

/* The least h with 2 h^2 >= scale x (dx^2 + dy^2). The products wrap around, but the root is close
 * enough that their difference does not. */
static gb_cost exact(void *state, gb_point from, gb_point to) {
    const gb_grid *grid = ((const gb_setup *)state)->grid;
    uint64_t rate = (uint64_t)grid->cheapest_rate;
    uint64_t straight = (uint64_t)grid->length[GB_NORTH];
    uint64_t diagonal = (uint64_t)grid->length[GB_NORTH_EAST];
    uint64_t scale = 2 * straight * straight;
    /* Every other Pell pair has a diagonal just short of sqrt2. */
    if (grid->movement.diagonal_cost == GB_SQRT2 && diagonal * diagonal < scale) {
        scale = diagonal * diagonal;
    }
    int64_t dx = from.x - to.x;
    int64_t dy = from.y - to.y;
    int64_t squared = dx * dx + dy * dy;
    uint64_t target = rate * rate * scale * (uint64_t)squared;
    uint64_t h = (uint64_t)(gb_cost)((double)rate * sqrt((double)scale / 2 * (double)squared));
    while (h > 0 && (int64_t)(2 * (h - 1) * (h - 1) - target) >= 0) {
        h--;
    }
    h += (int64_t)(2 * h * h - target) < 0;
    while ((int64_t)(2 * h * h - target) < 0) {
        h++;
    }
    return (gb_cost)h;
}

const gb_heuristic gb_euclidean = {
    .info = GB_HEURISTIC_INFO(
        "euclidean",
        "the straight-line distance; consistent unless a diagonal costs less than sqrt2", NULL),
    .promises_on = promises_on,
    .exact = exact,
    .angles = GB_ANY_ANGLE_TOO,
};
