/* A map's obstacles as rows of bits, with a blocked border. Row y holds the cells between the grid
 * lines y and y + 1. */
#ifndef GRIDBENCH_SEARCH_ANY_ANGLE_BOARD_H
#define GRIDBENCH_SEARCH_ANY_ANGLE_BOARD_H

#include "../../core/heap.h"

#include <gridbench/any_angle.h>

typedef struct gb_board {
    uint64_t *words; /* cell x of a row is its bit x + 1 */
    size_t stride;
} gb_board;

/* Rows become columns if it is `transposed`. False when memory is short. Release `words`. */
bool gb_board_create(gb_board *board, const gb_grid *grid, bool transposed,
                     gb_allocator *allocator);

/* Rows and cells run from -1 to the map's size. */
GB_INLINE const uint64_t *gb_board_row(const gb_board *board, int32_t y) {
    return board->words + (size_t)(y + 1) * board->stride;
}

GB_INLINE bool gb_is_blocked(const uint64_t *row, int32_t x) {
    uint32_t bit = (uint32_t)(x + 1);
    return row[bit / 64] >> bit % 64 & 1U;
}

/* The first cell from `x` on that is `blocked`, or free; any cell past `last` if none is. */
GB_INLINE int32_t gb_scan_right(const uint64_t *row, int32_t x, bool blocked, int32_t last) {
    uint64_t flip = blocked ? 0 : UINT64_MAX;
    uint32_t bit = (uint32_t)(x + 1);
    uint64_t word = (row[bit / 64] ^ flip) >> bit % 64;
    while (!word) {
        bit = (bit | 63U) + 1;
        if (!blocked && (int32_t)bit - 1 > last) {
            return last + 1;
        }
        word = row[bit / 64] ^ flip;
    }
    return (int32_t)bit - 1 + __builtin_ctzll(word);
}

GB_INLINE int32_t gb_scan_left(const uint64_t *row, int32_t x, bool blocked, int32_t last) {
    uint64_t flip = blocked ? 0 : UINT64_MAX;
    int32_t bit = x + 1;
    uint64_t word = (row[(uint32_t)bit / 64] ^ flip) << (63 - (uint32_t)bit % 64);
    while (!word) {
        bit -= (int32_t)((uint32_t)bit % 64) + 1;
        if (!blocked && bit - 1 < last) {
            return last - 1;
        }
        word = row[(uint32_t)bit / 64] ^ flip;
    }
    return bit - 1 - __builtin_clzll(word);
}

/* The two ends of the free cells that adjoin the point `x`; `x` itself where there are none. */
GB_INLINE int32_t gb_right_wall(const uint64_t *row, int32_t x) {
    return gb_scan_right(row, x, true, 0);
}

GB_INLINE int32_t gb_left_wall(const uint64_t *row, int32_t x) {
    return gb_scan_left(row, x - 1, true, 0) + 1;
}

/* Whether only the east and the south are open from a cell's corner, since two obstacles meet
 * there. */
GB_INLINE bool gb_is_pinched(const gb_board *board, gb_point at) {
    return gb_is_blocked(gb_board_row(board, at.y - 1), at.x) &&
           gb_is_blocked(gb_board_row(board, at.y), at.x - 1);
}

#endif
