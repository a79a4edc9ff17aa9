/* Straight lines across the grid: whether they are clear, and what they cost. */
#include "stages.h"

#include <math.h>

/* Whether a segment misses every blocked cell, each grown to `reach` around its centre. */
static bool is_clear(const gb_grid *grid, gb_position from, gb_position to, double reach) {
    gb_position left = from.x < to.x ? from : to;
    gb_position right = from.x < to.x ? to : from;
    double run = right.x - left.x;
    double rise = right.y - left.y;
    int32_t last_column = (int32_t)floor(right.x + reach);
    for (int32_t x = (int32_t)ceil(left.x - reach); x <= last_column; x++) {
        double enters = x - reach > left.x ? left.y + rise * (x - reach - left.x) / run : left.y;
        double leaves = x + reach < right.x ? left.y + rise * (x + reach - left.x) / run : right.y;
        int32_t last_row = (int32_t)floor(fmax(enters, leaves) + reach);
        for (int32_t y = (int32_t)ceil(fmin(enters, leaves) - reach); y <= last_row; y++) {
            if (!gb_grid_passable(grid, (gb_point){x, y})) {
                return false;
            }
        }
    }
    return true;
}

/* The cost of a line so far. */
typedef struct meter {
    double cost;
    double length; /* in the present cell, and not paid for yet */
    double rate;   /* of that cell; 0 in the first, until the line leaves it */
} meter;

static void enter_neighbour(meter *line, const gb_grid *grid, gb_cell cell, unsigned direction) {
    double step = (double)grid->length[direction];
    if (line->rate == 0) {
        line->rate = (double)gb_arrival_cost(grid, cell, direction) / step;
    }
    line->cost += line->rate * line->length;
    line->length = 0;
    line->rate = (double)gb_move_cost(grid, cell, direction) / step;
}

static gb_point cell_around(gb_position position) {
    return (gb_point){(int32_t)lround(position.x), (int32_t)lround(position.y)};
}

/* The fraction of the way from `from` to `to` at which it leaves `cell` for `last`, on one axis. */
static double crossing(int32_t cell, int32_t last, double from, double to) {
    return cell == last ? INFINITY : (cell + (last > cell ? 0.5 : -0.5) - from) / (to - from);
}

static void follow_segment(meter *line, const gb_grid *grid, gb_position from, gb_position to) {
    gb_point at = cell_around(from);
    gb_point last = cell_around(to);
    unsigned across = last.x > at.x ? GB_EAST : GB_WEST;
    unsigned along = last.y > at.y ? GB_SOUTH : GB_NORTH;
    unsigned diagonal = GB_NORTH_EAST + ((along + 1) % 4 == across ? along : across);
    double length = gb_distance(from, to);
    double done = 0;
    while (at.x != last.x || at.y != last.y) {
        gb_cell cell = gb_grid_cell(grid, at);
        double next_column = crossing(at.x, last.x, from.x, to.x);
        double next_row = crossing(at.y, last.y, from.y, to.y);
        unsigned direction = next_column < next_row ? across : along;
        if (next_column == next_row && gb_grid_moves(grid, cell) & 1U << diagonal) {
            direction = diagonal;
        }
        double leaves = next_column < next_row ? next_column : next_row;
        line->length += (leaves - done) * length;
        done = leaves;
        enter_neighbour(line, grid, cell, direction);
        at = (gb_point){at.x + gb_direction_x(direction), at.y + gb_direction_y(direction)};
    }
    line->length += (1 - done) * length;
}

static double line_cost(const gb_grid *grid, const gb_position *points, size_t count) {
    meter line = {0};
    for (size_t i = 1; i < count; i++) {
        follow_segment(&line, grid, points[i - 1], points[i]);
    }
    return line.cost + line.length * (line.rate == 0 ? (double)grid->cheapest_rate : line.rate);
}

bool gb_is_no_dearer(const gb_grid *grid, gb_position corner, const gb_position *points,
                     size_t count) {
    const gb_position around[3] = {points[0], corner, points[count - 1]};
    return grid->uniform || line_cost(grid, points, count) <= line_cost(grid, around, 3);
}

bool gb_can_cut_corner(const gb_smoother *smoother, gb_position corner, const gb_position *points,
                       size_t count) {
    for (size_t i = 1; i < count; i++) {
        if (!is_clear(smoother->grid, points[i - 1], points[i], gb_reach_of(smoother))) {
            return false;
        }
    }
    return gb_is_no_dearer(smoother->grid, corner, points, count);
}
