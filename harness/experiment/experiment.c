/* The top level of an experiment file. */
#include "base/paths.h"
#include "base/text.h"
#include "experiment/claims.h"
#include "experiment/reader.h"

#include <inttypes.h>
#include <string.h>

const char *const experiment_keys[] = {
    "version", "name",      "seed",     "movement",   "terrain",     "cost_model", "smoothing",
    "plugins", "programs",  "problems", "algorithms", "repetitions", "limits",     "verify",
    "cold",    "published", "claims",   "thresholds", "define",      "folder",     NULL};

static gb_registry *registry_with(const gb_descriptor *stored) {
    gb_registry *registry = gb_registry_create();
    if (registry && gb_registry_add(registry, stored, NULL) != GB_OK) {
        g_clear_pointer(&registry, gb_registry_destroy);
    }
    return registry;
}

gb_registry *built_in_registry(void) {
    return registry_with(&stored_heuristic.info);
}

experiment *experiment_create(const char *name, const char *folder) {
    experiment *self = g_new0(experiment, 1);
    self->arena = arena_create();
    self->name = path_stem(self->arena, name);
    self->folder = arena_format(self->arena, "%s", folder);
    self->seed = 1;
    self->repetitions = 1;
    self->storage = arena_allocate(self->arena, 1, sizeof *self->storage);
    self->storage->configs = g_ptr_array_new_with_free_func((GDestroyNotify)gb_config_destroy);
    self->storage->stacks = stack_store_create(self->arena);
    self->storage->estimates = stored_estimates_create(self);
    self->registry = registry_with(stored_estimates_descriptor(self->storage->estimates));
    self->storage->letter_tables =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    return self;
}

void experiment_destroy(experiment *self) {
    if (self) {
        g_ptr_array_unref(self->storage->configs);
        g_hash_table_unref(self->storage->letter_tables);
        stored_estimates_destroy(self->storage->estimates);
        stack_store_destroy(self->storage->stacks);
        gb_registry_destroy(self->registry);
        arena_destroy(self->arena);
        g_free(self);
    }
}

static gb_status check_version(const yaml_node *node, gb_error *error) {
    int64_t version = 1;
    TRY(yaml_integer(node, "version", 1, INT64_MAX, &version, error));
    if (version > 1) {
        return fail_at(error, node->where,
                       "this gridbench reads experiments of version 1, not %" PRId64
                       "; use a newer one",
                       version);
    }
    return GB_OK;
}

static gb_status read_settings(experiment *self, const yaml_node *root, gb_error *error) {
    static const char *const modes[] = {
        [VERIFY_AUTO] = "auto", [VERIFY_EXACT] = "exact", [VERIFY_PATH] = "path", NULL};
    int64_t seed = (int64_t)self->seed;
    int64_t repetitions = self->repetitions;
    int verify = VERIFY_AUTO;
    TRY(yaml_text(yaml_get(root, "name"), "name", &self->name, error));
    const yaml_node *seeds = yaml_get(root, "seed");
    TRY(yaml_integer(yaml_count(seeds) ? yaml_item(seeds, 0) : NULL, "seed", 0, INT64_MAX, &seed,
                     error));
    TRY(yaml_integer(yaml_get(root, "repetitions"), "repetitions", 1, 1000000, &repetitions,
                     error));
    TRY(yaml_choice(yaml_get(root, "verify"), "verify", modes, &verify, error));
    TRY(yaml_flag(yaml_get(root, "cold"), "cold", &self->cold, error));
    self->seed = (uint64_t)seed;
    self->repetitions = (int32_t)repetitions;
    self->verify = (verify_mode)verify;
    return read_limits(self, yaml_get(root, "limits"), error);
}

static gb_status check_root(const yaml_node *root, gb_error *error) {
    if (root->kind != YAML_MAPPING) {
        return fail_at(error, root->where,
                       "not an experiment, which is a YAML mapping with 'problems' and "
                       "'algorithms'");
    }
    if (yaml_get(root, "image") && !yaml_get(root, "problems")) {
        return fail_at(error, root->where,
                       "this is a ROS map, not an experiment; name it as the `map` of a problem");
    }
    TRY(check_version(yaml_get(root, "version"), error));
    for (size_t i = 0; i < root->count; i++) {
        const yaml_node *key = root->keys[i];
        bool of_movement = g_strv_contains(movement_keys, key->text);
        if (of_movement || (g_strv_contains(entry_keys, key->text) &&
                            !g_strv_contains(experiment_keys, key->text))) {
            return fail_at(error, key->where, "'%s' belongs in %s", key->text,
                           of_movement ? "'movement'" : "an entry of 'problems'");
        }
    }
    return yaml_check_keys(root, "experiment", experiment_keys, error);
}

gb_status experiment_read(experiment *self, const yaml_node *root, gb_error *error) {
    if (!self->registry) {
        return gb_fail(error, GB_NO_MEMORY, "not enough memory for the registry");
    }
    const yaml_node *problems = yaml_get(root, "problems");
    const yaml_node *algorithms = NULL;
    TRY(check_root(root, error));
    self->root = root;
    self->published = yaml_get(root, "published");
    self->claims = yaml_get(root, "claims");
    self->thresholds = yaml_get(root, "thresholds");
    if (!self->storage->may_lack_problems) {
        TRY(yaml_require(root, "problems", &problems, error));
    }
    TRY(yaml_require(root, "algorithms", &algorithms, error));
    TRY(read_settings(self, root, error));
    g_auto(plugin_loader) loader = {0};
    TRY(read_foreign_code(self, &loader, error));
    TRY(read_algorithms(self, algorithms, &self->algorithms, &self->algorithm_count, error));
    TRY(problems ? read_problems(self, problems, error)
                 : read_variants(self, root, NULL, &self->rules, &self->rule_count, error));
    TRY(list_foreign_files(self, &loader, error));
    return problems ? claims_check(self, error) : GB_OK;
}

static gb_status read_text(experiment *self, const char *text, size_t size, const char *name,
                           const yaml_node *plugins, gb_error *error) {
    const yaml_node *root = NULL;
    TRY(yaml_parse(self->arena, text, size, name, &root, error));
    self->path = root->where.file;
    g_autoptr(GBytes) given = g_bytes_new_static(text, size);
    g_autoptr(GBytes) decoded = text_decode(given);
    self->text = arena_keep(self->arena,
                            g_strndup(g_bytes_get_data(decoded, NULL), g_bytes_get_size(decoded)));
    /* A results file stores the folder that this leads to, so experiment_read passes the key over.
     */
    const char *folder = NULL;
    TRY(yaml_text(yaml_get(root, "folder"), "folder", &folder, error));
    self->folder = folder ? path_from(self->arena, self->folder, folder) : self->folder;
    if (folder && !g_file_test(self->folder, G_FILE_TEST_IS_DIR)) {
        return fail_at(error, yaml_get(root, "folder")->where, "there is no folder %s",
                       self->folder);
    }
    if (plugins && root->kind == YAML_MAPPING) {
        root = yaml_with(self->arena, root, "plugins", plugins);
    }
    return experiment_read(self, root, error);
}

gb_status experiment_parse(const char *text, const char *name, const char *folder,
                           experiment **result, gb_error *error) {
    g_autoptr(experiment) self = experiment_create(name, folder);
    TRY(read_text(self, text, strlen(text), name, NULL, error));
    *result = g_steal_pointer(&self);
    return GB_OK;
}

static gb_status load(const char *path, const yaml_node *plugins, bool may_lack_problems,
                      experiment **result, gb_error *error) {
    g_autofree char *text = NULL;
    g_autofree char *folder = g_path_get_dirname(path);
    size_t size = 0;
    bool piped = strcmp(path, "-") == 0;
    const char *name = piped ? "experiment" : path;
    TRY(yaml_read_text(piped ? "/dev/stdin" : path, &text, &size, error));
    g_autoptr(experiment) self = experiment_create(name, folder);
    self->storage->may_lack_problems = may_lack_problems;
    TRY(read_text(self, text, size, name, plugins, error));
    self->path = piped ? NULL : self->path;
    *result = g_steal_pointer(&self);
    return GB_OK;
}

gb_status experiment_load(const char *path, experiment **result, gb_error *error) {
    return load(path, NULL, false, result, error);
}

gb_status experiment_load_with_plugins(const char *path, const yaml_node *plugins,
                                       experiment **result, gb_error *error) {
    return load(path, plugins, false, result, error);
}

gb_status experiment_load_algorithms(const char *path, experiment **result, gb_error *error) {
    return load(path, NULL, true, result, error);
}
