/* The distance on an empty map if diagonals cost no more than straight steps. */
#include <gridbench/heuristic.h>

static gb_formula formula(const gb_grid *grid) {
    return (gb_formula){grid->cheapest[GB_NORTH], 0};
}

const gb_heuristic gb_chebyshev = {
    .info = GB_HEURISTIC_INFO("chebyshev", "max(dx, dy); always consistent", NULL),
    .promises = GB_ADMISSIBLE | GB_CONSISTENT | GB_TRIANGLE,
    .formula = formula,
    .angles = GB_ANY_ANGLE_TOO,
};
