#include "plugins/plugins.h"

#include "base/files.h"
#include "plugins/compile.h"
#include "plugins/gppc_dynamic.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* dlopen dies of a bus error on a library that was only partly copied. */
static gb_status check_complete(const char *library, gb_error *error) {
    g_autofree char *bytes = NULL;
    size_t size = 0;
    TRY(file_read(library, &bytes, &size, error));
    const ElfW(Ehdr) *header = (const void *)bytes;
    if (size >= sizeof *header && memcmp(header->e_ident, ELFMAG, SELFMAG) == 0 &&
        header->e_ehsize == sizeof *header && header->e_shoff > size) {
        return gb_fail(error, GB_BAD_INPUT, "the library is cut short; build or copy it again");
    }
    return GB_OK;
}

/* What a library's initialisers print must not end up among our results. */
static void *open_aside(const char *library) {
    fflush(stdout);
    int results = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    void *handle = dlopen(library, RTLD_NOW | RTLD_LOCAL);
    fflush(stdout);
    dup2(results, STDOUT_FILENO);
    close(results);
    return handle;
}

static gb_status open_library(const char *library, void **handle, gb_error *error) {
    TRY(check_complete(library, error));
    /* Without a slash, dlopen would search the system's folders. */
    g_autofree char *absolute = g_canonicalize_filename(library, NULL);
    *handle = open_aside(absolute);
    if (*handle) {
        return GB_OK;
    }
    const char *reason = dlerror();
    if (g_str_has_prefix(reason, absolute)) {
        reason += strlen(absolute) + strlen(": ");
    }
    const char *fix = strstr(reason, "undefined symbol")
                          ? "define it in the plugin, or link the library that has it"
                          : "a plugin is a shared library, or a .c or .cpp file";
    return gb_fail(error, GB_BAD_INPUT, "cannot load the plugin: %s; %s", reason, fix);
}

static gb_status add_contents(gb_registry *registry, void *handle, const char *path,
                              gb_error *error) {
    const gb_descriptor *const *descriptors = dlsym(handle, "gb_plugin");
    if (descriptors) {
        for (; *descriptors; descriptors++) {
            TRY(gb_registry_add(registry, *descriptors, error));
        }
        return GB_OK;
    }
    if (gppc_is_entry(handle)) {
        return gppc_add_entry(registry, handle, path, error);
    }
    return gb_fail(error, GB_BAD_INPUT,
                   "the plugin lacks the symbol 'gb_plugin'; end its source with "
                   "GB_PLUGIN(&NAME.info);");
}

static gb_status load(gb_registry *registry, const char *path, uint64_t *hash, gb_error *error) {
    TRY(file_hash(path, hash, error));
    g_autofree char *compiled = NULL;
    if (plugin_is_source(path)) {
        TRY(plugin_compile(path, &compiled, error));
    }
    void *handle = NULL;
    TRY(open_library(compiled ? compiled : path, &handle, error));
    return add_contents(registry, handle, path, error);
}

gb_status plugin_load(gb_registry *registry, const char *path, uint64_t *hash, gb_error *error) {
    uint64_t unwanted = 0;
    gb_status status = load(registry, path, hash ? hash : &unwanted, error);
    return status == GB_OK ? GB_OK : locate(error, (location){.file = path});
}
