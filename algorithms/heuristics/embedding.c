#include "embedding.h"

enum { CACHE_LINE = 64 };

static bool allocate_rows(gb_embedding *table) {
    const gb_grid *grid = table->grid;
    /* A margin above and below the map spares gb_embedding_visit any check of bounds. */
    size_t margin = (size_t)grid->width;
    table->rows_block =
        gb_allocate(table->allocator, grid->cell_count + 2 * margin, sizeof(uint32_t));
    if (!table->rows_block) {
        return false;
    }
    table->rows = (uint32_t *)table->rows_block + margin;
    table->row_count = 1;
    for (gb_cell cell = 0; cell < grid->cell_count; cell++) {
        table->rows[cell] = gb_grid_moves(grid, cell) ? (uint32_t)table->row_count++ : 0;
    }
    size_t value_count = table->row_count * table->columns + CACHE_LINE / sizeof(gb_cost);
    table->values_block = gb_allocate(table->allocator, value_count, sizeof(gb_cost));
    if (!table->values_block) {
        return false;
    }
    size_t padding = -(uintptr_t)table->values_block % CACHE_LINE;
    table->values = (gb_cost *)table->values_block + padding / sizeof(gb_cost);
    return true;
}

typedef struct filling {
    gb_embedding *table;
    const gb_setup *setup;
    gb_embedding_fill *fill;
} filling;

static gb_status out_of_memory(gb_error *error, size_t columns) {
    return gb_fail(error, GB_NO_MEMORY, "no memory for %zu distances a cell", columns);
}

static gb_status build(void *state, gb_error *error) {
    const filling *self = state;
    return self->fill(self->table, self->setup) ? GB_OK
                                                : out_of_memory(error, self->table->columns);
}

static bool transfer(void *state, gb_archive *archive) {
    const gb_embedding *table = ((const filling *)state)->table;
    return gb_archive_bytes(archive, table->values,
                            table->row_count * table->columns * sizeof *table->values);
}

gb_status gb_embedding_create(const gb_setup *setup, size_t columns, gb_embedding_fill *fill,
                              void **state, gb_error *error) {
    static const gb_tables tables = {.build = build, .transfer = transfer};
    gb_embedding *table = *state = gb_allocate(setup->allocator, 1, sizeof *table);
    if (!table) {
        return out_of_memory(error, columns);
    }
    *table = (gb_embedding){.grid = setup->grid, .allocator = setup->allocator, .columns = columns};
    if (gb_config_flag(setup->config, "geometric")) {
        table->geometric = gb_default_heuristic(setup->grid)->formula(setup->grid);
    }
    gb_status status =
        allocate_rows(table)
            ? gb_prepare_tables(setup, &tables, &(filling){table, setup, fill}, error)
            : out_of_memory(error, columns);
    if (status != GB_OK) {
        gb_embedding_destroy(table);
    }
    return status;
}

void gb_embedding_destroy(void *state) {
    gb_embedding *table = state;
    if (table) {
        gb_release(table->allocator, table->rows_block);
        gb_release(table->allocator, table->values_block);
        gb_release(table->allocator, table);
    }
}

void gb_embedding_set_column(gb_embedding *table, size_t column, const gb_cost *values, int sign) {
    for (gb_cell cell = 0; cell < table->grid->cell_count; cell++) {
        if (table->rows[cell]) {
            gb_embedding_row(table, cell)[column] = sign * values[cell];
        }
    }
}

static bool holds_at(gb_embedding *table, gb_cost (*estimate)(void *, gb_point, gb_point),
                     gb_point from) {
    const gb_grid *grid = table->grid;
    if (!gb_grid_contains(grid, from)) {
        return true;
    }
    gb_cell cell = gb_grid_cell(grid, from);
    for (unsigned moves = gb_grid_moves(grid, cell); moves;) {
        unsigned direction = gb_take_direction(&moves);
        gb_point to = {from.x + gb_direction_x(direction), from.y + gb_direction_y(direction)};
        if (estimate(table, from, to) > gb_move_cost(grid, cell, direction)) {
            return false;
        }
    }
    return true;
}

bool gb_embedding_survives(gb_embedding *table, gb_cost (*estimate)(void *, gb_point, gb_point),
                           const gb_cell *cells, size_t count) {
    for (size_t i = 0; i < count; i++) {
        gb_point centre = gb_grid_point(table->grid, cells[i]);
        for (int32_t y = centre.y - 1; y <= centre.y + 1; y++) {
            for (int32_t x = centre.x - 1; x <= centre.x + 1; x++) {
                if (!holds_at(table, estimate, (gb_point){x, y})) {
                    return false;
                }
            }
        }
    }
    return true;
}
