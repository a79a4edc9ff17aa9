#include "measure/anytime.h"

static gb_path path_of(const gb_solution *reported) {
    return (gb_path){.points = (gb_point *)reported->points, .count = reported->count};
}

void anytime_walk(const instance *map, const gb_planner *planner, gb_query query, int64_t started,
                  int64_t limit_ns, GArray *solutions) {
    g_array_set_size(solutions, 0);
    const gb_solution *reported;
    for (size_t i = 0; (reported = gb_planner_solution(planner, i)); i++) {
        gb_result alone = {.outcome = GB_SOLVED, .cost = reported->cost, .path = path_of(reported)};
        timed_solution each = {
            .reported = reported,
            .walked = referee_walk(map->judge, query.start, query.goal, &alone, map->grid->unit),
            .time_ns = reported->time - started};
        if (!limit_ns || each.time_ns <= limit_ns || !walk_is_legal_path(&each.walked)) {
            g_array_append_val(solutions, each);
        }
    }
}

void anytime_keep_best(const GArray *solutions, gb_result *result, walk *walked) {
    const timed_solution *best = NULL;
    for (guint i = 0; i < solutions->len; i++) {
        const timed_solution *each = &g_array_index(solutions, timed_solution, i);
        if (walk_is_legal_path(&each->walked) && (!best || each->walked.cost < best->walked.cost)) {
            best = each;
        }
    }
    result->outcome = walked->outcome;
    result->path = best ? path_of(best->reported) : (gb_path){0};
    result->cost = best ? best->reported->cost : -1;
    if (best) {
        *walked = best->walked;
        walked->outcome = result->outcome;
        walked->bad_estimates = result->bad_estimates;
    }
}
