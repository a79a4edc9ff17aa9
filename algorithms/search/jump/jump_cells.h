/* Jumps that walk cell by cell, as in the first papers. They need no tables of the map, and serve
 * every movement rule.
 *
 * Of equal paths, the one that is followed takes its leading moves first. These are the diagonals,
 * or with 4 moves the horizontal ones. From every cell of a leading run, straight runs branch off.
 */
#ifndef ALGORITHMS_SEARCH_JUMP_CELLS_H
#define ALGORITHMS_SEARCH_JUMP_CELLS_H

#include "jump_search.h"

/* Sets of directions have a bit for each. */
struct gb_jump_rules {
    unsigned leading;
    uint8_t branches[8][2]; /* by leading direction: the straight one to its left and its right */
    uint8_t sides[8];       /* by straight direction: the set of the two across it */
    uint8_t cut[8][256];    /* by direction and legal moves: the set forced by cutting corners */
    bool cuts_corners;
    bool prunes; /* a leading run stops only where a turn is forced on it */
};

void gb_jump_rules_init(gb_jump_rules *rules, const gb_grid *grid, bool prune);

/* For a search that was created with rules. */
gb_outcome gb_jump_cells_find(gb_jump_search *search, const gb_query *query, gb_result *result);

#endif
