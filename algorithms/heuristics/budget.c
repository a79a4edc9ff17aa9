#include "budget.h"

#include "packed_rows.h"
#include "pivots.h"

enum { LEAST_BITS = 8 };

/* The fewest quanta in a straight step. With 5, a diagonal of sqrt2 loses 1%, and with 99 next to
 * nothing. That is worth its bits once a row has several numbers. */
enum { COARSE = 5, FINE = 99, BITS_FOR_FINE = 64 };

static size_t row_bits(const gb_grid *grid, const gb_config *config) {
    return gb_packed_row_bits(grid, gb_config_number(config, "bytes_per_cell"));
}

gb_status gb_budget_accepts(const gb_grid *grid, const gb_config *config, size_t least,
                            gb_error *error) {
    const char *name = gb_config_descriptor(config)->name;
    if (grid->changing) {
        return gb_fail(error, GB_BAD_INPUT,
                       "%s: bytes_per_cell cannot be kept while the passable cells change; use "
                       "landmarks with a count",
                       name);
    }
    size_t bits = row_bits(grid, config);
    if (bits < least * LEAST_BITS) {
        return gb_fail(error, GB_BAD_INPUT,
                       "%s: on this map bytes_per_cell %s leaves %zu bits a cell beside the index, "
                       "and it needs %zu; raise it",
                       name, gb_config_text(config, "bytes_per_cell"), bits, least * LEAST_BITS);
    }
    return GB_OK;
}

/* The distance from the cell farthest from a random one, which is seldom short of the longest. */
static bool measure_diameter(const gb_setup *setup, gb_cost *diameter) {
    const gb_grid *grid = setup->grid;
    gb_pivots pivots;
    bool done = gb_pivots_open(&pivots, setup) && gb_pivots_flood(&pivots, gb_flood_outward, grid);
    if (done) {
        gb_pivots_choose(&pivots, pivots.flood.distances);
        done = gb_pivots_flood(&pivots, gb_flood_outward, grid);
    }
    *diameter = grid->cheapest[GB_NORTH];
    for (gb_cell cell = 0; done && cell < grid->cell_count; cell++) {
        if (pivots.regions[cell] && pivots.flood.distances[cell] > *diameter) {
            *diameter = pivots.flood.distances[cell];
        }
    }
    gb_pivots_close(&pivots);
    return done;
}

static double loss_of(const gb_grid *grid, gb_cost quantum) {
    gb_cost straight = grid->cheapest[GB_NORTH];
    gb_cost diagonal = grid->cheapest[GB_NORTH_EAST];
    return (double)(straight % quantum) / (double)straight +
           (double)(diagonal % quantum) / (double)diagonal;
}

/* Of the quanta that divide a straight step and are at least `finest`, one that suits a diagonal.
 */
static gb_cost choose_quantum(const gb_grid *grid, gb_cost finest) {
    gb_cost straight = grid->cheapest[GB_NORTH];
    gb_cost most = straight / finest;
    gb_cost best = most ? straight / most : finest;
    for (gb_cost parts = most - 1; parts > 0 && parts + FINE > most; parts--) {
        best = loss_of(grid, straight / parts) < loss_of(grid, best) ? straight / parts : best;
    }
    return best;
}

bool gb_budget_plan(gb_budget *budget, const gb_setup *setup, size_t least, size_t most) {
    const gb_grid *grid = setup->grid;
    gb_cost diameter;
    if (!measure_diameter(setup, &diameter)) {
        return false;
    }
    size_t bits = row_bits(grid, setup->config);
    uint64_t steps = (uint64_t)(diameter / grid->cheapest[GB_NORTH]) + 1;
    size_t needed = 64 - (size_t)__builtin_clzll(steps * (bits < BITS_FOR_FINE ? COARSE : FINE));
    size_t length = bits / needed / least * least;
    budget->length = length < least ? least : length < most ? length : most;
    bits /= budget->length;
    budget->bits = bits < GB_PACKED_MOST_BITS ? bits : GB_PACKED_MOST_BITS;
    budget->quantum = choose_quantum(grid, diameter / (((gb_cost)1 << budget->bits) - 1) + 1);
    return true;
}
