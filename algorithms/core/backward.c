#include "backward.h"

gb_status gb_backward_accepts(const gb_config *config, const gb_grid *grid, gb_error *error) {
    gb_heuristic_use use;
    for (size_t i = 0; gb_config_heuristics(config, i, &use); i++) {
        if (use.role == GB_ROLE_MAIN && gb_heuristic_works_per_goal(use.config, grid) &&
            !(gb_heuristic_promises(use.config, grid) & GB_TRIANGLE)) {
            return gb_fail(error, GB_BAD_INPUT,
                           "%s needs estimates toward the start, and %s gives them only toward the "
                           "goal that it has prepared; use a heuristic without work per goal",
                           gb_config_descriptor(config)->name,
                           gb_config_descriptor(use.config)->name);
        }
    }
    return GB_OK;
}
