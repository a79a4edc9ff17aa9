/* Exact Euclidean distances in linear time: Meijster, Roerdink and Hesselink, "A general algorithm
 * for computing distance transforms in linear time", 2000. */
#include "problems/inflate.h"

#include <math.h>

/* Stands for a column without obstacles. It is above the diagonal of the largest map. */
enum { FAR = UINT16_MAX };

/* In cells. A radius of 0.15 m at 0.05 m a cell must reach the third cell. */
#define RADIUS_ROUNDING 1e-9

gb_status robot_shape_read(const yaml_node *node, robot_shape *robot, gb_error *error) {
    static const char *const keys[] = {"radius", "falloff", "wall_cost", NULL};
    *robot = (robot_shape){.wall_cost = 3};
    TRY(yaml_check_keys(node, "robot", keys, error));
    TRY(yaml_number(yaml_get(node, "radius"), "radius", 0, INFINITY, &robot->radius, error));
    TRY(yaml_number(yaml_get(node, "falloff"), "falloff", 0, INFINITY, &robot->falloff, error));
    const yaml_node *wall_cost = yaml_get(node, "wall_cost");
    if (wall_cost && !yaml_get(node, "falloff")) {
        return fail_at(error, wall_cost->where,
                       "'wall_cost' needs 'falloff', the distance over which it falls to 1");
    }
    return yaml_number(wall_cost, "wall_cost", 1, 1e6, &robot->wall_cost, error);
}

/* For each cell, the distance to the nearest obstacle in its own column. */
static void measure_columns(const gb_terrain *terrain, uint16_t *vertical) {
    size_t width = (size_t)terrain->width;
    size_t cells = width * (size_t)terrain->height;
    for (size_t i = 0; i < cells; i++) {
        int from_above = i < width ? FAR : MIN(vertical[i - width] + 1, FAR);
        /* As in Nav2's inflation layer, unless that is told `inflate_around_unknown`. */
        uint8_t letter = terrain->letters[i];
        bool is_obstacle = terrain->costs[letter] == 0 && letter != LETTER_UNKNOWN;
        vertical[i] = (uint16_t)(is_obstacle ? 0 : from_above);
    }
    for (size_t i = cells - width; i-- > 0;) {
        vertical[i] = (uint16_t)MIN(vertical[i], vertical[i + width] + 1);
    }
}

/* A stretch of a row, from `start` on, whose nearest obstacle is in `column`. */
typedef struct stretch {
    int64_t column, start;
} stretch;

static int64_t squared_distance(const uint16_t *vertical, int64_t x, int64_t column) {
    return (x - column) * (x - column) + (int64_t)vertical[column] * vertical[column];
}

static size_t find_stretches(const uint16_t *vertical, int64_t width, stretch *stretches) {
    size_t count = 0;
    for (int64_t column = 0; column < width; column++) {
        int64_t start = 0;
        for (; count > 0; count--) {
            stretch last = stretches[count - 1];
            if (squared_distance(vertical, last.start, last.column) <=
                squared_distance(vertical, last.start, column)) {
                int64_t lead = squared_distance(vertical, 0, column) -
                               squared_distance(vertical, 0, last.column);
                start = lead / (2 * (column - last.column)) + 1;
                break;
            }
        }
        if (start < width) {
            stretches[count++] = (stretch){column, start};
        }
    }
    return count;
}

/* `robot` is in cells. A cell keeps its own letter if that costs more. */
static uint8_t letter_at_distance(const robot_shape *robot, const gb_terrain *terrain, size_t cell,
                                  double distance) {
    uint8_t letter = terrain->letters[cell];
    double cost = gb_terrain_cell_cost(terrain, cell);
    double beyond = distance - robot->radius;
    if (cost == 0 || distance >= FAR) {
        return letter;
    }
    if (beyond <= RADIUS_ROUNDING) {
        return LETTER_INFLATED;
    }
    if (beyond >= robot->falloff - RADIUS_ROUNDING) {
        return letter;
    }
    double level = floor(beyond / robot->falloff * NEAR_WALL_LEVELS + RADIUS_ROUNDING);
    uint8_t near_wall = (uint8_t)(LETTER_NEAR_WALL + MIN(level, NEAR_WALL_LEVELS - 1));
    return terrain->costs[near_wall] > cost ? near_wall : letter;
}

gb_status robot_inflate(const robot_shape *robot, double cell_size, gb_terrain *terrain,
                        gb_error *error) {
    size_t width = (size_t)terrain->width;
    g_autofree uint16_t *vertical = g_try_new(uint16_t, width * (size_t)terrain->height);
    if (!vertical) {
        return fail_map_memory(terrain->width, terrain->height, error);
    }
    for (int level = 0; level < NEAR_WALL_LEVELS; level++) {
        double share = 1 - (double)level / NEAR_WALL_LEVELS;
        terrain->costs[LETTER_NEAR_WALL + level] =
            round(1000 + (robot->wall_cost - 1) * share * 1000) / 1000;
    }
    robot_shape in_cells = {robot->radius / cell_size, robot->falloff / cell_size, 0};
    g_autofree stretch *stretches = g_new0(stretch, width);
    measure_columns(terrain, vertical);
    for (size_t y = 0; y < (size_t)terrain->height; y++) {
        const uint16_t *row = vertical + y * width;
        uint8_t *letters = terrain->letters + y * width;
        size_t count = find_stretches(row, terrain->width, stretches);
        for (int64_t x = terrain->width - 1; x >= 0; x--) {
            count -= x < stretches[count - 1].start;
            double distance = sqrt((double)squared_distance(row, x, stretches[count - 1].column));
            letters[x] = letter_at_distance(&in_cells, terrain, y * width + (size_t)x, distance);
        }
    }
    return GB_OK;
}
