#include "store/catalog.h"

#include "base/files.h"
#include "build_commit.h"
#include "build_config.h"
#include "store/columns.h"
#include "store/privacy.h"

#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

catalog *catalog_create(void) {
    catalog *contents = g_new0(catalog, 1);
    contents->problems = g_array_new(FALSE, TRUE, sizeof(problem_entry));
    contents->algorithms = g_array_new(FALSE, TRUE, sizeof(algorithm_entry));
    contents->problem_settings = g_array_new(FALSE, TRUE, sizeof(setting_entry));
    contents->algorithm_settings = g_array_new(FALSE, TRUE, sizeof(setting_entry));
    contents->inputs = g_array_new(FALSE, TRUE, sizeof(input_entry));
    contents->shards = g_array_new(FALSE, TRUE, sizeof(shard_entry));
    contents->counters = g_array_new(FALSE, TRUE, sizeof(counter_entry));
    contents->counter_columns = g_ptr_array_new_with_free_func(g_free);
    contents->strings = g_string_chunk_new(4096);
    return contents;
}

void catalog_destroy(catalog *contents) {
    if (!contents) {
        return;
    }
    for (size_t i = 0; i < CATALOG_TABLE_COUNT; i++) {
        g_array_unref(catalog_table_rows(contents, i));
    }
    g_ptr_array_unref(contents->counter_columns);
    g_clear_pointer(&contents->defined_metrics, g_ptr_array_unref);
    g_string_chunk_free(contents->strings);
    g_free(contents);
}

const char *catalog_keep(catalog *contents, const char *text) {
    return g_string_chunk_insert_const(contents->strings, text ? text : "");
}

static const char *cpu_name(catalog *contents) {
    g_autofree char *text = NULL;
    g_autoptr(GRegex) pattern = g_regex_new("^model name\\s*: (.+)$", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_file_get_contents("/proc/cpuinfo", &text, NULL, NULL) ||
        !g_regex_match(pattern, text, 0, &match)) {
        return "unknown";
    }
    g_autofree char *name = g_match_info_fetch(match, 1);
    return catalog_keep(contents, name);
}

/* The extensions by which the C library chooses routines such as memset. AVX-512 is left out:
 * Callgrind hides it, so it never changes a count of instructions. */
static const char *code_path(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) {
        return "avx2";
    }
    return __builtin_cpu_supports("sse4.2") ? "sse4.2" : "sse2";
#else
    return "portable";
#endif
}

void catalog_describe_run(catalog *contents, int32_t shard_index, int32_t shard_count,
                          int32_t workers) {
    contents->version = BUILD_VERSION;
    contents->commit = BUILD_COMMIT;
    contents->compiler = BUILD_COMPILER;
    g_autofree char *flags = private_text(contents, BUILD_FLAGS);
    contents->flags = catalog_keep(contents, flags);
    contents->separate_processes = 1;
    contents->method = RESULTS_METHOD;

    struct utsname machine = {0};
    uname(&machine);
    g_autofree char *system =
        g_strjoin(" ", machine.sysname, machine.release, machine.machine, NULL);
    char c_library[64] = "unknown";
    confstr(_CS_GNU_LIBC_VERSION, c_library, sizeof c_library);
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *date = g_date_time_format(now, "%Y-%m-%dT%H:%M:%S.%fZ");
    g_autofree char *host = machine_id();
    shard_entry shard = {
        .index = shard_index,
        .count = shard_count,
        .host = catalog_keep(contents, host),
        .cpu = cpu_name(contents),
        .system = catalog_keep(contents, system),
        .code_path = code_path(),
        .c_library = catalog_keep(contents, c_library),
        .date = catalog_keep(contents, date),
        .workers = workers,
    };
    g_array_append_val(contents->shards, shard);
}

int32_t catalog_find_algorithm(const catalog *contents, const char *label) {
    for (int32_t i = 0; i < (int32_t)contents->algorithms->len; i++) {
        if (strcmp(catalog_algorithm(contents, i)->label, label) == 0) {
            return i;
        }
    }
    return -1;
}

uint64_t problem_identity(const problem_entry *entry) {
    g_autofree char *text = g_strdup_printf(
        "%" G_GUINT64_FORMAT " %d %.17g %s\n%s\n%s", entry->map_hash, entry->connectivity,
        entry->diagonal_cost, entry->corner_cutting, entry->rules, entry->journey);
    return hash_bytes(text, strlen(text));
}

static size_t first_setting_from(const GArray *settings, int32_t owner) {
    size_t low = 0;
    for (size_t high = settings->len; low < high;) {
        size_t middle = (low + high) / 2;
        if (g_array_index(settings, setting_entry, middle).owner < owner) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

const setting_entry *catalog_settings_of(const GArray *settings, int32_t owner, size_t *count) {
    size_t first = first_setting_from(settings, owner);
    *count = first_setting_from(settings, owner + 1) - first;
    return *count > 0 ? &g_array_index(settings, setting_entry, first) : NULL;
}

const char *catalog_setting(const GArray *settings, int32_t owner, const char *name) {
    size_t count = 0;
    const setting_entry *own = catalog_settings_of(settings, owner, &count);
    for (size_t i = 0; i < count; i++) {
        if (strcmp(own[i].name, name) == 0) {
            return own[i].value;
        }
    }
    return NULL;
}
