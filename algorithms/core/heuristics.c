#include "heuristics.h"

#include <stdlib.h>

bool gb_heuristics_init(gb_heuristics *self, const gb_config *search, const gb_config *by_default) {
    gb_heuristic_use use;
    size_t count = 0;
    while (gb_config_heuristics(search, count, &use)) {
        count++;
    }
    *self = (gb_heuristics){.items = calloc(count + 1, sizeof *self->items)};
    for (; self->items && gb_config_heuristics(search, self->count, &use); self->count++) {
        use.config = use.config ? use.config : by_default;
        self->items[self->count].use = use;
    }
    return self->items != NULL;
}

void gb_heuristics_clear(gb_heuristics *self) {
    for (size_t i = 0; i < self->count; i++) {
        gb_estimator_destroy(self->items[i].estimator);
    }
    free(self->items);
}

gb_status gb_heuristics_create(gb_heuristics *self, const gb_setup *setup, gb_error *error) {
    gb_status status = GB_OK;
    for (size_t i = 0; i < self->count && status == GB_OK; i++) {
        gb_held_heuristic *held = &self->items[i];
        if (held->estimator && !held->is_outdated) {
            continue;
        }
        gb_estimator_destroy(held->estimator);
        gb_setup own = {.grid = setup->grid,
                        .config = held->use.config,
                        .allocator = setup->allocator,
                        .seed = setup->seed,
                        .context = setup->context,
                        .is_ranking = held->use.role == GB_ROLE_RANKING};
        size_t before = setup->allocator->live;
        status = gb_estimator_create(&own, &held->estimator, error);
        held->bytes = setup->allocator->live - before;
        held->is_outdated = false;
    }
    return status;
}

gb_estimator *gb_heuristics_main(const gb_heuristics *self) {
    return self->count && self->items[0].use.role == GB_ROLE_MAIN ? self->items[0].estimator : NULL;
}

gb_estimator *gb_heuristics_further(const gb_heuristics *self, const gb_config *config) {
    for (size_t i = 0; self && i < self->count; i++) {
        if (self->items[i].use.config == config && self->items[i].use.role != GB_ROLE_MAIN) {
            return self->items[i].estimator;
        }
    }
    return NULL;
}

gb_estimator *gb_setup_heuristic(const gb_setup *setup, const char *option, size_t index) {
    const gb_option *wanted = gb_option_find(gb_config_descriptor(setup->config), option, NULL);
    for (size_t i = 0; setup->heuristics && i < setup->heuristics->count; i++) {
        if (setup->heuristics->items[i].use.option == wanted && index-- == 0) {
            return setup->heuristics->items[i].estimator;
        }
    }
    return NULL;
}

bool gb_heuristics_survive(gb_heuristics *self, const gb_cell *cells, size_t count) {
    bool all = true;
    for (size_t i = 0; i < self->count; i++) {
        gb_held_heuristic *held = &self->items[i];
        held->is_outdated = held->is_outdated || !held->estimator ||
                            !gb_estimator_survives(held->estimator, cells, count);
        all = all && !held->is_outdated;
    }
    return all;
}

gb_bad_estimates gb_heuristics_take_bad_estimates(gb_heuristics *self) {
    gb_bad_estimates all = {0};
    for (size_t i = 0; i < self->count && self->items[i].estimator; i++) {
        gb_bad_estimates own = gb_estimator_take_bad_estimates(self->items[i].estimator);
        gb_bad_estimates first = all.count ? all : own;
        all = (gb_bad_estimates){all.count + own.count, first.from, first.to, first.value,
                                 all.negative + own.negative};
    }
    return all;
}
