#include "jump_search.h"

#define MOST_UNPAGED_KEYS (1U << 24U)

gb_status gb_jump_accepts(const gb_grid *grid, const gb_config *config, gb_error *error) {
    (void)config;
    double diagonal = grid->movement.diagonal_cost;
    if (grid->movement.connectivity == 8 && (diagonal <= 1 || diagonal >= 2)) {
        return gb_fail(error, GB_BAD_INPUT,
                       "jump point search prunes on the ground that a diagonal costs more than one "
                       "straight step and less than two, and here it costs %g; use astar",
                       diagonal);
    }
    return GB_OK;
}

bool gb_jump_search_create(gb_jump_search *search, const gb_setup *setup,
                           const gb_jump_rules *rules) {
    search->grid = setup->grid;
    search->allocator = setup->allocator;
    search->heuristic = setup->heuristic;
    search->rules = rules;
    search->four_moves = setup->grid->movement.connectivity == 4;
    search->jump_cost = gb_default_heuristic(setup->grid)->formula(setup->grid);
    return (rules || gb_jump_board_create(&search->board, setup->grid, setup->allocator)) &&
           gb_jump_tree_create(&search->tree, setup->allocator);
}

bool gb_jump_search_set_keys(gb_jump_search *search, size_t key_count) {
    size_t count = key_count / GB_JUMP_PAGE + 1;
    search->blank = gb_allocate(search->allocator, GB_JUMP_PAGE, sizeof *search->blank);
    search->pages = gb_allocate(search->allocator, count, sizeof *search->pages);
    bool small = key_count <= MOST_UNPAGED_KEYS;
    if (small) {
        search->all_pages = gb_allocate(search->allocator, count * GB_JUMP_PAGE, sizeof(uint32_t));
    }
    if (!search->blank || !search->pages || (small && !search->all_pages)) {
        return false;
    }
    for (; search->page_count < count; search->page_count++) {
        search->pages[search->page_count] =
            small ? search->all_pages + search->page_count * GB_JUMP_PAGE : search->blank;
    }
    return true;
}

bool gb_jump_add_page(gb_jump_search *search, size_t page) {
    uint32_t *added = gb_allocate(search->allocator, GB_JUMP_PAGE, sizeof *added);
    search->pages[page] = added ? added : search->blank;
    return added != NULL;
}

void gb_jump_search_destroy(gb_jump_search *search) {
    gb_jump_board_destroy(&search->board);
    for (size_t page = 0; !search->all_pages && page < search->page_count; page++) {
        if (search->pages[page] != search->blank) {
            gb_release(search->allocator, search->pages[page]);
        }
    }
    gb_release(search->allocator, search->pages);
    gb_release(search->allocator, search->blank);
    gb_release(search->allocator, search->all_pages);
    gb_jump_tree_destroy(&search->tree);
}

/* How many moves in one direction are free, up to `most`. */
static int32_t walk(const gb_grid *grid, gb_point from, unsigned direction, int32_t most) {
    gb_cell cell = gb_grid_cell(grid, from);
    int32_t steps = 0;
    for (; steps < most && (gb_grid_moves(grid, cell) & 1U << direction); steps++) {
        cell = gb_grid_neighbour(grid, cell, direction);
    }
    return steps;
}

void gb_jump_begin(gb_jump_search *search, const gb_query *query, uint32_t goal_key) {
    search->query = query;
    search->goal = gb_jump_to(goal_key, 0, query->goal);
    for (unsigned direction = 0; direction < 4; direction++) {
        search->goal_runs[direction] =
            search->rules ? walk(search->grid, query->goal, direction, GB_MAX_SIDE)
                          : gb_jump_free_run(&search->board, query->goal, direction);
    }
    search->open = 0;
    search->counters = (gb_counters){0};
    search->tree.count = GB_JUMP_START;
    const gb_estimator *heuristic = search->heuristic;
    gb_cost first_f =
        heuristic->has_formula ? gb_formula_at(heuristic->formula, query->start, query->goal) : 0;
    gb_jump_queue_start(&search->queue, first_f, search->grid->cheapest[GB_NORTH]);
}

bool gb_jump_diagonal_is_free(const gb_jump_search *search, gb_point from) {
    static const uint8_t diagonals[2][2] = {{GB_NORTH_WEST, GB_NORTH_EAST},
                                            {GB_SOUTH_WEST, GB_SOUTH_EAST}};
    int32_t dx = search->goal.x - from.x;
    int32_t dy = search->goal.y - from.y;
    int32_t steps = abs(dx) < abs(dy) ? abs(dx) : abs(dy);
    return walk(search->grid, from, diagonals[dy > 0][dx > 0], steps) == steps;
}

bool gb_jump_corner_is_free(const gb_jump_search *search, gb_point from) {
    int32_t dx = search->goal.x - from.x;
    int32_t dy = search->goal.y - from.y;
    return abs(dy) <= search->goal_runs[dy > 0 ? GB_NORTH : GB_SOUTH] &&
           walk(search->grid, from, dx > 0 ? GB_EAST : GB_WEST, abs(dx)) == abs(dx);
}

gb_outcome gb_jump_finish(gb_jump_search *search, gb_outcome outcome, uint32_t node,
                          gb_result *result) {
    if (outcome == GB_SOLVED &&
        gb_jump_tree_write_path(&search->tree, node, search->four_moves, &result->path)) {
        result->cost = search->tree.nodes[node].g;
    } else if (outcome == GB_SOLVED) {
        outcome = GB_MEMORY_LIMIT;
    }
    for (size_t i = GB_JUMP_START; i < search->tree.count; i++) {
        *gb_jump_best(search, search->tree.nodes[i].jump, true) = 0;
    }
    gb_jump_queue_clear(&search->queue);
    result->counters = search->counters;
    result->counters.generated = (int64_t)(search->tree.count - GB_JUMP_START);
    result->counters.memory_bytes =
        result->counters.generated * (int64_t)(sizeof(gb_jump_node) + sizeof *search->blank);
    return outcome;
}
