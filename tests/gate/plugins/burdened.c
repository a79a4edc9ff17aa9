/* The search `burdened`: A* with faults that are chosen when it is compiled, so that two builds of
 * one plugin can differ. Define some of these, and then include this file. */
#define _POSIX_C_SOURCE 200809L

#include <gridbench/gridbench.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifndef EXTRA_TIME
#define EXTRA_TIME 0 /* 0.1 makes every query take 10% longer */
#endif
#ifndef EXTRA_TURNS
#define EXTRA_TURNS 0 /* of an empty loop, for each expansion */
#endif
#ifndef STALL_SEARCHES
#define STALL_SEARCHES 0 /* needless ones, on every 100th call */
#endif
#ifndef KEPT_BYTES
#define KEPT_BYTES 0 /* that each query adds to the heap */
#endif
#ifndef PREPARE_SEARCHES
#define PREPARE_SEARCHES 0 /* needless ones from corner to corner, when it is prepared */
#endif
#ifndef AFTER_SEARCH
#define AFTER_SEARCH /* a statement, which may change `result` and `outcome` */
#endif

typedef struct burdened {
    gb_registry *registry;
    gb_config *config;
    gb_planner *planner;
    long calls;
    void **kept; /* a list, linked by each block's first word */
} burdened;

static void destroy(void *state) {
    burdened *self = state;
    while (self->kept) {
        void **next = *self->kept;
        free(self->kept);
        self->kept = next;
    }
    gb_planner_destroy(self->planner);
    gb_config_destroy(self->config);
    gb_registry_destroy(self->registry);
    free(self);
}

static gb_status create(const gb_setup *setup, void **state, gb_error *error) {
    burdened *self = calloc(1, sizeof *self);
    self->registry = gb_registry_create();
    self->config = gb_config_create(gb_registry_find(self->registry, GB_SEARCH, "astar", error));
    gb_status status =
        gb_planner_create(self->config, setup->grid, setup->allocator, 0, &self->planner, error);
    if (status != GB_OK) {
        destroy(self);
        return status;
    }
    gb_point corner = {setup->grid->width - 1, setup->grid->height - 1};
    gb_query across = gb_query_between((gb_point){0, 0}, corner);
    for (int i = 0; i < PREPARE_SEARCHES; i++) {
        gb_planner_find(self->planner, &across);
    }
    *state = self;
    return GB_OK;
}

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void waste(burdened *self, const gb_query *query) {
    self->calls++;
    for (int i = 0; i < STALL_SEARCHES && self->calls % 100 == 0; i++) {
        gb_planner_find(self->planner, query);
    }
    if (KEPT_BYTES > 0) {
        void **block = memset(malloc(sizeof *block + KEPT_BYTES), 1, sizeof *block + KEPT_BYTES);
        *block = self->kept;
        self->kept = block;
    }
}

static gb_outcome find(void *state, const gb_query *query, gb_result *result) {
    burdened *self = state;
    double start = EXTRA_TIME > 0 ? seconds() : 0;
    waste(self, query);
    const gb_result *found = gb_planner_find(self->planner, query);
    gb_outcome outcome = found->outcome;
    result->cost = found->cost;
    result->counters = found->counters;
    for (size_t i = 0; i < found->path.count; i++) {
        gb_path_append(&result->path, found->path.points[i]);
    }
    if (EXTRA_TIME > 0) {
        double end = start + (seconds() - start) * (1 + EXTRA_TIME);
        while (seconds() < end) {
        }
    }
    int64_t turns = (int64_t)(EXTRA_TURNS * (double)found->counters.expanded);
    for (volatile int64_t turn = 0; turn < turns; turn++) {
    }
    AFTER_SEARCH;
    return outcome;
}

static const gb_search search = {
    .info = GB_SEARCH_INFO("burdened", "A* with a fault that is chosen at compile time", NULL),
    .guarantee = GB_NO_GUARANTEE,
    .supports = GB_SUPPORTS_ALL,
    .find = find,
    .create = create,
    .destroy = destroy,
};

GB_PLUGIN(&search.info);
