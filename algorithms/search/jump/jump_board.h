/* Jumps by bit-parallel scanning, for 8 moves without corner cutting.
 *
 * Each straight direction has its own copy of the map as a string of bits, laid out so that moving
 * in that direction is moving to the next bit. A bit says "a jump stops here", so one load and one
 * count of trailing zeros scan up to 64 cells, and the same code serves all four directions. */
#ifndef ALGORITHMS_SEARCH_JUMP_BOARD_H
#define ALGORITHMS_SEARCH_JUMP_BOARD_H

#include "../../core/bits.h"

#include <gridbench/grid.h>

/* A jump point, and the straight direction in which a jump arrived at it. */
typedef struct gb_jump {
    uint32_t tag; /* 4 x the point's key + the direction; a board's keys are cells */
    uint16_t x, y;
} gb_jump;

static inline uint32_t gb_jump_key(gb_jump jump) {
    return jump.tag >> 2U;
}

static inline unsigned gb_jump_arrival(gb_jump jump) {
    return jump.tag & 3U;
}

static inline gb_point gb_jump_point(gb_jump jump) {
    return (gb_point){jump.x, jump.y};
}

static inline gb_jump gb_jump_to(uint32_t key, unsigned arrival, gb_point point) {
    return (gb_jump){key << 2U | arrival, (uint16_t)point.x, (uint16_t)point.y};
}

/* Cell (x, y) is bit origin + x * per_x + y * per_y. */
typedef struct gb_bit_layout {
    int64_t origin, per_x, per_y;
    int64_t per_diagonal[4]; /* what a move adds, from GB_NORTH_EAST */
} gb_bit_layout;

typedef struct gb_jump_board {
    const gb_grid *grid;
    gb_allocator *allocator;
    gb_bit_layout layouts[4];
    uint64_t packed_steps[4];
    uint8_t *stops; /* the cell cannot be entered in this direction, or is a jump point */
    uint8_t *turns; /* it is a jump point */

    /* By a cell's legal moves and the direction of arrival: the diagonals toward its forced
     * neighbours, a bit per direction. A cell with any is a jump point. */
    uint8_t forced[256][4];

    /* By direction and legal moves: a cell's bit of `stops`, and at bit 32 that of `turns`. */
    uint64_t cell_bits[4][256];

    gb_jump *found; /* room for the jump points of one sweep */
} gb_jump_board;

/* False when memory is short. Destroy the board in either case. */
bool gb_jump_board_create(gb_jump_board *board, const gb_grid *grid, gb_allocator *allocator);
void gb_jump_board_destroy(gb_jump_board *board);

/* Repairs the bits around cells that have changed. */
void gb_jump_board_update(gb_jump_board *board, const gb_cell *cells, size_t count);

/* How many straight moves lead from a passable cell to the next wall. */
int32_t gb_jump_free_run(const gb_jump_board *board, gb_point from, unsigned direction);

/* The two straight directions that a diagonal lies between. */
static inline unsigned gb_left_of(unsigned diagonal) {
    return diagonal & 3U;
}

static inline unsigned gb_right_of(unsigned diagonal) {
    return (diagonal + 1) & 3U;
}

static inline size_t gb_jump_bit(const gb_jump_board *board, gb_point point, unsigned direction) {
    const gb_bit_layout *layout = &board->layouts[direction];
    return (size_t)(layout->origin + point.x * layout->per_x + point.y * layout->per_y);
}

typedef struct gb_scan {
    uint32_t distance; /* to the jump point, or else to the wall */
    bool found;
} gb_scan;

/* Scans straight on from the cell whose bit is `bit`. */
static inline gb_scan gb_jump_scan(const uint8_t *stops, const uint8_t *turns, size_t bit) {
    static const int64_t above[8] = {-2, -4, -8, -16, -32, -64, -128, -256};
    size_t byte = bit / 8;
    uint64_t word = gb_load_bits(stops + byte) & (uint64_t)above[bit % 8];
    while (__builtin_expect(word == 0, 0)) {
        byte += 8;
        word = gb_load_bits(stops + byte);
    }
    return (gb_scan){(uint32_t)(byte * 8 - bit) + (uint32_t)__builtin_ctzll(word),
                     (gb_load_bits(turns + byte) & word & -word) != 0};
}

/* A sweep walks a diagonal as far as it goes, and scans both straight directions beside it from
 * every cell, the first included. It leaves the jump points in `board->found`, nearest cell of the
 * diagonal first, returns their number, and adds the cells that it passed to `scanned`. */
size_t gb_jump_sweep(const gb_jump_board *board, gb_point from, unsigned diagonal,
                     int64_t *scanned);

/* The original jumps. They return the distance to the next jump point, or 0. On a diagonal, that is
 * the next cell from which a straight jump succeeds. */
int32_t gb_jump_straight(const gb_jump_board *board, gb_point from, unsigned direction,
                         int64_t *scanned);
int32_t gb_jump_diagonal(const gb_jump_board *board, gb_point from, unsigned diagonal,
                         int64_t *scanned);

#endif
