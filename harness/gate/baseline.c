#include "gate/baseline.h"

#include "base/errors.h"
#include "store/merge.h"
#include "store/privacy.h"

#include <string.h>

gb_status baseline_check(const results *file, gb_error *error) {
    location where = {.file = results_path(file)};
    if (catalog_lacks_rows(results_catalog(file)) || results_row_count(file, ROWS_RUNS) == 0) {
        return fail_at(error, where,
                       "it is partial, and a baseline guards only the rows that it "
                       "has; complete the run, or use --force");
    }
    size_t findings = 0;
    g_autoptr(row_cursor) cursor = results_rows(file, ROWS_RUNS);
    for (const run_row *row; (row = row_cursor_next(cursor));) {
        findings += run_row_is_finding(row);
    }
    TRY(row_cursor_status(cursor, error));
    if (findings > 0) {
        gb_fail(error, GB_FINDING,
                "it has a crash or a wrong answer in %zu of %zu rows, which the gate would then "
                "let pass; fix that, or use --force",
                findings, results_row_count(file, ROWS_RUNS));
        return locate(error, where);
    }
    return GB_OK;
}

/* The first releases stored absolute paths that nobody had typed. */
static const char *keep_relative(GStringChunk *strings, const char *path) {
    g_autofree char *current = g_get_current_dir();
    g_autofree char *name = g_path_get_basename(path);
    size_t length = strlen(current);
    bool is_below = g_str_has_prefix(path, current) && path[length] == '/';
    return g_path_is_absolute(path)
               ? g_string_chunk_insert(strings, is_below ? path + length + 1 : name)
               : path;
}

gb_status baseline_write(results *file, const char *target, gb_error *error) {
    g_autofree char *folder = g_path_get_dirname(target);
    if (g_mkdir_with_parents(folder, 0777) != 0) {
        return fail_errno(error, target, "create its folder");
    }
    const catalog *contents = results_catalog(file);
    g_autoptr(GStringChunk) strings = g_string_chunk_new(1024);
    g_autoptr(GArray) inputs = g_array_copy(contents->inputs);
    for (guint i = 0; i < inputs->len; i++) {
        input_entry *input = &g_array_index(inputs, input_entry, i);
        g_autofree char *path = g_path_is_absolute(input->path)
                                    ? private_input_path(contents, input->path, false)
                                    : g_strdup(input->path);
        input->path = g_string_chunk_insert(strings, path);
    }
    g_autoptr(GArray) shards = g_array_copy(contents->shards);
    for (guint i = 0; i < shards->len; i++) {
        shard_entry *shard = &g_array_index(shards, shard_entry, i);
        shard->host = is_machine_id(shard->host) ? shard->host : "";
    }
    catalog portable = *contents;
    portable.inputs = inputs;
    portable.shards = shards;
    portable.command = "";
    portable.experiment_path = keep_relative(strings, contents->experiment_path);
    g_autofree char *own_folder = g_path_get_dirname(portable.experiment_path);
    portable.experiment_folder = own_folder;
    return merge_rows(&file, 1, &portable, target, error);
}
