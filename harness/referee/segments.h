/* The referee's own reading of the any-angle rule. Private to referee/.
 *
 * A path is legal if it can be followed through free cells, each of which shares a side with the
 * one before, or shares a corner with it that a third free cell touches. */
#ifndef HARNESS_REFEREE_SEGMENTS_H
#define HARNESS_REFEREE_SEGMENTS_H

#include "referee/moves.h"

/* Where a path is being followed. */
typedef struct follower {
    const rules *game;
    gb_point cell; /* a free cell that holds the place reached, or after a fault the culprit */
    path_fault fault;
} follower;

/* Steps into a cell that touches the present one. */
bool follower_enter(follower *self, gb_point cell);

/* `from` is the place reached, and `to` may be anything. It is exact if both are
 * whole, and else within REFEREE_GRAZING. */
bool follower_go(follower *self, gb_waypoint from, gb_waypoint to);

#endif
