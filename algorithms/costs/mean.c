/* warthog's rule for weighted terrain: a move costs its length times the mean of the cells that it
 * touches, which are two for a straight move and four for a diagonal. */
#include "terrain_bounds.h"

static gb_price price(void *state, gb_point from, gb_point to) {
    const gb_terrain *terrain = ((const gb_cost_setup *)state)->terrain;
    double ends = gb_terrain_cost(terrain, from.x, from.y) + gb_terrain_cost(terrain, to.x, to.y);
    /* For a straight move these two are its ends again. */
    double one_side = gb_terrain_cost(terrain, from.x, to.y);
    double other_side = gb_terrain_cost(terrain, to.x, from.y);
    /* warthog never cuts a corner. A blocked cell has no cost, so such a move counts its ends. */
    if (one_side == 0 || other_side == 0) {
        return (gb_price){.rate = ends / 2};
    }
    return (gb_price){.rate = (ends + (one_side + other_side)) / 4};
}

const gb_cost_model gb_mean = {
    .info = GB_COST_MODEL_INFO("mean", "step length x the mean cost of the cells touched", NULL),
    .traits = GB_PRICE_SYMMETRIC,
    .bounds = gb_terrain_bounds,
    .price = price,
};
