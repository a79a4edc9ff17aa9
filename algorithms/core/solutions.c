#include "solutions.h"

#include <string.h>

void gb_solutions_destroy(gb_solutions *solutions) {
    gb_release(solutions->points.allocator, solutions->items);
    gb_release(solutions->points.allocator, solutions->points.points);
}

static bool reserve_item(gb_solutions *solutions) {
    if (solutions->count == solutions->capacity) {
        size_t capacity = 2 * solutions->capacity + 16;
        gb_solution *items =
            gb_resize(solutions->points.allocator, solutions->items, capacity, sizeof *items);
        if (!items) {
            return false;
        }
        solutions->items = items;
        solutions->capacity = capacity;
    }
    return true;
}

static bool reserve_points(gb_solutions *solutions, size_t more) {
    gb_path *all = &solutions->points;
    if (all->points && all->count + more <= all->capacity) {
        return true;
    }
    if (!gb_path_reserve(all, all->count + more + 1)) {
        return false;
    }
    const gb_point *next = all->points;
    for (size_t i = 0; i < solutions->count; i++) {
        solutions->items[i].points = next;
        next += solutions->items[i].count;
    }
    return true;
}

bool gb_solutions_add(gb_solutions *solutions, const gb_result *result, double bound) {
    int64_t time = solutions->now ? solutions->now(solutions->user) : -1;
    size_t count = result->path.count;
    if (!reserve_item(solutions) || !reserve_points(solutions, count)) {
        return false;
    }
    gb_point *copy = solutions->points.points + solutions->points.count;
    if (count > 0) {
        memcpy(copy, result->path.points, count * sizeof *copy);
    }
    solutions->points.count += count;
    solutions->items[solutions->count++] =
        (gb_solution){copy, count, result->cost, bound, result->counters.expanded, time};
    return true;
}

void gb_solutions_restore_best(const gb_solutions *solutions, gb_result *result) {
    const gb_solution *best = NULL;
    for (size_t i = 0; i < solutions->count; i++) {
        const gb_solution *later = &solutions->items[i];
        if (!best || best->cost < 0 || later->cost <= best->cost) {
            best = later;
        }
    }
    /* There is room, since each was once in this result. */
    if (best && best->count > 0 && gb_path_reserve(&result->path, best->count)) {
        memcpy(result->path.points, best->points, best->count * sizeof *best->points);
        result->path.count = best->count;
        result->cost = best->cost;
    }
}
