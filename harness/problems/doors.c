#include "problems/doors.h"

#include <string.h>

static bool all_marked(const uint8_t *marked, size_t count) {
    return memchr(marked, 0, count) == NULL;
}

GArray *doors_marked(const gb_terrain *terrain, const uint8_t *letters, size_t letter_count) {
    GArray *doors = g_array_new(FALSE, FALSE, sizeof(rectangle));
    size_t width = (size_t)terrain->width;
    size_t cells = width * (size_t)terrain->height;
    g_autofree uint8_t *marked = g_new0(uint8_t, cells);
    for (size_t cell = 0; cell < cells; cell++) {
        marked[cell] = memchr(letters, terrain->letters[cell], letter_count) != NULL;
    }
    for (size_t cell = 0; cell < cells; cell++) {
        if (!marked[cell]) {
            continue;
        }
        size_t run = 1;
        while ((cell + run) % width != 0 && marked[cell + run]) {
            run++;
        }
        gb_point first = {(int32_t)(cell % width), (int32_t)(cell / width)};
        rectangle door = {first, {first.x + (int32_t)run - 1, first.y - 1}};
        for (size_t row = cell; row < cells && all_marked(marked + row, run); row += width) {
            memset(marked + row, 0, run);
            door.last.y++;
        }
        g_array_append_val(doors, door);
    }
    return doors;
}

/* The map by rows or by columns: `along` runs in a line, and `line` counts the lines. */
typedef struct lines {
    const gb_terrain *terrain;
    bool columns;
} lines;

static gb_point point_in(lines map, int32_t line, int32_t along) {
    return map.columns ? (gb_point){line, along} : (gb_point){along, line};
}

static bool is_open(lines map, int32_t line, int32_t along) {
    gb_point point = point_in(map, line, along);
    return gb_terrain_cost(map.terrain, point.x, point.y) > 0;
}

static bool any_open(lines map, int32_t line, int32_t first, int32_t last) {
    for (int32_t along = first; along <= last; along++) {
        if (is_open(map, line, along)) {
            return true;
        }
    }
    return false;
}

static bool widens(lines map, int32_t line, int32_t first, int32_t last) {
    return (is_open(map, line, first) && is_open(map, line, first - 1)) ||
           (is_open(map, line, last) && is_open(map, line, last + 1));
}

/* A door can be walked through, and is narrower than the space on at least one side of it. */
static bool is_door(lines map, int32_t line, int32_t first, int32_t last) {
    return any_open(map, line - 1, first, last) && any_open(map, line + 1, first, last) &&
           (widens(map, line - 1, first, last) || widens(map, line + 1, first, last));
}

static void add_gaps(lines map, int32_t widest, GArray *doors) {
    int32_t line_count = map.columns ? map.terrain->width : map.terrain->height;
    int32_t length = map.columns ? map.terrain->height : map.terrain->width;
    for (int32_t line = 0; line < line_count; line++) {
        int32_t first = 0;
        for (int32_t along = 0; along <= length; along++) {
            if (is_open(map, line, along)) {
                continue;
            }
            if (along > first && along - first <= widest && is_door(map, line, first, along - 1)) {
                rectangle door = {point_in(map, line, first), point_in(map, line, along - 1)};
                g_array_append_val(doors, door);
            }
            first = along + 1;
        }
    }
}

GArray *doors_in_gaps(const gb_terrain *terrain, int32_t widest) {
    GArray *doors = g_array_new(FALSE, FALSE, sizeof(rectangle));
    add_gaps((lines){terrain, false}, widest, doors);
    add_gaps((lines){terrain, true}, widest, doors);
    return doors;
}
