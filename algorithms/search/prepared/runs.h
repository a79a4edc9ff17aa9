/* Grid paths as strings of runs, from which their cells are written out quickly. */
#ifndef ALGORITHMS_SEARCH_PREPARED_RUNS_H
#define ALGORITHMS_SEARCH_PREPARED_RUNS_H

#include <gridbench/search.h>

enum { GB_LONGEST_RUN = 8 };

/* Moves in one direction: GB_LONGEST_RUN x the direction + their number - 1. */
typedef uint8_t gb_run;

static inline gb_run gb_run_reverse(gb_run run) {
    return run ^ gb_direction_reverse(0) * GB_LONGEST_RUN;
}

/* The shortest way between two cells over open ground that makes its diagonal moves first. */
typedef struct gb_dogleg {
    unsigned diagonal, straight;
    int32_t diagonal_moves, straight_moves;
} gb_dogleg;

static inline gb_dogleg gb_dogleg_between(gb_point from, gb_point to) {
    static const uint8_t diagonals[2][2] = {{GB_SOUTH_EAST, GB_NORTH_EAST},
                                            {GB_SOUTH_WEST, GB_NORTH_WEST}};
    int32_t dx = abs(to.x - from.x);
    int32_t dy = abs(to.y - from.y);
    unsigned across = to.x < from.x ? GB_WEST : GB_EAST;
    unsigned along = to.y < from.y ? GB_NORTH : GB_SOUTH;
    return (gb_dogleg){diagonals[to.x < from.x][to.y < from.y], dx > dy ? across : along,
                       dx < dy ? dx : dy, abs(dx - dy)};
}

/* What a dogleg costs on a uniform grid. */
static inline gb_cost gb_dogleg_cost(const gb_grid *grid, gb_point from, gb_point to) {
    gb_cost straight = grid->cheapest[GB_NORTH];
    return gb_formula_at((gb_formula){straight, grid->cheapest[GB_NORTH_EAST] - straight}, from,
                         to);
}

/* Whether so many moves in one direction are legal. */
static inline bool gb_can_walk(const gb_grid *grid, gb_cell cell, unsigned direction,
                               int32_t moves) {
    for (; moves > 0 && (gb_grid_moves(grid, cell) & 1U << direction); moves--) {
        cell = gb_grid_neighbour(grid, cell, direction);
    }
    return moves == 0;
}

bool gb_dogleg_is_open(const gb_grid *grid, gb_point from, gb_point to);

/* The most runs that a dogleg on this grid has. */
static inline size_t gb_most_dogleg_runs(const gb_grid *grid) {
    return (size_t)(grid->width + grid->height) / GB_LONGEST_RUN + 2;
}

/* Stores a dogleg's runs, and returns their number. */
size_t gb_dogleg_runs(gb_point from, gb_point to, gb_run *runs);

typedef struct gb_run_writer {
    /* By direction: what 1, 2, ... moves add to a point that is read as one number. */
    uint64_t offsets[8][GB_LONGEST_RUN];
    bool wide; /* it uses AVX2; clear it for the portable twin */
} gb_run_writer;

void gb_run_writer_init(gb_run_writer *writer);

/* Begins a path at `start`, with room for the runs of so many moves. False when memory is short. */
static inline bool gb_begin_runs(gb_path *path, gb_point start, size_t most_moves) {
    return gb_path_reserve(path, 1 + most_moves + GB_LONGEST_RUN) && gb_path_append(path, start);
}

/* The most moves of a path that has this cost and visits no cell twice. */
static inline size_t gb_most_moves(const gb_grid *grid, gb_cost cost) {
    gb_cost moves = cost / grid->cheapest[GB_NORTH];
    return moves < grid->cell_count ? (size_t)moves : grid->cell_count;
}

/* The most that gb_begin_runs takes. A path grows by doubling, and then holds its old room too. */
static inline size_t gb_most_path_bytes(const gb_grid *grid) {
    return 3 * ((size_t)grid->cell_count + 64) * sizeof(gb_point);
}

/* Appends the cells of these runs, or of the way back along them. */
void gb_write_runs(const gb_run_writer *writer, gb_path *path, const gb_run *runs, size_t count,
                   bool back);

#endif
