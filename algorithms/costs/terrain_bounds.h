#ifndef GRIDBENCH_COSTS_TERRAIN_BOUNDS_H
#define GRIDBENCH_COSTS_TERRAIN_BOUNDS_H

#include <gridbench/terrain.h>

/* The `bounds` of a model without a state whose rates lie among the terrain's costs. */
static inline void gb_terrain_bounds(void *state, gb_price *lowest, gb_price *highest) {
    const gb_cost_setup *setup = state;
    *lowest = (gb_price){.rate = setup->cheapest};
    *highest = (gb_price){.rate = setup->dearest};
}

#endif
