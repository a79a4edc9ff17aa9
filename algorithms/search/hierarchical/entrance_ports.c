/* An entrance is a stretch of a border along which a path can move on both sides, so that any move
 * across it serves for all. The paper ends one at every obstacle. Here a path may step one cell
 * back to pass it, which halves the ports among scattered obstacles.
 *
 * The paper crosses a wide entrance at its two ends. Those lie beside walls, where a costmap is
 * dearest, so here it is cut into equal parts, and each is crossed where that is cheapest. The
 * clusters on both sides of a border come to the same choice. */
#include "entrance_ports.h"

#include <stdlib.h>

typedef struct border {
    const gb_grid *grid;
    gb_point first; /* its top or left cell, inside the cluster */
    gb_point along;
    int32_t length;
    unsigned outward;
} border;

static border border_of(const gb_grid *grid, gb_box box, unsigned outward) {
    bool level = outward == GB_NORTH || outward == GB_SOUTH;
    gb_point first = {outward == GB_EAST ? box.x + box.width - 1 : box.x,
                      outward == GB_SOUTH ? box.y + box.height - 1 : box.y};
    return (border){grid, first, {level, !level}, level ? box.width : box.height, outward};
}

static gb_point point_on(const border *line, int32_t at) {
    return (gb_point){line->first.x + at * line->along.x, line->first.y + at * line->along.y};
}

static bool is_open_at(const border *line, int32_t at) {
    gb_cell cell = gb_grid_cell(line->grid, point_on(line, at));
    return gb_grid_moves(line->grid, cell) & 1U << line->outward;
}

static gb_crossing crossing_from(const gb_grid *grid, gb_point from, unsigned direction) {
    return (gb_crossing){from, direction, gb_move_cost(grid, gb_grid_cell(grid, from), direction)};
}

/* Whether a path can move on from `at` along the border, in the row at this depth. Depths 0 and -1
 * are inside the cluster, and 1 and 2 beyond it. */
static bool leads_on(const border *line, int32_t at, int32_t depth) {
    gb_point point = point_on(line, at);
    point.x += depth * gb_direction_x(line->outward);
    point.y += depth * gb_direction_y(line->outward);
    unsigned onward = line->along.x ? GB_EAST : GB_SOUTH;
    return gb_grid_contains(line->grid, point) &&
           gb_grid_moves(line->grid, gb_grid_cell(line->grid, point)) & 1U << onward;
}

/* One past the last open place of the entrance that begins at `begin`. */
static int32_t end_of_entrance(const border *line, int32_t begin) {
    int32_t last = begin;
    for (int32_t at = begin;
         at + 1 < line->length && (leads_on(line, at, 0) || leads_on(line, at, -1)) &&
         (leads_on(line, at, 1) || leads_on(line, at, 2));
         at++) {
        last = is_open_at(line, at + 1) ? at + 1 : last;
    }
    return last + 1;
}

/* Takes the cheapest there and back, and of those the nearest to the middle. */
static gb_crossing *add_best_between(const border *line, int32_t begin, int32_t end,
                                     gb_crossing *next) {
    const gb_grid *grid = line->grid;
    gb_cost least = GB_COST_INFINITE;
    int32_t best = begin;
    for (int32_t at = begin; at < end; at++) {
        if (!is_open_at(line, at)) {
            continue;
        }
        gb_cell cell = gb_grid_cell(grid, point_on(line, at));
        gb_cost cost =
            gb_move_cost(grid, cell, line->outward) + gb_arrival_cost(grid, cell, line->outward);
        if (cost < least ||
            (cost == least && abs(2 * at + 1 - begin - end) < abs(2 * best + 1 - begin - end))) {
            least = cost;
            best = at;
        }
    }
    if (least < GB_COST_INFINITE) {
        *next++ = crossing_from(grid, point_on(line, best), line->outward);
    }
    return next;
}

static gb_crossing *add_entrances(const border *line, int32_t widest_part, gb_crossing *next) {
    for (int32_t begin = 0; begin < line->length;) {
        if (!is_open_at(line, begin)) {
            begin++;
            continue;
        }
        int32_t width = end_of_entrance(line, begin) - begin;
        int32_t parts = (width + widest_part - 1) / widest_part;
        for (int32_t part = 0; part < parts; part++) {
            next = add_best_between(line, begin + width * part / parts,
                                    begin + width * (part + 1) / parts, next);
        }
        begin += width;
    }
    return next;
}

/* A diagonal between two obstacles is the only kind that straight moves cannot replace. */
static gb_crossing *add_squeezes(const border *line, gb_box box, gb_crossing *next) {
    const gb_grid *grid = line->grid;
    for (int32_t at = 0; at < line->length; at++) {
        gb_point from = point_on(line, at);
        unsigned moves = gb_grid_moves(grid, gb_grid_cell(grid, from));
        unsigned left = (line->outward + 3) % 4;
        unsigned right = (line->outward + 1) % 4;
        if (moves & 1U << line->outward) {
            continue;
        }
        if (moves & 1U << (GB_NORTH_EAST + line->outward) && !(moves & 1U << right)) {
            *next++ = crossing_from(grid, from, GB_NORTH_EAST + line->outward);
        }
        /* One that leaves by the corner belongs to the border on the left. */
        if (moves & 1U << (GB_NORTH_EAST + left) && !(moves & 1U << left) &&
            gb_box_contains(box, gb_point_after(from, left))) {
            *next++ = crossing_from(grid, from, GB_NORTH_EAST + left);
        }
    }
    return next;
}

size_t gb_pick_crossings(const gb_grid *grid, gb_box box, int32_t side, gb_crossing *crossings) {
    gb_crossing *next = crossings;
    for (unsigned outward = GB_NORTH; outward <= GB_WEST; outward++) {
        border line = border_of(grid, box, outward);
        next = add_entrances(&line, (side + 1) / 2, next);
        next = add_squeezes(&line, box, next);
    }
    return (size_t)(next - crossings);
}
