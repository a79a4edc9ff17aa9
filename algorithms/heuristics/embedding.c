#include "embedding.h"

#include "budget.h"

enum { CACHE_LINE = 64, MOST_PACKED = 1024 };

static gb_status out_of_memory(gb_error *error, size_t columns) {
    return gb_fail(error, GB_NO_MEMORY, "no memory for %zu distances a cell", columns);
}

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

static void release_rows(gb_embedding *table) {
    gb_release(table->allocator, table->rows_block);
    gb_release(table->allocator, table->values_block);
    table->rows_block = table->values_block = NULL;
}

gb_cost gb_embedding_outward(const void *table, gb_cell cell, unsigned direction) {
    const gb_embedding *self = table;
    gb_cost cost = gb_move_cost(self->grid, cell, direction);
    return self->is_packed ? cost / self->quantum : cost;
}

gb_cost gb_embedding_inward(const void *table, gb_cell cell, unsigned direction) {
    const gb_grid *grid = ((const gb_embedding *)table)->grid;
    return gb_embedding_outward(table, gb_grid_neighbour(grid, cell, direction),
                                gb_direction_reverse(direction));
}

static gb_cost number_to_pack(const void *context, gb_point point, size_t place) {
    const gb_embedding *table = context;
    size_t column = (gb_embedding_first_column(table, point) + place) % table->columns;
    return gb_embedding_row(table, gb_grid_cell(table->grid, point))[column];
}

/* Only differences count, so each column can begin at 0. Cutting off what does not fit makes no
 * difference larger, which keeps every promise. */
static bool pack(gb_embedding *table) {
    gb_cost *end = table->values + table->row_count * table->columns;
    for (size_t column = 0; column < table->columns; column++) {
        gb_cost lowest = 0;
        for (gb_cost *row = table->values; row < end; row += table->columns) {
            lowest = row[column] < lowest ? row[column] : lowest;
        }
        for (gb_cost *row = table->values; row < end; row += table->columns) {
            row[column] -= lowest;
        }
    }
    bool done =
        gb_packed_rows_fill(&table->packed, table->grid, table->allocator, number_to_pack, table);
    release_rows(table);
    return done;
}

typedef struct filling {
    gb_embedding *table;
    gb_embedding_recipe recipe;
    const gb_setup *setup;
} filling;

static void count_kinds(gb_embedding *table) {
    table->kinds = (uint32_t)((table->columns + table->packed.length - 1) / table->packed.length);
    table->kinds_a_row = (uint32_t)ceil(sqrt(table->kinds));
}

/* The fewest columns that a packed row can do with. */
static size_t least_length(gb_embedding_recipe recipe) {
    return recipe.keeps_some ? 1 : recipe.columns_each;
}

static bool spend_budget(const filling *work) {
    gb_embedding *table = work->table;
    bool keeps_some = work->recipe.keeps_some;
    gb_budget budget;
    if (!gb_budget_plan(&budget, work->setup, least_length(work->recipe),
                        keeps_some ? table->columns : MOST_PACKED)) {
        return false;
    }
    table->columns = keeps_some ? table->columns : budget.length;
    table->quantum = budget.quantum;
    table->packed = (gb_packed_rows){.length = budget.length, .bits = budget.bits};
    count_kinds(table);
    return true;
}

static gb_status build(void *state, gb_error *error) {
    const filling *work = state;
    gb_embedding *table = work->table;
    bool done = (!table->is_packed || (spend_budget(work) && allocate_rows(table))) &&
                work->recipe.fill(table, work->setup) && (!table->is_packed || pack(table));
    return done ? GB_OK : out_of_memory(error, table->columns);
}

static bool transfer(void *state, gb_archive *archive) {
    gb_embedding *table = ((const filling *)state)->table;
    if (!table->is_packed) {
        return gb_archive_bytes(archive, table->values,
                                table->row_count * table->columns * sizeof *table->values);
    }
    bool done = gb_archive_bytes(archive, &table->columns, sizeof table->columns) &&
                gb_archive_bytes(archive, &table->quantum, sizeof table->quantum) &&
                gb_packed_rows_transfer(&table->packed, archive);
    if (done) {
        count_kinds(table);
    }
    return done;
}

gb_status gb_embedding_accepts(gb_embedding_recipe recipe, const gb_grid *grid,
                               const gb_config *config, gb_error *error) {
    if (gb_config_number(config, "bytes_per_cell") == 0) {
        return GB_OK;
    }
    if (!recipe.keeps_some && gb_config_is_set(config, recipe.count_option)) {
        return gb_fail(error, GB_BAD_INPUT,
                       "%s: bytes_per_cell decides the %s; give one of the two",
                       gb_config_descriptor(config)->name, recipe.count_option);
    }
    return gb_budget_accepts(grid, config, least_length(recipe), error);
}

gb_status gb_embedding_create(gb_embedding_recipe recipe, const gb_setup *setup, void **state,
                              gb_error *error) {
    static const gb_tables tables = {.build = build, .transfer = transfer};
    size_t columns =
        (size_t)gb_config_integer(setup->config, recipe.count_option) * recipe.columns_each;
    gb_embedding *table = *state = gb_allocate(setup->allocator, 1, sizeof *table);
    if (!table) {
        return out_of_memory(error, columns);
    }
    *table = (gb_embedding){
        .grid = setup->grid,
        .allocator = setup->allocator,
        .is_packed = gb_config_number(setup->config, "bytes_per_cell") > 0,
        .columns = columns,
        .quantum = 1,
    };
    if (gb_config_flag(setup->config, "geometric")) {
        table->geometric = gb_default_heuristic(setup->grid)->formula(setup->grid);
    }
    gb_status status =
        table->is_packed || allocate_rows(table)
            ? gb_prepare_tables(setup, &tables, &(filling){table, recipe, setup}, error)
            : out_of_memory(error, columns);
    if (status != GB_OK) {
        gb_embedding_destroy(table);
    }
    return status;
}

void gb_embedding_destroy(void *state) {
    gb_embedding *table = state;
    release_rows(table);
    gb_packed_rows_release(&table->packed, table->allocator);
    gb_release(table->allocator, table);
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
