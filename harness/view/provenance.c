/* The page's account of what was run, with what, and where. */
#include "report/table_escape.h"
#include "store/privacy.h"
#include "view/page.h"

static table *table_with_columns(const char *title, const char *const *columns) {
    table *made = table_create(title);
    for (; *columns; columns++) {
        table_add_column(made, (table_column){.key = *columns});
    }
    return made;
}

static void add_pair(table *out, const char *name, const char *value) {
    if (value[0]) {
        table_add_row(out);
        table_add_text(out, name);
        table_add_text(out, value);
    }
}

static void add_limit(table *out, const char *name, quantity kind, int64_t limit) {
    g_autofree char *text = quantity_text(kind, (double)limit);
    add_pair(out, name, limit > 0 ? text : "");
}

static void append_run(const catalog *contents, GString *out) {
    g_autoptr(table) run = table_with_columns(NULL, (const char *[]){"Of the run", "", NULL});
    g_autofree char *version = g_strdup_printf("%s (%s)", contents->version, contents->commit);
    g_autofree char *compiler = g_strdup_printf("%s %s", contents->compiler, contents->flags);
    g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, contents->seed);
    g_autofree char *repetitions = g_strdup_printf("%d", contents->repetitions);
    add_pair(run, "Command", contents->command);
    add_pair(run, "gridbench", version);
    add_pair(run, "Compiler", compiler);
    add_pair(run, "Seed", seed);
    add_pair(run, "Repetitions", repetitions);
    add_pair(run, "Verification", contents->verify);
    add_pair(run, "Queries", contents->cold == 1 ? "cold" : "warm");
    add_limit(run, "Time limit", QUANTITY_TIME, contents->time_limit_ns);
    add_limit(run, "Expansion limit", QUANTITY_NUMBER, contents->expansion_limit);
    add_limit(run, "Memory limit", QUANTITY_BYTES, contents->memory_limit_bytes);
    for (int32_t i = 0; i < (int32_t)contents->shards->len; i++) {
        const shard_entry *shard = catalog_shard(contents, i);
        g_autofree char *name =
            shard->count > 1 ? g_strdup_printf("Shard %d", shard->index) : g_strdup("Machine");
        g_autofree char *machine =
            g_strdup_printf("%s; %s; %s; %s; code path %s; -j %d", shard->date, shard->cpu,
                            shard->system, shard->c_library, shard->code_path, shard->workers);
        add_pair(run, name, machine);
    }
    table_render(run, TABLE_HTML, out);
}

static void append_algorithms(const catalog *contents, GString *out) {
    g_autoptr(table) algorithms =
        table_with_columns("Algorithms", (const char *[]){"Label", "Search", "Options", NULL});
    for (int32_t i = 0; i < (int32_t)contents->algorithms->len; i++) {
        g_autoptr(GString) options = g_string_new(NULL);
        for (size_t j = 0; j < contents->algorithm_settings->len; j++) {
            const setting_entry *entry =
                &g_array_index(contents->algorithm_settings, setting_entry, j);
            if (entry->owner == i) {
                g_string_append_printf(options, "%s%s: %s", options->len > 0 ? ", " : "",
                                       entry->name, entry->value);
            }
        }
        table_add_row(algorithms);
        table_add_text(algorithms, catalog_algorithm(contents, i)->label);
        table_add_text(algorithms, catalog_algorithm(contents, i)->search);
        table_add_text(algorithms, options->str);
    }
    table_render(algorithms, TABLE_HTML, out);
}

static void append_inputs(const catalog *contents, GString *out) {
    g_autoptr(table) inputs =
        table_with_columns(NULL, (const char *[]){"Kind", "File", "XXH3 hash", NULL});
    for (size_t i = 0; i < contents->inputs->len; i++) {
        const input_entry *entry = &g_array_index(contents->inputs, input_entry, i);
        table_add_row(inputs);
        table_add_text(inputs, entry->kind);
        g_autofree char *path = private_input_path(contents, entry->path, false);
        table_add_text(inputs, g_path_is_absolute(entry->path) ? path : entry->path);
        table_add_printf(inputs, "%016" G_GINT64_MODIFIER "x", entry->hash);
    }
    g_string_append_printf(out, "<details><summary>Input files: %u</summary>\n",
                           contents->inputs->len);
    table_render(inputs, TABLE_HTML, out);
    g_string_append(out, "</details>\n");
}

void page_provenance(const catalog *contents, GString *out) {
    append_run(contents, out);
    append_algorithms(contents, out);
    g_string_append(out,
                    "<h2>Experiment</h2>\n<p><code>gridbench export FILE.h5 --experiment</code> "
                    "gives back this text.</p>\n");
    if (contents->inputs->len > 0) {
        append_inputs(contents, out);
    }
    g_string_append(out, "<pre>");
    g_auto(GStrv) lines = g_strsplit(contents->experiment_text, "\n", -1);
    for (char **line = lines; *line; line++) {
        append_html_text(out, *line);
        g_string_append(out, line[1] ? "\n" : "");
    }
    g_string_append(out, "</pre>\n");
}
