/* A row of coordinates for each passable cell: the table of `landmarks` and `fastmap`.
 *
 * By default the coordinates are exact. Rounded ones break the exact ties in f that let A* run
 * straight to the goal where the estimate is perfect. Under `bytes_per_cell` the same table is made
 * from coarser costs, and then packed. */
#ifndef GRIDBENCH_HEURISTICS_EMBEDDING_H
#define GRIDBENCH_HEURISTICS_EMBEDDING_H

#include "packed_rows.h"

enum { GB_MOST_BYTES_PER_CELL = 1024 };

typedef struct gb_embedding gb_embedding;

typedef struct gb_embedding_recipe {
    const char *count_option; /* that gives the landmarks or dimensions */
    size_t columns_each;
    bool keeps_some; /* a packed row has only some of the columns, and the count stays as given */

    /* Sets the coordinates, which start as zeros. False when memory is short. */
    bool (*fill)(gb_embedding *table, const gb_setup *setup);
} gb_embedding_recipe;

struct gb_embedding {
    const gb_grid *grid;
    gb_allocator *allocator;
    gb_formula geometric; /* the least that an estimate can be; zero without the option */
    bool is_packed;
    bool uses_avx2;
    size_t columns;
    gb_cost quantum; /* the cost that a coordinate counts in */

    /* A packed table has these only while it is made. */
    uint32_t *rows;  /* by cell; cells without moves share row 0, which stays zero */
    gb_cost *values; /* starts on a cache line */
    size_t row_count;
    void *rows_block, *values_block;

    gb_packed_rows packed;
    uint32_t kinds, kinds_a_row; /* of packed rows, which differ in the columns that they have */
    gb_point goal;               /* of the last packed estimate, if `goal_row` has a record */
    gb_packed_reader goal_row;
};

#define GB_BYTES_PER_CELL_OPTION                                                          \
    {                                                                                     \
        "bytes_per_cell", GB_OPTION_NUMBER,                                               \
            "the most that its tables take for each passable cell, with as many rounded " \
            "distances as fit; 0 keeps exact ones",                                       \
            "0", .maximum = GB_MOST_BYTES_PER_CELL                                        \
    }

#define GB_GEOMETRIC_OPTION                                                                 \
    {                                                                                       \
        "geometric", GB_OPTION_FLAG, "never estimate less than the default heuristic does", \
            .default_value = "true"                                                         \
    }

gb_status gb_embedding_accepts(gb_embedding_recipe recipe, const gb_grid *grid,
                               const gb_config *config, gb_error *error);

/* The coordinates come from the cache, or else from the recipe. */
gb_status gb_embedding_create(gb_embedding_recipe recipe, const gb_setup *setup, void **state,
                              gb_error *error);
void gb_embedding_destroy(void *state);

/* What a move costs in quanta, from a cell and toward it. The context is the table. */
gb_cost gb_embedding_outward(const void *table, gb_cell cell, unsigned direction);
gb_cost gb_embedding_inward(const void *table, gb_cell cell, unsigned direction);

/* The estimate, given the table's own. Between regions there is no path to bound that. */
static inline gb_cost gb_embedding_estimate(const gb_embedding *table, gb_cost own, gb_point from,
                                            gb_point to) {
    gb_cost geometric = gb_formula_at(table->geometric, from, to);
    own = own < table->grid->cost_ceiling ? own : table->grid->cost_ceiling;
    return own > geometric ? own : geometric;
}

/* Finding a packed row is half of an estimate's work, and the goal seldom changes. */
static inline gb_packed_reader gb_embedding_goal_row(gb_embedding *table, gb_point goal) {
    if (goal.x != table->goal.x || goal.y != table->goal.y || !table->goal_row.record) {
        table->goal = goal;
        table->goal_row = gb_packed_row(&table->packed, goal);
    }
    return table->goal_row;
}

/* A packed row has the columns from this one on, and after the last the first. Every small patch
 * of the map has rows of all kinds. */
static inline size_t gb_embedding_first_column(const gb_embedding *table, gb_point point) {
    uint32_t kind = ((uint32_t)point.x + table->kinds_a_row * (uint32_t)point.y) % table->kinds;
    return kind * table->packed.length;
}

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
