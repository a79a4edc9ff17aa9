#include "plugins/runs.h"

bool path_extend(gb_path *path, const gb_grid *grid, gb_point to) {
    gb_point at = path->count > 0 ? path->points[path->count - 1] : to;
    if (path->count == 0 || !gb_grid_contains(grid, at) || !gb_grid_contains(grid, to)) {
        return gb_path_append(path, to);
    }
    int32_t dx = to.x - at.x;
    int32_t dy = to.y - at.y;
    if (dx != 0 && dy != 0 && abs(dx) != abs(dy)) {
        return gb_path_append(path, to);
    }
    while (at.x != to.x || at.y != to.y) {
        at.x += (dx > 0) - (dx < 0);
        at.y += (dy > 0) - (dy < 0);
        if (!gb_path_append(path, at)) {
            return false;
        }
    }
    return true;
}
