#include "journey/sensor.h"

#include <math.h>
#include <string.h>

/* A partly known map is known in square blocks of this side. */
enum { BLOCK = 8 };

static size_t cell_count(const gb_terrain *terrain) {
    return (size_t)terrain->width * (size_t)terrain->height;
}

/* The seed leaves out the share, so a larger share knows every block that a smaller one does. */
static uint8_t *prior_coverage(const problem *task) {
    const gb_terrain *terrain = &task->terrain;
    uint8_t *known = g_malloc0(cell_count(terrain));
    gb_random random = {gb_seed_derive(task->seed, "known", 0)};
    for (int32_t top = 0; top < terrain->height; top += BLOCK) {
        for (int32_t left = 0; left < terrain->width; left += BLOCK) {
            bool is_known = gb_random_fraction(&random) < task->journey->known;
            for (int32_t y = top; is_known && y < MIN(top + BLOCK, terrain->height); y++) {
                memset(known + (size_t)y * (size_t)terrain->width + left, 1,
                       (size_t)MIN(BLOCK, terrain->width - left));
            }
        }
    }
    return known;
}

uint8_t *sensor_prior_map(const problem *task) {
    uint8_t *letters = prior_coverage(task);
    for (size_t cell = 0; cell < cell_count(&task->terrain); cell++) {
        letters[cell] = letters[cell] ? task->terrain.letters[cell] : task->journey->assumed;
    }
    return letters;
}

/* The cells of one row that are in sight; `end` is past the last. */
typedef struct cell_run {
    gb_cell first, end;
} cell_run;

/* A cell is in sight when its distance, rounded, is within the range. A range of 1 thus covers all
 * eight neighbours, and the agent always knows whether its next move is legal. */
static cell_run row_in_sight(const gb_terrain *terrain, gb_point position, int32_t range,
                             int32_t y) {
    double dy = y - position.y;
    int32_t reach = (int32_t)sqrt((range + 0.5) * (range + 0.5) - dy * dy);
    gb_cell row = (gb_cell)y * (gb_cell)terrain->width;
    return (cell_run){row + (gb_cell)MAX(position.x - reach, 0),
                      row + (gb_cell)MIN(position.x + reach + 1, terrain->width)};
}

static bool look_at(const gb_terrain *outside, cell_run cells, replanner *known) {
    bool news = false;
    for (gb_cell cell = cells.first; cell < cells.end; cell++) {
        if (known->map->terrain.letters[cell] != outside->letters[cell]) {
            news |= replanner_write(known, cell, outside->letters[cell]);
        }
    }
    return news;
}

bool sensor_look(const world *outside, gb_point position, bool first, replanner *known) {
    const journey_spec *spec = known->map->task->journey;
    const gb_terrain *terrain = world_terrain(outside);
    int32_t range = spec->sensor_range;
    bool news = false;
    if (range) {
        for (int32_t y = MAX(position.y - range, 0);
             y < MIN(position.y + range + 1, terrain->height); y++) {
            news |= look_at(terrain, row_in_sight(terrain, position, range, y), known);
        }
        return news;
    }
    if (first && spec->known < 1) {
        return look_at(terrain, (cell_run){0, (gb_cell)cell_count(terrain)}, known);
    }
    const GArray *written = world_written(outside);
    for (guint i = 0; i < written->len; i++) {
        gb_cell cell = g_array_index(written, gb_cell, i);
        news |= replanner_write(known, cell, terrain->letters[cell]);
    }
    return news;
}

uint8_t *sensor_coverage(const problem *task, const gb_point *stood, size_t count) {
    const gb_terrain *terrain = &task->terrain;
    int32_t range = task->journey->sensor_range;
    uint8_t *seen = prior_coverage(task);
    if (!range) {
        return memset(seen, 1, cell_count(terrain));
    }
    for (const gb_point *position = stood; position < stood + count; position++) {
        for (int32_t y = MAX(position->y - range, 0);
             y < MIN(position->y + range + 1, terrain->height); y++) {
            cell_run cells = row_in_sight(terrain, *position, range, y);
            memset(seen + cells.first, 1, cells.end - cells.first);
        }
    }
    return seen;
}
