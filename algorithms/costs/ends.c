/* scikit-image's rule: a move costs its length times the mean of the cell that it leaves and the
 * cell that it enters. */
#include "terrain_bounds.h"

static gb_price price(void *state, gb_point from, gb_point to) {
    const gb_terrain *terrain = ((const gb_cost_setup *)state)->terrain;
    double ends = gb_terrain_cost(terrain, from.x, from.y) + gb_terrain_cost(terrain, to.x, to.y);
    return (gb_price){.rate = ends / 2};
}

const gb_cost_model gb_ends = {
    .info = GB_COST_MODEL_INFO("ends", "step length x the mean cost of its two ends", NULL),
    .traits = GB_PRICE_SYMMETRIC,
    .bounds = gb_terrain_bounds,
    .price = price,
};
