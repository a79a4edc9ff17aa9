#include "measure/preparer.h"

#include "base/clock.h"
#include "measure/cache.h"
#include "measure/limits.h"
#include "process/instructions.h"
#include "process/notice.h"
#include "process/usage.h"

#include <sys/resource.h>

enum { ASK_AGAIN_US = 10000 };

static int64_t cpu_ns_of(int who) {
    struct rusage used;
    getrusage(who, &used);
    return (used.ru_utime.tv_sec + used.ru_stime.tv_sec) * INT64_C(1000000000) +
           (used.ru_utime.tv_usec + used.ru_stime.tv_usec) * 1000;
}

int64_t preparer_clock_ns(const preparer *self) {
    return search_clock_ns(self->memory) + self->credit.wall_ns + self->report.clock_shift_ns;
}

int64_t preparer_cpu_ns(const preparer *self) {
    return cpu_ns_of(RUSAGE_SELF) + cpu_ns_of(RUSAGE_CHILDREN) - self->memory->growth_ns +
           self->credit.cpu_ns;
}

/* The allocator's share is known only in wall time, which on a busy machine may exceed the rest. */
int64_t preparer_cpu_since(const preparer *self, int64_t start) {
    int64_t used = preparer_cpu_ns(self) - start;
    return usage_has_children() ? -1 : MAX(used, -1);
}

static effort read_clocks(const preparer *self) {
    return (effort){preparer_clock_ns(self), preparer_cpu_ns(self)};
}

static void run_tasks(void *user, size_t count, gb_task *task, void *task_user) {
    preparer *self = user;
    self->threads = MAX(self->threads, self->context.worker_count);
    helpers_run(self->helpers, count, task, task_user);
}

static void report_progress(void *user, const char *stage, uint64_t done, uint64_t total) {
    const preparer *self = user;
    notice_post(self->source->preparing.shown, self->name, stage,
                total ? (int)(100 * (double)MIN(done, total) / (double)total) : -1);
}

/* An entry that took more than the limits allow must not turn a failure into a success. */
static bool find_within_limits(const preparer *self, cache_entry *entry,
                               const gb_allocator *allocator) {
    int64_t time_limit = self->source->limits.preparation_ns;
    return cache_entry_find(entry) && (!time_limit || entry->cost.wall_ns <= time_limit) &&
           (!allocator->limit ||
            allocator->live + (size_t)entry->cost.peak_bytes <= allocator->limit);
}

/* Waits for a process that is building the same tables, but no longer than it may take. The wait
 * is not charged to this one's limit. */
static void wait_for_claim(preparer *self, cache_entry *entry) {
    gb_error error;
    gb_status status = cache_entry_claim(entry, &error);
    if (status == GB_FINDING) {
        int64_t limit = self->source->limits.preparation_ns;
        int64_t began = clock_ns();
        deadline_clear();
        report_progress(self, "waiting for the cache", 0, 0);
        while (status == GB_FINDING && (!limit || clock_ns() - began < limit)) {
            g_usleep(ASK_AGAIN_US);
            status = cache_entry_claim(entry, &error);
        }
        limit_begin_preparation(self->source);
    }
    if (status > GB_FINDING) {
        warning("%s is not cached: %s: %s", self->name, error.location, error.message);
    }
}

static gb_status load(preparer *self, cache_entry *entry, const gb_setup *setup,
                      const gb_tables *tables, void *state, gb_error *error) {
    gb_allocator *allocator = setup->allocator;
    allocator->peak = MAX(allocator->peak, allocator->live + (size_t)entry->cost.peak_bytes);
    self->threads = MAX(self->threads, entry->cost.threads);
    self->built_disturbed |= entry->cost.disturbed;
    return cache_entry_load(entry, allocator, tables, state, error);
}

static gb_status build(preparer *self, cache_entry *entry, const gb_setup *setup,
                       const gb_tables *tables, void *state, gb_error *error) {
    gb_allocator *allocator = setup->allocator;
    gb_allocator before = *allocator;
    int64_t threads_before = self->threads;
    allocator->peak = allocator->live;
    self->threads = 1;
    time_mark mark = usage_mark_time(true);
    effort start = read_clocks(self);
    gb_status status = tables->build(state, error);
    effort end = read_clocks(self);
    entry->cost =
        (build_cost){end.wall_ns - start.wall_ns, end.cpu_ns - start.cpu_ns, self->threads,
                     usage_was_disturbed(mark), (int64_t)(allocator->peak - before.live)};
    allocator->peak = MAX(allocator->peak, before.peak);
    self->threads = MAX(self->threads, threads_before);

    gb_error unsaved;
    if (status == GB_OK && entry->part &&
        cache_entry_save(entry, allocator, tables, state, &unsaved) != GB_OK) {
        warning("%s is not cached: %s: %s", self->name, unsaved.location, unsaved.message);
    }
    return status;
}

/* A time that was taken under Callgrind must not reach a later run, so it saves nothing. */
static gb_status prepare_tables(void *user, const gb_setup *setup, const gb_tables *tables,
                                void *state, gb_error *error) {
    preparer *self = user;
    effort start = read_clocks(self);
    int64_t began = clock_ns();
    cache_key key;
    TRY(cache_key_make(self->source, setup, tables, &key, error));
    g_auto(cache_entry) entry = cache_entry_named(self->source->preparing.cache,
                                                  gb_config_descriptor(setup->config)->name, key);
    bool found = find_within_limits(self, &entry, setup->allocator);
    if (!found && !instructions_counted()) {
        wait_for_claim(self, &entry);
        began = clock_ns();
        found = find_within_limits(self, &entry, setup->allocator);
    }
    TRY((found ? load : build)(self, &entry, setup, tables, state, error));
    cache_entry_clear(&entry);
    if (found) {
        self->load_ns = MAX(self->load_ns, 0) + clock_ns() - began;
    }
    effort now = read_clocks(self);
    self->credit.wall_ns += start.wall_ns + entry.cost.wall_ns - now.wall_ns;
    self->credit.cpu_ns += start.cpu_ns + entry.cost.cpu_ns - now.cpu_ns;
    return GB_OK;
}

void preparer_init(preparer *self, const instance *map, const gb_config *config,
                   const search_memory *memory) {
    const preparation_options *options = &map->source->preparing;
    *self = (preparer){.context = map->context,
                       .threads = 1,
                       .load_ns = -1,
                       .source = map->source,
                       .name = gb_config_descriptor(config)->name,
                       .memory = memory};
    self->context.user = self;
    if (options->threads > 1) {
        self->helpers = helpers_create((unsigned)options->threads - 1);
        self->context.worker_count = (unsigned)options->threads;
        self->context.run_tasks = run_tasks;
    }
    self->context.report_progress = options->shown ? report_progress : NULL;
    self->context.prepare_tables = options->cache ? prepare_tables : NULL;
}

void preparer_clear(preparer *self) {
    if (self->helpers) {
        g_thread_pool_free(g_steal_pointer(&self->helpers), FALSE, TRUE);
    }
}
