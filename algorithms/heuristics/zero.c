/* No estimate: A* with it is Dijkstra's algorithm. */
#include <gridbench/heuristic.h>

static gb_formula formula(const gb_grid *grid) {
    (void)grid;
    return (gb_formula){0, 0};
}

const gb_heuristic gb_zero = {
    .info = GB_HEURISTIC_INFO("zero", "always 0", NULL),
    .promises = GB_ADMISSIBLE | GB_CONSISTENT | GB_TRIANGLE,
    .formula = formula,
    .angles = GB_ANY_ANGLE_TOO,
};
