/* Which moves are legal. Their costs are in prices.c. */
#include <gridbench/grid.h>

#include "angles.h"
#include "fraction.h"
#include "prices.h"

#include <stdlib.h>
#include <string.h>

typedef struct owned_grid {
    gb_grid grid;
    uint8_t *moves;
    gb_prices prices;
} owned_grid;

gb_grid_definition gb_grid_definition_default(const gb_terrain *terrain) {
    return (gb_grid_definition){.terrain = terrain, .movement = gb_movement_default()};
}

/* How many of the two cells beside a diagonal must be passable; 3 allows no diagonal. */
static uint8_t sides_needed(gb_movement movement) {
    return movement.connectivity == 4 ? 3 : (uint8_t)(2 - movement.corner_cutting);
}

/* Each pointer is at the middle of three cells in a row that are 1 if passable and else 0. It has
 * no branches, so that a whole row compiles to vector code. */
static inline uint8_t legal_moves(const uint8_t *above, const uint8_t *here, const uint8_t *below,
                                  uint8_t needed) {
    uint8_t north = above[0];
    uint8_t east = here[1];
    uint8_t south = below[0];
    uint8_t west = here[-1];
    uint8_t moves =
        (uint8_t)(north << GB_NORTH | east << GB_EAST | south << GB_SOUTH | west << GB_WEST |
                  (above[1] & ((uint8_t)(north + east) >= needed)) << GB_NORTH_EAST |
                  (below[1] & ((uint8_t)(south + east) >= needed)) << GB_SOUTH_EAST |
                  (below[-1] & ((uint8_t)(south + west) >= needed)) << GB_SOUTH_WEST |
                  (above[-1] & ((uint8_t)(north + west) >= needed)) << GB_NORTH_WEST);
    return moves & (uint8_t)-here[0];
}

static bool find_all_moves(owned_grid *self) {
    const gb_terrain *terrain = self->grid.terrain;
    size_t width = (size_t)terrain->width;
    size_t height = (size_t)terrain->height;
    uint8_t passable[256];
    for (unsigned letter = 0; letter < 256; letter++) {
        passable[letter] = terrain->costs[letter] > 0;
    }
    /* Three rows take turns, each with a blocked cell at both ends. */
    uint8_t *rows = calloc(3, width + 2);
    self->grid.moves = self->moves = malloc(width * height);
    bool allocated = rows && self->moves;
    uint8_t needed = sides_needed(self->grid.movement);
    for (size_t y = 0; allocated && y <= height; y++) {
        uint8_t *below = rows + y % 3 * (width + 2) + 1;
        const uint8_t *letters = terrain->letters + y * width;
        for (size_t x = 0; x < width; x++) {
            below[x] = y < height ? passable[letters[x]] : 0;
        }
        if (y > 0) {
            const uint8_t *above = rows + (y + 1) % 3 * (width + 2) + 1;
            const uint8_t *here = rows + (y + 2) % 3 * (width + 2) + 1;
            uint8_t *moves = self->moves + (y - 1) * width;
            for (size_t x = 0; x < width; x++) {
                moves[x] = legal_moves(above + x, here + x, below + x, needed);
            }
        }
    }
    free(rows);
    return allocated;
}

static gb_status check(const gb_grid_definition *definition, gb_error *error) {
    const gb_terrain *terrain = definition->terrain;
    gb_movement movement = definition->movement;
    if (terrain->width < 1 || terrain->height < 1 || terrain->width > GB_MAX_SIDE ||
        terrain->height > GB_MAX_SIDE) {
        return gb_fail(error, GB_BAD_INPUT, "a map has from 1 to %d cells a side, not %d x %d",
                       GB_MAX_SIDE, terrain->width, terrain->height);
    }
    if (gb_is_any_angle(movement)) {
        return movement.diagonal_cost == GB_SQRT2 && movement.corner_cutting == GB_CUT_NEVER
                   ? GB_OK
                   : gb_fail(error, GB_BAD_INPUT,
                             "any-angle movement has no other diagonal cost or corner rule");
    }
    if ((movement.connectivity != 4 && movement.connectivity != 8) ||
        (unsigned)movement.corner_cutting > GB_CUT_ALWAYS) {
        return gb_fail(error, GB_BAD_INPUT,
                       "connectivity must be 4 or 8, with one of the three corner rules");
    }
    double diagonal = movement.diagonal_cost;
    if (diagonal != GB_SQRT2 &&
        !(diagonal >= 1 && diagonal <= 2 && gb_has_six_decimals(diagonal))) {
        return gb_fail(error, GB_BAD_INPUT,
                       "diagonal_cost must be sqrt2, or from 1 to 2 with at most six decimals, "
                       "not %.15g",
                       diagonal);
    }
    return GB_OK;
}

/* The cost model is asked about moves between cells, so the corners' moves replace those last. */
static gb_status move_to_corners(owned_grid *self, gb_error *error) {
    gb_price lowest = self->prices.lowest;
    gb_price highest = self->prices.highest;
    if (lowest.rate != highest.rate || highest.charge != 0) {
        return gb_fail(error, GB_BAD_INPUT,
                       "any-angle movement does not support weighted terrain, since a path costs "
                       "its length; give all passable cells one cost");
    }
    if (self->grid.changing) {
        return gb_fail(error, GB_BAD_INPUT, "any-angle movement needs a map that does not change");
    }
    gb_find_corner_moves(&self->grid, self->moves);
    return GB_OK;
}

gb_status gb_grid_create(const gb_grid_definition *definition, gb_grid **grid, gb_error *error) {
    *grid = NULL;
    gb_status status = check(definition, error);
    if (status != GB_OK) {
        return status;
    }
    owned_grid *self = calloc(1, sizeof *self);
    if (!self) {
        return gb_fail(error, GB_NO_MEMORY, "out of memory");
    }
    const gb_terrain *terrain = definition->terrain;
    self->grid = (gb_grid){
        .width = terrain->width,
        .height = terrain->height,
        .cell_count = (uint32_t)terrain->width * (uint32_t)terrain->height,
        .movement = definition->movement,
        .terrain = terrain,
        .headroom = fmax(definition->headroom, 16),
        .row_multiplier = gb_row_multiplier(terrain->width),
    };
    for (unsigned letter = 0; letter < 256; letter++) {
        self->grid.changing |= terrain->may_appear[letter];
    }
    for (unsigned direction = 0; direction < 8; direction++) {
        self->grid.offset[direction] =
            gb_direction_y(direction) * terrain->width + gb_direction_x(direction);
    }
    status = find_all_moves(self)
                 ? gb_prices_create(&self->prices, &self->grid, definition->cost_model, error)
                 : gb_fail(error, GB_NO_MEMORY, "out of memory for the grid");
    if (status == GB_OK && gb_is_any_angle(definition->movement)) {
        status = move_to_corners(self, error);
    }
    if (status == GB_OK) {
        *grid = &self->grid;
    } else {
        gb_grid_destroy(&self->grid);
    }
    return status;
}

void gb_grid_destroy(gb_grid *grid) {
    owned_grid *self = (owned_grid *)grid;
    if (self) {
        gb_prices_destroy(&self->prices);
        free(self->moves);
        free(self);
    }
}

/* Finds the moves and prices of the nine cells around a changed one. */
static gb_status update_around(owned_grid *self, gb_point centre, gb_error *error) {
    const gb_grid *grid = &self->grid;
    uint8_t passable[5][5];
    for (int32_t y = 0; y < 5; y++) {
        for (int32_t x = 0; x < 5; x++) {
            passable[y][x] = gb_grid_passable(grid, (gb_point){centre.x + x - 2, centre.y + y - 2});
        }
    }
    gb_status status = GB_OK;
    for (int32_t y = 1; y <= 3; y++) {
        for (int32_t x = 1; x <= 3 && status == GB_OK; x++) {
            gb_point point = {centre.x + x - 2, centre.y + y - 2};
            if (gb_grid_contains(grid, point)) {
                gb_cell cell = gb_grid_cell(grid, point);
                self->moves[cell] = legal_moves(&passable[y - 1][x], &passable[y][x],
                                                &passable[y + 1][x], sides_needed(grid->movement));
                status = gb_prices_update(&self->prices, grid, cell, error);
            }
        }
    }
    return status;
}

gb_status gb_grid_update(gb_grid *grid, const gb_cell *cells, size_t count, gb_error *error) {
    gb_status status = GB_OK;
    for (size_t i = 0; i < count && status == GB_OK; i++) {
        if (!grid->changing || cells[i] >= grid->cell_count) {
            return gb_fail(error, GB_BAD_INPUT,
                           "only cells of a terrain that sets may_appear can be changed");
        }
        status = update_around((owned_grid *)grid, gb_grid_point(grid, cells[i]), error);
    }
    return status;
}
