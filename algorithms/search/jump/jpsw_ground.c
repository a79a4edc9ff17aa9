#include "jpsw_ground.h"

#include <string.h>

/* The places of a 3 x 3 square are the eight directions from its centre, and then the centre. */
enum { CENTRE = 8, PLACES = 9 };

/* By place: the moves that stay within the square. */
static const uint8_t inward[PLACES] = {0x6E, 0xCD, 0x9B, 0x37, 0x4C, 0x89, 0x13, 0x26, 0xFF};

static unsigned place_after(unsigned place, unsigned direction) {
    static const uint8_t places[3][3] = {{GB_NORTH_WEST, GB_NORTH, GB_NORTH_EAST},
                                         {GB_WEST, CENTRE, GB_EAST},
                                         {GB_SOUTH_WEST, GB_SOUTH, GB_SOUTH_EAST}};
    int32_t x = (place == CENTRE ? 0 : gb_direction_x(place)) + gb_direction_x(direction);
    int32_t y = (place == CENTRE ? 0 : gb_direction_y(place)) + gb_direction_y(direction);
    return places[y + 1][x + 1];
}

static bool is_even(const gb_grid *grid, gb_cell cell) {
    if (gb_grid_moves(grid, cell) != 0xFF) {
        return false;
    }
    gb_cost costs[2] = {gb_move_cost(grid, cell, GB_NORTH),
                        gb_move_cost(grid, cell, GB_NORTH_EAST)};
    /* Jumps take it that a diagonal beats two straight moves, and two diagonals do not. */
    bool differs = costs[1] < costs[0] || costs[1] >= 2 * costs[0];
    for (unsigned place = 0; place < PLACES && !differs && !grid->uniform; place++) {
        gb_cell from = place == CENTRE ? cell : gb_grid_neighbour(grid, cell, place);
        for (unsigned moves = inward[place]; moves;) {
            unsigned direction = gb_take_direction(&moves);
            differs |= gb_priced_move_cost(grid, from, direction) != costs[direction / 4];
        }
    }
    return !differs;
}

/* From place to place; GB_COST_INFINITE where there is no way. */
typedef struct square {
    gb_cost move[PLACES][PLACES];
    gb_cost distance[PLACES][PLACES];
} square;

static void read_moves(square *around, const gb_grid *grid, gb_cell cell) {
    gb_point centre = gb_grid_point(grid, cell);
    for (unsigned place = 0; place < PLACES; place++) {
        for (unsigned to = 0; to < PLACES; to++) {
            around->move[place][to] = to == place ? 0 : GB_COST_INFINITE;
        }
        gb_point point = place == CENTRE ? centre
                                         : (gb_point){centre.x + gb_direction_x(place),
                                                      centre.y + gb_direction_y(place)};
        gb_cell from = gb_grid_cell(grid, point);
        unsigned moves = gb_grid_contains(grid, point) ? gb_grid_moves(grid, from) : 0;
        for (moves &= inward[place]; moves;) {
            unsigned direction = gb_take_direction(&moves);
            around->move[place][place_after(place, direction)] =
                gb_move_cost(grid, from, direction);
        }
    }
}

/* Floyd and Warshall's method, over the ways that avoid the centre. */
static void find_detours(square *around) {
    memcpy(around->distance, around->move, sizeof around->distance);
    for (unsigned via = 0; via < CENTRE; via++) {
        for (unsigned from = 0; from < CENTRE; from++) {
            gb_cost first = around->distance[from][via];
            for (unsigned to = 0; to < CENTRE; to++) {
                gb_cost cost = first + around->distance[via][to];
                gb_cost known = around->distance[from][to];
                around->distance[from][to] = cost < known ? cost : known;
            }
        }
    }
}

/* Whether the move from the centre to `to` is pruned after the move from `parent` to the centre: by
 * a cheaper way, or by one as cheap that ends straight where this move is a diagonal. */
static bool is_pruned(const square *around, unsigned parent, unsigned to) {
    const gb_cost *detours = around->distance[parent];
    gb_cost cost = around->move[parent][CENTRE] + around->move[CENTRE][to];
    if (to < GB_NORTH_EAST) {
        return detours[to] < cost;
    }
    unsigned left = to - GB_NORTH_EAST;
    unsigned right = (left + 1) % 4;
    bool pruned = detours[to] < cost;
    for (unsigned side = left, i = 0; i < 2; side = right, i++) {
        gb_cost by_centre = around->move[parent][CENTRE] + around->move[CENTRE][side];
        gb_cost to_side = by_centre < detours[side] ? by_centre : detours[side];
        pruned |= to_side + around->move[side][to] <= cost;
    }
    return pruned;
}

static uint64_t find_successors(const gb_grid *grid, gb_cell cell) {
    square around;
    read_moves(&around, grid, cell);
    find_detours(&around);
    uint64_t ground = 0;
    for (unsigned parents = gb_grid_moves(grid, cell); parents;) {
        unsigned parent = gb_take_direction(&parents);
        for (unsigned moves = gb_grid_moves(grid, cell); moves;) {
            unsigned to = gb_take_direction(&moves);
            ground |= (uint64_t)!is_pruned(&around, parent, to)
                      << (8 * gb_direction_reverse(parent) + to);
        }
    }
    return ground;
}

/* An even cell is left without its runs. */
static uint64_t classify(const gb_grid *grid, gb_cell cell) {
    if (gb_grid_moves(grid, cell) == 0) {
        return 0;
    }
    return is_even(grid, cell) ? GB_JPSW_EVEN : find_successors(grid, cell);
}

/* Derives a cell's run from that of its neighbour. False if the cell is not even. */
static bool renew_run(gb_jpsw_cell *cells, const gb_grid *grid, gb_cell cell, unsigned straight) {
    uint64_t ground = cells[cell].ground;
    if (!gb_jpsw_is_even(ground)) {
        return false;
    }
    uint64_t next = cells[gb_grid_neighbour(grid, cell, straight)].ground;
    int32_t change = gb_jpsw_run(ground, straight) ^ gb_jpsw_run_through(next, straight);
    cells[cell].ground = ground ^ (uint64_t)change << (16 * straight);
    return true;
}

void gb_jpsw_survey(gb_jpsw_cell *cells, const gb_grid *grid) {
    for (gb_cell cell = 0; cell < grid->cell_count; cell++) {
        cells[cell].ground = classify(grid, cell);
        renew_run(cells, grid, cell, GB_NORTH);
        renew_run(cells, grid, cell, GB_WEST);
    }
    for (gb_cell cell = grid->cell_count; cell-- > 0;) {
        renew_run(cells, grid, cell, GB_SOUTH);
        renew_run(cells, grid, cell, GB_EAST);
    }
}

/* Renews the runs of a cell and of the even cells behind it. */
static void renew_runs_into(gb_jpsw_cell *cells, const gb_grid *grid, gb_cell cell) {
    for (unsigned straight = 0; straight < 4; straight++) {
        unsigned back = gb_direction_reverse(straight);
        renew_run(cells, grid, cell, straight);
        bool more = gb_grid_moves(grid, cell) & 1U << back;
        for (gb_cell behind = cell; more; more = renew_run(cells, grid, behind, straight)) {
            behind = gb_grid_neighbour(grid, behind, back);
        }
    }
}

void gb_jpsw_resurvey(gb_jpsw_cell *cells, const gb_grid *grid, gb_cell changed) {
    gb_point centre = gb_grid_point(grid, changed);
    gb_cell around[PLACES];
    size_t count = 0;
    for (int32_t i = 0; i < PLACES; i++) {
        gb_point point = {centre.x + i % 3 - 1, centre.y + i / 3 - 1};
        if (gb_grid_contains(grid, point)) {
            gb_cell cell = around[count++] = gb_grid_cell(grid, point);
            cells[cell].ground = classify(grid, cell);
        }
    }
    for (size_t i = 0; i < count; i++) {
        renew_runs_into(cells, grid, around[i]);
    }
}
