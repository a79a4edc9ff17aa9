/* Jump point search as the papers give it, cell by cell and with a scanned open list. The tuned
 * searches must expand the same nodes in the same order. */
#include "../../algorithms/search/jump/jump_board.h"
#include "../support/world.h"

#include <stdlib.h>
#include <string.h>

TestSuite(plain_twin, .timeout = 240);

enum { MOST_SIDE = 70, MOST_CELLS = MOST_SIDE * MOST_SIDE, NO_ARRIVAL = 8 };

typedef struct plain_node {
    gb_cost g;
    int64_t order; /* of generation, from 1; 0 until the cell is reached */
    unsigned arrival;
    bool open;
} plain_node;

typedef struct plain_search {
    const gb_grid *grid;
    bool prune;
    gb_point goal;
    plain_node nodes[MOST_CELLS];
    gb_counters counters;
    int64_t open;
    gb_point expansions[MOST_CELLS];
} plain_search;

static gb_point step(gb_point from, unsigned direction) {
    return (gb_point){from.x + gb_direction_x(direction), from.y + gb_direction_y(direction)};
}

static bool same_point(gb_point a, gb_point b) {
    return a.x == b.x && a.y == b.y;
}

static bool can_step(const gb_grid *grid, gb_point from, unsigned direction) {
    gb_point to = step(from, direction);
    return gb_grid_passable(grid, to) && gb_grid_passable(grid, (gb_point){from.x, to.y}) &&
           gb_grid_passable(grid, (gb_point){to.x, from.y});
}

static unsigned direction_of(int32_t dx, int32_t dy) {
    unsigned direction = 0;
    while (gb_direction_x(direction) != (dx > 0) - (dx < 0) ||
           gb_direction_y(direction) != (dy > 0) - (dy < 0)) {
        direction++;
    }
    return direction;
}

static gb_cost octile(const gb_grid *grid, gb_point from, gb_point to) {
    int32_t dx = abs(from.x - to.x);
    int32_t dy = abs(from.y - to.y);
    return MIN(dx, dy) * grid->cheapest[GB_NORTH_EAST] + abs(dx - dy) * grid->cheapest[GB_NORTH];
}

/* The diagonals between a straight direction and its forced sides. */
static unsigned forced_diagonals(const gb_grid *grid, gb_point at, unsigned arrival) {
    gb_point behind = step(at, gb_direction_reverse(arrival));
    unsigned diagonals = 0;
    for (unsigned side = (arrival + 1) % 2; side < 4; side += 2) {
        if (gb_grid_passable(grid, step(at, side)) && !gb_grid_passable(grid, step(behind, side))) {
            gb_point ahead = step(step((gb_point){0, 0}, arrival), side);
            diagonals |= 1U << direction_of(ahead.x, ahead.y);
        }
    }
    return diagonals;
}

static bool jump_straight(const gb_grid *grid, gb_point *at, unsigned direction) {
    while (can_step(grid, *at, direction)) {
        *at = step(*at, direction);
        if (forced_diagonals(grid, *at, direction)) {
            return true;
        }
    }
    return false;
}

/* The straight direction to the left of a diagonal, or with `side` 1 that to its right. */
static unsigned beside(unsigned diagonal, unsigned side) {
    return (diagonal + side) % 4;
}

static bool jump_diagonally(const gb_grid *grid, gb_point *at, unsigned diagonal) {
    while (can_step(grid, *at, diagonal)) {
        *at = step(*at, diagonal);
        gb_point left = *at;
        gb_point right = *at;
        if (jump_straight(grid, &left, beside(diagonal, 0)) ||
            jump_straight(grid, &right, beside(diagonal, 1))) {
            return true;
        }
    }
    return false;
}

static bool sees(const gb_grid *grid, gb_point from, gb_point goal) {
    while (!same_point(from, goal)) {
        unsigned direction = direction_of(goal.x - from.x, goal.y - from.y);
        if (!can_step(grid, from, direction)) {
            return false;
        }
        from = step(from, direction);
    }
    return true;
}

static plain_node *node_at(plain_search *search, gb_point point) {
    return &search->nodes[gb_grid_cell(search->grid, point)];
}

static void relax(plain_search *search, gb_point from, gb_point to, unsigned arrival) {
    gb_cost g = node_at(search, from)->g + octile(search->grid, from, to);
    plain_node *node = node_at(search, to);
    if (node->order == 0 || g < node->g) {
        search->open += !node->open;
        search->counters.peak_open = MAX(search->counters.peak_open, search->open);
        *node = (plain_node){g, ++search->counters.generated, arrival, true};
    }
}

static size_t plain_sweep(const gb_grid *grid, gb_point from, unsigned diagonal, gb_jump *found,
                          int64_t *scanned) {
    size_t count = 0;
    for (;; from = step(from, diagonal), ++*scanned) {
        for (unsigned side = 0; side < 2; side++) {
            gb_point to = from;
            if (jump_straight(grid, &to, beside(diagonal, side))) {
                found[count++] = gb_jump_to(gb_grid_cell(grid, to), beside(diagonal, side), to);
            }
            *scanned += abs(to.x - from.x) + abs(to.y - from.y);
        }
        if (!can_step(grid, from, diagonal)) {
            return count;
        }
    }
}

static void relax_sweep(plain_search *search, gb_point from, unsigned diagonal) {
    gb_jump found[2 * MOST_SIDE];
    size_t count = plain_sweep(search->grid, from, diagonal, found, &search->counters.scanned);
    for (size_t i = 0; i < count; i++) {
        relax(search, from, gb_jump_point(found[i]), gb_jump_arrival(found[i]));
    }
}

static void expand(plain_search *search, gb_point from) {
    const gb_grid *grid = search->grid;
    unsigned arrival = node_at(search, from)->arrival;
    unsigned directions = arrival == NO_ARRIVAL ? 0xF0U : 1U << arrival;
    if (arrival < GB_NORTH_EAST) {
        directions = forced_diagonals(grid, from, arrival);
    }
    for (unsigned diagonal = GB_NORTH_EAST; diagonal <= GB_NORTH_WEST; diagonal++) {
        if (directions & 1U << diagonal && search->prune) {
            relax_sweep(search, from, diagonal);
        } else if (directions & 1U << diagonal) {
            directions |= 1U << beside(diagonal, 0) | 1U << beside(diagonal, 1);
        }
    }
    while (!search->prune && directions) {
        unsigned direction = gb_take_direction(&directions);
        gb_point to = from;
        if ((direction < GB_NORTH_EAST ? jump_straight : jump_diagonally)(grid, &to, direction)) {
            relax(search, from, to, direction);
        }
    }
}

/* The least f, and the newest among equals. */
static gb_point pop(plain_search *search) {
    gb_point best = {0, 0};
    gb_cost least = GB_COST_INFINITE;
    for (gb_cell cell = 0; cell < search->grid->cell_count; cell++) {
        const plain_node *node = &search->nodes[cell];
        if (node->open) {
            gb_point point = gb_grid_point(search->grid, cell);
            gb_cost f = node->g + octile(search->grid, point, search->goal);
            if (f < least || (f == least && node->order > node_at(search, best)->order)) {
                least = f;
                best = point;
            }
        }
    }
    node_at(search, best)->open = false;
    search->open--;
    return best;
}

/* Returns the cost, or -1. */
static gb_cost plain_find(plain_search *search, gb_point start) {
    relax(search, start, start, NO_ARRIVAL);
    while (search->open > 0) {
        gb_point at = pop(search);
        if (same_point(at, search->goal)) {
            return node_at(search, at)->g;
        }
        search->expansions[search->counters.expanded++] = at;
        if (sees(search->grid, at, search->goal)) {
            relax(search, at, search->goal, NO_ARRIVAL);
        } else {
            expand(search, at);
        }
    }
    return -1;
}

static void follow_expansions(void *user, const gb_event *event) {
    const gb_point **next = user;
    if (event->type == GB_EVENT_EXPAND) {
        quickly_assert(same_point(event->point, *(*next)++), "%d,%d is expanded out of turn",
                       event->point.x, event->point.y);
    }
}

/* Both without a trace and with one, since those are two copies of the loop. */
static void hold_to_twin(world *place, const gb_config *config, bool prune, gb_random *random) {
    gb_planner *planner = NULL;
    cr_assert_eq(gb_planner_create(config, place->grid, NULL, 1, &planner, NULL), GB_OK);
    for (int round = 0; round < 5; round++) {
        gb_point start = world_point(place, random);
        gb_query query = gb_query_between(start, world_point(place, random));
        if (!gb_grid_passable(place->grid, start) || !gb_grid_passable(place->grid, query.goal)) {
            continue;
        }
        g_autofree plain_search *twin = g_new(plain_search, 1);
        *twin = (plain_search){.grid = place->grid, .prune = prune, .goal = query.goal};
        gb_cost cost = plain_find(twin, start);
        const gb_point *next = twin->expansions;
        query.trace_user = &next;
        for (int traced = 0; traced < 2; traced++) {
            query.trace = traced ? follow_expansions : NULL;
            const gb_result *result = gb_planner_find(planner, &query);
            gb_counters counters = result->counters;
            quickly_assert(result->cost == cost && counters.expanded == twin->counters.expanded &&
                               counters.generated == twin->counters.generated &&
                               counters.peak_open == twin->counters.peak_open &&
                               counters.reopened == 0,
                           "from %d,%d to %d,%d: %s", start.x, start.y, query.goal.x, query.goal.y,
                           world_text(place, config));
        }
    }
    gb_planner_destroy(planner);
}

static void scatter(world *place, gb_random *random, uint64_t most_side) {
    int32_t width = 1 + (int32_t)gb_random_below(random, most_side);
    world_scatter(place, random, width, 1 + (int32_t)gb_random_below(random, most_side), ".");
}

static void try_many_maps(const char *name, const char *settings, bool prune) {
    gb_config *config = config_named(GB_SEARCH, name, settings);
    for (uint64_t seed = 0; seed < 150; seed++) {
        gb_random random = {seed};
        world place;
        scatter(&place, &random, MOST_SIDE);
        place.movement.diagonal_cost = seed % 4 ? GB_SQRT2 : 1.5;
        cr_assert(world_open(&place));
        hold_to_twin(&place, config, prune, &random);
        world_close(&place);
    }
    gb_config_destroy(config);
}

Test(plain_twin, jps_expands_what_a_plain_search_does) {
    try_many_maps("jps", "", true);
}

Test(plain_twin, jps_without_pruning_expands_what_a_plain_search_does) {
    try_many_maps("jps", "prune=false", false);
}

Test(plain_twin, jps_plus_expands_what_a_plain_search_does) {
    try_many_maps("jps_plus", "", true);
}

Test(plain_twin, bit_scans_find_what_a_walk_finds_also_after_edits) {
    for (uint64_t seed = 0; seed < 120; seed++) {
        gb_random random = {seed};
        world place;
        scatter(&place, &random, 150);
        world_allow_edits(&place);
        cr_assert(world_open(&place));
        gb_allocator allocator = {0};
        gb_jump_board board;
        cr_assert(gb_jump_board_create(&board, place.grid, &allocator));
        for (unsigned round = 0; round < 100; round++) {
            gb_point from = world_point(&place, &random);
            if (gb_grid_passable(place.grid, from)) {
                unsigned diagonal = GB_NORTH_EAST + round % 4;
                gb_jump expected[300];
                int64_t walked = 0;
                int64_t scanned = 0;
                size_t count = plain_sweep(place.grid, from, diagonal, expected, &walked);
                quickly_assert(gb_jump_sweep(&board, from, diagonal, &scanned) == count &&
                                   memcmp(board.found, expected, count * sizeof *expected) == 0 &&
                                   scanned == walked,
                               "from %d,%d: %s", from.x, from.y, world_text(&place, NULL));
            }
            gb_cell cells[3];
            gb_jump_board_update(&board, cells, world_edit(&place, &random, cells, 3));
        }
        gb_jump_board_destroy(&board);
        world_close(&place);
    }
}
