/* A freight tariff: distance x rate x congestion, plus a handling charge at marked cells. */
#include <gridbench/terrain.h>

#include <math.h>
#include <string.h>

enum { BY_WEIGHT, BY_VOLUME, BY_TIERS };

#define AMOUNT .type = GB_OPTION_NUMBER, .minimum = 1e-6, .maximum = 1e9

static const gb_option options[] = {
    {.name = "basis",
     .type = GB_OPTION_CHOICE,
     .summary = "a step costs rate x weight, rate x volume, or the weight's tier rate x weight",
     .default_value = "weight",
     .choices = "weight|volume|tiers"},
    {.name = "weight", AMOUNT, .summary = "the load's weight", .default_value = "1"},
    {.name = "volume", AMOUNT, .summary = "the load's volume", .default_value = "1"},
    {.name = "rate",
     AMOUNT,
     .summary = "the price of moving one unit of weight or volume by one cell",
     .default_value = "1"},
    {.name = "tier_weights",
     .type = GB_OPTION_NUMBER,
     .summary = "the weights at which the tiers begin, rising",
     .maximum = 1e9,
     .is_list = true},
    {.name = "tier_rates", AMOUNT, .summary = "the rate of each tier", .is_list = true},
    {.name = "congestion",
     .type = GB_OPTION_TEXT,
     .summary = "a layer whose value at the cell entered multiplies the rate"},
    {.name = "handling",
     .type = GB_OPTION_NUMBER,
     .summary = "the charge for entering a marked cell",
     .default_value = "0",
     .maximum = 1e9},
    {.name = "handling_letters",
     .type = GB_OPTION_TEXT,
     .summary = "the map letters that mark a cell, such as HD"},
    {.name = "handling_layer",
     .type = GB_OPTION_TEXT,
     .summary = "a layer that marks the cells at which it is above 0"},
    {0}};

typedef struct freight {
    const gb_cost_setup *setup;
    double rate, handling;
    const double *congestion, *marks; /* by gb_cell, or NULL */
    double least_congestion, most_congestion;
    bool marked_letters[256];
} freight;

static gb_status tier_rate(const gb_config *config, double *rate, gb_error *error) {
    size_t count = gb_config_count(config, "tier_weights");
    if (count == 0 || count != gb_config_count(config, "tier_rates")) {
        return gb_fail(error, GB_BAD_INPUT,
                       "basis: tiers needs tier_weights and as many tier_rates");
    }
    double weight = gb_config_number(config, "weight");
    *rate = 0;
    for (size_t i = 0; i < count; i++) {
        double begins = gb_config_number_at(config, "tier_weights", i);
        if (i > 0 && begins <= gb_config_number_at(config, "tier_weights", i - 1)) {
            return gb_fail(error, GB_BAD_INPUT, "tier_weights must rise, and %g does not", begins);
        }
        if (begins <= weight) {
            *rate = gb_config_number_at(config, "tier_rates", i);
        }
    }
    if (*rate == 0) {
        return gb_fail(error, GB_BAD_INPUT,
                       "there is no tier for a weight of %g; begin tier_weights with 0", weight);
    }
    return GB_OK;
}

static gb_status read_rate(const gb_config *config, double *rate, gb_error *error) {
    int basis = gb_config_choice(config, "basis");
    if (basis != BY_TIERS && !gb_config_is_set(config, "basis") &&
        (gb_config_is_set(config, "tier_weights") || gb_config_is_set(config, "tier_rates") ||
         gb_config_is_set(config, "volume"))) {
        return gb_fail(error, GB_BAD_INPUT,
                       "it charges by weight unless told otherwise, and would ignore the "
                       "volume or the tiers; set basis to weight, volume or tiers");
    }
    *rate = gb_config_number(config, "rate");
    gb_status status = basis == BY_TIERS ? tier_rate(config, rate, error) : GB_OK;
    *rate *= gb_config_number(config, basis == BY_VOLUME ? "volume" : "weight");
    return status;
}

static gb_status find_layer(const gb_cost_setup *setup, const char *option, const double **values,
                            gb_error *error) {
    const char *name = gb_config_text(setup->config, option);
    if (!name) {
        return GB_OK;
    }
    for (size_t i = 0; i < setup->terrain->layer_count; i++) {
        if (strcmp(setup->terrain->layers[i].name, name) == 0) {
            *values = setup->terrain->layers[i].values;
            return GB_OK;
        }
    }
    return gb_fail(error, GB_BAD_INPUT,
                   "%s names the layer '%s', which this map does not have; add it under "
                   "the problem's layers",
                   option, name);
}

/* Blocked cells count toward the range only if they may be opened later. */
static gb_status measure_congestion(freight *tariff, gb_error *error) {
    const gb_terrain *terrain = tariff->setup->terrain;
    bool may_open = false;
    for (size_t letter = 0; letter < 256; letter++) {
        may_open |= terrain->may_appear[letter] && terrain->costs[letter] > 0;
    }
    size_t width = (size_t)terrain->width;
    double least = INFINITY;
    double most = 0;
    for (size_t cell = 0; tariff->congestion && cell < width * (size_t)terrain->height; cell++) {
        double value = tariff->congestion[cell];
        bool passable = terrain->costs[terrain->letters[cell]] > 0;
        bool usable = value > 0 && isfinite(value);
        if (passable && !usable) {
            return gb_fail(error, GB_BAD_INPUT,
                           "the congestion at cell %zu,%zu is %g; it must be positive and finite",
                           cell % width, cell / width, value);
        }
        if (usable && (passable || may_open)) {
            least = fmin(least, value);
            most = fmax(most, value);
        }
    }
    tariff->least_congestion = most > 0 ? least : 1;
    tariff->most_congestion = most > 0 ? most : 1;
    return GB_OK;
}

static gb_status read_handling(freight *tariff, gb_error *error) {
    const gb_config *config = tariff->setup->config;
    const char *letters = gb_config_text(config, "handling_letters");
    tariff->handling = gb_config_number(config, "handling");
    bool has_marks = letters || gb_config_text(config, "handling_layer");
    if (has_marks && !gb_config_is_set(config, "handling")) {
        return gb_fail(error, GB_BAD_INPUT, "cells are marked but have no charge; set handling");
    }
    if (tariff->handling > 0 && !has_marks) {
        return gb_fail(error, GB_BAD_INPUT,
                       "there is a handling charge but no marked cells; set handling_letters or "
                       "handling_layer");
    }
    const gb_terrain *terrain = tariff->setup->terrain;
    size_t cells = (size_t)terrain->width * (size_t)terrain->height;
    for (; letters && *letters; letters++) {
        uint8_t letter = (uint8_t)*letters;
        if (terrain->costs[letter] == 0 && !memchr(terrain->letters, letter, cells)) {
            return gb_fail(error, GB_BAD_INPUT,
                           "handling_letters has a letter that is neither on the map nor given a "
                           "cost under terrain; write only map letters, as in HD");
        }
        tariff->marked_letters[letter] = true;
    }
    return find_layer(tariff->setup, "handling_layer", &tariff->marks, error);
}

static gb_status create(const gb_cost_setup *setup, void **state, gb_error *error) {
    freight tariff = {.setup = setup};
    gb_status status = read_rate(setup->config, &tariff.rate, error);
    if (status == GB_OK) {
        status = read_handling(&tariff, error);
    }
    if (status == GB_OK) {
        status = find_layer(setup, "congestion", &tariff.congestion, error);
    }
    if (status == GB_OK) {
        status = measure_congestion(&tariff, error);
    }
    if (status != GB_OK) {
        return status;
    }
    freight *kept = gb_allocate(setup->allocator, 1, sizeof *kept);
    if (!kept) {
        return gb_fail(error, GB_NO_MEMORY, "out of memory");
    }
    *kept = tariff;
    *state = kept;
    return GB_OK;
}

static void destroy(void *state) {
    freight *tariff = state;
    gb_release(tariff->setup->allocator, tariff);
}

static void bounds(void *state, gb_price *lowest, gb_price *highest) {
    const freight *tariff = state;
    *lowest = (gb_price){tariff->rate * tariff->setup->cheapest * tariff->least_congestion, 0};
    *highest = (gb_price){tariff->rate * tariff->setup->dearest * tariff->most_congestion,
                          tariff->handling};
}

static gb_price price(void *state, gb_point from, gb_point to) {
    (void)from;
    const freight *tariff = state;
    const gb_terrain *terrain = tariff->setup->terrain;
    size_t cell = (size_t)to.y * (size_t)terrain->width + (size_t)to.x;
    uint8_t letter = terrain->letters[cell];
    double congestion = tariff->congestion ? tariff->congestion[cell] : 1;
    bool marked = tariff->marked_letters[letter] || (tariff->marks && tariff->marks[cell] > 0);
    return (gb_price){tariff->rate * gb_terrain_cell_cost(terrain, cell) * congestion,
                      marked ? tariff->handling : 0};
}

const gb_cost_model gb_freight = {
    .info = GB_COST_MODEL_INFO(
        "freight", "distance x rate x terrain cost x congestion, plus handling charges", options),
    .traits = GB_PRICE_BY_CELL,
    .create = create,
    .destroy = destroy,
    .bounds = bounds,
    .price = price,
};
