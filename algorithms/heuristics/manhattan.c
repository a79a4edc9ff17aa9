/* The distance on an empty map with 4 moves. It overestimates where a diagonal saves anything. */
#include <gridbench/heuristic.h>

static gb_formula formula(const gb_grid *grid) {
    return (gb_formula){grid->cheapest[GB_NORTH], grid->cheapest[GB_NORTH]};
}

static unsigned promises_on(const gb_grid *grid, const gb_config *config) {
    (void)config;
    bool holds = grid->movement.connectivity == 4 ||
                 grid->cheapest[GB_NORTH_EAST] >= 2 * grid->cheapest[GB_NORTH];
    return holds ? GB_ADMISSIBLE | GB_CONSISTENT | GB_TRIANGLE : 0;
}

const gb_heuristic gb_manhattan = {
    .info = GB_HEURISTIC_INFO(
        "manhattan",
        "dx + dy; consistent with 4 moves, an overestimate with diagonals that cost less than 2",
        NULL),
    .promises_on = promises_on,
    .formula = formula,
    .angles = GB_CORNERS_TOO,
};
