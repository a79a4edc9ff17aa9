#include "jump_board.h"

/* Bits are written a tile at a time, which keeps the columns of a large map in the cache. */
#define TILE 32

static unsigned forced_diagonals(unsigned moves, unsigned arrival) {
    unsigned back = gb_direction_reverse(arrival);
    if (!(moves & 1U << back)) {
        return 0;
    }
    /* A side is forced when it is open here and was closed one step back. */
    unsigned left = (arrival + 3) & 3U;
    unsigned right = (arrival + 1) & 3U;
    bool left_forced = (moves & 1U << left) && !(moves & 1U << (GB_NORTH_EAST + back));
    bool right_forced = (moves & 1U << right) && !(moves & 1U << (GB_NORTH_EAST + right));
    unsigned to_the_left = 1U << (GB_NORTH_EAST + left);
    unsigned to_the_right = 1U << (GB_NORTH_EAST + arrival);
    return (left_forced ? to_the_left : 0) | (right_forced ? to_the_right : 0);
}

/* Rewrites the bits of the `count` cells that end at `last`, which are at most TILE. */
static void write_line(gb_jump_board *board, gb_point last, unsigned direction, int32_t count) {
    const gb_grid *grid = board->grid;
    unsigned back = gb_direction_reverse(direction);
    gb_cell cell = gb_grid_cell(grid, last);
    uint64_t bits = 0;
    for (int32_t i = 0; i < count; i++) {
        bits = 2 * bits + board->cell_bits[direction][gb_grid_moves(grid, cell)];
        cell = gb_grid_neighbour(grid, cell, back);
    }
    size_t first = gb_jump_bit(board, last, direction) + 1 - (size_t)count;
    gb_write_bits(board->stops, first, (size_t)count, (uint32_t)bits);
    gb_write_bits(board->turns, first, (size_t)count, bits >> 32U);
}

/* The part on the map of the square of `side` cells whose top-left cell is `corner`. */
static void write_square(gb_jump_board *board, gb_point corner, int32_t side) {
    const gb_grid *grid = board->grid;
    int32_t left = corner.x < 0 ? 0 : corner.x;
    int32_t top = corner.y < 0 ? 0 : corner.y;
    int32_t right = (corner.x + side < grid->width ? corner.x + side : grid->width) - 1;
    int32_t bottom = (corner.y + side < grid->height ? corner.y + side : grid->height) - 1;
    for (int32_t y = top; y <= bottom; y++) {
        write_line(board, (gb_point){right, y}, GB_EAST, right - left + 1);
        write_line(board, (gb_point){left, y}, GB_WEST, right - left + 1);
    }
    for (int32_t x = left; x <= right; x++) {
        write_line(board, (gb_point){x, bottom}, GB_SOUTH, bottom - top + 1);
        write_line(board, (gb_point){x, top}, GB_NORTH, bottom - top + 1);
    }
}

/* A gb_jump as one number, in which a step in any direction is one addition. */
static uint64_t packed(uint32_t tag, gb_point point) {
    return tag + ((uint64_t)point.x << 32U) + ((uint64_t)point.y << 48U);
}

static uint64_t packed_step(const gb_grid *grid, unsigned direction) {
    gb_point step = {gb_direction_x(direction), gb_direction_y(direction)};
    return (uint64_t)(4 * (int64_t)grid->offset[direction]) + packed(0, step);
}

static gb_jump unpacked(uint64_t jump) {
    return (gb_jump){(uint32_t)jump, (uint16_t)(jump >> 32U), (uint16_t)(jump >> 48U)};
}

static void fill_tables(gb_jump_board *board) {
    for (unsigned direction = 0; direction < 4; direction++) {
        gb_bit_layout *layout = &board->layouts[direction];
        for (unsigned diagonal = GB_NORTH_EAST; diagonal <= GB_NORTH_WEST; diagonal++) {
            layout->per_diagonal[diagonal - GB_NORTH_EAST] =
                gb_direction_x(diagonal) * layout->per_x + gb_direction_y(diagonal) * layout->per_y;
        }
        board->packed_steps[direction] = packed_step(board->grid, direction);
        for (unsigned moves = 0; moves < 256; moves++) {
            unsigned forced = forced_diagonals(moves, direction);
            bool is_wall = !(moves & 1U << gb_direction_reverse(direction));
            board->forced[moves][direction] = (uint8_t)forced;
            board->cell_bits[direction][moves] = forced ? (uint64_t)1 << 32U | 1U : is_wall;
        }
    }
}

bool gb_jump_board_create(gb_jump_board *board, const gb_grid *grid, gb_allocator *allocator) {
    /* Lines need no padding: the first cell of each cannot be entered, which ends the one before.
     * The bits after the very last line are set for the same purpose. */
    int64_t width = grid->width;
    int64_t height = grid->height;
    int64_t cells = width * height;
    size_t bytes = (size_t)cells / 2 + 2 * sizeof(uint64_t);
    *board = (gb_jump_board){.grid = grid,
                             .allocator = allocator,
                             .layouts = {[GB_NORTH] = {height - 1, height, -1, {0}},
                                         [GB_EAST] = {cells, 1, width, {0}},
                                         [GB_SOUTH] = {2 * cells, height, 1, {0}},
                                         [GB_WEST] = {3 * cells + width - 1, -1, width, {0}}},
                             .stops = gb_allocate(allocator, bytes, 1),
                             .turns = gb_allocate(allocator, bytes, 1),
                             .found = gb_allocate(allocator,
                                                  2 * (size_t)(width < height ? width : height) + 8,
                                                  sizeof(gb_jump))};
    if (!board->stops || !board->turns || !board->found) {
        return false;
    }
    fill_tables(board);
    gb_write_bits(board->stops, (size_t)(4 * cells), 1, 1);
    for (int32_t y = 0; y < height; y += TILE) {
        for (int32_t x = 0; x < width; x += TILE) {
            write_square(board, (gb_point){x, y}, TILE);
        }
    }
    return true;
}

void gb_jump_board_destroy(gb_jump_board *board) {
    gb_release(board->allocator, board->stops);
    gb_release(board->allocator, board->turns);
    gb_release(board->allocator, board->found);
}

void gb_jump_board_update(gb_jump_board *board, const gb_cell *cells, size_t count) {
    for (size_t i = 0; i < count; i++) {
        gb_point changed = gb_grid_point(board->grid, cells[i]);
        write_square(board, (gb_point){changed.x - 1, changed.y - 1}, 3);
    }
}

int32_t gb_jump_free_run(const gb_jump_board *board, gb_point from, unsigned direction) {
    size_t first = gb_jump_bit(board, from, direction);
    size_t bit = first;
    gb_scan scan;
    do {
        scan = gb_jump_scan(board->stops, board->turns, bit);
        bit += scan.distance;
    } while (scan.found);
    return (int32_t)(bit - first) - 1;
}

/* One of the two straight scans of a sweep. */
typedef struct ray {
    size_t bit, stride; /* where it starts, and what a diagonal step adds to that */
    uint64_t step;
    unsigned direction;
} ray;

static inline ray ray_from(const gb_jump_board *board, gb_point from, unsigned direction,
                           unsigned diagonal) {
    const gb_bit_layout *layout = &board->layouts[direction];
    return (ray){gb_jump_bit(board, from, direction),
                 (size_t)layout->per_diagonal[diagonal - GB_NORTH_EAST],
                 board->packed_steps[direction], direction};
}

/* Scans from `here`, adds any find to the list that ends at `*end`, and returns the distance. */
static inline uint32_t cast(const uint8_t *stops, const uint8_t *turns, ray *side, uint64_t here,
                            gb_jump **end) {
    gb_scan scan = gb_jump_scan(stops, turns, side->bit);
    /* Written either way and kept only if found, since a branch would often be missed. */
    **end = unpacked(here + scan.distance * side->step + side->direction);
    *end += scan.found;
    side->bit += side->stride;
    return scan.distance;
}

size_t gb_jump_sweep(const gb_jump_board *board, gb_point from, unsigned diagonal,
                     int64_t *scanned) {
    const uint8_t *moves = board->grid->moves;
    const uint8_t *stops = board->stops;
    const uint8_t *turns = board->turns;
    gb_jump *end = board->found;
    ray left = ray_from(board, from, gb_left_of(diagonal), diagonal);
    ray right = ray_from(board, from, gb_right_of(diagonal), diagonal);
    uint64_t here = packed(4 * gb_grid_cell(board->grid, from), from);
    uint64_t passed = 0;
    for (bool goes_on = true; goes_on; here += left.step + right.step) {
        goes_on = moves[(uint32_t)here / 4] & 1U << diagonal;
        passed += cast(stops, turns, &left, here, &end);
        passed += cast(stops, turns, &right, here, &end) - 1;
    }
    /* A distance includes the wall that ended its scan, which was not passed. */
    size_t count = (size_t)(end - board->found);
    *scanned += (int64_t)(passed + count) - 1;
    return count;
}

static inline int32_t jump_from_bit(const gb_jump_board *board, size_t bit, int64_t *scanned) {
    gb_scan scan = gb_jump_scan(board->stops, board->turns, bit);
    *scanned += scan.distance - !scan.found;
    return (int32_t)scan.distance * scan.found;
}

int32_t gb_jump_straight(const gb_jump_board *board, gb_point from, unsigned direction,
                         int64_t *scanned) {
    return jump_from_bit(board, gb_jump_bit(board, from, direction), scanned);
}

int32_t gb_jump_diagonal(const gb_jump_board *board, gb_point from, unsigned diagonal,
                         int64_t *scanned) {
    const gb_grid *grid = board->grid;
    ray left = ray_from(board, from, gb_left_of(diagonal), diagonal);
    ray right = ray_from(board, from, gb_right_of(diagonal), diagonal);
    int64_t passed = 0;
    int32_t steps = 0;
    bool found = false;
    for (gb_cell cell = gb_grid_cell(grid, from);
         !found && gb_grid_moves(grid, cell) & 1U << diagonal; steps++) {
        cell = gb_grid_neighbour(grid, cell, diagonal);
        left.bit += left.stride;
        right.bit += right.stride;
        found = jump_from_bit(board, left.bit, &passed) || jump_from_bit(board, right.bit, &passed);
    }
    *scanned += passed + steps;
    return steps * found;
}
