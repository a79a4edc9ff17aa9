/* Lines of sight, in exact integers. A line is followed across the rows or the columns, whichever
 * are fewer, and each is tested a word at a time. */
#include "board.h"

struct gb_sight {
    gb_board rows, columns;
    gb_allocator *allocator;
};

gb_sight *gb_sight_create(const gb_grid *grid, gb_allocator *allocator) {
    gb_sight *sight = gb_allocate(allocator, 1, sizeof *sight);
    if (sight) {
        sight->allocator = allocator;
        if (gb_board_create(&sight->rows, grid, false, allocator) &&
            gb_board_create(&sight->columns, grid, true, allocator)) {
            return sight;
        }
    }
    gb_sight_destroy(sight);
    return NULL;
}

void gb_sight_destroy(gb_sight *sight) {
    if (sight) {
        gb_release(sight->allocator, sight->rows.words);
        gb_release(sight->allocator, sight->columns.words);
        gb_release(sight->allocator, sight);
    }
}

static bool is_clear_along(const gb_board *board, int32_t y, int32_t left, int32_t right) {
    const uint64_t *above = gb_board_row(board, y - 1);
    const uint64_t *below = gb_board_row(board, y);
    /* It keeps to one side for as long as it can, and changes where the other was free too. */
    for (int32_t x = left; x < right;) {
        int32_t upper = gb_right_wall(above, x);
        int32_t lower = gb_right_wall(below, x);
        int32_t reached = upper > lower ? upper : lower;
        if (reached == x ||
            (reached < right && gb_is_blocked(upper > lower ? below : above, reached - 1))) {
            return false;
        }
        x = reached;
    }
    return true;
}

/* The line goes right, by at least one cell for each row. */
static bool is_clear_across(const gb_board *board, gb_point from, gb_point to) {
    int32_t rows = abs(to.y - from.y);
    int32_t whole = (to.x - from.x) / rows;
    int32_t part = (to.x - from.x) % rows;
    ptrdiff_t step = to.y > from.y ? (ptrdiff_t)board->stride : -(ptrdiff_t)board->stride;
    const uint64_t *row = gb_board_row(board, to.y > from.y ? from.y : from.y - 1);
    /* The line enters the row at x + rest / rows. */
    for (int32_t x = from.x, rest = 0;; row += step) {
        int32_t wall = gb_right_wall(row, x);
        rest += part;
        x += whole + (rest >= rows);
        rest -= rest >= rows ? rows : 0;
        if (wall < x + (rest > 0)) {
            return false;
        }
        if (x == to.x) {
            return true;
        }
        if (wall == x && gb_is_blocked(row + step, x - 1)) {
            return false;
        }
    }
}

static bool leaves_own_cell(const gb_board *board, gb_point end, gb_point other) {
    return (other.x >= end.x && other.y >= end.y) || !gb_is_pinched(board, end);
}

bool gb_line_of_sight(const gb_sight *sight, gb_point from, gb_point to) {
    const gb_board *board = &sight->rows;
    if (!leaves_own_cell(board, from, to) || !leaves_own_cell(board, to, from)) {
        return false;
    }
    if (abs(to.y - from.y) > abs(to.x - from.x)) {
        board = &sight->columns;
        from = (gb_point){from.y, from.x};
        to = (gb_point){to.y, to.x};
    }
    gb_point left = from.x < to.x ? from : to;
    gb_point right = from.x < to.x ? to : from;
    return left.y == right.y ? is_clear_along(board, left.y, left.x, right.x)
                             : is_clear_across(board, left, right);
}
