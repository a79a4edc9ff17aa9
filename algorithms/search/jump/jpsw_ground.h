/* What `jpsw` knows of each cell before a query: the paper's two caches, filled in advance.
 *
 * A cell is *even* if all eight moves from it are legal, and the moves within its 3 x 3 square have
 * one price. Jumps pass over even cells, and stop at all others. */
#ifndef ALGORITHMS_SEARCH_JUMP_JPSW_GROUND_H
#define ALGORITHMS_SEARCH_JUMP_JPSW_GROUND_H

#include <gridbench/grid.h>

/* A search reads both fields at once, so they share a cache line. */
typedef struct gb_jpsw_cell {
    uint64_t best; /* the search's own, and never touched here */

    /* Of an even cell: GB_JPSW_EVEN, and 16 bits for each straight direction with the length of the
     * jump that way. Of another: 8 bits for each direction of arrival with its successors. */
    uint64_t ground;
} gb_jpsw_cell;

/* No length reaches this bit, and as a successor it would lead straight back to the parent. */
#define GB_JPSW_EVEN ((uint64_t)1 << (8U * GB_SOUTH_EAST + GB_NORTH_WEST))

static inline bool gb_jpsw_is_even(uint64_t ground) {
    return ground & GB_JPSW_EVEN;
}

/* The moves from an even cell to the first that is not. */
static inline int32_t gb_jpsw_run(uint64_t ground, unsigned straight) {
    return (int32_t)(ground >> (16 * straight) & 0x7FFFU);
}

/* The same from any cell, given the ground of its neighbour in that direction. */
static inline int32_t gb_jpsw_run_through(uint64_t next, unsigned straight) {
    return 1 + (gb_jpsw_is_even(next) ? gb_jpsw_run(next, straight) : 0);
}

/* The moves that are not pruned at a cell that is not even, a bit per direction. */
static inline unsigned gb_jpsw_successors(uint64_t ground, unsigned arrival) {
    return (uint8_t)(ground >> (8 * arrival));
}

/* Fills in the ground of every cell. */
void gb_jpsw_survey(gb_jpsw_cell *cells, const gb_grid *grid);

/* Renews the nine cells around a changed one, and the jumps that lead to them. */
void gb_jpsw_resurvey(gb_jpsw_cell *cells, const gb_grid *grid, gb_cell changed);

#endif
