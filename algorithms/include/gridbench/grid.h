/* The one grid interface: which moves are legal and what they cost, in exact integers. */
#ifndef GRIDBENCH_GRID_H
#define GRIDBENCH_GRID_H

#include <gridbench/terrain.h>

GB_BEGIN_C

/* Neighbours are always visited in this order. North is up, toward row 0. */
typedef enum gb_direction {
    GB_NORTH,
    GB_EAST,
    GB_SOUTH,
    GB_WEST,
    GB_NORTH_EAST,
    GB_SOUTH_EAST,
    GB_SOUTH_WEST,
    GB_NORTH_WEST
} gb_direction;

static inline int32_t gb_direction_x(unsigned direction) {
    static const int8_t x[8] = {0, 1, 0, -1, 1, 1, -1, -1};
    return x[direction];
}

static inline int32_t gb_direction_y(unsigned direction) {
    static const int8_t y[8] = {-1, 0, 1, 0, -1, 1, 1, -1};
    return y[direction];
}

static inline unsigned gb_direction_reverse(unsigned direction) {
    return direction ^ 2U;
}

/* Removes the first direction from a set that is not empty, and returns it. */
static inline unsigned gb_take_direction(unsigned *moves) {
    unsigned direction = (unsigned)__builtin_ctz(*moves);
    *moves &= *moves - 1;
    return direction;
}

/* Read-only, and made only by gb_grid_create. */
typedef struct gb_grid {
    int32_t width, height;
    uint32_t cell_count;
    gb_movement movement;
    const gb_terrain *terrain;

    bool uniform;   /* every straight move costs the same, and so does every diagonal */
    bool symmetric; /* every move costs what its reverse costs */
    bool changing;  /* gb_grid_update may be called */

    gb_cost unit;          /* the cost that users see as 1 */
    gb_cost quanta;        /* rates and charges are whole multiples of 1 / quanta */
    gb_cost length[8];     /* by direction; straight and diagonal are a Pell pair for sqrt2 */
    gb_cost cheapest[8];   /* by direction: no move is ever cheaper; on a uniform grid, its cost */
    gb_cost cheapest_rate; /* in quanta: no move ever has a lower one */
    gb_cost dearest_move;  /* no move is ever dearer */
    gb_cost cost_ceiling;  /* above the cost of any path that visits no cell twice; at most 2^58 */
    double headroom;       /* cost_ceiling x headroom is at most 2^62 */
    int32_t offset[8];     /* by direction: what a move adds to a gb_cell */
    uint64_t row_multiplier; /* divides by the width, in gb_grid_point */

    const uint8_t *moves;    /* by cell: a bit for each legal direction */
    const uint32_t *rates;   /* NULL when uniform; see gb_move_cost */
    const uint32_t *charges; /* NULL when there are none */
    bool priced_by_cell;

    double cheapest_straight, cheapest_diagonal; /* `cheapest` in straight steps */
} gb_grid;

typedef struct gb_grid_definition {
    const gb_terrain *terrain; /* outlives the grid */
    gb_movement movement;
    const gb_config *cost_model; /* outlives the grid; NULL for `enter` */
    double headroom;             /* the largest gb_search_headroom of the searches that will run */
} gb_grid_definition;

gb_grid_definition gb_grid_definition_default(const gb_terrain *terrain);

/* Refuses, with the cell named, a price that is not positive and finite or that breaks the model's
 * bounds. Refuses a range of costs that 64 bits cannot hold. Refuses the any-angle rule on terrain
 * that is weighted or may change. */
gb_status gb_grid_create(const gb_grid_definition *definition, gb_grid **grid, gb_error *error);
void gb_grid_destroy(gb_grid *grid);

/* Call it after writing new letters into these cells of the terrain, and then gb_planner_update.
 * Only moves that start within one step of a changed cell are affected. */
gb_status gb_grid_update(gb_grid *grid, const gb_cell *cells, size_t count, gb_error *error);

static inline bool gb_grid_contains(const gb_grid *grid, gb_point point) {
    return point.x >= 0 && point.y >= 0 && point.x < grid->width && point.y < grid->height;
}

static inline gb_cell gb_grid_cell(const gb_grid *grid, gb_point point) {
    return (gb_cell)point.y * (gb_cell)grid->width + (gb_cell)point.x;
}

static inline uint64_t gb_row_multiplier(int32_t width) {
    return ((uint64_t)1 << 48U) / (uint64_t)width + 1;
}

static inline gb_point gb_grid_point(const gb_grid *grid, gb_cell cell) {
    uint32_t y = (uint32_t)((cell * grid->row_multiplier) >> 48U);
    gb_point point = {(int32_t)(cell - y * (uint32_t)grid->width), (int32_t)y};
    return point;
}

/* False off the map. */
static inline bool gb_grid_passable(const gb_grid *grid, gb_point point) {
    const gb_terrain *terrain = grid->terrain;
    return gb_grid_contains(grid, point) &&
           terrain->costs[terrain->letters[gb_grid_cell(grid, point)]] > 0;
}

/* The legal moves from a cell, a bit per direction; none from a blocked cell. A move is legal
 * exactly when its reverse is, so these also lead to the cell's predecessors.
 *
 * Under the any-angle rule they are those of the grid of corners, in which a cell stands for its
 * top-left corner. That of a blocked cell may have moves. */
static inline unsigned gb_grid_moves(const gb_grid *grid, gb_cell cell) {
    return grid->moves[cell];
}

static inline gb_cell gb_grid_neighbour(const gb_grid *grid, gb_cell cell, unsigned direction) {
    return cell + (gb_cell)grid->offset[direction];
}

/* A move's place in `rates` and `charges`, which also have a place for moves off the map. */
static inline ptrdiff_t gb_price_index(const gb_grid *grid, gb_cell cell, unsigned direction) {
    return grid->priced_by_cell ? (ptrdiff_t)cell + grid->offset[direction]
                                : (ptrdiff_t)cell * 8 + direction;
}

/* gb_move_cost on a grid that is not uniform. */
static inline gb_cost gb_priced_move_cost(const gb_grid *grid, gb_cell cell, unsigned direction) {
    ptrdiff_t index = gb_price_index(grid, cell, direction);
    gb_cost cost = grid->rates[index] * grid->length[direction];
    return grid->charges ? cost + grid->charges[index] * grid->length[GB_NORTH] : cost;
}

/* The cost of a legal move from `cell`. */
static inline gb_cost gb_move_cost(const gb_grid *grid, gb_cell cell, unsigned direction) {
    return grid->uniform ? grid->cheapest[direction] : gb_priced_move_cost(grid, cell, direction);
}

/* The cost of arriving at `cell` from its neighbour in `direction`. */
static inline gb_cost gb_arrival_cost(const gb_grid *grid, gb_cell cell, unsigned direction) {
    return gb_move_cost(grid, gb_grid_neighbour(grid, cell, direction),
                        gb_direction_reverse(direction));
}

/* A cost as users see it, in straight steps. */
static inline double gb_cost_in_steps(const gb_grid *grid, gb_cost cost) {
    return (double)cost / (double)grid->unit;
}

GB_END_C

#endif
