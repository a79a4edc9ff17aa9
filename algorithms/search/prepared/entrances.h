/* The subgoals by which shortest paths from a cell enter the taut subgoal graph.
 *
 * They follow from the cell's jump points, which are far fewer than the subgoals around it. Some
 * shortest path from the start is one dogleg or passes one of the start's entrances. From there,
 * some shortest path is the reverse of one dogleg from the goal, or follows the graph to one of the
 * goal's entrances. */
#ifndef ALGORITHMS_SEARCH_PREPARED_ENTRANCES_H
#define ALGORITHMS_SEARCH_PREPARED_ENTRANCES_H

#include "../jump/jump_board.h"
#include "hierarchy.h"

/* Start with a zeroed one, and destroy it after a failure too. */
typedef struct gb_entrances {
    gb_jump_board board;
    const uint32_t *ranks; /* by cell, for those that are subgoals */

    /* The optional table. A list is a count and then the ranks, and cells may share one. */
    uint32_t *firsts; /* by cell: where its list begins, or 0 if it has none */
    uint32_t *lists;
    size_t list_words;
} gb_entrances;

/* `ranks` outlives it. False when memory is short. */
bool gb_entrances_create(gb_entrances *self, const gb_grid *grid, gb_allocator *allocator,
                         const uint32_t *ranks);

/* Lists the entrances of as many cells as fit in `*bytes`, and lowers that by what they take. Cells
 * in wide open ground are left out, since they would take too long. If memory is short, all are. */
void gb_entrances_tabulate(gb_entrances *self, size_t *bytes, const gb_setup *setup);

/* Of the table alone. */
bool gb_entrances_transfer(gb_entrances *self, gb_archive *archive);

void gb_entrances_destroy(gb_entrances *self);

/* The most words that a list on this grid has. */
static inline size_t gb_most_entrance_words(const gb_grid *grid) {
    return 4 * (size_t)(grid->width + grid->height) + 1;
}

static inline void gb_entrances_prefetch(const gb_entrances *self, gb_point point) {
    if (self->firsts) {
        __builtin_prefetch(self->lists + self->firsts[gb_grid_cell(self->board.grid, point)]);
    }
}

/* A passable cell's list, from the table or else made in `room`. */
const uint32_t *gb_entrances_of(const gb_entrances *self, gb_point from, uint32_t *room,
                                int64_t *scanned);

#endif
