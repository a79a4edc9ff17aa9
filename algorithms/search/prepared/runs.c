#include "runs.h"

#include <string.h>

#if defined(__x86_64__)
#define WIDE __attribute__((target("avx2")))
#define CAN_BE_WIDE __builtin_cpu_supports("avx2")
#else
#define WIDE
#define CAN_BE_WIDE false
#endif

bool gb_dogleg_is_open(const gb_grid *grid, gb_point from, gb_point to) {
    gb_dogleg way = gb_dogleg_between(from, to);
    return gb_can_walk(grid, gb_grid_cell(grid, from), way.diagonal, way.diagonal_moves) &&
           gb_can_walk(grid, gb_grid_cell(grid, to), gb_direction_reverse(way.straight),
                       way.straight_moves);
}

static gb_run *add_runs(gb_run *runs, unsigned direction, int32_t moves) {
    for (; moves > 0; moves -= GB_LONGEST_RUN) {
        int32_t length = moves < GB_LONGEST_RUN ? moves : GB_LONGEST_RUN;
        *runs++ = (gb_run)(direction * GB_LONGEST_RUN + (unsigned)length - 1);
    }
    return runs;
}

size_t gb_dogleg_runs(gb_point from, gb_point to, gb_run *runs) {
    gb_dogleg way = gb_dogleg_between(from, to);
    gb_run *turn = add_runs(runs, way.diagonal, way.diagonal_moves);
    return (size_t)(add_runs(turn, way.straight, way.straight_moves) - runs);
}

static uint64_t as_number(gb_point point) {
    uint64_t number;
    memcpy(&number, &point, sizeof number);
    return number;
}

void gb_run_writer_init(gb_run_writer *writer) {
    const gb_point middle = {GB_LONGEST_RUN, GB_LONGEST_RUN};
    for (unsigned direction = 0; direction < 8; direction++) {
        for (int32_t moves = 1; moves <= GB_LONGEST_RUN; moves++) {
            gb_point end = {middle.x + moves * gb_direction_x(direction),
                            middle.y + moves * gb_direction_y(direction)};
            writer->offsets[direction][moves - 1] = as_number(end) - as_number(middle);
        }
    }
    writer->wide = CAN_BE_WIDE;
}

typedef uint64_t two_points __attribute__((vector_size(16), aligned(4), may_alias));
typedef uint64_t four_points __attribute__((vector_size(32), aligned(4), may_alias));

/* Every run is written at full length, and the next one overwrites what was too much. So no branch
 * depends on a length. */
static inline __attribute__((always_inline)) void write_runs(const gb_run_writer *writer,
                                                             gb_path *path, const gb_run *runs,
                                                             size_t count, bool back, bool wide) {
    gb_point *next = path->points + path->count;
    uint64_t here = as_number(next[-1]);
    size_t turn = back ? gb_run_reverse(0) : 0;
    size_t place = back ? count - 1 : 0;
    for (size_t step = back ? SIZE_MAX : 1; count > 0; count--, place += step) {
        size_t run = runs[place] ^ turn;
        const uint64_t *offsets = writer->offsets[run / GB_LONGEST_RUN];
        for (size_t i = 0; i < GB_LONGEST_RUN; i += wide ? 4 : 2) {
            if (wide) {
                *(four_points *)(next + i) = *(const four_points *)(offsets + i) + here;
            } else {
                *(two_points *)(next + i) = *(const two_points *)(offsets + i) + here;
            }
        }
        here += offsets[run % GB_LONGEST_RUN];
        next += run % GB_LONGEST_RUN + 1;
    }
    path->count = (size_t)(next - path->points);
}

WIDE static void write_wide(const gb_run_writer *writer, gb_path *path, const gb_run *runs,
                            size_t count, bool back) {
    write_runs(writer, path, runs, count, back, true);
}

void gb_write_runs(const gb_run_writer *writer, gb_path *path, const gb_run *runs, size_t count,
                   bool back) {
    if (writer->wide) {
        write_wide(writer, path, runs, count, back);
    } else {
        write_runs(writer, path, runs, count, back, false);
    }
}
