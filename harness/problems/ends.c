#include "problems/ends.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "problems/letters.h"
#include "referee/referee.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_STARTS = 100000, MOST_BANDS = 100 };

/* One end of each map: a point that all share, or else an array. */
typedef struct end_source {
    const char *what;
    const yaml_node *node;
    const stack *array;
    uint64_t skipped;
    bool has_points, has_y_first;
} end_source;

/* Distances to the goal from `least` to `most`, perhaps in percent of the greatest. */
typedef struct band {
    const char *text;
    number_range range;
    bool in_percent;
} band;

struct ends_plan {
    end_source start, goal;
    int64_t drawn; /* starts in each band; 0 if they are given */
    band *bands;
    size_t band_count;
};

static gb_status read_source(const yaml_node *queries, const char *what, const ends_owner *owner,
                             end_source *source, gb_error *error) {
    static const char *const keys[] = {"file", "array", "axes", "order", NULL};
    *source = (end_source){.what = what};
    TRY(yaml_require(queries, what, &source->node, error));
    const yaml_node *node = source->node;
    if (node->kind == YAML_LIST) {
        return GB_OK;
    }
    TRY(node->text ? GB_OK : yaml_check_keys(node, what, keys, error));
    const yaml_node *file = node->text ? node : yaml_get(node, "file");
    const char *path = owner->path;
    TRY(path ? GB_OK : node->text ? GB_OK : yaml_require(node, "file", &file, error));
    TRY(file ? path_read(owner->arena, owner->folder, file, "array", &path, error) : GB_OK);
    int order = -1;
    TRY(yaml_choice(yaml_get(node, "order"), "order", (const char *[]){"xy", "yx", NULL}, &order,
                    error));
    source->has_points = order >= 0;
    source->has_y_first = order == 1;
    TRY(stack_open(owner->stacks, path, node, order >= 0 ? STACK_OF_POINTS : STACK_OF_PLANES,
                   &source->array, error));
    if (order < 0 && !source->array->has_index && source->array->plane.width == 2) {
        return fail_at(error, node->where,
                       "the %s are pairs of numbers; add `order: xy` if the column comes first, or "
                       "`order: yx` if the row does",
                       what);
    }
    return stack_match(source->array, owner->maps, &source->skipped, error);
}

static gb_status read_band(const yaml_node *node, band *read, gb_error *error) {
    TRY(yaml_text(node, "distance", &read->text, error));
    g_autoptr(GString) numbers = g_string_new(read->text);
    read->in_percent = g_string_replace(numbers, "%", "", 0) > 0;
    if (!text_is_range(numbers->str, &read->range) || read->range.least > read->range.most) {
        return fail_at(error, node->where,
                       "a distance must be a range, such as 20..40, or 55%%..70%% of the greatest");
    }
    return GB_OK;
}

static gb_status read_drawn(memory_arena *arena, const yaml_node *node, ends_plan *plan,
                            gb_error *error) {
    const yaml_node *count = NULL;
    const yaml_node *distance = yaml_get(node, "distance");
    TRY(yaml_check_keys(node, "starts", (const char *[]){"random", "distance", NULL}, error));
    TRY(yaml_require(node, "random", &count, error));
    TRY(yaml_integer(count, "random", 1, MOST_STARTS, &plan->drawn, error));
    distance = distance ? distance : yaml_new_scalar(arena, "0..", node->where);
    plan->start.node = node;
    plan->band_count = yaml_count(distance);
    if (plan->band_count < 1 || plan->band_count > MOST_BANDS) {
        return fail_at(error, distance->where, "give from 1 to %d distances", MOST_BANDS);
    }
    plan->bands = arena_allocate(arena, plan->band_count, sizeof *plan->bands);
    for (size_t i = 0; i < plan->band_count; i++) {
        TRY(read_band(yaml_item(distance, i), &plan->bands[i], error));
    }
    return GB_OK;
}

gb_status ends_plan_read(const yaml_node *node, const ends_owner *owner, const ends_plan **plan,
                         gb_error *error) {
    ends_plan *made = arena_allocate(owner->arena, 1, sizeof *made);
    *plan = made;
    TRY(read_source(node, "goals", owner, &made->goal, error));
    const yaml_node *starts = yaml_get(node, "starts");
    if (yaml_get(starts, "random") || yaml_get(starts, "distance")) {
        return read_drawn(owner->arena, starts, made, error);
    }
    return read_source(node, "starts", owner, &made->start, error);
}

static gb_status find_hot_cell(const stack *array, const double *numbers, const gb_terrain *terrain,
                               gb_point *cell, gb_error *error) {
    TRY(stack_check_size(array, terrain, error));
    const npy_array *plane = &array->plane;
    size_t count = 0;
    for (size_t i = 0; i < plane->width * plane->height; i++) {
        if (numbers[i] != 0) {
            *cell = (gb_point){(int32_t)(i % plane->width), (int32_t)(i / plane->width)};
            count++;
        }
    }
    if (count != 1) {
        return gb_fail(error, GB_BAD_INPUT, "%zu cells are not 0, but a one-hot plane has one",
                       count);
    }
    return GB_OK;
}

static gb_status place_pair(const end_source *source, const double pair[2], const problem *target,
                            gb_point *cell, gb_error *error) {
    for (size_t i = 0; i < 2; i++) {
        if (!(fabs(pair[i]) <= INT32_MAX) || (!target->in_metres && pair[i] != floor(pair[i]))) {
            return gb_fail(error, GB_BAD_INPUT, "%g is no whole number of cells", pair[i]);
        }
    }
    metric_point point = {pair[source->has_y_first], pair[!source->has_y_first]};
    return problem_place_point(target, point, target->in_metres, (location){0}, cell, error);
}

static gb_status read_end(const end_source *source, uint64_t index, const problem *target,
                          GArray *inputs, gb_point *cell, gb_error *error) {
    const stack *array = source->array;
    if (!array) {
        return problem_read_point(target, source->node, source->what, cell, error);
    }
    g_array_append_val(inputs, array->input);
    g_autofree double *numbers = NULL;
    TRY(stack_read_numbers(array, index - source->skipped, &numbers, error));
    gb_error cause;
    if ((source->has_points
             ? place_pair(source, numbers, target, cell, &cause)
             : find_hot_cell(array, numbers, &target->terrain, cell, &cause)) != GB_OK) {
        return fail_at(error, (location){.file = array->input.path},
                       "at index %" PRIu64 " of the %s: %s", index - source->skipped, source->what,
                       cause.message);
    }
    return GB_OK;
}

/* With the problem's moves and terrain. Its cost model may be foreign code, and is not asked. */
static gb_status measure_distances(const problem *target, gb_point goal, double *distances,
                                   gb_error *error) {
    gb_movement movement =
        gb_is_any_angle(target->movement) ? gb_movement_default() : target->movement;
    g_autoptr(referee) judge = NULL;
    TRY(referee_create(&target->terrain, movement, NULL, &judge, error));
    return referee_field(judge, goal, FIELD_TO_POINT, distances, error);
}

static GArray *cells_in_band(const band *wanted, const double *distances, size_t count) {
    double greatest = 0;
    for (size_t i = 0; i < count; i++) {
        greatest = isfinite(distances[i]) ? MAX(greatest, distances[i]) : greatest;
    }
    GArray *cells = g_array_new(FALSE, FALSE, sizeof(gb_cell));
    for (gb_cell i = 0; (size_t)i < count; i++) {
        double distance = distances[i];
        if (distance > 0 && isfinite(distance) &&
            range_holds(wanted->range, wanted->in_percent ? 100 * distance / greatest : distance)) {
            g_array_append_val(cells, i);
        }
    }
    return cells;
}

static gb_status draw_starts(const ends_plan *plan, problem_query query, gb_random random,
                             problem *target, GArray *queries, gb_error *error) {
    const gb_terrain *terrain = &target->terrain;
    size_t count = (size_t)terrain->width * (size_t)terrain->height;
    g_autofree double *distances = g_try_new(double, count);
    if (!distances) {
        return fail_map_memory(terrain->width, terrain->height, error);
    }
    TRY(measure_distances(target, query.goal, distances, error));
    for (size_t i = 0; i < plan->band_count; i++) {
        g_autoptr(GArray) cells = cells_in_band(&plan->bands[i], distances, count);
        for (int64_t k = 0; cells->len > 0 && k < plan->drawn; k++) {
            size_t cell = g_array_index(cells, gb_cell, gb_random_below(&random, cells->len));
            query.index = (int64_t)i * plan->drawn + k;
            query.start = (gb_point){(int32_t)(cell % (size_t)terrain->width),
                                     (int32_t)(cell / (size_t)terrain->width)};
            g_array_append_val(queries, query);
        }
        if (cells->len == 0) {
            g_ptr_array_add(target->warnings,
                            g_strdup_printf("%s: a map with no cell at %s from its goal gets no "
                                            "start there",
                                            target->family, plan->bands[i].text));
        }
    }
    if (queries->len == 0) {
        return fail_at(error, plan->start.node->where,
                       "no cell of the map %s has such a distance to its goal %d,%d%s",
                       target->map_name, query.goal.x, query.goal.y,
                       blocked_cell_text(terrain, query.goal)
                           ? ", which is blocked; is `terrain` the right way round?"
                           : "");
    }
    return GB_OK;
}

gb_status ends_make(const ends_plan *plan, uint64_t index, uint64_t seed, problem *target,
                    GArray *inputs, gb_error *error) {
    problem_query query = {.bucket = -1, .published = NAN};
    g_autoptr(GArray) queries = g_array_new(FALSE, FALSE, sizeof query);
    TRY(read_end(&plan->goal, index, target, inputs, &query.goal, error));
    if (plan->drawn) {
        TRY(draw_starts(plan, query, (gb_random){seed}, target, queries, error));
    } else {
        TRY(read_end(&plan->start, index, target, inputs, &query.start, error));
        g_array_append_val(queries, query);
    }
    target->queries = g_array_steal(queries, &target->query_count);
    return GB_OK;
}
