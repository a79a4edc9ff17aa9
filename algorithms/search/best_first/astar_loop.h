/* A*, as the textbook has it (Hart, Nilsson and Raphael, 1968).
 *
 * g is the cost of the cheapest way found from the start to a node, and h estimates the cost from
 * there to the goal. The open list holds the nodes that have been reached but not expanded, in the
 * order of f = g + h. If h never overestimates, the way to the goal is optimal once the goal comes
 * first. Dijkstra's algorithm, weighted A* and greedy search are this loop with another f.
 *
 * The steps are in steps.h, and hold all of the tuning. `is` says which open list and which kind of
 * grid and heuristic they serve. instances.c compiles the loop with the common ones as constants.
 */
#ifndef GRIDBENCH_SEARCH_ASTAR_LOOP_H
#define GRIDBENCH_SEARCH_ASTAR_LOOP_H

#include "steps.h"

GB_INLINE gb_outcome astar(run *self, gb_result *result, tuning is) {
    if (!open_start(self, is)) {
        return GB_MEMORY_LIMIT;
    }
    open_node node;
    while (take_lowest_f(self, &node, is)) {
        if (is_goal(self, node)) {
            return follow_parents_to_start(self, result, is);
        }
        if (is_at_limit(self)) {
            return gb_limit_outcome(&self->search->query, self->expanded);
        }

        /* Each neighbour to which this node gives a cheaper way than any before gets that way's g,
         * takes this node for its parent, and goes on the open list. */
        gb_expansion from = expand(self, node, is);
        gb_way way;
        while (next_cheaper_way(self, &from, &way, is)) {
            if (!has_room_for_node(self, is)) {
                return GB_MEMORY_LIMIT;
            }
            bool was_open = set_g_and_parent(self, way, is);
            gb_cost h = estimate_at_end(self, way, is);
            put_on_open_list(self, way, h, was_open, is);
        }
        close_node(self, node, is);
    }
    return ran_out_of_memory(self) ? GB_MEMORY_LIMIT : GB_NO_PATH;
}

#endif
