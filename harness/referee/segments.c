/* A segment is cut where it crosses grid lines. Each piece lies in one cell or between two. */
#include "referee/segments.h"

#include <math.h>
#include <stdlib.h>

static bool is_free(const follower *self, gb_point cell) {
    return rules_passable(self->game, cell.x, cell.y);
}

static path_fault entry_fault(const follower *self, gb_point cell) {
    if (!is_free(self, cell)) {
        return PATH_BLOCKED_CELL;
    }
    bool joined = !is_diagonal(self->cell, cell) ||
                  is_free(self, (gb_point){cell.x, self->cell.y}) ||
                  is_free(self, (gb_point){self->cell.x, cell.y});
    return joined ? PATH_SOUND : PATH_SQUEEZED;
}

bool follower_enter(follower *self, gb_point cell) {
    self->fault = entry_fault(self, cell);
    self->cell = cell;
    return self->fault == PATH_SOUND;
}

/* A piece on a grid line may be in any cell from `first` to `last`. */
static bool enter_any(follower *self, gb_point first, gb_point last) {
    gb_point culprit = last;
    for (int32_t y = first.y; y <= last.y; y++) {
        for (int32_t x = first.x; x <= last.x; x++) {
            path_fault fault = entry_fault(self, (gb_point){x, y});
            if (fault == PATH_SOUND) {
                return follower_enter(self, (gb_point){x, y});
            }
            culprit = fault == PATH_SQUEEZED ? (gb_point){x, y} : culprit;
        }
    }
    return follower_enter(self, culprit);
}

/* The cell that a segment is in once it has crossed `crossed` lines; the first if it is on one. */
static int32_t cell_after(int32_t from, int32_t to, int64_t crossed) {
    return to > from ? from + (int32_t)crossed : from - 1 - (int32_t)crossed;
}

static bool go_exactly(follower *self, gb_point from, gb_point to) {
    int64_t columns = abs(to.x - from.x);
    int64_t rows = abs(to.y - from.y);
    for (int64_t column = 0, row = 0; column < columns || row < rows;) {
        gb_point first = {cell_after(from.x, to.x, column), cell_after(from.y, to.y, row)};
        if (!enter_any(self, first, (gb_point){first.x + (columns == 0), first.y + (rows == 0)})) {
            return false;
        }
        int64_t next_column = (column + 1) * rows;
        int64_t next_row = (row + 1) * columns;
        column += next_column <= next_row;
        row += next_row <= next_column;
    }
    return true;
}

/* The fraction of the way at which the segment crosses its next line, after `crossed` of them. */
static double crossing(double from, double to, int32_t crossed) {
    double line = to > from ? floor(from) + 1 + crossed : ceil(from) - 1 - crossed;
    return from == to ? INFINITY : (line - from) / (to - from);
}

static gb_point cell_near(gb_waypoint point, double shift) {
    return (gb_point){(int32_t)floor(point.x + shift), (int32_t)floor(point.y + shift)};
}

/* Each piece is judged at its middle, so its ends may go twice as deep. */
static bool go_nearly(follower *self, gb_waypoint from, gb_waypoint to) {
    int32_t column = 0;
    int32_t row = 0;
    double done = 0;
    while (done < 1) {
        double next_column = crossing(from.x, to.x, column);
        double next_row = crossing(from.y, to.y, row);
        double next = fmin(1, fmin(next_column, next_row));
        double share = (done + next) / 2;
        gb_waypoint middle = {from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)};
        if (!enter_any(self, cell_near(middle, -REFEREE_GRAZING),
                       cell_near(middle, REFEREE_GRAZING))) {
            return false;
        }
        column += next_column <= next_row;
        row += next_row <= next_column;
        done = next;
    }
    return true;
}

static bool is_whole(gb_waypoint point) {
    return point.x == (int32_t)point.x && point.y == (int32_t)point.y;
}

bool follower_go(follower *self, gb_waypoint from, gb_waypoint to) {
    const gb_terrain *terrain = self->game->terrain;
    bool on_map = to.x >= -REFEREE_GRAZING && to.x <= terrain->width + REFEREE_GRAZING &&
                  to.y >= -REFEREE_GRAZING && to.y <= terrain->height + REFEREE_GRAZING;
    if (!on_map) {
        self->fault = PATH_OFF_THE_MAP;
        return false;
    }
    if (is_whole(from) && is_whole(to)) {
        return go_exactly(self, (gb_point){(int32_t)from.x, (int32_t)from.y},
                          (gb_point){(int32_t)to.x, (int32_t)to.y});
    }
    return go_nearly(self, from, to);
}
