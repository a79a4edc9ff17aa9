#include "jump_cells.h"

/* The direction that lies `eighths` of a turn clockwise from another. */
static unsigned turned(unsigned direction, unsigned eighths) {
    unsigned bearing = (2 * (direction & 3U) + direction / GB_NORTH_EAST + eighths) % 8;
    return bearing / 2 + bearing % 2 * GB_NORTH_EAST;
}

/* The rules of 2011: the diagonal past an obstacle that is beside a straight move, or behind a
 * diagonal one. */
static unsigned forced_by_cutting(unsigned direction, unsigned moves) {
    unsigned to_obstacle = direction < GB_NORTH_EAST ? 2 : 3;
    unsigned forced = 0;
    if (!(moves & 1U << turned(direction, to_obstacle))) {
        forced |= 1U << turned(direction, to_obstacle - 1);
    }
    if (!(moves & 1U << turned(direction, 8 - to_obstacle))) {
        forced |= 1U << turned(direction, 9 - to_obstacle);
    }
    return forced & moves;
}

void gb_jump_rules_init(gb_jump_rules *rules, const gb_grid *grid, bool prune) {
    bool diagonals = grid->movement.connectivity == 8;
    *rules = (gb_jump_rules){
        .leading = diagonals ? GB_ALL_DIAGONALS : 1U << GB_EAST | 1U << GB_WEST,
        .cuts_corners = diagonals && grid->movement.corner_cutting != GB_CUT_NEVER,
        .prunes = prune,
    };
    for (unsigned direction = 0; direction < 8; direction++) {
        if (rules->leading & 1U << direction) {
            rules->branches[direction][0] = (uint8_t)turned(direction, diagonals ? 7 : 6);
            rules->branches[direction][1] = (uint8_t)turned(direction, diagonals ? 1 : 2);
        } else {
            rules->sides[direction] =
                (uint8_t)(1U << turned(direction, 2) | 1U << turned(direction, 6));
        }
        for (unsigned moves = 0; rules->cuts_corners && moves < 256; moves++) {
            rules->cut[direction][moves] = (uint8_t)forced_by_cutting(direction, moves);
        }
    }
}

/* The turns that are forced on a cell with the moves `here`, after one with the moves `before`.
 * Without corner cutting, they are to a side that has just opened. */
GB_JUMP_INLINE unsigned forced_turns(const gb_jump_rules *rules, unsigned direction,
                                     unsigned before, unsigned here) {
    return rules->cuts_corners ? rules->cut[direction][here]
                               : here & ~before & rules->sides[direction];
}

static unsigned arrival_from(const gb_jump_search *search, gb_point from, gb_point to) {
    int32_t dx = to.x - from.x;
    int32_t dy = to.y - from.y;
    if (search->four_moves ? dy != 0 : abs(dy) > abs(dx)) {
        return dy < 0 ? GB_NORTH : GB_SOUTH;
    }
    unsigned across = dx > 0 ? GB_EAST : GB_WEST;
    return abs(dx) > abs(dy) ? across : turned(across, (dx > 0) == (dy > 0) ? 1 : 7);
}

/* The natural and the forced directions of a node, legal or not. */
static unsigned onward_directions(const gb_jump_search *search, uint32_t node) {
    const gb_grid *grid = search->grid;
    const gb_jump_rules *rules = search->rules;
    gb_jump here = search->tree.nodes[node].jump;
    gb_cell cell = gb_jump_key(here);
    if (node == GB_JUMP_START) {
        return 0xFFU;
    }
    gb_jump parent = search->tree.nodes[search->tree.nodes[node].parent].jump;
    unsigned arrival = arrival_from(search, gb_jump_point(parent), gb_jump_point(here));
    gb_cell before = gb_grid_neighbour(grid, cell, gb_direction_reverse(arrival));
    unsigned forced =
        forced_turns(rules, arrival, gb_grid_moves(grid, before), gb_grid_moves(grid, cell));
    unsigned directions = 1U << arrival | forced;
    if (rules->leading & 1U << arrival) {
        directions |= 1U << rules->branches[arrival][0] | 1U << rules->branches[arrival][1];
    } else if (!rules->cuts_corners) {
        directions |= (forced >> turned(arrival, 2) & 1U) << turned(arrival, 1) |
                      (forced >> turned(arrival, 6) & 1U) << turned(arrival, 7);
    }
    return directions;
}

/* Moves `*cell` straight on to the next cell with a forced turn. False if a wall comes first. */
GB_JUMP_INLINE bool jump_straight(gb_jump_search *search, gb_cell *cell, unsigned direction) {
    const uint8_t *moves = &search->grid->moves[*cell];
    ptrdiff_t step = search->grid->offset[direction];
    int64_t steps = 0;
    bool found = false;
    for (unsigned here = *moves; !found && (here & 1U << direction); steps++) {
        unsigned before = here;
        moves += step;
        here = *moves;
        found = forced_turns(search->rules, direction, before, here);
    }
    search->counters.scanned += steps;
    *cell = (gb_cell)(moves - search->grid->moves);
    return found;
}

GB_JUMP_INLINE bool offer(gb_jump_search *search, uint32_t node, gb_cell cell, bool general) {
    gb_jump jump = gb_jump_to(cell, 0, gb_grid_point(search->grid, cell));
    return gb_jump_relax(search, node, &jump, 1, general);
}

/* This and the next return false when memory is short. */
GB_JUMP_INLINE bool follow_straight(gb_jump_search *search, uint32_t node, gb_cell cell,
                                    unsigned direction, bool general) {
    return !jump_straight(search, &cell, direction) || offer(search, node, cell, general);
}

GB_JUMP_INLINE bool follow_leading(gb_jump_search *search, uint32_t node, gb_cell cell,
                                   unsigned direction, bool general) {
    const gb_grid *grid = search->grid;
    const gb_jump_rules *rules = search->rules;
    while (gb_grid_moves(grid, cell) & 1U << direction) {
        cell = gb_grid_neighbour(grid, cell, direction);
        search->counters.scanned++;
        if (rules->cut[direction][gb_grid_moves(grid, cell)]) {
            return offer(search, node, cell, general);
        }
        for (size_t side = 0; side < 2; side++) {
            gb_cell found = cell;
            if (!jump_straight(search, &found, rules->branches[direction][side])) {
                continue;
            }
            if (!rules->prunes) {
                return offer(search, node, cell, general);
            }
            if (!offer(search, node, found, general)) {
                return false;
            }
        }
    }
    return true;
}

/* The direction to follow next, in the order of the scanner of blocks so that ties fall alike.
 * When that prunes, it takes each diagonal right after the two directions beside it. */
static unsigned next_direction(const gb_jump_rules *rules, unsigned directions) {
    unsigned leading = directions & rules->leading;
    if (!rules->prunes || !leading) {
        return gb_take_direction(&directions);
    }
    unsigned first = gb_take_direction(&leading);
    const uint8_t *branches = rules->branches[first];
    return directions & 1U << branches[0]   ? branches[0]
           : directions & 1U << branches[1] ? branches[1]
                                            : first;
}

GB_JUMP_INLINE bool expand(gb_jump_search *search, uint32_t node, bool general) {
    gb_cell cell = gb_jump_key(search->tree.nodes[node].jump);
    bool fits = true;
    for (unsigned directions = onward_directions(search, node); directions && fits;) {
        unsigned direction = next_direction(search->rules, directions);
        directions &= ~(1U << direction);
        fits = search->rules->leading & 1U << direction
                   ? follow_leading(search, node, cell, direction, general)
                   : follow_straight(search, node, cell, direction, general);
    }
    return fits;
}

gb_outcome gb_jump_cells_find(gb_jump_search *search, const gb_query *query, gb_result *result) {
    return gb_jump_find(search, expand, query, gb_grid_cell(search->grid, query->start),
                        gb_grid_cell(search->grid, query->goal), result);
}
