#include "plugins/plugins.h"

#include "base/files.h"
#include "base/paths.h"
#include "plugins/compile.h"
#include "plugins/gppc_classic.h"
#include "plugins/library.h"
#include "plugins/python.h"

static const int64_t limit_without_experiment_ns = INT64_C(30000000000);

bool plugin_has_ending(const char *path) {
    return plugin_is_source(path) || path_has_ending(path, ".py") ||
           g_regex_match_simple("\\.so(\\.[0-9]+)*$", path, 0, 0);
}

static gb_status load(plugin_loader *loader, const char *path, gb_error *error) {
    TRY(path_check(path, "plugin", (location){0}, error));
    loader_add_code(loader, path, "plugin");
    return (path_has_ending(path, ".py") ? python_load : library_load)(loader, path, error);
}

gb_status plugin_load_with(plugin_loader *loader, const char *path, gb_error *error) {
    if (load(loader, path, error) == GB_OK) {
        return GB_OK;
    }
    gppc_advise(path, error);
    return locate(error, (location){.file = path});
}

gb_status plugin_load(gb_registry *registry, const char *path, uint64_t *hash, gb_error *error) {
    g_auto(plugin_loader)
        loader = {.registry = registry, .folder = ".", .limit_ns = limit_without_experiment_ns};
    loader_init(&loader);
    TRY(plugin_load_with(&loader, path, error));
    return hash ? file_hash(path, hash, error) : GB_OK;
}
