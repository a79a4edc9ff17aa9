/* The racer's side of the protocol. */
#include "gate/protocol.h"

#include "base/files.h"
#include "gate/code_paths.h"
#include "plugins/plugins.h"
#include "process/cache_flush.h"
#include "trial/service.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_QUERIES = 1024 }; /* in one request */

typedef struct race_server {
    int version; /* of the protocol */
    const char *experiment_path, *plugin;
    memory_arena *arena;
    experiment *source;
    problem *task;
    service *prepared;
    bool is_foreign, has_crashed;
    GHashTable *first_answers; /* trial_answer, by the query's place */
    GString *reply;
} race_server;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(gb_registry, gb_registry_destroy)

static gb_status declares_same_name(const char *one, const char *other, bool *same,
                                    gb_error *error) {
    g_autoptr(gb_registry) first = gb_registry_create();
    g_autoptr(gb_registry) second = gb_registry_create();
    size_t built_in = gb_registry_count(first);
    TRY(plugin_load(first, one, NULL, error));
    TRY(plugin_load(second, other, NULL, error));
    *same = false;
    for (size_t i = built_in; i < gb_registry_count(first); i++) {
        const gb_descriptor *declared = gb_registry_at(first, i);
        *same = *same || gb_registry_find(second, declared->kind, declared->name, NULL);
    }
    return GB_OK;
}

/* The racer takes the place of its namesakes among the experiment's plugins. One that is missing
 * is left out too: an experiment may well name a library that only one of two builds has made. */
static gb_status open_with_plugin(race_server *self, gb_error *error) {
    const yaml_node *root = NULL;
    TRY(yaml_parse_file(self->arena, self->experiment_path, &root, error));
    const yaml_node *listed = yaml_get(root, "plugins");
    g_autofree char *file = g_canonicalize_filename(self->experiment_path, NULL);
    g_autofree char *folder = g_path_get_dirname(file);
    g_autofree char *stand_in = g_canonicalize_filename(self->plugin, NULL);
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    g_ptr_array_add(kept, (void *)yaml_new_scalar(self->arena, stand_in, root->where));
    for (size_t i = 0; i < yaml_count(listed); i++) {
        const char *name = NULL;
        TRY(yaml_text(yaml_item(listed, i), "plugins", &name, error));
        g_autofree char *path = g_canonicalize_filename(name, folder);
        bool replaced = !g_file_test(path, G_FILE_TEST_EXISTS);
        if (!replaced) {
            TRY(declares_same_name(stand_in, path, &replaced, error));
        }
        if (!replaced) {
            g_ptr_array_add(kept, (void *)yaml_item(listed, i));
        }
    }
    const yaml_node *const *items = (const yaml_node *const *)kept->pdata;
    const yaml_node *all = yaml_new_list(self->arena, items, kept->len, root->where);
    const yaml_node *others = yaml_new_list(self->arena, items + 1, kept->len - 1, root->where);
    TRY(experiment_load_with_plugins(self->experiment_path, all, &self->source, error));

    /* Such a race would time the same code twice, and always pass. */
    g_autoptr(experiment) without = NULL;
    gb_error needed = {0};
    if (experiment_load_with_plugins(self->experiment_path, others, &without, &needed) == GB_OK) {
        return fail_at(error, (location){.file = self->plugin},
                       "%s uses nothing that this plugin declares; name it under `algorithms`",
                       self->experiment_path);
    }
    return GB_OK;
}

/* How far a folder lies below the current one. */
static int depth_of(const char *folder) {
    g_autofree char *current = realpath(".", NULL);
    g_autofree char *below = realpath(folder, NULL);
    int depth = 0;
    if (current && below && g_str_has_prefix(below, current)) {
        for (const char *at = below + strlen(current); *at; at++) {
            depth += *at == '/';
        }
    }
    return depth;
}

/* The folder takes the place of the experiment's own. */
static gb_status open_in_folder(race_server *self, gb_error *error) {
    g_autofree char *text = NULL;
    size_t size = 0;
    TRY(yaml_read_text(self->experiment_path, &text, &size, error));
    g_autofree char *folder = g_path_get_dirname(self->experiment_path);
    g_autofree char *relative = experiment_with_relative_code(text, folder, depth_of(self->plugin));
    TRY(experiment_parse(relative ? relative : text, self->experiment_path, self->plugin,
                         &self->source, error));
    if (!experiment_names_code(text)) {
        return fail_at(error, (location){.file = self->experiment_path},
                       "it has no plugins and no programs, so two folders would run the same code");
    }
    return GB_OK;
}

static void drop_problem(race_server *self) {
    g_clear_pointer(&self->prepared, service_destroy);
    g_clear_pointer(&self->task, problem_destroy);
}

static gb_status open_experiment(race_server *self, int64_t limit_ns, gb_error *error) {
    if (!self->plugin) {
        TRY(experiment_load(self->experiment_path, &self->source, error));
    } else if (g_file_test(self->plugin, G_FILE_TEST_IS_DIR)) {
        TRY(open_in_folder(self, error));
    } else {
        TRY(open_with_plugin(self, error));
    }
    query_limits *limits = &self->source->limits;
    limits->time_ns = limits->time_ns ? MIN(limits->time_ns, limit_ns) : limit_ns;
    /* Optima would take most of the time, and `run` is the command that holds costs to them. */
    self->source->verify = VERIFY_PATH;
    if (self->source->cold) {
        cache_flush_prepare();
    }
    g_string_append_printf(self->reply, " %zu %zu", self->source->problem_count,
                           self->source->algorithm_count);
    return GB_OK;
}

static gb_status load_problem(race_server *self, size_t index, gb_error *error) {
    drop_problem(self);
    TRY(problem_load(self->source, index, &self->task, error));
    problem *task = self->task;
    int64_t most_ns = self->source->limits.time_ns;
    task->limits.time_ns = task->limits.time_ns ? MIN(task->limits.time_ns, most_ns) : most_ns;
    task->smoothing = NULL; /* it is in no time that a race compares */
    uint64_t hash = task->content_hash;
    for (size_t i = 0; i < task->query_count; i++) {
        gb_point ends[] = {task->queries[i].start, task->queries[i].goal};
        hash = hash * 31 + hash_bytes(ends, sizeof ends);
    }
    g_string_append_printf(self->reply, " %zu %016" PRIx64 " %s", task->query_count, hash,
                           task->name);
    return GB_OK;
}

static gb_status prepare_search(race_server *self, size_t index, gb_error *error) {
    const algorithm *chosen = &self->source->algorithms[index];
    g_clear_pointer(&self->prepared, service_destroy);
    g_hash_table_remove_all(self->first_answers);
    self->is_foreign = config_is_foreign(chosen->config);
    self->prepared = service_create(&(service_definition){
        .source = self->source, .search = chosen, .most_queries = MOST_QUERIES});
    service_load(self->prepared, &(service_problem){.task = self->task});
    return service_prepare(self->prepared, error) == GB_OK ? GB_OK : locate(error, chosen->where);
}

/* A race asks each query many times, and a search that remembers it must not gain by that. */
static const trial_answer *answer_that_counts(race_server *self, size_t place,
                                              const trial_answer *answer) {
    const trial_answer *first = g_hash_table_lookup(self->first_answers, GSIZE_TO_POINTER(place));
    if (!first && self->is_foreign) {
        g_hash_table_insert(self->first_answers, GSIZE_TO_POINTER(place),
                            g_memdup2(answer, sizeof *answer));
    }
    return first && answers_differ(first, answer) && first_answer_stands(first, answer) ? first
                                                                                        : answer;
}

static void append_answer(race_server *self, size_t position, size_t place) {
    const problem_query *query = &self->task->queries[place];
    const row_batch *details = NULL;
    const trial_answer *answer = service_answer(self->prepared, position, 0, &details);
    g_autoptr(row_batch) rows = row_batch_create();
    answered_query asked = {
        .query = query,
        .bound = service_bound(self->prepared),
        .settled = {.optimum = NAN,
                    .blocked = blocked_cell_text(&self->task->terrain, query->start) ||
                               blocked_cell_text(&self->task->terrain, query->goal)}};
    run_row row = *answer_add_rows(answer_that_counts(self, place, answer), details, &asked, rows);
    if (row.status == GB_CRASHED && details && details->rows[ROWS_FAILURES]->len > 0 &&
        !self->has_crashed) {
        self->has_crashed = true;
        warning("on query %" PRId64 " of %s, %s", query->index, self->task->name,
                g_array_index(details->rows[ROWS_FAILURES], failure_row, 0).reason);
    }
    g_string_append_printf(self->reply, " %" PRId64 ":%s",
                           row.total_time_ns < 0 ? self->task->limits.time_ns : row.total_time_ns,
                           check_is_finding(row.check) ? check_name(row.check)
                                                       : status_names[row.status]);
    if (self->version > RACE_OLDEST_PROTOCOL) {
        g_string_append_printf(self->reply, ":%" PRId64 ":%.0f", (int64_t)query->index,
                               floor(row.length));
    }
}

static gb_status time_queries(race_server *self, const size_t *places, size_t count,
                              gb_error *error) {
    g_autofree problem_query *queries = g_new(problem_query, count + 1);
    for (size_t i = 0; i < count; i++) {
        queries[i] = self->task->queries[places[i]];
    }
    service_pose(self->prepared, queries, count);
    TRY(service_pass(self->prepared, &(pass_request){.end = count, .end_repetition = 1}, error));
    for (size_t i = 0; i < count; i++) {
        append_answer(self, i, places[i]);
    }
    return GB_OK;
}

static bool read_below(const char *word, size_t bound, size_t *value) {
    guint64 parsed = 0;
    bool read =
        word && bound > 0 && g_ascii_string_to_unsigned(word, 10, 0, bound - 1, &parsed, NULL);
    *value = parsed;
    return read;
}

static gb_status answer_request(race_server *self, const char *line, gb_error *error) {
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    const char *verb = words[0] ? words[0] : "";
    const char *operand = words[0] ? words[1] : NULL;
    size_t algorithms = self->source ? self->source->algorithm_count : 0;
    size_t problems = self->source ? self->source->problem_count : 0;
    size_t number = 0;
    if (g_str_equal(verb, "open") && !self->source && read_below(operand, INT64_MAX, &number)) {
        return open_experiment(self, (int64_t)number, error);
    }
    if (g_str_equal(verb, "label") && read_below(operand, algorithms, &number)) {
        g_string_append_printf(self->reply, " %s", self->source->algorithms[number].label);
        return GB_OK;
    }
    if (g_str_equal(verb, "load") && read_below(operand, problems, &number)) {
        return load_problem(self, number, error);
    }
    if (g_str_equal(verb, "prepare") && self->task && read_below(operand, algorithms, &number)) {
        return prepare_search(self, number, error);
    }
    if (g_str_equal(verb, "variant") && self->task) {
        g_string_append_printf(self->reply, " %s", self->task->variant);
        return GB_OK;
    }
    if (g_str_equal(verb, "total") && self->prepared) {
        size_t places[MOST_QUERIES];
        size_t count = 0;
        while (count < MOST_QUERIES &&
               read_below(words[count + 1], self->task->query_count, &places[count])) {
            count++;
        }
        if (!words[count + 1]) {
            return time_queries(self, places, count, error);
        }
    }
    return gb_fail(error, GB_BAD_INPUT, "'%s' is not a request of the race protocol here", line);
}

gb_status race_serve(int version, const char *experiment_path, const char *plugin,
                     gb_error *error) {
    FILE *requests = fdopen(RACE_DESCRIPTOR, "r");
    if (!requests) {
        return gb_fail(error, GB_BAD_INPUT,
                       "--serve is how race starts a racer; use --old and --new");
    }
    version = CLAMP(version, RACE_OLDEST_PROTOCOL, RACE_PROTOCOL);
    dprintf(RACE_DESCRIPTOR, RACE_GREETING "%d\n", version);
    g_autoptr(memory_arena) arena = arena_create();
    g_autoptr(GString) reply = g_string_new(NULL);
    g_autoptr(GHashTable) first_answers = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    race_server self = {.version = version,
                        .first_answers = first_answers,
                        .experiment_path = experiment_path,
                        .plugin = plugin,
                        .arena = arena,
                        .reply = reply};
    g_autofree char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, requests) > 0;) {
        gb_error cause = {0};
        g_string_assign(reply, "ok");
        gb_status status = answer_request(&self, g_strchomp(line), &cause);
        if (status != GB_OK) {
            g_string_printf(reply, "error %d %s\t%s", (int)status, cause.location, cause.message);
        }
        dprintf(RACE_DESCRIPTOR, "%s\n", g_strdelimit(reply->str, "\n", ' '));
    }
    drop_problem(&self);
    experiment_destroy(self.source);
    fclose(requests);
    return GB_OK;
}
