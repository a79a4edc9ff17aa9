/* Lines from one waypoint to each cell of a path in turn. Walking every line whole would take time
 * quadratic in the path's length. So a line that passes leaves behind the wedge around it that is
 * clear too, and a line that fails leaves the place at which the next one is looked at first. */
#include "stages.h"

#include <stdlib.h>

enum {
    SHORT_LINE = 16, /* not worth a wedge */
    SPARE_CELLS = 3  /* how far beside a line its wedge reaches at most */
};

/* Keeps a wedge inside what was seen, whatever the rounding. */
#define SAFETY 1e-7

/* From cell (0, 0) to (columns, slope x columns), in the frame of `lookout`. */
typedef struct line {
    const gb_grid *grid;
    gb_lookout *lookout;
    int32_t columns;
    double slope, reach;
} line;

typedef struct rows {
    int32_t first, last;
} rows;

static bool is_free(const line *self, int32_t column, int32_t row) {
    gb_point at = self->lookout->at;
    gb_point ahead = self->lookout->ahead;
    return gb_grid_passable(self->grid, ahead.x ? (gb_point){at.x + ahead.x * column, at.y + row}
                                                : (gb_point){at.x + row, at.y + ahead.y * column});
}

static rows rows_touched(const line *self, int32_t column) {
    double enters = self->slope * fmax(column - self->reach, 0);
    double leaves = self->slope * fmin(column + self->reach, self->columns);
    return (rows){(int32_t)ceil(fmin(enters, leaves) - self->reach),
                  (int32_t)floor(fmax(enters, leaves) + self->reach)};
}

static bool column_is_clear(const line *self, int32_t column) {
    rows touched = rows_touched(self, column);
    for (int32_t row = touched.first; row <= touched.last; row++) {
        if (!is_free(self, column, row)) {
            self->lookout->blocked_column = column;
            return false;
        }
    }
    return true;
}

/* Looks at the columns from `first` on, the nearest to the last obstacle first. */
static bool is_clear_from(const line *self, int32_t first) {
    int32_t middle = self->lookout->blocked_column;
    middle = middle < first ? first : middle > self->columns ? self->columns : middle;
    for (int32_t up = middle, down = middle - 1; up <= self->columns || down >= first;
         up++, down--) {
        if ((up <= self->columns && !column_is_clear(self, up)) ||
            (down >= first && !column_is_clear(self, down))) {
            return false;
        }
    }
    return true;
}

/* The greatest slope, times `side`, of a ray that keeps off the first obstacle on that side. */
static double steepest(const line *self, int32_t column, int32_t row, int32_t side) {
    int32_t spare = 0;
    while (spare < SPARE_CELLS && is_free(self, column, row + side * (spare + 1))) {
        spare++;
    }
    double height = side * row + spare + 1 - self->reach - SAFETY;
    return height / (height > 0 ? column + self->reach : fmax(column - self->reach, SAFETY));
}

/* For a line that is clear. In its last column it stops short of where a ray would go. */
static void extend_wedge(const line *self) {
    gb_lookout *lookout = self->lookout;
    for (; lookout->clear_columns < self->columns; lookout->clear_columns++) {
        int32_t column = lookout->clear_columns;
        rows touched = rows_touched(self, column);
        lookout->low = fmax(lookout->low, -steepest(self, column, touched.first, -1));
        lookout->high = fmin(lookout->high, steepest(self, column, touched.last, 1));
    }
}

bool gb_is_in_sight(const gb_smoother *smoother, gb_lookout *lookout, gb_point from, gb_point to) {
    int32_t dx = to.x - from.x;
    int32_t dy = to.y - from.y;
    bool wide = abs(dx) >= abs(dy);
    gb_point ahead = wide ? (gb_point){dx > 0 ? 1 : -1, 0} : (gb_point){0, dy > 0 ? 1 : -1};
    if (lookout->at.x != from.x || lookout->at.y != from.y || lookout->ahead.x != ahead.x ||
        lookout->ahead.y != ahead.y) {
        *lookout = (gb_lookout){.at = from, .ahead = ahead};
    }
    int32_t columns = abs(wide ? dx : dy);
    line self = {smoother->grid, lookout, columns, (double)(wide ? dy : dx) / columns,
                 gb_reach_of(smoother)};
    bool in_wedge =
        lookout->clear_columns > 0 && self.slope >= lookout->low && self.slope <= lookout->high;
    if (!is_clear_from(&self, in_wedge ? lookout->clear_columns : 0)) {
        return false;
    }
    if (columns > SHORT_LINE) {
        if (!in_wedge) {
            lookout->clear_columns = 0;
            lookout->low = -1;
            lookout->high = 1;
        }
        extend_wedge(&self);
    }
    return true;
}
