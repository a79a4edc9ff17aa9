/* A row of exact coordinates for each passable cell: the table of `landmarks` and `fastmap`.
 * Rounded coordinates would be smaller, but would break the exact ties in f that let A* run
 * straight to the goal where the estimate is perfect. */
#ifndef GRIDBENCH_HEURISTICS_EMBEDDING_H
#define GRIDBENCH_HEURISTICS_EMBEDDING_H

#include <gridbench/preparation.h>

typedef struct gb_embedding {
    const gb_grid *grid;
    gb_allocator *allocator;
    gb_formula geometric; /* the least that an estimate can be; zero without the option */
    size_t row_count, columns;
    uint32_t *rows;  /* by cell; cells without moves share row 0, which stays zero */
    gb_cost *values; /* starts on a cache line */
    void *rows_block, *values_block;
} gb_embedding;

#define GB_GEOMETRIC_OPTION                                                                 \
    {                                                                                       \
        "geometric", GB_OPTION_FLAG, "never estimate less than the default heuristic does", \
            .default_value = "true"                                                         \
    }

/* Sets the coordinates, which start as zeros. False when memory is short. */
typedef bool gb_embedding_fill(gb_embedding *table, const gb_setup *setup);

/* The coordinates come from the cache, or else from `fill`. */
gb_status gb_embedding_create(const gb_setup *setup, size_t columns, gb_embedding_fill *fill,
                              void **state, gb_error *error);
void gb_embedding_destroy(void *state);

static inline gb_cost *gb_embedding_row(const gb_embedding *table, gb_cell cell) {
    return table->values + table->rows[cell] * table->columns;
}

/* The row of a cell that a search has just reached. Its neighbours will be next, and waiting for
 * their rows would take longer than all else that the search does for them. */
static inline const gb_cost *gb_embedding_visit(const gb_embedding *table, gb_point point) {
    const uint32_t *row = &table->rows[gb_grid_cell(table->grid, point)];
    int32_t width = table->grid->width;
    __builtin_prefetch(table->values + row[-width] * table->columns);
    __builtin_prefetch(table->values + row[width] * table->columns);
    __builtin_prefetch(table->values + row[-1] * table->columns);
    __builtin_prefetch(table->values + row[1] * table->columns);
    return table->values + *row * table->columns;
}

/* Copies a column from an array by cell, times `sign`. */
void gb_embedding_set_column(gb_embedding *table, size_t column, const gb_cost *values, int sign);

/* An estimate with the triangle inequality is consistent as long as it is no more than the cost of
 * any single move. This checks the moves that a change to `cells` can affect. */
bool gb_embedding_survives(gb_embedding *table, gb_cost (*estimate)(void *, gb_point, gb_point),
                           const gb_cell *cells, size_t count);

#endif
