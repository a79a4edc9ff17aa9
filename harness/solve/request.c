#include "solve/request.h"
#include "base/paths.h"

#include "problems/array_file.h"
#include "store/hdf.h"
#include "store/results.h"

#include <math.h>
#include <string.h>

typedef enum source_kind {
    SOURCE_MAP,
    SOURCE_SCENARIO,
    SOURCE_EXPERIMENT,
    SOURCE_RESULTS
} source_kind;

/* `run -o` takes any name, and maps may be HDF5 too, so the content decides. A damaged file is left
 * to the reader of results. */
static bool is_results_file(const char *path) {
    if (array_format_of(path) != &hdf_format) {
        return path_has_ending(path, ".h5");
    }
    g_auto(hdf_id) access = hdf_file_access();
    g_auto(hdf_id) file = H5Fopen(path, H5F_ACC_RDONLY, access);
    return file < 0 || hdf_format_version(file) > 0;
}

/* Experiments and maps are both YAML. Whatever has none of an experiment's lists is taken for a
 * map. */
static gb_status identify(const solve_arguments *arguments, source_kind *kind, gb_error *error) {
    const char *path = arguments->source;
    if (path_has_ending(path, ".scen")) {
        *kind = SOURCE_SCENARIO;
    } else if (path_has_ending(path, ".yaml") || path_has_ending(path, ".yml")) {
        g_autoptr(memory_arena) arena = arena_create();
        const yaml_node *root = NULL;
        TRY(yaml_parse_file(arena, path, &root, error));
        *kind = yaml_get(root, "problems") || yaml_get(root, "algorithms") ? SOURCE_EXPERIMENT
                                                                           : SOURCE_MAP;
    } else if (is_results_file(path)) {
        *kind = SOURCE_RESULTS;
    } else {
        *kind = arguments->problem && path[0] != '{' && !array_format_of(path) ? SOURCE_EXPERIMENT
                                                                               : SOURCE_MAP;
    }
    return GB_OK;
}

static bool needs_code(const catalog *contents, const solve_arguments *arguments) {
    for (const char *const *label = arguments->labels; label && *label; label++) {
        if (stored_needs_code(contents, *label)) {
            return true;
        }
    }
    return !arguments->labels && !arguments->specs && stored_needs_code(contents, NULL);
}

static gb_status load_from_results(const solve_arguments *arguments, experiment **source,
                                   gb_error *error) {
    const char *path = arguments->source;
    g_autoptr(results) file = NULL;
    TRY(results_open(path, &file, error));
    const catalog *contents = results_catalog(file);
    if (!arguments->stored.run_code && needs_code(contents, arguments)) {
        return fail_at(error, (location){.file = path},
                       "this would run a plugin or a program that the file names; read them with "
                       "'gridbench export --experiment', and if you trust them, add --run-code");
    }
    g_auto(GStrv) changed = NULL;
    gb_status status =
        experiment_from_results(contents, path, arguments->stored, source, &changed, error);
    for (char **sentence = changed; *sentence; sentence++) {
        warning("%s", *sentence);
    }
    return status;
}

static gb_status load_from_flags(const solve_arguments *arguments, bool is_map, experiment **source,
                                 gb_error *error) {
    g_autoptr(GPtrArray) settings = g_ptr_array_new();
    for (const char *const *text = arguments->settings; text && *text; text++) {
        g_ptr_array_add(settings, (void *)*text);
    }
    if (is_map && arguments->in_metres) {
        g_ptr_array_add(settings, "units: metres");
    }
    g_ptr_array_add(settings, NULL);
    const char *scenarios[] = {arguments->source, NULL};
    experiment_arguments given = {.scenarios = is_map ? NULL : scenarios,
                                  .map = is_map ? arguments->source : NULL,
                                  .from = arguments->from,
                                  .to = arguments->to,
                                  .specs = arguments->specs,
                                  .plugins = arguments->plugins,
                                  .settings = (const char *const *)settings->pdata};
    return experiment_from_arguments(&given, source, error);
}

static gb_status load_source(const solve_arguments *arguments, source_kind kind,
                             experiment **source, gb_error *error) {
    if (arguments->stored.inputs && kind != SOURCE_RESULTS) {
        return gb_fail(error, GB_BAD_INPUT, "--inputs goes with a results file");
    }
    if (kind == SOURCE_MAP || kind == SOURCE_SCENARIO) {
        return load_from_flags(arguments, kind == SOURCE_MAP, source, error);
    }
    if (arguments->plugins || (arguments->settings && arguments->settings[0])) {
        return fail_at(error, (location){.file = arguments->source},
                       "an experiment has its own rules, limits and plugins; edit it, or give "
                       "these flags with a map");
    }
    return kind == SOURCE_RESULTS ? load_from_results(arguments, source, error)
                                  : experiment_load(arguments->source, source, error);
}

static gb_status add_labelled(solve_request *request, const char *label, gb_error *error) {
    const experiment *source = request->source;
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    for (size_t i = 0; i < source->algorithm_count; i++) {
        g_ptr_array_add(labels, (void *)source->algorithms[i].label);
        if (strcmp(source->algorithms[i].label, label) == 0) {
            g_array_append_val(request->algorithms, source->algorithms[i]);
            return GB_OK;
        }
    }
    return gb_fail_unknown(error, "label", label, (const char *const *)labels->pdata, labels->len);
}

/* `specs` are those that are not yet the experiment's. */
static gb_status choose_algorithms(solve_request *request, const char *const *labels,
                                   const char *const *specs, gb_error *error) {
    request->algorithms = g_array_new(FALSE, FALSE, sizeof(algorithm));
    for (const char *const *label = labels; label && *label; label++) {
        TRY(add_labelled(request, *label, error));
    }
    const algorithm *more = request->source->algorithms;
    size_t count = labels ? 0 : request->source->algorithm_count;
    if (specs) {
        TRY(experiment_read_specs(request->source, specs, &more, &count, error));
    }
    g_array_append_vals(request->algorithms, more, (guint)count);
    return GB_OK;
}

static gb_status read_point(const problem *task, const char *flag, const char *text, bool in_metres,
                            gb_point *cell, gb_error *error) {
    char *comma = NULL;
    char *end = NULL;
    metric_point point = {g_ascii_strtod(text, &comma), NAN};
    if (comma != text && *comma == ',') {
        point.y = g_ascii_strtod(comma + 1, &end);
    }
    if (!end || end == comma + 1 || *end || !isfinite(point.x) || !isfinite(point.y)) {
        return gb_fail(error, GB_BAD_INPUT, "%s takes a point as X,Y, not '%s'", flag, text);
    }
    const gb_terrain *terrain = &task->terrain;
    if (in_metres) {
        return frame_to_cell(&task->frame, terrain, point, cell)
                   ? GB_OK
                   : gb_fail(error, GB_BAD_INPUT, "%s %s (in metres) is off the map", flag, text);
    }
    if (point.x != floor(point.x) || point.y != floor(point.y)) {
        return gb_fail(error, GB_BAD_INPUT,
                       "%s %s is not a cell; give whole numbers, or add --metres", flag, text);
    }
    if (point.x < 0 || point.y < 0 || point.x >= terrain->width || point.y >= terrain->height) {
        return gb_fail(error, GB_BAD_INPUT,
                       "%s %s is off the map, where x runs from 0 to %d and y from 0 to %d", flag,
                       text, terrain->width - 1, terrain->height - 1);
    }
    *cell = (gb_point){(int32_t)point.x, (int32_t)point.y};
    return GB_OK;
}

static gb_status choose_query(solve_request *request, const solve_arguments *arguments,
                              source_kind kind, int64_t index, gb_error *error) {
    problem *task = request->task;
    if (arguments->in_metres && task->frame.resolution == 0) {
        return gb_fail(error, GB_BAD_INPUT,
                       "--metres needs a map with a resolution, such as a ROS map");
    }
    task->in_metres = task->in_metres || arguments->in_metres;
    request->query = task->queries[0];
    for (size_t i = 0; i < task->query_count; i++) {
        request->query = task->queries[i].index == index ? task->queries[i] : request->query;
    }
    if (index >= 0 && request->query.index != index) {
        return gb_fail(error, GB_BAD_INPUT, "the problem '%s' has no query %s", task->name,
                       arguments->query);
    }
    if (!arguments->from || kind == SOURCE_MAP) {
        return GB_OK;
    }
    problem_query *query = &request->query;
    *query =
        (problem_query){.index = -1, .published = NAN, .patches_before = query->patches_before};
    TRY(read_point(task, "--from", arguments->from, arguments->in_metres, &query->start, error));
    return read_point(task, "--to", arguments->to, arguments->in_metres, &query->goal, error);
}

gb_status solve_request_read(const solve_arguments *arguments, solve_request *request,
                             gb_error *error) {
    source_kind kind = SOURCE_MAP;
    TRY(identify(arguments, &kind, error));
    if (!arguments->from != !arguments->to || (kind == SOURCE_MAP && !arguments->from)) {
        return gb_fail(error, GB_BAD_INPUT, "give both ends: --from X,Y --to X,Y");
    }
    gint64 index = -1;
    if (arguments->query &&
        !g_ascii_string_to_signed(arguments->query, 10, 0, INT64_MAX, &index, NULL)) {
        return gb_fail(error, GB_BAD_INPUT, "--query takes an index from 0, not '%s'",
                       arguments->query);
    }
    TRY(load_source(arguments, kind, &request->source, error));
    TRY(choose_algorithms(request, arguments->labels,
                          kind >= SOURCE_EXPERIMENT ? arguments->specs : NULL, error));
    size_t place = 0;
    TRY(experiment_find_problem(request->source, arguments->problem, arguments->variant, index,
                                &place, error));
    TRY(problem_load(request->source, place, &request->task, error));
    warnings_print(request->task->warnings);
    return choose_query(request, arguments, kind, index, error);
}

void solve_request_clear(solve_request *request) {
    g_clear_pointer(&request->algorithms, g_array_unref);
    g_clear_pointer(&request->task, problem_destroy);
    g_clear_pointer(&request->source, experiment_destroy);
}
