/* The keys `plugins` and `programs`, and the files that they make the results depend on. */
#include "base/clock.h"
#include "base/files.h"
#include "base/paths.h"
#include "experiment/reader.h"
#include "plugins/declaration.h"
#include "plugins/plugins.h"

#include <string.h>
#include <sys/stat.h>

gb_status read_foreign_code(experiment *self, plugin_loader *loader, gb_error *error) {
    *loader = (plugin_loader){.registry = self->registry,
                              .folder = self->folder,
                              .algorithms = yaml_get(self->root, "algorithms"),
                              .limit_ns = self->limits.preparation_ns};
    loader_init(loader);
    const yaml_node *plugins = yaml_get(self->root, "plugins");
    for (size_t i = 0; i < yaml_count(plugins); i++) {
        const yaml_node *node = yaml_item(plugins, i);
        const char *path = NULL;
        TRY(yaml_text(node, "plugin", &path, error));
        path = path_from(self->arena, self->folder, path);
        if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
            TRY(path_check(path, "plugin", node->where, error));
        }
        TRY(plugin_load_with(loader, path, error));
    }
    const yaml_node *programs = yaml_get(self->root, "programs");
    for (size_t i = 0; i < yaml_count(programs); i++) {
        TRY(program_declare(loader, yaml_item(programs, i), error));
    }
    return GB_OK;
}

typedef struct file_list {
    experiment *owner;
    GArray *files;
    GHashTable *seen; /* paths and patterns */
    gb_error *error;
} file_list;

static gb_status add_file(file_list *list, const char *path, const char *kind) {
    input_file file = {arena_format(list->owner->arena, "%s", path), kind, 0};
    if (g_hash_table_add(list->seen, g_strconcat("file ", path, NULL))) {
        TRY(file_hash(path, &file.hash, list->error));
        g_array_append_val(list->files, file);
    }
    return GB_OK;
}

static bool reads(const gb_registry *registry, const data_pattern *data, const gb_config *config) {
    for (size_t i = data->first; i < data->end; i++) {
        if (gb_registry_at(registry, i) == gb_config_descriptor(config)) {
            return true;
        }
    }
    return false;
}

/* NULL if the pattern names an option that has no value here. */
static char *fill_pattern(const char *pattern, const gb_config *config) {
    g_autoptr(GString) filled = g_string_new(NULL);
    for (const char *at = pattern; *at; at += *at != '\0') {
        if (*at != '{') {
            g_string_append_c(filled, *at);
            continue;
        }
        g_autofree char *name = g_strndup(at + 1, strcspn(at + 1, "}"));
        const char *value = gb_config_text(config, name);
        if (!value || !*value) {
            return NULL;
        }
        g_string_append(filled, value);
        at += strlen(name) + 1;
    }
    return g_strdup(filled->str);
}

static gb_status add_matches(file_list *list, const data_pattern *data, const gb_config *config) {
    g_autofree char *pattern = fill_pattern(data->pattern->text, config);
    if (!pattern || !g_hash_table_add(list->seen, g_strconcat("pattern ", pattern, NULL))) {
        return GB_OK;
    }
    memory_arena *arena = list->owner->arena;
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    TRY(path_expand(arena, list->owner->folder,
                    yaml_new_scalar(arena, pattern, data->pattern->where), "data file", paths,
                    list->error));
    for (guint i = 0; i < paths->len; i++) {
        if (!g_file_test(paths->pdata[i], G_FILE_TEST_IS_DIR)) {
            TRY(add_file(list, paths->pdata[i], "data"));
        }
    }
    return GB_OK;
}

/* The data of a configuration, and of the heuristics in its options. */
static gb_status add_data(file_list *list, const data_pattern *data, const gb_config *config) {
    if (reads(list->owner->registry, data, config)) {
        TRY(add_matches(list, data, config));
    }
    for (const gb_option *option = gb_config_descriptor(config)->options; option && option->name;
         option++) {
        bool nests = option->type == GB_OPTION_HEURISTIC;
        for (size_t i = 0; nests && i < gb_config_count(config, option->name); i++) {
            TRY(add_data(list, data, gb_config_heuristic_at(config, option->name, i)));
        }
    }
    return GB_OK;
}

gb_status list_foreign_files(experiment *self, const plugin_loader *loader, gb_error *error) {
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(input_file));
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    file_list list = {self, files, seen, error};
    for (guint i = 0; i < loader->code->len; i++) {
        const code_file *code = &g_array_index(loader->code, code_file, i);
        TRY(add_file(&list, code->path, code->kind));
    }
    const GPtrArray *configs = self->storage->configs;
    for (guint i = 0; i < loader->data->len; i++) {
        for (guint j = 0; j < configs->len; j++) {
            TRY(add_data(&list, &g_array_index(loader->data, data_pattern, i), configs->pdata[j]));
        }
    }
    self->plugins = arena_keep_array(self->arena, files, &self->plugin_count);
    return GB_OK;
}

/* Libraries are loaded once. These files are read whenever a program starts or prepares. */
static bool is_read_again(const input_file *file) {
    return strcmp(file->kind, "plugin") == 0 ? path_has_ending(file->path, ".py")
                                             : strcmp(file->kind, "header") != 0;
}

/* A file is hashed again only when its size or its times have changed. */
static bool is_unchanged(const input_file *file) {
    static GHashTable *confirmed;
    confirmed = confirmed ? confirmed : g_hash_table_new(g_int64_hash, g_int64_equal);
    struct stat facts;
    if (stat(file->path, &facts) != 0) {
        return false;
    }
    uint64_t parts[] = {file->hash, facts.st_ino, (uint64_t)facts.st_size,
                        (uint64_t)facts.st_ctim.tv_sec, (uint64_t)facts.st_ctim.tv_nsec};
    uint64_t state = hash_bytes(parts, sizeof parts);
    if (g_hash_table_contains(confirmed, &state)) {
        return true;
    }
    uint64_t hash = 0;
    return file_hash(file->path, &hash, &(gb_error){0}) == GB_OK && hash == file->hash &&
           g_hash_table_add(confirmed, g_memdup2(&state, sizeof state));
}

gb_status experiment_check_code(const experiment *self, gb_error *error) {
    /* Code is always checked, and thousands of data files take at most a twentieth of the time. */
    static int64_t data_due_ns;
    int64_t began = clock_ns();
    bool checks_data = began >= data_due_ns || self->plugin_count < 100;
    for (const input_file *file = self->plugins; file < self->plugins + self->plugin_count;
         file++) {
        if ((checks_data || strcmp(file->kind, "data") != 0) && is_read_again(file) &&
            !is_unchanged(file)) {
            return fail_at(error, (location){.file = file->path},
                           "this file changed during the run; put it back and use --resume");
        }
    }
    data_due_ns = checks_data ? began + 20 * (clock_ns() - began) : data_due_ns;
    return GB_OK;
}
