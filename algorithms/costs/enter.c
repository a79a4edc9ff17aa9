/* A move costs its length times the terrain cost of the cell that it enters. */
#include "terrain_bounds.h"

static gb_price price(void *state, gb_point from, gb_point to) {
    const gb_cost_setup *setup = state;
    (void)from;
    return (gb_price){gb_terrain_cost(setup->terrain, to.x, to.y), 0};
}

const gb_cost_model gb_enter = {
    .info = GB_COST_MODEL_INFO("enter", "step length times the cost of the cell entered", NULL),
    .traits = GB_PRICE_BY_CELL,
    .bounds = gb_terrain_bounds,
    .price = price,
};
