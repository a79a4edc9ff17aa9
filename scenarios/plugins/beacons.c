/* A heuristic whose table is made by parallel tasks and kept in the cache. It counts the moves from
 * a few random cells to every other, and estimates by the triangle inequality. */
#include <gridbench/gridbench.h>

static const gb_option options[] = {
    {"count", GB_OPTION_INTEGER, "beacons", "16", .minimum = 1, .maximum = 1024},
    {0},
};

typedef struct beacons {
    const gb_setup *setup;
    size_t count, cells;
    int32_t *moves;  /* by beacon and cell: 1 + the moves between them, or 0 with no path */
    gb_cell *queues; /* by worker, while the table is built */
} beacons;

/* What it writes depends on the beacon alone, and so not on the number of threads. */
static void flood(void *user, size_t beacon, unsigned worker) {
    const beacons *self = user;
    const gb_grid *grid = self->setup->grid;
    int32_t *moves = self->moves + beacon * self->cells;
    gb_cell *queue = self->queues + worker * self->cells;
    gb_random random = {gb_seed_derive(self->setup->seed, "beacon", beacon)};
    queue[0] = (gb_cell)gb_random_below(&random, self->cells);
    moves[queue[0]] = 1;
    for (size_t head = 0, tail = 1; head < tail; head++) {
        for (unsigned open = gb_grid_moves(grid, queue[head]); open;) {
            gb_cell next = gb_grid_neighbour(grid, queue[head], gb_take_direction(&open));
            if (!moves[next]) {
                moves[next] = moves[queue[head]] + 1;
                queue[tail++] = next;
            }
        }
    }
}

static gb_status build(void *state, gb_error *error) {
    beacons *self = state;
    gb_allocator *allocator = self->setup->allocator;
    self->moves = gb_allocate(allocator, self->count * self->cells, sizeof *self->moves);
    self->queues =
        gb_allocate(allocator, gb_worker_count(self->setup) * self->cells, sizeof *self->queues);
    bool fits = self->moves && self->queues;
    if (fits) {
        gb_report_progress(self->setup, "flooding", 0, 0);
        gb_run_tasks(self->setup, self->count, flood, self);
    }
    gb_release(allocator, self->queues);
    return fits ? GB_OK : gb_fail(error, GB_NO_MEMORY, "no memory for its table");
}

static bool transfer(void *state, gb_archive *archive) {
    beacons *self = state;
    return gb_archive_array(archive, &self->moves, self->count * self->cells, sizeof *self->moves);
}

static void destroy(void *state) {
    beacons *self = state;
    gb_release(self->setup->allocator, self->moves);
    gb_release(self->setup->allocator, self);
}

static gb_status create(const gb_setup *setup, void **state, gb_error *error) {
    beacons *self = *state = gb_allocate(setup->allocator, 1, sizeof *self);
    if (!self) {
        return gb_fail(error, GB_NO_MEMORY, "out of memory");
    }
    *self = (beacons){.setup = setup,
                      .count = (size_t)gb_config_integer(setup->config, "count"),
                      .cells = setup->grid->cell_count};
    gb_status status =
        gb_prepare_tables(setup, &(gb_tables){.build = build, .transfer = transfer}, self, error);
    if (status != GB_OK) {
        destroy(self);
    }
    return status;
}

static double estimate(void *state, gb_point from, gb_point to) {
    const beacons *self = state;
    const gb_grid *grid = self->setup->grid;
    int32_t most = 0;
    for (size_t beacon = 0; beacon < self->count; beacon++) {
        const int32_t *moves = self->moves + beacon * self->cells;
        int32_t apart = abs(moves[gb_grid_cell(grid, from)] - moves[gb_grid_cell(grid, to)]);
        most = apart > most ? apart : most;
    }
    return most * grid->cheapest_straight;
}

static const gb_heuristic heuristic = {
    .info = GB_HEURISTIC_INFO("beacons", "from the number of moves to a few cells", options),
    .promises = GB_ADMISSIBLE | GB_CONSISTENT,
    .estimate = estimate,
    .create = create,
    .destroy = destroy,
};

GB_PLUGIN(&heuristic.info);
