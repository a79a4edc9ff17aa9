/* The distance on an empty map with 8 moves. */
#include <gridbench/heuristic.h>

static gb_formula formula(const gb_grid *grid) {
    gb_cost straight = grid->cheapest[GB_NORTH];
    return (gb_formula){straight, grid->cheapest[GB_NORTH_EAST] - straight};
}

const gb_heuristic gb_octile = {
    .info =
        GB_HEURISTIC_INFO("octile", "the empty-map distance with 8 moves; always consistent", NULL),
    .promises = GB_ADMISSIBLE | GB_CONSISTENT | GB_TRIANGLE,
    .formula = formula,
    .angles = GB_CORNERS_TOO,
};
