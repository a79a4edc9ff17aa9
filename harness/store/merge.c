#include "store/merge.h"

#include "base/errors.h"
#include "base/inputs.h"
#include "store/counters.h"
#include "store/interleave.h"

#include <string.h>

static gb_status advance_in_file(void *user, row_source *source, gb_error *error) {
    (void)user;
    source->row = row_cursor_next(source->state);
    return row_cursor_status(source->state, error);
}

static gb_status merge_table(results *const *files, size_t count, row_kind kind,
                             results_writer *writer, gb_error *error) {
    static const int32_t before_all[STORED_LONGEST_KEY] = {-1};
    g_autofree row_source *sources = g_new(row_source, count);
    for (size_t i = 0; i < count; i++) {
        sources[i] = (row_source){.row = before_all, .state = results_rows(files[i], kind)};
    }
    size_t doubled = 0;
    gb_status status =
        interleave_rows(writer, kind, sources, count, advance_in_file, NULL, &doubled, error);
    for (size_t i = 0; i < count; i++) {
        row_cursor_destroy(sources[i].state);
    }
    if (status == GB_OK && doubled > 0) {
        return gb_fail(error, GB_BAD_INPUT, "%zu rows of '%s' are in more than one shard", doubled,
                       row_tables[kind].name);
    }
    return status;
}

gb_status merge_rows(results *const *files, size_t count, const catalog *contents,
                     const char *target, gb_error *error) {
    results_protect_inputs(files[0]);
    g_autoptr(results_writer) writer = NULL;
    TRY(results_writer_create(target, contents, &writer, error));
    for (row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        TRY(merge_table(files, count, kind, writer, error));
    }
    return results_writer_finish(writer, error);
}

static const shard_entry *shard_of(const results *file) {
    return catalog_shard(results_catalog(file), 0);
}

static bool same_inputs(const catalog *one, const catalog *other) {
    bool same = one->inputs->len == other->inputs->len;
    for (guint i = 0; same && i < one->inputs->len; i++) {
        same = g_array_index(one->inputs, input_entry, i).hash ==
               g_array_index(other->inputs, input_entry, i).hash;
    }
    return same;
}

static bool same_counters(const catalog *one, const catalog *other) {
    bool same = one->counters->len == other->counters->len;
    for (guint i = 0; same && i < one->counters->len; i++) {
        same = g_str_equal(counter_column(one, i)->name, counter_column(other, i)->name);
    }
    return same;
}

/* NULL if the two are of one run. */
static const char *what_differs(const catalog *one, const catalog *other) {
    if (strcmp(one->experiment_text, other->experiment_text) != 0) {
        return "another experiment";
    }
    if (!same_inputs(one, other) || one->problems->len != other->problems->len ||
        one->algorithms->len != other->algorithms->len || !same_counters(one, other)) {
        return "other maps, scenarios or plugins";
    }
    return one->fingerprint == other->fingerprint ? NULL : "another build or other options";
}

static gb_status check_shard(const results *file, const results *first, gb_error *error) {
    location where = {.file = results_path(file)};
    const catalog *contents = results_catalog(file);
    if (contents->shards->len != 1) {
        return fail_at(error, where, "not a shard: it is already merged");
    }
    const char *difference = what_differs(contents, results_catalog(first));
    if (difference) {
        return fail_at(error, where, "a foreign shard: it was run with %s than %s", difference,
                       results_path(first));
    }
    const shard_entry *shard = shard_of(file);
    if (shard->count != shard_of(first)->count) {
        return fail_at(error, where, "a foreign shard: it is one of %d, and %s is one of %d",
                       shard->count, results_path(first), shard_of(first)->count);
    }
    if (contents->partial) {
        return fail_at(error, where,
                       "shard %d/%d is partial; complete it with 'gridbench run "
                       "--resume'",
                       shard->index, shard->count);
    }
    return GB_OK;
}

static int compare_shards(const void *first, const void *second) {
    int32_t one = shard_of(*(results *const *)first)->index;
    int32_t other = shard_of(*(results *const *)second)->index;
    return (one > other) - (one < other);
}

/* `files` are in the order of their shards. */
static gb_status check_all_present(results *const *files, size_t count, gb_error *error) {
    for (size_t i = 1; i < count; i++) {
        if (compare_shards(&files[i - 1], &files[i]) == 0) {
            return fail_at(error, (location){.file = results_path(files[i])},
                           "shard %d is doubled: %s holds it too; give each shard once",
                           shard_of(files[i])->index, results_path(files[i - 1]));
        }
    }
    int32_t total = shard_of(files[0])->count;
    g_autoptr(GString) missing = g_string_new(NULL);
    size_t next = 0;
    for (int32_t index = 0; index < total; index++) {
        if (next < count && shard_of(files[next])->index == index) {
            next++;
        } else if (missing->len < 200) {
            g_string_append_printf(missing, "%s%d/%d", missing->len ? ", " : "", index, total);
        } else {
            g_string_append(missing, " and more");
            break;
        }
    }
    if (missing->len > 0) {
        return gb_fail(error, GB_BAD_INPUT,
                       "missing shards: %s; run each with --shard, and give "
                       "all %d files",
                       missing->str, total);
    }
    return GB_OK;
}

gb_status merge_shards(const char *const *paths, const char *target, gb_error *error) {
    g_autoptr(GPtrArray) opened = g_ptr_array_new_with_free_func((GDestroyNotify)results_close);
    for (const char *const *path = paths; *path; path++) {
        results *file = NULL;
        TRY(results_open_quietly(*path, &file, error));
        g_ptr_array_add(opened, file);
        input_protect(*path);
        TRY(check_shard(file, opened->pdata[0], error));
    }
    g_ptr_array_sort(opened, compare_shards);
    results *const *files = (results *const *)opened->pdata;
    TRY(check_all_present(files, opened->len, error));

    g_autoptr(GArray) shards = g_array_new(FALSE, FALSE, sizeof(shard_entry));
    for (guint i = 0; i < opened->len; i++) {
        g_array_append_vals(shards, shard_of(files[i]), 1);
    }
    catalog borrowed = *results_catalog(files[0]);
    borrowed.shards = shards;
    return merge_rows(files, opened->len, &borrowed, target, error);
}
