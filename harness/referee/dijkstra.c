/* Textbook Dijkstra in doubles, on a binary heap whose stale entries are skipped. */
#include "referee/dijkstra.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct errand {
    gb_point source;
    field_direction direction;
    gb_point goal; /* off the map for a whole field */
    double budget; /* no path that matters costs more */
    double lowest_rate;
} errand;

static size_t cell_count(const rules *game) {
    return (size_t)game->terrain->width * (size_t)game->terrain->height;
}

static size_t cell_of(const rules *game, gb_point point) {
    return (size_t)point.y * (size_t)game->terrain->width + (size_t)point.x;
}

static double distance_of(const dijkstra *search, size_t cell) {
    return search->stamps[cell] == search->stamp ? search->distances[cell] : INFINITY;
}

/* calloc maps pages only as they are touched, so a short query on a huge map stays cheap. */
static bool begin(dijkstra *search, size_t cells) {
    if (search->stamp == UINT32_MAX) {
        dijkstra_clear(search);
    }
    if (!search->stamps) {
        search->distances = calloc(cells, sizeof *search->distances);
        search->stamps = calloc(cells, sizeof *search->stamps);
    }
    if (!search->distances || !search->stamps) {
        dijkstra_clear(search);
        return false;
    }
    search->stamp++;
    search->open.count = 0;
    return true;
}

static bool reach(dijkstra *search, size_t cell, heap_entry entry) {
    search->stamps[cell] = search->stamp;
    search->distances[cell] = entry.distance;
    return heap_push(&search->open, entry);
}

/* Whether even an empty map of the cheapest ground would take the path over its budget. Leaving
 * such cells out changes no optimum, and keeps the referee from dominating a run's time. */
static bool is_hopeless(const rules *game, const errand *task, heap_entry entry) {
    int32_t dx = abs(entry.point.x - task->goal.x);
    int32_t dy = abs(entry.point.y - task->goal.y);
    double diagonal = game->movement.connectivity == 8 ? game->movement.diagonal_cost : 2;
    double length = abs(dx - dy) + diagonal * (dx < dy ? dx : dy);
    return entry.distance + task->lowest_rate * length > task->budget;
}

static bool expand(dijkstra *search, const rules *game, const errand *task, heap_entry here) {
    static const gb_point steps[8] = {{1, 0}, {-1, 0}, {0, 1},  {0, -1},
                                      {1, 1}, {-1, 1}, {1, -1}, {-1, -1}};
    for (int i = 0; i < game->movement.connectivity; i++) {
        gb_point next = {here.point.x + steps[i].x, here.point.y + steps[i].y};
        if (!rules_passable(game, next.x, next.y)) {
            continue;
        }
        size_t cell = cell_of(game, next);
        double old = distance_of(search, cell);
        if (old <= here.distance || (i >= 4 && !rules_corner_allows(game, here.point, next))) {
            continue;
        }
        double cost = task->direction == FIELD_FROM_POINT ? rules_move_cost(game, here.point, next)
                                                          : rules_move_cost(game, next, here.point);
        heap_entry entry = {here.distance + cost, .point = next};
        if (entry.distance < old && !reach(search, cell, entry)) {
            return false;
        }
    }
    return true;
}

static bool explore(dijkstra *search, const rules *game, const errand *task) {
    if (!begin(search, cell_count(game))) {
        return false;
    }
    if (!rules_passable(game, task->source.x, task->source.y)) {
        return true;
    }
    bool has_memory =
        reach(search, cell_of(game, task->source), (heap_entry){0, .point = task->source});
    while (has_memory && search->open.count > 0) {
        heap_entry here = heap_pop(&search->open);
        if (here.point.x == task->goal.x && here.point.y == task->goal.y) {
            break;
        }
        bool stale = here.distance > search->distances[cell_of(game, here.point)];
        if (!stale && !is_hopeless(game, task, here)) {
            has_memory = expand(search, game, task, here);
        }
    }
    return has_memory;
}

bool dijkstra_optimum(dijkstra *search, const rules *game, gb_point start, gb_point goal,
                      double known, double *optimum) {
    *optimum = INFINITY;
    if (!rules_passable(game, goal.x, goal.y)) {
        return true;
    }
    gb_price lowest;
    gb_price highest;
    gb_tariff_bounds(game->tariff, &lowest, &highest);
    errand task = {start, FIELD_FROM_POINT, goal, known * (1 + REFEREE_ROUNDING), lowest.rate};
    if (!explore(search, game, &task)) {
        return false;
    }
    *optimum = distance_of(search, cell_of(game, goal));
    return true;
}

bool dijkstra_field(dijkstra *search, const rules *game, gb_point point, field_direction direction,
                    double *distances) {
    errand task = {point, direction, .goal = {-1, -1}, .budget = INFINITY};
    if (!explore(search, game, &task)) {
        return false;
    }
    for (size_t cell = 0; cell < cell_count(game); cell++) {
        distances[cell] = distance_of(search, cell);
    }
    return true;
}

void dijkstra_clear(dijkstra *search) {
    free(search->distances);
    free(search->stamps);
    free(search->open.entries);
    memset(search, 0, sizeof *search);
}
