/* Prices worked by hand. */
#include "../support/program.h"
#include "../support/world.h"

#include <math.h>

static const double congestion[4] = {1, 2.5, 0, 4};

/* The price of a move from 0,0 on a 2 x 2 map whose layer is `congestion`. */
static gb_status price(const char *model, const char *settings, const char *rows, gb_point to,
                       gb_price *found, gb_error *error) {
    world place;
    world_draw(&place, rows);
    place.terrain.layers = &(gb_layer){"traffic", congestion};
    place.cost_model = config_named(GB_COST_MODEL, model, settings);
    gb_tariff *tariff;
    gb_status status = gb_tariff_create(place.cost_model, &place.terrain, &tariff, error);
    if (status == GB_OK) {
        *found = gb_tariff_price(tariff, (gb_point){0, 0}, to);
        gb_tariff_destroy(tariff);
    }
    world_close(&place);
    return status;
}

static void expect_price(const char *model, const char *settings, const char *rows, gb_point to,
                         double rate, double charge) {
    gb_price found = {0};
    gb_error error;
    cr_assert_eq(price(model, settings, rows, to, &found, &error), GB_OK, "%s", error.message);
    cr_expect(fabs(found.rate - rate) < 1e-12 && found.charge == charge, "%s %s: %g and %g", model,
              settings, found.rate, found.charge);
}

static void expect_refusal(const char *settings, const char *cause) {
    gb_price found;
    gb_error error;
    cr_assert_eq(price("freight", settings, "../..", (gb_point){1, 0}, &found, &error),
                 GB_BAD_INPUT, "%s", settings);
    assert_contains(error.message, cause);
}

Test(cost_models, ends_takes_two_cells_also_on_a_diagonal) {
    expect_price("ends", "", "12/48", (gb_point){1, 0}, 1.5, 0);
    expect_price("ends", "", "12/48", (gb_point){1, 1}, 4.5, 0);
}

Test(cost_models, mean_takes_two_cells_or_four) {
    expect_price("mean", "", "12/48", (gb_point){1, 0}, 1.5, 0);
    expect_price("mean", "", "12/48", (gb_point){0, 1}, 2.5, 0);
    expect_price("mean", "", "12/48", (gb_point){1, 1}, 3.75, 0);
    expect_price("mean", "", "12/@8", (gb_point){1, 1}, 4.5, 0);
}

#define TIERS "basis=tiers tier_weights=0 tier_weights=10 tier_rates=3 tier_rates=2 "

Test(cost_models, freight_charges_by_weight_volume_or_tier) {
    const gb_point east = {1, 0};
    expect_price("freight", "weight=4 rate=0.5", "../..", east, 2, 0);
    expect_price("freight", "basis=volume weight=4 volume=6 rate=0.5", "../..", east, 3, 0);
    expect_price("freight", TIERS "weight=9", "../..", east, 27, 0);
    expect_price("freight", TIERS "weight=10", "../..", east, 20, 0);
}

Test(cost_models, freight_reads_the_cell_entered) {
    const char *marked = "congestion=traffic handling=7 handling_letters=39";
    expect_price("freight", marked, ".3/@.", (gb_point){1, 0}, 7.5, 7);
    expect_price("freight", marked, ".3/@.", (gb_point){1, 1}, 4, 0);
    expect_price("freight", "handling=7 handling_layer=traffic", "../..", (gb_point){1, 0}, 1, 7);
    expect_price("freight", "handling=7 handling_layer=traffic", "../..", (gb_point){0, 1}, 1, 0);
}

Test(cost_models, freight_refuses_what_it_cannot_price) {
    expect_refusal("congestion=traffic", "cell 0,1 is 0");
    expect_refusal("congestion=trafic", "'trafic'");
    expect_refusal("handling=2", "no marked cells");
    expect_refusal("handling_letters=3", "set handling");
    expect_refusal("handling=2 handling_letters=3,9", "only map letters");
    expect_refusal("tier_weights=0", "set basis");
    expect_refusal("volume=2", "set basis");
    expect_refusal("basis=tiers", "tier_weights");
    expect_refusal(TIERS "tier_weights=5 tier_rates=1", "must rise");
    expect_refusal("basis=tiers tier_weights=5 tier_rates=1", "no tier for a weight of 1");
}
