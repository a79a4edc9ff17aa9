/* The entry is called as the start kit's main.cpp calls it. */
#include "plugins/gppc_dynamic.h"

#include "base/clock.h"
#include "base/drafts.h"
#include "plugins/plugins.h"
#include "plugins/runs.h"
#include "process/process.h"
#include "process/usage.h"

#include <dlfcn.h>
#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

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

typedef struct gppc_adapter {
    const entry *functions;
    void *data;
    const gb_grid *grid;
    gb_allocator *allocator;
    adapter_report *report;
    size_t entry_bytes;
    char *folder; /* a draft; the entry may read its file at any time */

    /* An entry may keep the bits of the map and of every patch until its data is freed. */
    uint8_t *map;
    GHashTable *patch_bits; /* by the address of a patch's letters */
    uint8_t free_run[GB_MAX_SIDE / 8], blocked_run[GB_MAX_SIDE / 8];
    GArray *patches; /* of the next change */
} gppc_adapter;

static void set_bit(uint8_t *bits, size_t place, bool value) {
    unsigned bit = 1U << (place % 8);
    bits[place / 8] = (uint8_t)((bits[place / 8] & ~bit) | (value ? bit : 0));
}

static bool copy_cell(gppc_adapter *self, gb_cell cell) {
    bool passable = gb_grid_passable(self->grid, gb_grid_point(self->grid, cell));
    set_bit(self->map, cell, passable);
    return passable;
}

/* In a process of its own, so that the search inherits nothing but the file. */
static gb_status preprocess(const gppc_adapter *self, gppc_patch map, const char *file,
                            gb_error *error) {
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        self->functions->preprocess(map, file);
        fflush(NULL);
        _exit(0);
    }
    int wait_status = 0;
    if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &wait_status, 0)) < 0) {
        return fail_errno(error, NULL, "start its preprocessing");
    }
    g_autofree char *how = wait_status == 0 ? NULL : process_explain(wait_status);
    return how ? gb_fail(error, GB_BAD_INPUT, "gppc_preprocess_init_map %s", how) : GB_OK;
}

/* An entry does not know our allocator, so what it keeps on the heap is charged to it here. */
static gb_status start_entry(gppc_adapter *self, gb_error *error) {
    self->map = gb_allocate(self->allocator, self->grid->cell_count / 8 + 1, 1);
    if (!self->map) {
        return gb_fail(error, GB_NO_MEMORY, "no memory for the entry's map");
    }
    for (gb_cell cell = 0; cell < self->grid->cell_count; cell++) {
        copy_cell(self, cell);
    }
    TRY(draft_folder_create(&self->folder, error));
    g_autofree char *file = g_build_filename(self->folder, "preprocessed", NULL);
    gppc_patch map = {self->map, (uint16_t)self->grid->width, (uint16_t)self->grid->height, {0, 0}};
    TRY(preprocess(self, map, file, error));
    int64_t before = usage_heap_bytes();
    self->data = self->functions->initialise(map, file);
    self->entry_bytes = (size_t)(MAX(usage_heap_bytes(), before) - before);
    self->allocator->live += self->entry_bytes;
    self->allocator->peak = MAX(self->allocator->peak, self->allocator->live);
    return GB_OK;
}

static void adapter_free(gppc_adapter *self) {
    if (self->folder) {
        draft_remove(self->folder);
        g_free(self->folder);
    }
    self->report->gppc_entry = NULL;
    self->allocator->live -= self->entry_bytes;
    gb_release(self->allocator, self->map);
    g_hash_table_unref(self->patch_bits);
    g_array_unref(self->patches);
    g_free(self);
}

static gb_status adapter_create(const gb_setup *setup, void **state, gb_error *error) {
    gppc_adapter *self = g_new0(gppc_adapter, 1);
    self->functions = (const entry *)gb_config_descriptor(setup->config)->options;
    self->grid = setup->grid;
    self->allocator = setup->allocator;
    self->report = adapter_report_of(setup);
    self->patch_bits = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    self->patches = g_array_new(FALSE, FALSE, sizeof(gppc_patch));
    memset(self->free_run, 0xFF, sizeof self->free_run);
    gb_status status = start_entry(self, error);
    if (status == GB_OK) {
        *state = self->report->gppc_entry = self;
    } else {
        adapter_free(self);
    }
    return status;
}

static void adapter_destroy(void *state) {
    gppc_adapter *self = state;
    self->functions->free_data(self->data);
    adapter_free(self);
}

void gppc_show_patch(gppc_adapter *self, gb_point corner, int32_t width, int32_t height,
                     const uint8_t *letters) {
    size_t count = (size_t)width * (size_t)height;
    uint8_t *bits = g_hash_table_lookup(self->patch_bits, letters);
    if (!bits) {
        bits = g_malloc0(count / 8 + 1);
        g_hash_table_insert(self->patch_bits, (void *)letters, bits);
    }
    for (size_t i = 0; i < count; i++) {
        bool passable = self->grid->terrain->costs[letters[i]] > 0;
        gb_point at = {corner.x + (int32_t)(i % (size_t)width),
                       corner.y + (int32_t)(i / (size_t)width)};
        set_bit(bits, i, passable);
        set_bit(self->map, gb_grid_cell(self->grid, at), passable);
    }
    gppc_patch patch = {
        bits, (uint16_t)width, (uint16_t)height, {(uint16_t)corner.x, (uint16_t)corner.y}};
    g_array_append_val(self->patches, patch);
}

/* For changes that no scenario has made: a patch for each run of a row that changed alike. */
static void make_patches(gppc_adapter *self, const gb_cell *cells, size_t count) {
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
}

bool gppc_tell_patches(gppc_adapter *self) {
    guint count = self->patches->len;
    if (count > 0) {
        self->functions->change(self->data, &g_array_index(self->patches, gppc_patch, 0), count);
        g_array_set_size(self->patches, 0);
    }
    return count > 0;
}

static gb_status adapter_update(void *state, const gb_cell *cells, size_t count) {
    if (!gppc_tell_patches(state)) {
        make_patches(state, cells, count);
        gppc_tell_patches(state);
    }
    return GB_OK;
}

static gb_outcome adapter_find(void *state, const gb_query *query, gb_result *result) {
    gppc_adapter *self = state;
    gb_path *path = &result->path;
    gppc_point start = {(uint16_t)query->start.x, (uint16_t)query->start.y};
    gppc_point goal = {(uint16_t)query->goal.x, (uint16_t)query->goal.y};
    gppc_path piece;
    bool has_memory = true;
    self->report->timed = true;
    self->report->time_ns = 0;
    /* An entry cannot be told to drop a query, and would answer the next with the rest of this one.
     * So every piece is taken, even past a limit. */
    do {
        int64_t before = clock_ns();
        piece = self->functions->get_path(self->data, start, goal);
        self->report->time_ns += clock_ns() - before;
        for (uint32_t i = 0; i < piece.count && has_memory; i++) {
            has_memory =
                path_extend(path, self->grid, (gb_point){piece.points[i].x, piece.points[i].y});
        }
    } while (piece.incomplete && piece.count > 0);
    if (piece.incomplete) {
        adapter_report_failure(self->report, self->functions->name,
                               "returned an empty path that is marked as incomplete");
        return GB_CRASHED;
    }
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

bool config_needs_own_process(const gb_config *search) {
    return ((const gb_search *)gb_config_descriptor(search))->find == adapter_find;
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
