/* Gives each counter that the algorithms declare its place in a row. */
#include "store/counters.h"
#include "experiment/reader.h"

#include <gridbench/planner.h>
#include <string.h>

static gb_status find_place(experiment *self, const algorithm *owner, const gb_counter *counter,
                            size_t *place, gb_error *error) {
    const char *search = gb_config_descriptor(owner->config)->name;
    for (*place = 0; *place < self->counter_count; ++*place) {
        const gb_counter *known = self->counters[*place];
        if (strcmp(known->name, counter->name) != 0) {
            continue;
        }
        if (known->fold != counter->fold || known->better != counter->better) {
            return fail_at(error, owner->where,
                           "%s declares the counter '%s' with another fold or better than an "
                           "earlier search; make them agree, or rename one",
                           search, counter->name);
        }
        return GB_OK;
    }
    if (counter_name_is_taken(counter->name)) {
        return fail_at(error, owner->where,
                       "%s declares the counter '%s', but gridbench uses that name; rename it",
                       search, counter->name);
    }
    if (self->counter_count == MOST_COUNTERS) {
        return fail_at(error, owner->where,
                       "the searches declare more than %d different counters; split the experiment",
                       MOST_COUNTERS);
    }
    self->counters[self->counter_count++] = counter;
    return GB_OK;
}

gb_status place_counters(experiment *self, algorithm *owner, gb_error *error) {
    const gb_counter *table = gb_search_counters(owner->config);
    for (size_t own = 0; table[own].name; own++) {
        if (gb_search_counts(owner->config, &table[own])) {
            size_t place = 0;
            TRY(find_place(self, owner, &table[own], &place, error));
            owner->counters[owner->counter_count++] = (counter_place){table[own].name, own, place};
        }
    }
    return GB_OK;
}

gb_status experiment_place_counters_anew(experiment *self, gb_error *error) {
    self->counter_count = 0;
    for (size_t i = 0; i < self->algorithm_count; i++) {
        algorithm *owner = (algorithm *)&self->algorithms[i];
        owner->counter_count = 0;
        TRY(place_counters(self, owner, error));
    }
    return GB_OK;
}

void experiment_list_counters(const experiment *self, catalog *contents) {
    for (size_t i = 0; i < self->counter_count; i++) {
        catalog_add_counter(contents, self->counters[i]);
    }
}
