/* A cost model at work on one terrain. */
#include <gridbench/terrain.h>

#include "builtins.h"

#include <math.h>
#include <stdlib.h>

struct gb_tariff {
    const gb_cost_model *model;
    gb_cost_setup setup;
    gb_allocator allocator;
    void *state;
    bool created;
    gb_price lowest, highest;
};

gb_movement gb_movement_default(void) {
    return (gb_movement){8, GB_SQRT2, GB_CUT_NEVER};
}

static gb_status survey(gb_cost_setup *setup, gb_error *error) {
    const gb_terrain *terrain = setup->terrain;
    size_t width = (size_t)terrain->width;
    size_t cell_count = width * (size_t)terrain->height;
    bool present[256] = {false};
    for (size_t cell = 0; cell < cell_count; cell++) {
        present[terrain->letters[cell]] = true;
    }
    setup->cheapest = INFINITY;
    for (unsigned letter = 0; letter < 256; letter++) {
        double cost = terrain->costs[letter];
        if (cost == 0 || !(present[letter] || terrain->may_appear[letter])) {
            continue;
        }
        if (!(cost > 0 && isfinite(cost))) {
            size_t cell = 0;
            while (present[letter] && terrain->letters[cell] != letter) {
                cell++;
            }
            return gb_fail(error, GB_BAD_INPUT,
                           "cell %zu,%zu %s the terrain cost %g; it must be positive and finite",
                           cell % width, cell / width, present[letter] ? "has" : "may get", cost);
        }
        setup->cheapest = fmin(setup->cheapest, cost);
        setup->dearest = fmax(setup->dearest, cost);
    }
    for (size_t cell = 0; terrain->own_costs && cell < cell_count; cell++) {
        setup->cheapest = fmin(setup->cheapest, terrain->own_costs[cell]);
    }
    if (setup->dearest == 0) {
        setup->cheapest = setup->dearest = 1;
    }
    return GB_OK;
}

static gb_status start(gb_tariff *tariff, gb_error *error) {
    const gb_cost_model *model = tariff->model;
    gb_status status = survey(&tariff->setup, error);
    if (status == GB_OK && model->create) {
        gb_error cause = {.message = "it could not be created"};
        status = model->create(&tariff->setup, &tariff->state, &cause);
        if (status != GB_OK) {
            return gb_fail(error, status, "%s: %s", model->info.name, cause.message);
        }
        tariff->created = true;
    }
    if (status != GB_OK) {
        return status;
    }
    model->bounds(tariff->state, &tariff->lowest, &tariff->highest);
    gb_price low = tariff->lowest;
    gb_price high = tariff->highest;
    if (!(low.rate > 0 && low.rate <= high.rate && low.charge >= 0 && low.charge <= high.charge &&
          isfinite(high.rate + high.charge))) {
        return gb_fail(error, GB_BAD_INPUT,
                       "%s gives rates from %g to %g and charges from %g to %g; rates must be "
                       "positive, charges not negative, and both finite",
                       model->info.name, low.rate, high.rate, low.charge, high.charge);
    }
    return GB_OK;
}

gb_status gb_tariff_create(const gb_config *config, const gb_terrain *terrain, gb_tariff **tariff,
                           gb_error *error) {
    gb_tariff *self = *tariff = calloc(1, sizeof *self);
    if (!self) {
        return gb_fail(error, GB_NO_MEMORY, "out of memory");
    }
    self->model = config ? (const gb_cost_model *)gb_config_descriptor(config) : &gb_enter;
    self->setup = (gb_cost_setup){.config = config,
                                  .terrain = terrain,
                                  .allocator = &self->allocator,
                                  .option_values = gb_config_option_values(config)};
    self->state = &self->setup;
    gb_status status = start(self, error);
    if (status != GB_OK) {
        gb_tariff_destroy(self);
        *tariff = NULL;
    }
    return status;
}

void gb_tariff_destroy(gb_tariff *tariff) {
    if (tariff && tariff->created && tariff->model->destroy) {
        tariff->model->destroy(tariff->state);
    }
    free(tariff);
}

unsigned gb_tariff_traits(const gb_tariff *tariff) {
    return tariff->model->traits;
}

void gb_tariff_bounds(const gb_tariff *tariff, gb_price *lowest, gb_price *highest) {
    *lowest = tariff->lowest;
    *highest = tariff->highest;
}

gb_price gb_tariff_price(const gb_tariff *tariff, gb_point from, gb_point to) {
    return tariff->model->price(tariff->state, from, to);
}
