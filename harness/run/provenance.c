#include "run/provenance.h"

#include "base/files.h"
#include "base/git.h"
#include "base/inputs.h"
#include "experiment/recipe.h"
#include "store/privacy.h"

#include <inttypes.h>
#include <string.h>

/* The settings of one algorithm or problem, on their way into a catalog. */
typedef struct settings_list {
    catalog *contents;
    GArray *entries;
    guint first; /* of this owner's entries */
    int32_t owner;
} settings_list;

/* The first value given to a name stands. */
static void add_setting(settings_list *list, const char *name, const char *value, bool swept) {
    for (guint i = list->first; i < list->entries->len; i++) {
        if (strcmp(g_array_index(list->entries, setting_entry, i).name, name) == 0) {
            return;
        }
    }
    setting_entry entry = {.owner = list->owner,
                           .name = catalog_keep(list->contents, name),
                           .value = catalog_keep(list->contents, value),
                           .swept = swept};
    g_array_append_val(list->entries, entry);
}

static settings_list begin_settings(catalog *contents, GArray *entries, guint owner,
                                    const setting *swept, size_t count) {
    settings_list list = {contents, entries, entries->len, (int32_t)owner};
    for (size_t i = 0; i < count; i++) {
        add_setting(&list, swept[i].key, swept[i].value, true);
    }
    return list;
}

static char *option_value(const gb_config *config, const gb_option *option) {
    size_t count = gb_config_count(config, option->name);
    if (count == 0 && option->type == GB_OPTION_HEURISTIC && !option->is_list) {
        return g_strdup("default");
    }
    GString *text = g_string_new(option->is_list ? "[" : "");
    for (size_t i = 0; i < count; i++) {
        g_string_append(text, i ? ", " : "");
        g_string_append(
            text, option->type == GB_OPTION_HEURISTIC
                      ? gb_config_descriptor(gb_config_heuristic_at(config, option->name, i))->name
                      : gb_config_text_at(config, option->name, i));
    }
    return g_string_free(g_string_append(text, option->is_list ? "]" : ""), FALSE);
}

static void add_options(settings_list *list, const char *prefix, const gb_config *config) {
    for (const gb_option *option = gb_config_descriptor(config)->options; option && option->name;
         option++) {
        g_autofree char *name = g_strconcat(prefix, option->name, NULL);
        g_autofree char *value = option_value(config, option);
        add_setting(list, name, value, false);
        size_t nested =
            option->type == GB_OPTION_HEURISTIC ? gb_config_count(config, option->name) : 0;
        for (size_t i = 0; i < nested; i++) {
            g_autofree char *inner = option->is_list ? g_strdup_printf("%s.%zu.", name, i)
                                                     : g_strconcat(name, ".", NULL);
            add_options(list, inner, gb_config_heuristic_at(config, option->name, i));
        }
    }
}

static void add_algorithm(catalog *contents, const algorithm *source) {
    settings_list list =
        begin_settings(contents, contents->algorithm_settings, contents->algorithms->len,
                       source->swept, source->swept_count);
    add_options(&list, "", source->config);
    algorithm_entry entry = {.label = catalog_keep(contents, source->label),
                             .search =
                                 catalog_keep(contents, gb_config_descriptor(source->config)->name),
                             .spec = catalog_keep(contents, source->spec)};
    g_array_append_val(contents->algorithms, entry);
}

/* That of the first plugin, which may lie in another repository than the experiment. */
static const char *keep_code_commit(catalog *contents, const experiment *source) {
    g_autofree char *commit =
        source->plugin_count > 0 ? git_commit_at(source->plugins[0].path) : NULL;
    commit = commit ? commit : git_commit_at(source->folder);
    return catalog_keep(contents, commit);
}

catalog *provenance_describe(const experiment *source) {
    static const char *const verify_names[] = {
        [VERIFY_AUTO] = "auto", [VERIFY_EXACT] = "exact", [VERIFY_PATH] = "path"};
    catalog *contents = catalog_create();
    contents->name = catalog_keep(contents, source->name);
    contents->experiment_text = catalog_keep(contents, source->text);
    contents->experiment_path = catalog_keep(contents, source->path);
    contents->experiment_folder = catalog_keep(contents, source->folder);
    contents->code_commit = keep_code_commit(contents, source);
    contents->seed = source->seed;
    contents->repetitions = source->repetitions;
    contents->verify = verify_names[source->verify];
    contents->cold = source->cold;
    contents->time_limit_ns = source->limits.time_ns;
    contents->expansion_limit = source->limits.expansions;
    contents->memory_limit_bytes = source->limits.memory_bytes;
    for (size_t i = 0; i < source->algorithm_count; i++) {
        add_algorithm(contents, &source->algorithms[i]);
    }
    experiment_list_counters(source, contents);
    return contents;
}

static int64_t count_passable(const gb_terrain *terrain) {
    int64_t count = 0;
    for (size_t cell = 0; cell < (size_t)terrain->width * (size_t)terrain->height; cell++) {
        count += terrain->costs[terrain->letters[cell]] > 0;
    }
    return count;
}

void provenance_add_problem(catalog *contents, const experiment *source, const problem *task,
                            const vetting *vetted) {
    static const char *const corner_names[] = {
        [GB_CUT_NEVER] = "never", [GB_CUT_ONE_BLOCKED] = "one_blocked", [GB_CUT_ALWAYS] = "always"};
    const recipe *made = source->recipes[contents->problems->len];
    settings_list list = begin_settings(contents, contents->problem_settings,
                                        contents->problems->len, task->swept, task->swept_count);
    for (size_t i = 0; i < task->tag_count; i++) {
        add_setting(&list, task->tags[i].key, task->tags[i].value, false);
    }
    const yaml_node *journey = made->variant->journey;
    g_autofree char *journey_text = journey ? yaml_to_line(journey) : NULL;
    problem_entry entry = {.name = catalog_keep(contents, task->name),
                           .variant = catalog_keep(contents, task->variant),
                           .map = catalog_keep(contents, task->map_name),
                           .family = catalog_keep(contents, task->family),
                           .width = task->terrain.width,
                           .height = task->terrain.height,
                           .map_hash = task->content_hash,
                           .connectivity = task->movement.connectivity,
                           .diagonal_cost = task->movement.diagonal_cost,
                           .corner_cutting = corner_names[task->movement.corner_cutting],
                           .rules = catalog_keep(contents, task->rules),
                           .journey = catalog_keep(contents, journey_text),
                           .straight_step = vetted->straight_step,
                           .diagonal_step = vetted->diagonal_step,
                           .quanta = vetted->quanta,
                           .resolution = task->frame.resolution,
                           .passable = count_passable(&task->terrain),
                           .queries = (int64_t)task->query_count,
                           .time_limit_ns = task->limits.time_ns,
                           .expansion_limit = task->limits.expansions,
                           .memory_limit_bytes = task->limits.memory_bytes};
    g_array_append_val(contents->problems, entry);
}

/* The paths of maps and scenarios follow from typed ones. A compiler or an interpreter found those
 * of headers and modules. */
void provenance_add_inputs(catalog *contents, const input_file *inputs, size_t count,
                           GHashTable *listed) {
    static const char *const found_kinds[] = {"header", "module", "library", "program", NULL};
    for (size_t i = 0; i < count; i++) {
        const input_file *input = &inputs[i];
        g_autofree char *whole = g_canonicalize_filename(input->path, NULL);
        if (g_hash_table_add(listed, (void *)catalog_keep(contents, whole))) {
            input_protect(input->path);
            g_autofree char *path = private_input_path(contents, input->path,
                                                       !g_strv_contains(found_kinds, input->kind));
            input_entry entry = {.kind = catalog_keep(contents, input->kind),
                                 .path = catalog_keep(contents, path),
                                 .hash = input->hash};
            g_array_append_val(contents->inputs, entry);
        }
    }
}

/* Paths stay out of the fingerprint: shards may see the same files in different places. */
static void identify(catalog *contents, GString *identity, const char *what, uint64_t value) {
    g_autofree char *line = g_strdelimit(g_strdup(what), "\t\n", ' ');
    g_string_append_printf(identity, "%s\t%016" PRIx64 "\n", line, value);
    contents->fingerprint = gb_seed_derive(contents->fingerprint, "", value);
}

gb_status provenance_seal(catalog *contents, bool instructions, char **identity, gb_error *error) {
    uint64_t program = 0;
    TRY(file_hash("/proc/self/exe", &program, error));
    GString *lines = g_string_new(NULL);
    identify(contents, lines, "the experiment",
             hash_bytes(contents->experiment_text, strlen(contents->experiment_text)));
    identify(contents, lines, "the gridbench program", program);
    identify(contents, lines, "the use of --instructions", instructions);
    for (guint i = 0; i < contents->inputs->len; i++) {
        const input_entry *input = &g_array_index(contents->inputs, input_entry, i);
        g_autofree char *what = g_strdup_printf("the %s %s", input->kind, input->path);
        identify(contents, lines, what, input->hash);
    }
    /* A journal's rows have them by place, and a program's are learnt anew when a run is resumed.
     */
    for (guint i = 0; i < contents->counters->len; i++) {
        g_string_append_printf(lines, "the counter in place %u\t%s\n", i + 1,
                               g_array_index(contents->counters, counter_entry, i).name);
    }
    const shard_entry *part = catalog_shard(contents, 0);
    g_string_append_printf(lines, "the value of --shard\t%d/%d\n", part->index, part->count);
    *identity = g_string_free(lines, FALSE);
    return GB_OK;
}

char *provenance_conditions(const catalog *contents) {
    const shard_entry *part = catalog_shard(contents, 0);
    return g_strdup_printf("%d\n%s\n%s", part->workers, part->host, part->cpu);
}

static void add_name(catalog *contents, const char **list, const char *name) {
    g_auto(GStrv) names = g_strsplit(*list, "; ", 0);
    if (strcmp(*list, name) != 0 && !g_strv_contains((const char *const *)names, name)) {
        g_autofree char *longer = g_strconcat(*list, "; ", name, NULL);
        *list = catalog_keep(contents, longer);
    }
}

void provenance_add_conditions(catalog *contents, const char *conditions) {
    shard_entry *part = &g_array_index(contents->shards, shard_entry, 0);
    g_auto(GStrv) fields = g_strsplit(conditions, "\n", 3);
    part->workers = MAX(part->workers, (int32_t)g_ascii_strtoll(fields[0], NULL, 10));
    add_name(contents, &part->host, fields[1]);
    add_name(contents, &part->cpu, fields[2]);
}
