#include "report/picture.h"

#include <string.h>

static char cell_symbol(const gb_terrain *terrain, const search_panel *panel, size_t cell) {
    if (terrain->costs[terrain->letters[cell]] <= 0) {
        return '#';
    }
    uint32_t place = panel->order ? panel->order[cell] : 0;
    if (place == 0) {
        return '.';
    }
    return (char)(place == ORDER_OPEN ? '+' : picture_is_backward(place) ? 'x' : 'o');
}

static void put_symbol(char *symbols, const gb_terrain *terrain, gb_point point, char symbol) {
    /* A faulty search's path may leave the map. */
    if (point.x >= 0 && point.y >= 0 && point.x < terrain->width && point.y < terrain->height) {
        symbols[(size_t)point.y * (size_t)terrain->width + (size_t)point.x] = symbol;
    }
}

static bool is_on_map(const gb_terrain *terrain, gb_waypoint point) {
    return point.x >= 0 && point.y >= 0 && point.x <= terrain->width && point.y <= terrain->height;
}

/* Marks one cell for each that the segment passes on its longer axis: along a wall, the free one.
 */
static void put_segment(char *symbols, const gb_terrain *terrain, gb_waypoint from,
                        gb_waypoint to) {
    if (!is_on_map(terrain, from) || !is_on_map(terrain, to)) {
        return;
    }
    int pieces = (int)ceil(fmax(fabs(to.x - from.x), fabs(to.y - from.y)));
    for (int piece = 0; piece < pieces; piece++) {
        double x = from.x + (to.x - from.x) * (piece + 0.5) / pieces;
        double y = from.y + (to.y - from.y) * (piece + 0.5) / pieces;
        gb_point cell = {(int32_t)x, (int32_t)y};
        if (gb_terrain_cost(terrain, cell.x, cell.y) <= 0) {
            cell = (gb_point){(int32_t)ceil(x) - 1, (int32_t)ceil(y) - 1};
        }
        put_symbol(symbols, terrain, cell, '*');
    }
}

static void append_symbol(GString *out, char symbol, bool coloured) {
    static const char symbols[] = ".ox+*SG";
    static const char *const styles[] = {"2", "36", "35", "33", "1;31", "1;32", "1;35"};
    const char *known = strchr(symbols, symbol);
    if (coloured && known) {
        g_string_append_printf(out, "\033[%sm%c\033[0m", styles[known - symbols], symbol);
    } else {
        g_string_append_c(out, symbol);
    }
}

void picture_in_text(const gb_terrain *terrain, gb_movement movement, gb_point start, gb_point goal,
                     const search_panel *panel, bool coloured, GString *out) {
    size_t width = (size_t)terrain->width;
    size_t cells = width * (size_t)terrain->height;
    g_autofree char *symbols = g_new(char, cells);
    for (size_t cell = 0; cell < cells; cell++) {
        symbols[cell] = cell_symbol(terrain, panel, cell);
    }
    const gb_waypoint *path = panel->path.points;
    for (size_t i = 0; i < panel->path.count; i++) {
        if (gb_is_any_angle(movement)) {
            put_segment(symbols, terrain, path[i > 0 ? i - 1 : 0], path[i]);
        } else {
            put_symbol(symbols, terrain, (gb_point){(int32_t)path[i].x, (int32_t)path[i].y}, '*');
        }
    }
    put_symbol(symbols, terrain, start, 'S');
    put_symbol(symbols, terrain, goal, 'G');
    for (size_t cell = 0; cell < cells; cell++) {
        append_symbol(out, symbols[cell], coloured);
        g_string_append(out, (cell + 1) % width == 0 ? "\n" : "");
    }
}
