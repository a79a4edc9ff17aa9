#include "measure/cache_key.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

/* With its size, so that no two lists of parts run together into the same bytes. */
static void add(XXH3_state_t *hash, const void *bytes, size_t size) {
    XXH3_128bits_update(hash, &size, sizeof size);
    XXH3_128bits_update(hash, bytes, size);
}

#define ADD(hash, value) add(hash, &(value), sizeof(value))

static void add_text(XXH3_state_t *hash, const char *text) {
    add(hash, text, text ? strlen(text) + 1 : 0);
}

static void add_terrain(XXH3_state_t *hash, const gb_terrain *terrain, size_t cells) {
    ADD(hash, terrain->width);
    ADD(hash, terrain->costs);
    add(hash, terrain->letters, cells);
    add(hash, terrain->own_costs, terrain->own_costs ? cells * sizeof(double) : 0);
    for (size_t i = 0; i < terrain->layer_count; i++) {
        add_text(hash, terrain->layers[i].name);
        add(hash, terrain->layers[i].values, cells * sizeof(double));
    }
}

/* The prices stand for the cost model, its options and its code. */
static void add_grid(XXH3_state_t *hash, const gb_grid *grid) {
    add_terrain(hash, grid->terrain, grid->cell_count);
    ADD(hash, grid->movement.connectivity);
    ADD(hash, grid->movement.diagonal_cost);
    ADD(hash, grid->movement.corner_cutting);
    ADD(hash, grid->symmetric);
    ADD(hash, grid->unit);
    ADD(hash, grid->length);
    ADD(hash, grid->cheapest);
    ADD(hash, grid->dearest_move);
    ADD(hash, grid->cost_ceiling);
    size_t prices = (size_t)grid->cell_count * (grid->priced_by_cell ? 1 : 8) * sizeof(uint32_t);
    add(hash, grid->rates, grid->rates ? prices : 0);
    add(hash, grid->charges, grid->charges ? prices : 0);
}

/* In pieces, since memory that it takes here would count as the search's. */
static gb_status add_file(XXH3_state_t *hash, const char *path, gb_error *error) {
    FILE *file = fopen(path, "rbe");
    char piece[1 << 15];
    for (size_t size; file && (size = fread(piece, 1, sizeof piece, file)) > 0;) {
        add(hash, piece, size);
    }
    gb_status status = file && !ferror(file) ? GB_OK : fail_errno(error, path, "read it");
    g_clear_pointer(&file, fclose);
    return status;
}

/* A file that was replaced after it was loaded says nothing of the code that runs. */
static bool is_still_loaded(const char *path) {
    g_autofree char *real = realpath(path, NULL);
    g_autofree char *ending = g_strconcat(" ", real, "\n", NULL);
    g_autofree char *maps = NULL;
    return real && g_file_get_contents("/proc/self/maps", &maps, NULL, NULL) &&
           strstr(maps, ending);
}

/* Appends the loaded libraries that `library` names, unless they are listed already. */
static void list_needed(const struct link_map *library, GPtrArray *libraries) {
    const char *names = NULL;
    for (const ElfW(Dyn) *entry = library->l_ld; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_STRTAB) {
            /* The loader relocates this address only where the section is writable. */
            ElfW(Addr) at = entry->d_un.d_ptr;
            // NOLINTNEXTLINE(performance-no-int-to-ptr)
            names = (const char *)(at < library->l_addr ? library->l_addr + at : at);
        }
    }
    for (const ElfW(Dyn) *entry = library->l_ld; names && entry->d_tag != DT_NULL; entry++) {
        void *handle = entry->d_tag == DT_NEEDED
                           ? dlopen(names + entry->d_un.d_val, RTLD_LAZY | RTLD_NOLOAD)
                           : NULL;
        struct link_map *needed = NULL;
        if (handle && dlinfo(handle, RTLD_DI_LINKMAP, (void *)&needed) == 0 &&
            !g_ptr_array_find(libraries, needed, NULL)) {
            g_ptr_array_add(libraries, needed);
        }
        g_clear_pointer(&handle, dlclose);
    }
}

/* The plugin's library and all that it links, directly or not, as the loader found them. */
static gb_status add_libraries(XXH3_state_t *hash, struct link_map *plugin, gb_error *error) {
    g_autoptr(GPtrArray) libraries = g_ptr_array_new();
    g_ptr_array_add(libraries, plugin);
    for (guint i = 0; i < libraries->len; i++) {
        const struct link_map *library = libraries->pdata[i];
        TRY(add_file(hash, library->l_name, error));
        if (!is_still_loaded(library->l_name)) {
            const int64_t never_again[] = {getpid(), g_get_real_time()};
            ADD(hash, never_again);
        }
        list_needed(library, libraries);
    }
    return GB_OK;
}

/* A plugin counts both as it was loaded and as the experiment read it. */
static gb_status add_code(XXH3_state_t *hash, const experiment *source,
                          const gb_descriptor *descriptor, gb_error *error) {
    static const char in_the_program = 0;
    Dl_info program = {0};
    Dl_info home = {0};
    dladdr(&in_the_program, &program);
    struct link_map *library = NULL;
    /* The registry copies a descriptor, but its name stays where the code is. */
    bool in_a_file = dladdr1(descriptor->name, &home, (void **)&library, RTLD_DL_LINKMAP);
    if (in_a_file && home.dli_fbase == program.dli_fbase) {
        return GB_OK;
    }
    for (size_t i = 0; i < source->plugin_count; i++) {
        ADD(hash, source->plugins[i].hash);
    }
    return in_a_file ? add_libraries(hash, library, error) : GB_OK;
}

static gb_status add_config(XXH3_state_t *hash, const experiment *source, const gb_config *config,
                            gb_error *error) {
    const gb_descriptor *descriptor = gb_config_descriptor(config);
    add_text(hash, descriptor->name);
    TRY(add_code(hash, source, descriptor, error));
    for (const gb_option *option = descriptor->options; option && option->name; option++) {
        size_t count = gb_config_count(config, option->name);
        bool is_set = gb_config_is_set(config, option->name);
        ADD(hash, count);
        ADD(hash, is_set);
        for (size_t i = 0; i < count; i++) {
            if (option->type == GB_OPTION_HEURISTIC) {
                TRY(add_config(hash, source, gb_config_heuristic_at(config, option->name, i),
                               error));
            } else {
                add_text(hash, gb_config_text_at(config, option->name, i));
            }
        }
    }
    return GB_OK;
}

gb_status cache_key_make(const experiment *source, const gb_setup *setup, const gb_tables *tables,
                         cache_key *key, gb_error *error) {
    XXH3_state_t *hash = XXH3_createState();
    XXH3_128bits_reset(hash);
    add_grid(hash, setup->grid);
    add_text(hash, setup->context->map_name);
    add(hash, &setup->seed, tables->ignores_seed ? 0 : sizeof setup->seed);
    add(hash, tables->input, tables->input_size);
    gb_status status = add_file(hash, "/proc/self/exe", error);
    if (status == GB_OK) {
        status = add_config(hash, source, setup->config, error);
    }
    XXH128_hash_t digest = XXH3_128bits_digest(hash);
    XXH3_freeState(hash);
    *key = (cache_key){digest.high64, digest.low64};
    return status;
}
