/* A* over jump points: all that `jps` and `jps_plus` share. They differ only in how they come by a
 * node's jumps. A jump is a run of diagonal moves and then a run of straight ones; with 4 moves, a
 * horizontal run and then a vertical one. */
#ifndef ALGORITHMS_SEARCH_JUMP_SEARCH_H
#define ALGORITHMS_SEARCH_JUMP_SEARCH_H

#include "jump_tree.h"

#include <gridbench/search.h>
#include <stdlib.h>

#define GB_JUMP_INLINE static inline __attribute__((always_inline))

#define GB_ALL_DIAGONALS 0xF0U
#define GB_JUMP_PAGE 1024

typedef struct gb_jump_rules gb_jump_rules;

typedef struct gb_jump_search {
    const gb_grid *grid;
    gb_allocator *allocator;
    gb_estimator *heuristic;
    const gb_jump_rules *rules; /* for jumps that walk cell by cell, and then there is no board */
    bool four_moves;
    gb_formula jump_cost;

    /* By key: the cheapest node there, or 0; all 0 between queries. A search reaches a small part
     * of a large map, so a page is `blank` until it is first written. */
    uint32_t **pages;
    uint32_t *blank;
    size_t page_count;
    uint32_t *all_pages; /* on a small map, the one block that they lie in; else NULL */

    gb_jump_tree tree;

    const gb_query *query;
    gb_jump goal;
    int32_t goal_runs[4]; /* by direction: the free cells from the goal to the next wall */
    int64_t open;
    gb_counters counters;

    gb_jump_queue queue;
    gb_jump_board board;
} gb_jump_search;

/* Hands a node's jumps to gb_jump_relax. False when memory is short. */
typedef bool gb_jump_expander(gb_jump_search *search, uint32_t node, bool general);

gb_status gb_jump_accepts(const gb_grid *grid, const gb_config *config, gb_error *error);

/* These return false when memory is short. Destroy the search, which starts zeroed, either way. */
bool gb_jump_search_create(gb_jump_search *search, const gb_setup *setup,
                           const gb_jump_rules *rules);
bool gb_jump_search_set_keys(gb_jump_search *search, size_t key_count);
void gb_jump_search_destroy(gb_jump_search *search);

bool gb_jump_add_page(gb_jump_search *search, size_t page);
void gb_jump_begin(gb_jump_search *search, const gb_query *query, uint32_t goal_key);

/* Whether the jump from a cell to the goal is free, given that its straight part is. */
bool gb_jump_diagonal_is_free(const gb_jump_search *search, gb_point from);

/* Whether that jump is free with 4 moves. */
bool gb_jump_corner_is_free(const gb_jump_search *search, gb_point from);

/* Fills in the result, with the path to `node` if the query is solved, and forgets the query. */
gb_outcome gb_jump_finish(gb_jump_search *search, gb_outcome outcome, uint32_t node,
                          gb_result *result);

static inline uint32_t *gb_jump_best(const gb_jump_search *search, gb_jump jump, bool general) {
    uint32_t key = gb_jump_key(jump);
    return general ? &search->pages[key / GB_JUMP_PAGE][key % GB_JUMP_PAGE]
                   : &search->all_pages[key];
}

/* Puts a new node on the open list, in place of the last one at its jump point. There is room. */
GB_JUMP_INLINE bool gb_jump_generate(gb_jump_search *search, gb_jump jump, gb_cost g,
                                     uint32_t parent, bool general) {
    size_t page = gb_jump_key(jump) / GB_JUMP_PAGE;
    if (general && search->pages[page] == search->blank && !gb_jump_add_page(search, page)) {
        return false;
    }
    gb_jump_node *nodes = search->tree.nodes;
    gb_point point = gb_jump_point(jump);
    gb_point goal = gb_jump_point(search->goal);
    gb_cost h = general ? gb_estimate(search->heuristic, point, goal)
                        : gb_formula_at(search->heuristic->formula, point, goal);
    uint32_t node = (uint32_t)search->tree.count++;
    nodes[node] = (gb_jump_node){.f = g + h, .g = g, .jump = jump, .parent = parent};

    uint32_t *best = gb_jump_best(search, jump, general);
    uint32_t replaced = *best;
    bool was_open = nodes[replaced].next != GB_JUMP_CLOSED;
    *best = node;
    nodes[replaced].g = GB_COST_INFINITE;
    search->open += !was_open;
    gb_jump_queue_push(&search->queue, nodes, node);
    if (general) {
        search->counters.reopened += replaced && !was_open;
        gb_jump_tree_trace(&search->tree, search->query,
                           was_open ? GB_EVENT_IMPROVE : GB_EVENT_GENERATE, node);
    }
    return true;
}

/* Generates a node for each jump that is the best way to its point. */
GB_JUMP_INLINE bool gb_jump_relax(gb_jump_search *search, uint32_t parent, const gb_jump *jumps,
                                  size_t count, bool general) {
    if (!gb_jump_tree_reserve(&search->tree, count)) {
        return false;
    }
    gb_formula cost = search->jump_cost;
    gb_jump_node *nodes = search->tree.nodes;
    gb_point from = gb_jump_point(nodes[parent].jump);
    gb_cost base = nodes[parent].g;
    for (size_t i = 0; i < count; i++) {
        gb_cost g = base + gb_formula_at(cost, from, gb_jump_point(jumps[i]));
        if (g < nodes[*gb_jump_best(search, jumps[i], general)].g &&
            !gb_jump_generate(search, jumps[i], g, parent, general)) {
            return false;
        }
    }
    return true;
}

/* Whether one jump leads to the goal. Few do, and most fail on the straight part at its end. */
static inline bool gb_jump_sees_goal(const gb_jump_search *search, gb_point from) {
    if (search->four_moves) {
        return gb_jump_corner_is_free(search, from);
    }
    int32_t dx = from.x - search->goal.x;
    int32_t dy = from.y - search->goal.y;
    int32_t excess = abs(dx) - abs(dy);
    int32_t across = search->goal_runs[GB_EAST + 2 * (dx < 0)];
    int32_t along = search->goal_runs[GB_NORTH + 2 * (dy > 0)];
    return (uint32_t)(excess + along) <= (uint32_t)(across + along) &&
           gb_jump_diagonal_is_free(search, from);
}

GB_JUMP_INLINE gb_outcome gb_jump_loop(gb_jump_search *search, gb_jump_expander *expand,
                                       gb_jump start, bool general, uint32_t *last) {
    gb_counters *counters = &search->counters;
    if (!gb_jump_generate(search, start, 0, 0, general)) {
        return GB_MEMORY_LIMIT;
    }
    for (;;) {
        counters->peak_open =
            search->open > counters->peak_open ? search->open : counters->peak_open;
        uint32_t node = gb_jump_queue_pop(&search->queue, search->tree.nodes);
        gb_jump_node *current = &search->tree.nodes[node];
        if (current->g == GB_COST_INFINITE) {
            if (node == 0) {
                return GB_NO_PATH;
            }
            continue;
        }
        if (gb_jump_key(current->jump) == gb_jump_key(search->goal)) {
            *last = node;
            return GB_SOLVED;
        }
        if (gb_limit_reached(search->query, counters->expanded)) {
            return gb_limit_outcome(search->query, counters->expanded);
        }
        current->next = GB_JUMP_CLOSED;
        search->open--;
        counters->expanded++;
        if (general) {
            gb_jump_tree_trace(&search->tree, search->query, GB_EVENT_EXPAND, node);
        }
        /* No way from here to the goal is shorter than one jump, so the others are not needed. */
        bool fits = gb_jump_sees_goal(search, gb_jump_point(current->jump))
                        ? gb_jump_relax(search, node, &search->goal, 1, general)
                        : expand(search, node, general);
        if (!fits) {
            return GB_MEMORY_LIMIT;
        }
    }
}

/* Answers a query. The loop is compiled twice: for a consistent formula on a small map without a
 * trace, and in `general` for the rest. */
GB_JUMP_INLINE gb_outcome gb_jump_find(gb_jump_search *search, gb_jump_expander *expand,
                                       const gb_query *query, uint32_t start_key, uint32_t goal_key,
                                       gb_result *result) {
    gb_jump_begin(search, query, goal_key);
    gb_jump start = gb_jump_to(start_key, 0, query->start);
    const gb_estimator *heuristic = search->heuristic;
    uint32_t last = 0;
    gb_outcome outcome = query->trace || !search->all_pages || !heuristic->has_formula ||
                                 !(heuristic->promises & GB_CONSISTENT)
                             ? gb_jump_loop(search, expand, start, true, &last)
                             : gb_jump_loop(search, expand, start, false, &last);
    return gb_jump_finish(search, outcome, last, result);
}

#endif
