#include "backward.h"

gb_status gb_backward_accepts(const gb_config *config, const gb_grid *grid, gb_error *error) {
    const gb_config *heuristic = gb_config_heuristic_at(config, "heuristic", 0);
    if (gb_heuristic_works_per_goal(heuristic, grid) &&
        !(gb_heuristic_promises(heuristic, grid) & GB_TRIANGLE)) {
        return gb_fail(error, GB_BAD_INPUT,
                       "%s needs estimates toward the start, and %s gives them only toward the "
                       "goal that it has prepared; use a heuristic without work per goal",
                       gb_config_descriptor(config)->name, gb_config_descriptor(heuristic)->name);
    }
    return GB_OK;
}
