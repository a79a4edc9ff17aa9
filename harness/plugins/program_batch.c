#include "plugins/program_batch.h"

#include "base/clock.h"
#include "base/files.h"
#include "plugins/adapter_report.h"
#include "plugins/map_files.h"
#include "plugins/npy.h"
#include "plugins/plugins.h"
#include "plugins/program_messages.h"

#include <string.h>

/* Of estimates that wait for their queries, and of the files of one batch. Large maps therefore
 * come in smaller batches. */
static const size_t most_bytes = (size_t)128 << 20;

/* What makes two queries one piece of work. It has no padding. */
typedef struct work_key {
    const gb_grid *grid;
    uint64_t fingerprint; /* a grid's address alone may have been used before */
    gb_point start, goal;
} work_key;

typedef struct work {
    work_key key;
    const char *map_name;
    uint64_t seed;
    double *estimates; /* by cell; NULL unless they have been fetched */
    int64_t share_ns;
    bool goes_alone; /* it was in a batch that failed */
} work;

static struct {
    GArray *queries; /* of work, without estimates */
    uint64_t count;  /* of announcements so far */
} announced;

/* One process's work for the last announcement, each piece once. */
typedef struct batch_cache {
    uint64_t announcement;
    work *pieces;
    size_t count;
    GHashTable *by_key;
    size_t held_bytes;
} batch_cache;

size_t config_batch_size(const gb_config *search) {
    size_t largest = 0;
    gb_heuristic_use use;
    for (size_t i = 0; gb_config_heuristics(search, i, &use); i++) {
        if (use.config) {
            size_t size = is_program_heuristic(use.config) ? program_of(use.config)->batch
                                                           : config_batch_size(use.config);
            largest = MAX(largest, size);
        }
    }
    return largest;
}

void programs_announce(const gb_config *search, const upcoming_query *queries, size_t count) {
    const gb_search *descriptor = (const gb_search *)gb_config_descriptor(search);
    bool backward = descriptor->runs_backward && descriptor->runs_backward(search);
    g_clear_pointer(&announced.queries, g_array_unref);
    announced.queries = g_array_new(FALSE, FALSE, sizeof(work));
    announced.count++;
    work next = {0};
    for (const upcoming_query *each = queries; each != queries + count; each++) {
        const gb_grid *grid = each->grid;
        if (grid->changing || !gb_grid_passable(grid, each->start) ||
            !gb_grid_passable(grid, each->goal)) {
            continue;
        }
        uint64_t fingerprint = grid == next.key.grid ? next.key.fingerprint : map_fingerprint(grid);
        next = (work){{grid, fingerprint, backward ? each->goal : each->start,
                       backward ? each->start : each->goal},
                      .map_name = each->map_name,
                      .seed = each->seed};
        g_array_append_val(announced.queries, next);
    }
}

static guint hash_key(const void *key) {
    return (guint)hash_bytes(key, sizeof(work_key));
}

static gboolean keys_are_equal(const void *one, const void *other) {
    return memcmp(one, other, sizeof(work_key)) == 0;
}

void batch_cache_destroy(batch_cache *self) {
    if (self) {
        for (size_t i = 0; i < self->count; i++) {
            g_free(self->pieces[i].estimates);
        }
        g_free(self->pieces);
        g_hash_table_unref(self->by_key);
        g_free(self);
    }
}

static batch_cache *cache_of(program_process *process) {
    if (process->batches && process->batches->announcement == announced.count) {
        return process->batches;
    }
    batch_cache_destroy(process->batches);
    size_t count = announced.queries ? announced.queries->len : 0;
    batch_cache *self = process->batches = g_new(batch_cache, 1);
    *self = (batch_cache){.announcement = announced.count,
                          .pieces = g_new(work, count),
                          .by_key = g_hash_table_new(hash_key, keys_are_equal)};
    for (size_t i = 0; i < count; i++) {
        work *piece = &self->pieces[self->count];
        *piece = g_array_index(announced.queries, work, i);
        piece->key.start = process->source->sees_start ? piece->key.start : piece->key.goal;
        if (!g_hash_table_contains(self->by_key, &piece->key)) {
            g_hash_table_insert(self->by_key, &piece->key, piece);
            self->count++;
        }
    }
    return self;
}

/* Drops the estimates that were fetched for the pieces before `first`. It counts those that remain,
 * whose grids are alive. */
static void make_room(batch_cache *self, const work *first) {
    self->held_bytes = 0;
    for (work *piece = self->pieces; piece < self->pieces + self->count; piece++) {
        if (piece < first) {
            g_clear_pointer(&piece->estimates, g_free);
        } else if (piece->estimates) {
            self->held_bytes += piece->key.grid->cell_count * sizeof(double);
        }
    }
}

static bool can_be_stacked(const gb_grid *one, const gb_grid *other) {
    return one->width == other->width && one->height == other->height &&
           one->uniform == other->uniform;
}

/* Adds to a batch of one the later pieces whose maps have its size. */
static void fill_batch(batch_cache *self, size_t largest, GPtrArray *batch) {
    work *first = batch->pdata[0];
    make_room(self, first);
    size_t plane_bytes = first->key.grid->cell_count * sizeof(double);
    size_t map_bytes = map_files_bytes(first->key.grid);
    size_t bytes = self->held_bytes + plane_bytes + map_bytes;
    const gb_grid *last = first->key.grid;
    for (work *piece = first + 1;
         piece < self->pieces + self->count && batch->len < largest && !first->goes_alone;
         piece++) {
        if (piece->estimates || piece->goes_alone || !can_be_stacked(piece->key.grid, last)) {
            continue;
        }
        bytes += plane_bytes + (piece->key.grid == last ? 0 : map_bytes);
        if (bytes > most_bytes) {
            break;
        }
        g_ptr_array_add(batch, piece);
        last = piece->key.grid;
    }
}

static gb_status describe_batch(const program_process *process, const GPtrArray *batch,
                                json_t *request, gb_error *error) {
    g_autoptr(GPtrArray) grids = g_ptr_array_new();
    json_t *maps = json_array();
    json_t *queries = json_array();
    for (guint i = 0; i < batch->len; i++) {
        const work *piece = batch->pdata[i];
        if (i == 0 || piece->key.grid != grids->pdata[grids->len - 1]) {
            g_ptr_array_add(grids, (void *)piece->key.grid);
            json_array_append_new(maps, map_json(piece->key.grid, piece->map_name, piece->seed));
        }
        json_t *start = process->source->sees_start ? point_json(piece->key.start) : NULL;
        json_array_append_new(queries, json_pack("{si so* so}", "map", (int)grids->len - 1, "start",
                                                 start, "goal", point_json(piece->key.goal)));
    }
    json_object_set_new(request, "maps", maps);
    json_object_set_new(request, "queries", queries);
    return map_files_write_stack((const gb_grid *const *)grids->pdata, grids->len, process->folder,
                                 request, error);
}

/* After GB_ENVIRONMENT the process cannot be asked again. */
static gb_status fetch(program_process *process, const GPtrArray *batch, gb_error *error) {
    int64_t began = clock_ns();
    g_autoptr(json_t) request = conversation_request(process->talk, "estimate_batch");
    TRY(describe_batch(process, batch, request, error));
    g_autofree char *file = program_process_name_file(process, request);
    g_autoptr(json_t) reply = NULL;
    TRY(conversation_ask(process->talk, request, &reply, error));

    const gb_grid *grid = ((const work *)batch->pdata[0])->key.grid;
    g_auto(estimate_file) planes = {0};
    TRY(estimate_file_open(&planes, file, grid, batch->len, error));
    for (guint i = 0; i < batch->len; i++) {
        work *piece = batch->pdata[i];
        piece->estimates = g_new(double, grid->cell_count);
        estimate_file_read(&planes, i, piece->estimates);
    }
    int64_t share_ns = (clock_ns() - began) / batch->len;
    for (guint i = 0; i < batch->len; i++) {
        ((work *)batch->pdata[i])->share_ns = share_ns;
    }
    return GB_OK;
}

gb_status batch_open(const gb_setup *setup, program_process **opened, gb_error *error) {
    adapter_report_of(setup)->hides_memory = true;
    program_process *process = NULL;
    TRY(program_process_take(setup, &process, error));
    if (process->started_ns) {
        g_autoptr(json_t) request = conversation_request(process->talk, "start");
        json_object_set_new(request, "protocol", json_integer(PROGRAM_PROTOCOL));
        json_object_set(request, "options", process->options);
        g_autoptr(json_t) reply = NULL;
        gb_status status = conversation_ask(process->talk, request, &reply, error);
        if (status != GB_OK) {
            program_process_end(process);
            return status;
        }
        program_process_is_ready(process, true);
    }
    *opened = process;
    return GB_OK;
}

static void replace_process(program_process **process, const gb_setup *setup) {
    program_process *dead = *process;
    gb_error error;
    if (batch_open(setup, process, &error) != GB_OK) {
        program_process_give_up(dead, &error);
    }
    batch_cache_destroy((*process)->batches);
    (*process)->batches = g_steal_pointer(&dead->batches);
    program_process_end(dead);
}

/* A fault costs only the row of the query that causes it, so the queries of a batch that failed are
 * asked again, one at a time. */
static gb_status fetch_from(program_process **process, const gb_setup *setup, work *first,
                            bool is_announced, gb_error *error) {
    g_autoptr(GPtrArray) batch = g_ptr_array_new();
    g_ptr_array_add(batch, first);
    if (is_announced) {
        fill_batch((*process)->batches, (*process)->source->batch, batch);
    }
    gb_status status = fetch(*process, batch, error);
    if (status == GB_OK || batch->len == 1) {
        return status;
    }
    warning("on a batch of %u, %s %s; its queries are now asked one at a time", batch->len,
            (*process)->source->name, error->message);
    if (status == GB_ENVIRONMENT) {
        replace_process(process, setup);
    }
    for (guint i = 0; i < batch->len; i++) {
        ((work *)batch->pdata[i])->goes_alone = true;
    }
    g_ptr_array_set_size(batch, 1);
    return fetch(*process, batch, error);
}

gb_status batch_estimate(program_process **process, const gb_setup *setup, gb_point start,
                         gb_point goal, double *by_cell) {
    adapter_report *report = adapter_report_of(setup);
    const program *source = (*process)->source;
    int64_t began = clock_ns();
    work single = {
        {setup->grid, map_fingerprint(setup->grid), source->sees_start ? start : goal, goal},
        .map_name = setup->context->map_name,
        .seed = setup->seed};
    work *piece = g_hash_table_lookup(cache_of(*process)->by_key, &single.key);
    piece = piece ? piece : &single;

    gb_error error;
    gb_status status = GB_OK;
    if (!piece->estimates) {
        status = fetch_from(process, setup, piece, piece != &single, &error);
        report->waited = true;
    }
    if (status == GB_ENVIRONMENT) {
        program_process_give_up(*process, &error);
    }
    if (!piece->estimates) {
        adapter_report_failure(report, source->name, error.message);
        return status;
    }
    report->clock_shift_ns += piece->share_ns - (clock_ns() - began);
    memcpy(by_cell, piece->estimates, setup->grid->cell_count * sizeof *by_cell);
    g_free(single.estimates);
    return GB_OK;
}
