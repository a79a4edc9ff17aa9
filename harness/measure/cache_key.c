#include "measure/cache_key.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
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

/* A plugin counts both as it was compiled and as the experiment read it, since the file may have
 * been replaced after it was loaded. */
static gb_status add_code(XXH3_state_t *hash, const experiment *source,
                          const gb_descriptor *descriptor, gb_error *error) {
    static const char in_the_program = 0;
    Dl_info program = {0};
    Dl_info home = {0};
    dladdr(&in_the_program, &program);
    bool in_a_file = dladdr(descriptor, &home);
    if (in_a_file && home.dli_fbase == program.dli_fbase) {
        return GB_OK;
    }
    for (size_t i = 0; i < source->plugin_count; i++) {
        ADD(hash, source->plugins[i].hash);
    }
    return in_a_file ? add_file(hash, home.dli_fname, error) : GB_OK;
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
