#include "plugins/gppc_dynamic.h"

#include "base/drafts.h"
#include "plugins/runs.h"
#include "process/usage.h"

#include <dlfcn.h>
#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* These three have the layout that the competition's interface prescribes. */
typedef struct gppc_point {
    uint16_t x, y;
} gppc_point;

typedef struct gppc_path {
    const gppc_point *points;
    uint32_t count;
    uint8_t incomplete;
} gppc_path;

typedef struct gppc_patch {
    const uint8_t *passable; /* a bit per cell, row by row, lowest bit first */
    uint16_t width, height;
    gppc_point corner;
} gppc_patch;

typedef struct entry {
    /* First, because the registry copies a descriptor but not its option table: the table's
     * address leads a search back to its entry. */
    gb_option options[2];
    void (*preprocess)(gppc_patch map, const char *file);
    void *(*initialise)(gppc_patch map, const char *file);
    void (*change)(void *data, const gppc_patch *patches, uint32_t count);
    gppc_path (*get_path)(void *data, gppc_point start, gppc_point goal);
    void (*free_data)(void *data);
    const char *(*get_name)(void);
    char *name, *summary;
    struct entry *older;
} entry;

/* Like the libraries that they point into, entries last until the process ends. */
static entry *newest_entry;

typedef struct adapter {
    const entry *functions;
    void *data;
    const gb_grid *grid;
    gb_allocator *allocator;
    size_t entry_bytes;
    uint8_t *map;
    /* An entry may keep a patch's bits, so every patch is a run that points at one of these. */
    uint8_t free_run[GB_MAX_SIDE / 8], blocked_run[GB_MAX_SIDE / 8];
    GArray *patches;
} adapter;

static bool copy_cell(adapter *self, gb_cell cell) {
    bool passable = gb_grid_passable(self->grid, gb_grid_point(self->grid, cell));
    unsigned bit = 1U << (cell % 8);
    self->map[cell / 8] = (uint8_t)((self->map[cell / 8] & ~bit) | (passable ? bit : 0));
    return passable;
}

/* An entry does not know our allocator, so what it keeps on the heap is charged to it here. */
static void start_entry(adapter *self, const char *folder) {
    g_autofree char *file = g_build_filename(folder, "preprocessed", NULL);
    gppc_patch map = {self->map, (uint16_t)self->grid->width, (uint16_t)self->grid->height, {0, 0}};
    self->functions->preprocess(map, file);
    int64_t before = usage_heap_bytes();
    self->data = self->functions->initialise(map, file);
    self->entry_bytes = (size_t)(MAX(usage_heap_bytes(), before) - before);
    self->allocator->live += self->entry_bytes;
    self->allocator->peak = MAX(self->allocator->peak, self->allocator->live);
}

static gb_status adapter_create(const gb_setup *setup, void **state, gb_error *error) {
    uint8_t *map = gb_allocate(setup->allocator, setup->grid->cell_count / 8 + 1, 1);
    if (!map) {
        return gb_fail(error, GB_NO_MEMORY, "no memory for the entry's map");
    }
    g_autofree char *folder = NULL;
    if (draft_folder_create(&folder, error) != GB_OK) {
        gb_release(setup->allocator, map);
        return GB_ENVIRONMENT;
    }
    adapter *self = g_new0(adapter, 1);
    self->functions = (const entry *)gb_config_descriptor(setup->config)->options;
    self->grid = setup->grid;
    self->allocator = setup->allocator;
    self->map = map;
    self->patches = g_array_new(FALSE, FALSE, sizeof(gppc_patch));
    memset(self->free_run, 0xFF, sizeof self->free_run);
    for (gb_cell cell = 0; cell < setup->grid->cell_count; cell++) {
        copy_cell(self, cell);
    }
    start_entry(self, folder);
    draft_remove(folder);
    *state = self;
    return GB_OK;
}

static void adapter_destroy(void *state) {
    adapter *self = state;
    self->functions->free_data(self->data);
    self->allocator->live -= self->entry_bytes;
    gb_release(self->allocator, self->map);
    g_array_unref(self->patches);
    g_free(self);
}

static gb_status adapter_update(void *state, const gb_cell *cells, size_t count) {
    adapter *self = state;
    g_array_set_size(self->patches, 0);
    gppc_patch *run = NULL;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *bits = copy_cell(self, cells[i]) ? self->free_run : self->blocked_run;
        gb_point at = gb_grid_point(self->grid, cells[i]);
        if (run && run->passable == bits && run->corner.y == at.y &&
            run->corner.x + run->width == at.x) {
            run->width++;
        } else {
            gppc_patch patch = {bits, 1, 1, {(uint16_t)at.x, (uint16_t)at.y}};
            g_array_append_val(self->patches, patch);
            run = &g_array_index(self->patches, gppc_patch, self->patches->len - 1);
        }
    }
    if (count > 0) {
        self->functions->change(self->data, &g_array_index(self->patches, gppc_patch, 0),
                                self->patches->len);
    }
    return GB_OK;
}

static gb_outcome adapter_find(void *state, const gb_query *query, gb_result *result) {
    adapter *self = state;
    gb_path *path = &result->path;
    gppc_point start = {(uint16_t)query->start.x, (uint16_t)query->start.y};
    gppc_point goal = {(uint16_t)query->goal.x, (uint16_t)query->goal.y};
    gppc_path piece;
    bool has_memory = true;
    /* An entry cannot be told to drop a query, and would answer the next with the rest of this one.
     * So every piece is taken, even past a limit. */
    do {
        piece = self->functions->get_path(self->data, start, goal);
        for (uint32_t i = 0; i < piece.count && has_memory; i++) {
            has_memory =
                path_extend(path, self->grid, (gb_point){piece.points[i].x, piece.points[i].y});
        }
    } while (piece.incomplete && piece.count > 0);
    if (!has_memory || *query->interrupt) {
        return has_memory ? GB_TIME_LIMIT : GB_MEMORY_LIMIT;
    }

    /* An empty last piece means "no path", unless the walker is at the goal already. */
    gb_point end = path->count > 0 ? path->points[path->count - 1] : query->start;
    if (piece.count == 0 && (end.x != goal.x || end.y != goal.y)) {
        return GB_NO_PATH;
    }
    return path_extend(path, self->grid, end) ? GB_SOLVED : GB_MEMORY_LIMIT;
}

static double adapter_bound(const gb_config *config, unsigned promises) {
    (void)promises;
    return gb_config_is_set(config, "bound") ? gb_config_number(config, "bound") : INFINITY;
}

static gb_status find_functions(void *library, entry *found, gb_error *error) {
    const struct {
        const char *name;
        void *place;
    } functions[] = {
        {"gppc_preprocess_init_map", &found->preprocess},
        {"gppc_search_init", &found->initialise},
        {"gppc_map_change", &found->change},
        {"gppc_get_path", &found->get_path},
        {"gppc_free_data", &found->free_data},
        {"gppc_get_name", &found->get_name},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++) {
        void *address = dlsym(library, functions[i].name);
        if (!address) {
            gb_fail(error, GB_BAD_INPUT,
                    "the GPPC entry lacks the symbol '%s'; it needs all six functions, "
                    "with C linkage",
                    functions[i].name);
            return GB_BAD_INPUT;
        }
        memcpy(functions[i].place, &address, sizeof address);
    }
    return GB_OK;
}

static char *name_of(const char *path) {
    g_autofree char *base = g_path_get_basename(path);
    bool is_library = g_str_has_prefix(base, "lib") && strstr(base, ".so") > base + strlen("lib");
    const char *stem = is_library ? base + strlen("lib") : base;
    char *name = g_ascii_strdown(stem, (gssize)strcspn(stem, "."));
    return g_strcanon(name, G_CSET_a_2_z G_CSET_DIGITS, '_');
}

bool gppc_is_entry(void *library) {
    return dlsym(library, "gppc_get_path") || dlsym(library, "gppc_get_name");
}

gb_status gppc_add_entry(gb_registry *registry, void *library, const char *path, gb_error *error) {
    entry found = {
        .options = {{"bound", GB_OPTION_NUMBER,
                     "the most that a path may cost, as a multiple of the optimum; 1 for an "
                     "optimal entry",
                     .minimum = 1, .maximum = 1e6}},
        .older = newest_entry};
    TRY(find_functions(library, &found, error));
    const char *own_name = found.get_name();
    found.name = name_of(path);
    found.summary = g_strconcat("the GPPC entry ", own_name, NULL);
    newest_entry = g_memdup2(&found, sizeof found);
    gb_search search = {.info = GB_SEARCH_INFO(found.name, found.summary, newest_entry->options),
                        .find = adapter_find,
                        .create = adapter_create,
                        .destroy = adapter_destroy,
                        .update = adapter_update,
                        .bound = adapter_bound};
    return gb_registry_add(registry, &search.info, error);
}
