#include "angles.h"

#include <string.h>

/* A point at which two obstacles meet keeps only the moves in the cell to its south-east, if that
 * is free, so no path passes through it. No shortest path needs such a point in any other way, nor
 * the corners on the map's right and bottom edges, which have no cell. */
static bool joins(const gb_grid *grid, gb_point corner, gb_point cell) {
    bool north_west = gb_grid_passable(grid, (gb_point){corner.x - 1, corner.y - 1});
    bool north_east = gb_grid_passable(grid, (gb_point){corner.x, corner.y - 1});
    bool south_west = gb_grid_passable(grid, (gb_point){corner.x - 1, corner.y});
    bool south_east = gb_grid_passable(grid, corner);
    bool pinched = north_west == south_east && north_east == south_west && north_west != north_east;
    return gb_grid_contains(grid, corner) &&
           (!pinched || (corner.x == cell.x && corner.y == cell.y));
}

/* Each free cell joins its corners to each other. They are numbered by x + 2y. */
void gb_find_corner_moves(const gb_grid *grid, uint8_t *moves) {
    static const uint8_t toward[4][4] = {{0, 1U << GB_EAST, 1U << GB_SOUTH, 1U << GB_SOUTH_EAST},
                                         {1U << GB_WEST, 0, 1U << GB_SOUTH_WEST, 1U << GB_SOUTH},
                                         {1U << GB_NORTH, 1U << GB_NORTH_EAST, 0, 1U << GB_EAST},
                                         {1U << GB_NORTH_WEST, 1U << GB_NORTH, 1U << GB_WEST, 0}};
    memset(moves, 0, grid->cell_count);
    for (gb_cell index = 0; index < grid->cell_count; index++) {
        gb_point cell = gb_grid_point(grid, index);
        if (!gb_grid_passable(grid, cell)) {
            continue;
        }
        bool joined[4];
        for (int32_t i = 0; i < 4; i++) {
            joined[i] = joins(grid, (gb_point){cell.x + i % 2, cell.y + i / 2}, cell);
        }
        for (int32_t i = 0; i < 4; i++) {
            for (int32_t other = 0; joined[i] && other < 4; other++) {
                moves[index + (gb_cell)(i % 2 + i / 2 * grid->width)] |=
                    joined[other] ? toward[i][other] : 0;
            }
        }
    }
}

static gb_status fail_without_rule(const gb_descriptor *info, gb_error *error) {
    return gb_fail(error, GB_BAD_INPUT,
                   "%s is for paths at any angle, not from cell to cell; set "
                   "movement: {any_angle: true}",
                   info->name);
}

gb_status gb_heuristic_fits_angles(const gb_heuristic *heuristic, const gb_grid *grid,
                                   gb_error *error) {
    if (!gb_is_any_angle(grid->movement)) {
        return heuristic->angles == GB_ANY_ANGLE_ONLY ? fail_without_rule(&heuristic->info, error)
                                                      : GB_OK;
    }
    if (heuristic->angles == GB_CELLS_ONLY) {
        return gb_fail(error, GB_BAD_INPUT,
                       "%s estimates paths from cell to cell, and any-angle paths can be shorter; "
                       "use euclidean here",
                       heuristic->info.name);
    }
    return GB_OK;
}

/* The first distance in these options, at any depth, that holds only on the grid of corners. */
static const gb_heuristic *bound_to_corners(const gb_config *config) {
    const gb_heuristic *found = NULL;
    gb_heuristic_use use;
    for (size_t i = 0; !found && gb_config_heuristics(config, i, &use); i++) {
        if (use.config && use.role != GB_ROLE_RANKING) {
            const gb_heuristic *heuristic = (const gb_heuristic *)gb_config_descriptor(use.config);
            found = heuristic->angles == GB_CORNERS_TOO ? heuristic : bound_to_corners(use.config);
        }
    }
    return found;
}

gb_status gb_search_fits_angles(const gb_search *search, const gb_config *config,
                                const gb_grid *grid, gb_error *error) {
    if (!gb_is_any_angle(grid->movement)) {
        return search->angles == GB_ANY_ANGLE_ONLY ? fail_without_rule(&search->info, error)
                                                   : GB_OK;
    }
    if (search->angles == GB_CELLS_ONLY) {
        return gb_fail(error, GB_BAD_INPUT,
                       "%s does not support any-angle movement, since its paths run from cell to "
                       "cell; use anya, theta or astar here",
                       search->info.name);
    }
    const gb_heuristic *wrong = search->angles == GB_CORNERS_TOO ? NULL : bound_to_corners(config);
    if (wrong) {
        return gb_fail(error, GB_BAD_INPUT,
                       "%s overestimates the any-angle paths of %s; use euclidean here",
                       wrong->info.name, search->info.name);
    }
    return GB_OK;
}
