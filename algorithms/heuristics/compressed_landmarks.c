/* The compressed differential heuristic: more landmarks than a cell has room for, of which each
 * cell keeps a few. A small search around the goal bounds its distance to all of them. Neighbours
 * keep different landmarks, so it is admissible but not consistent, and gains from pathmax.
 * Goldenberg et al., "The Compressed Differential Heuristic", 2011. */
#include "landmarks.h"

enum { MOST_LANDMARKS = 256 };

/* The search for the bounds keeps to a square around the goal. */
enum { RADIUS = 8, SIDE = 2 * RADIUS + 1, AREA = SIDE * SIDE };

static const gb_option options[] = {
    {"count", GB_OPTION_INTEGER, "landmarks in each connected region", "16", .minimum = 1,
     .maximum = MOST_LANDMARKS},
    {"bytes_per_cell", GB_OPTION_NUMBER,
     "the most that its tables take for each passable cell; it decides how many landmarks a cell "
     "keeps",
     "4", .minimum = 1, .maximum = GB_MOST_BYTES_PER_CELL},
    GB_PLACEMENT_OPTION,
    GB_GEOMETRIC_OPTION,
    {0},
};

typedef struct bounds {
    gb_cost low, high;
} bounds;

typedef struct compressed {
    gb_allocator *allocator;
    gb_embedding *table;
    bounds of_goal[]; /* by column */
} compressed;

static gb_cost estimate(void *state, gb_point from, gb_point to) {
    const compressed *self = state;
    const gb_embedding *table = self->table;
    gb_packed_reader row = gb_packed_row(&table->packed, from);
    size_t column = gb_embedding_first_column(table, from);
    gb_cost highest = 0;
    for (size_t place = 0; place < table->packed.length && row.step; place++) {
        gb_cost here = gb_packed_next(&row);
        bounds goal = self->of_goal[column];
        highest = goal.low - here > highest ? goal.low - here : highest;
        highest = here - goal.high > highest ? here - goal.high : highest;
        column = column + 1 < table->columns ? column + 1 : 0;
    }
    return gb_embedding_estimate(table, highest * table->quantum, from, to);
}

static gb_point point_at(gb_point goal, int32_t place) {
    return (gb_point){goal.x + place % SIDE - RADIUS, goal.y + place / SIDE - RADIUS};
}

/* The cheapest ways from the goal that stay in the square. Each cell waits in the queue at most
 * once at a time, and comes back if it is improved. */
static void search_square(const gb_embedding *table, gb_point goal, gb_cost *distances) {
    int32_t queue[AREA] = {AREA / 2};
    bool waits[AREA] = {false};
    for (int32_t place = 0; place < AREA; place++) {
        distances[place] = place == AREA / 2 ? 0 : GB_COST_INFINITE;
    }
    for (size_t head = 0, tail = 1; head < tail; head++) {
        int32_t place = queue[head % AREA];
        gb_cell cell = gb_grid_cell(table->grid, point_at(goal, place));
        waits[place] = false;
        for (unsigned moves = gb_grid_moves(table->grid, cell); moves;) {
            unsigned direction = gb_take_direction(&moves);
            int32_t x = place % SIDE + gb_direction_x(direction);
            int32_t y = place / SIDE + gb_direction_y(direction);
            int32_t next = y * SIDE + x;
            gb_cost distance = distances[place] + gb_embedding_outward(table, cell, direction);
            if (x < 0 || x >= SIDE || y < 0 || y >= SIDE || distance >= distances[next]) {
                continue;
            }
            distances[next] = distance;
            if (!waits[next]) {
                waits[next] = true;
                queue[tail++ % AREA] = next;
            }
        }
    }
}

/* No column rises along a way by more than the way costs. Where costs are the same both ways, none
 * falls by more either. */
static void tighten(compressed *self, gb_point point, gb_cost distance) {
    const gb_embedding *table = self->table;
    gb_packed_reader row = gb_packed_row(&table->packed, point);
    size_t column = gb_embedding_first_column(table, point);
    for (size_t place = 0; place < table->packed.length && row.step; place++) {
        gb_cost there = gb_packed_next(&row);
        bounds *goal = &self->of_goal[column];
        column = column + 1 < table->columns ? column + 1 : 0;
        goal->low = there - distance > goal->low ? there - distance : goal->low;
        if (table->grid->symmetric && there + distance < goal->high) {
            goal->high = there + distance;
        }
    }
}

static gb_status prepare_goal(void *state, gb_point goal) {
    compressed *self = state;
    for (size_t column = 0; column < self->table->columns; column++) {
        self->of_goal[column] = (bounds){0, GB_COST_INFINITE};
    }
    gb_cost distances[AREA];
    search_square(self->table, goal, distances);
    for (int32_t place = 0; place < AREA; place++) {
        if (distances[place] < GB_COST_INFINITE) {
            tighten(self, point_at(goal, place), distances[place]);
        }
    }
    return GB_OK;
}

static gb_embedding_recipe recipe_for(const gb_grid *grid) {
    gb_embedding_recipe recipe = gb_landmarks_recipe(grid);
    recipe.keeps_some = true;
    return recipe;
}

static gb_status accepts(const gb_grid *grid, const gb_config *config, gb_error *error) {
    return gb_embedding_accepts(recipe_for(grid), grid, config, error);
}

static void destroy(void *state) {
    compressed *self = state;
    gb_embedding_destroy(self->table);
    gb_release(self->allocator, self);
}

static gb_status create(const gb_setup *setup, void **state, gb_error *error) {
    void *table = NULL;
    gb_status status = gb_embedding_create(recipe_for(setup->grid), setup, &table, error);
    if (status != GB_OK) {
        return status;
    }
    size_t columns = ((gb_embedding *)table)->columns;
    compressed *self = gb_allocate(setup->allocator, 1, sizeof *self + columns * sizeof(bounds));
    if (!self) {
        gb_embedding_destroy(table);
        return gb_fail(error, GB_NO_MEMORY, "out of memory");
    }
    *self = (compressed){setup->allocator, table};
    *state = self;
    return GB_OK;
}

const gb_heuristic gb_compressed_landmarks = {
    .info = GB_HEURISTIC_INFO("compressed_landmarks",
                              "many landmarks, a few in each cell; admissible but not consistent",
                              options),
    .promises = GB_ADMISSIBLE,
    .exact = estimate,
    .create = create,
    .destroy = destroy,
    .prepare_goal = prepare_goal,
    .accepts = accepts,
};
