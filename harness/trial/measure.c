#include "trial/measure.h"

#include "base/clock.h"
#include "process/deadline.h"
#include "process/instructions.h"
#include "process/memory.h"

enum { GRACE_NS = 500000000 };

struct subject {
    const experiment *source;
    search_memory memory;
    gb_planner *planner;
    preparation prepared;
    gb_result refused; /* stands in for an answer with no valid outcome */

    bool prepares_goals;
    gb_point goal; /* the last that was prepared */
    int64_t goal_ns;
};

gb_status measure_grid_create(const experiment *source, const problem *task,
                              const gb_terrain *terrain, gb_grid **grid, gb_error *error) {
    gb_grid_definition definition = gb_grid_definition_default(terrain);
    definition.movement = task->movement;
    definition.cost_model = task->cost_model;
    for (size_t i = 0; i < source->algorithm_count; i++) {
        double headroom = gb_search_headroom(source->algorithms[i].config);
        definition.headroom = MAX(definition.headroom, headroom);
    }
    if (gb_grid_create(&definition, grid, error) != GB_OK) {
        return locate(error, task->where);
    }
    return GB_OK;
}

uint64_t measure_seed(const experiment *source, const problem *task) {
    return gb_seed_derive(source->seed, task->name, 0);
}

/* When a search that ignores the interrupt is killed. One that obeys it needs a moment to stop. */
static int64_t kill_time(int64_t now, int64_t limit_ns) {
    return limit_ns ? now + limit_ns + limit_ns / 10 + GRACE_NS : 0;
}

/* A limit as it applies in this process, and small enough to be added to the time. */
static int64_t applied(int64_t limit_ns) {
    int64_t slowdown = instructions_slowdown();
    return MIN(limit_ns, INT64_MAX / 4 / slowdown) * slowdown;
}

void measure_watch_preparation(const experiment *source) {
    deadline_set(0, kill_time(clock_ns(), applied(source->limits.preparation_ns)));
}

static int64_t begin_preparing(const subject *self) {
    measure_watch_preparation(self->source);
    return search_clock_ns(&self->memory);
}

static int64_t end_preparing(const subject *self, int64_t start) {
    int64_t elapsed = search_clock_ns(&self->memory) - start;
    deadline_clear();
    return elapsed;
}

static bool prepares_goals(const gb_config *search) {
    const gb_config *heuristic = gb_config_heuristic_at(search, "heuristic", 0);
    return heuristic && ((const gb_heuristic *)gb_config_descriptor(heuristic))->prepare_goal;
}

gb_status subject_create(const experiment *source, const problem *task, const gb_config *config,
                         const gb_grid *grid, subject **created, gb_error *error) {
    subject *self = g_new0(subject, 1);
    self->source = source;
    self->prepares_goals = prepares_goals(config);
    self->goal = (gb_point){-1, -1};
    search_memory_init(&self->memory, (size_t)source->limits.memory_bytes);
    uint64_t seed = measure_seed(source, task);

    int64_t start = begin_preparing(self);
    gb_status status =
        gb_planner_create(config, grid, &self->memory.allocator, seed, &self->planner, error);
    self->prepared.prepare_ns = end_preparing(self, start);
    if (status != GB_OK) {
        g_free(self);
        return status;
    }
    self->prepared.prepare_bytes = (int64_t)self->memory.allocator.live;
    *created = self;
    return GB_OK;
}

void subject_destroy(subject *self) {
    if (self) {
        measure_watch_preparation(self->source);
        gb_planner_destroy(self->planner);
        deadline_clear();
        g_free(self);
    }
}

preparation subject_preparation(const subject *self) {
    preparation prepared = self->prepared;
    prepared.allocated_bytes = (int64_t)self->memory.allocator.peak;
    return prepared;
}

bool subject_has_grown(const subject *self) {
    return (int64_t)self->memory.allocator.live > self->prepared.prepare_bytes;
}

/* A failure is left for gb_planner_find, which meets it again and reports it as the outcome. */
static void prepare_goal(subject *self, gb_point goal) {
    if (!self->prepares_goals || (goal.x == self->goal.x && goal.y == self->goal.y)) {
        return;
    }
    int64_t start = begin_preparing(self);
    gb_planner_prepare_goal(self->planner, goal);
    self->goal_ns = end_preparing(self, start);
    self->goal = goal;
}

static measurement time_query(subject *self, gb_query query, const query_limits *limits) {
    int64_t limit_ns = applied(limits->time_ns);
    int64_t now = clock_ns();
    query.max_expansions = limits->expansions;
    query.interrupt = deadline_set(limit_ns ? now + limit_ns : 0, kill_time(now, limit_ns));

    int64_t start = search_clock_ns(&self->memory);
    instructions_toggle();
    const gb_result *result = gb_planner_find(self->planner, &query);
    instructions_toggle();
    int64_t elapsed = search_clock_ns(&self->memory) - start;
    deadline_clear();

    if ((unsigned)result->outcome >= GB_CRASHED) {
        self->refused = *result;
        self->refused.outcome = GB_CRASHED;
        result = &self->refused;
    }
    return (measurement){.result = result,
                         .time_ns = elapsed,
                         .instructions = instructions_take(),
                         .overdue = limit_ns && elapsed > limit_ns,
                         .goal_ns = self->goal_ns};
}

measurement subject_find(subject *self, gb_query query, const query_limits *limits) {
    limits = limits ? limits : &self->source->limits;
    prepare_goal(self, query.goal);
    instructions_prepare();
    int64_t allocations = self->memory.allocations;
    measurement timed = time_query(self, query, limits);

    /* A count must not depend on which queries came before and left the search room enough. */
    if (instructions_counted() && self->memory.allocations != allocations && !query.replan) {
        timed = time_query(self, query, limits);
    }
    return timed;
}

walk measurement_walk(const measurement *measured, const referee *judge, gb_query query,
                      gb_cost unit) {
    walk answer = referee_walk(judge, query.start, query.goal, measured->result, unit);
    bool answered =
        answer.outcome == GB_NO_PATH || (answer.outcome == GB_SOLVED && answer.fault == PATH_SOUND);
    return measured->overdue && answered ? walk_without_path(GB_TIME_LIMIT) : answer;
}

gb_status subject_update(subject *self, const gb_cell *cells, size_t count, int64_t *time_ns,
                         gb_error *error) {
    self->goal = (gb_point){-1, -1}; /* the heuristic may be created anew */
    int64_t start = begin_preparing(self);
    gb_status status = gb_planner_update(self->planner, cells, count, error);
    *time_ns = end_preparing(self, start);
    return status;
}
