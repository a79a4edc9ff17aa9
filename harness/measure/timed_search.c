#include "measure/timed_search.h"

#include "measure/limits.h"
#include "measure/preparer.h"
#include "plugins/gppc_dynamic.h"
#include "process/cache_flush.h"
#include "process/instructions.h"
#include "process/memory.h"

#include <math.h>

enum { WAKE_UP_EXPANSIONS = 4000 };

static const gb_point no_goal = {-1, -1};

struct timed_search {
    const instance *map;
    const gb_config *config;
    search_memory memory;
    preparer means;
    gb_planner *planner;
    preparation prepared;
    gb_result refused; /* stands in for an answer with no valid outcome */
    int64_t started;   /* the last query, by the search's clock */
    GArray *solutions;
    gb_result kept; /* an anytime search's answer at a limit */

    gb_work work;
    gb_point goal; /* the last that was prepared */
    int64_t goal_ns, goal_instructions;
    gb_status goal_status;
    gb_point last_other_end; /* of the last query, beside the heuristic's goal */
};

static int64_t begin_preparing(const timed_search *self) {
    limit_begin_preparation(self->map->source);
    return preparer_clock_ns(&self->means);
}

static int64_t end_preparing(const timed_search *self, int64_t start) {
    int64_t elapsed = preparer_clock_ns(&self->means) - start;
    instance_watch(self->map);
    notice_withdraw(self->map->source->preparing.shown);
    return elapsed;
}

static int64_t read_clock(void *memory) {
    return search_clock_ns(memory);
}

gb_status timed_search_prepare(timed_search *self, gb_error *error) {
    const instance *map = self->map;
    self->goal = no_goal;
    search_memory_init(&self->memory, (size_t)map->task->limits.memory_bytes);
    uint64_t seed = map->task->seed;
    bool may_bypass = config_is_foreign(self->config);
    other_memory before = may_bypass ? search_memory_others(&self->memory) : (other_memory){0};

    int64_t cpu_start = preparer_cpu_ns(&self->means);
    int64_t start = begin_preparing(self);
    gb_status status = gb_planner_create_in(&self->means.context, self->config, map->grid,
                                            &self->memory.allocator, seed, &self->planner, error);
    int64_t elapsed = end_preparing(self, start);
    self->means.report.hides_memory |=
        may_bypass && search_memory_was_bypassed(&self->memory, before);
    if (status == GB_OK) {
        gb_planner_set_clock(self->planner, read_clock, &self->memory);
    }
    if (status == GB_OK && self->prepared.prepare_ns < 0) {
        self->prepared.prepare_ns = elapsed;
        self->prepared.cpu_ns = preparer_cpu_since(&self->means, cpu_start);
        self->prepared.threads = self->means.threads;
        self->prepared.cache_load_ns = self->means.load_ns;
        self->prepared.built_disturbed = self->means.built_disturbed;
        self->prepared.prepare_bytes = (int64_t)self->memory.allocator.live;
        self->prepared.heuristic_bytes = (int64_t)gb_planner_heuristic_bytes(self->planner);
    }
    return status;
}

void timed_search_drop(timed_search *self) {
    self->prepared.allocated_bytes = timed_search_preparation(self).allocated_bytes;
    limit_begin_preparation(self->map->source);
    g_clear_pointer(&self->planner, gb_planner_destroy);
    instance_watch(self->map);
}

gb_status timed_search_create(const instance *map, const gb_config *config, timed_search **created,
                              gb_error *error) {
    g_autoptr(timed_search) self = g_new(timed_search, 1);
    *self = (timed_search){.map = map,
                           .config = config,
                           .prepared = PREPARATION_UNKNOWN,
                           .solutions = g_array_new(FALSE, FALSE, sizeof(timed_solution)),
                           .work = gb_search_work(config, map->grid)};
    preparer_init(&self->means, map, config, &self->memory);
    TRY(timed_search_prepare(self, error));
    *created = g_steal_pointer(&self);
    return GB_OK;
}

void timed_search_destroy(timed_search *self) {
    if (self) {
        timed_search_drop(self);
        preparer_clear(&self->means);
        g_array_unref(self->solutions);
        g_free(self);
    }
}

double timed_search_bound(const instance *map, const gb_config *config) {
    limit_begin_preparation(map->source);
    double bound = gb_search_bound(config, map->grid);
    instance_watch(map);
    return bound;
}

preparation timed_search_preparation(const timed_search *self) {
    preparation prepared = self->prepared;
    prepared.allocated_bytes = MAX(prepared.allocated_bytes, (int64_t)self->memory.allocator.peak);
    if (self->means.report.hides_memory) {
        prepared.prepare_bytes = prepared.heuristic_bytes = prepared.allocated_bytes = -1;
    }
    return prepared;
}

bool timed_search_has_grown(const timed_search *self) {
    return (int64_t)self->memory.allocator.live > self->prepared.prepare_bytes;
}

static void time_goal(timed_search *self, const gb_query *query) {
    instructions_prepare();
    int64_t start = begin_preparing(self);
    instructions_toggle();
    self->goal_status = gb_planner_prepare_query(self->planner, query);
    instructions_toggle();
    self->goal_ns = end_preparing(self, start);
    int64_t instructions = instructions_take(COUNTED_GOAL);
    self->goal_instructions = MAX(instructions, 0);
}

/* A failure is left for gb_planner_find, which meets it again and reports it as the outcome. */
static void prepare_goal(timed_search *self, const gb_query *query) {
    gb_point goal = gb_planner_heuristic_goal(self->planner, query);
    if (self->work == GB_WORK_ONCE || gb_planner_is_prepared(self->planner, query)) {
        return;
    }
    int64_t allocations = self->memory.allocations;
    time_goal(self, query);

    /* A count must not depend on which goals came before and left the heuristic room enough. */
    if (instructions_counted() && self->memory.allocations != allocations &&
        self->goal_status == GB_OK) {
        gb_query reversed = gb_query_between(query->goal, query->start);
        time_goal(self, &reversed);
        time_goal(self, query);
    }
    self->goal = goal;
}

static timed_result time_query(timed_search *self, gb_query query, const query_limits *limits) {
    query.max_expansions = limits->expansions;
    if (self->map->source->cold) {
        cache_flush();
    }
    query.interrupt = limit_begin_query(limits->time_ns);
    adapter_report *said = &self->means.report;
    said->timed = false;

    self->started = search_clock_ns(&self->memory);
    instructions_toggle();
    const gb_result *result = gb_planner_find(self->planner, &query);
    instructions_toggle();
    int64_t elapsed = search_clock_ns(&self->memory) - self->started;
    instance_watch(self->map);

    if ((unsigned)result->outcome >= GB_CRASHED || said->failure[0]) {
        self->refused = *result;
        self->refused.outcome = GB_CRASHED;
        result = &self->refused;
    }
    return (timed_result){.result = result,
                          .waypoints = gb_planner_waypoints(self->planner),
                          .time_ns = elapsed,
                          .instructions = instructions_take(COUNTED_QUERY),
                          .goal_ns = self->goal_ns,
                          .goal_instructions = self->goal_instructions,
                          .start_estimate = NAN};
}

static walk walk_in_time(const instance *map, gb_query query, const timed_result *timed,
                         int64_t limit_ns) {
    walk walked = referee_walk_waypoints(map->judge, query.start, query.goal, timed->result,
                                         timed->waypoints, map->grid->unit);
    bool answered = walked.outcome == GB_NO_PATH || walk_is_legal_path(&walked);
    bool late = limit_ns && timed->time_ns > limit_applied_ns(limit_ns);
    return late && answered ? walk_without_path(GB_TIME_LIMIT) : walked;
}

static void take_solutions(timed_search *self, gb_query query, int64_t limit_ns,
                           timed_result *timed) {
    timed->solutions = g_array_set_size(self->solutions, 0);
    if (!gb_planner_solution(self->planner, 0)) {
        return;
    }
    anytime_walk(self->map, self->planner, query, self->started, limit_applied_ns(limit_ns),
                 self->solutions);
    if (timed->walked.outcome >= GB_TIME_LIMIT && timed->walked.outcome <= GB_MEMORY_LIMIT) {
        self->kept = *timed->result;
        anytime_keep_best(self->solutions, &self->kept, &timed->walked);
        timed->result = &self->kept;
        timed->waypoints = (gb_waypoints){0};
    }
}

/* A core that has waited for a program has lost its caches and its branch history, which a built-in
 * heuristic's work would have kept. A short search from the last query's end restores them without
 * teaching the predictor this query. Only a built-in search is known not to remember it. */
static void wake_up(timed_search *self, gb_query query, const query_limits *limits) {
    bool to_goal = query.goal.x == self->goal.x && query.goal.y == self->goal.y;
    gb_query other = to_goal ? gb_query_between(self->last_other_end, query.goal)
                             : gb_query_between(query.start, self->last_other_end);
    self->last_other_end = to_goal ? query.start : query.goal;
    other.max_expansions = WAKE_UP_EXPANSIONS;
    other.interrupt = limit_begin_query(limits->time_ns);
    gb_planner_find(self->planner, &other);
}

declared_counts declared_counts_unknown(void) {
    declared_counts unknown;
    for (size_t i = 0; i < GB_MAX_COUNTERS; i++) {
        unknown.values[i] = -1;
    }
    return unknown;
}

timed_result timed_search_find(timed_search *self, gb_query query, const query_limits *limits) {
    limits = limits ? limits : &self->map->task->limits;
    adapter_report *said = &self->means.report;
    said->waited = false;
    prepare_goal(self, &query);
    if (said->waited && self->goal_status == GB_OK && !query.replan &&
        self->work != GB_WORK_PER_QUERY &&
        descriptor_is_built_in(gb_config_descriptor(self->config))) {
        wake_up(self, query, limits);
    }
    said->failure[0] = '\0';
    instructions_prepare();
    int64_t allocations = self->memory.allocations;
    timed_result timed = time_query(self, query, limits);

    /* A count must not depend on which queries came before and left the search room enough. */
    if (instructions_counted() && self->memory.allocations != allocations && !query.replan) {
        gb_counters first = timed.result->counters;
        int64_t first_instructions = timed.instructions;
        timed = time_query(self, query, limits);
        if (timed.result->counters.expanded != first.expanded) { /* it remembered the query */
            timed.instructions = first_instructions;
            self->kept = *timed.result;
            self->kept.counters = first;
            timed.result = &self->kept;
        }
    }
    memcpy(timed.declared.values, gb_planner_counters(self->planner), sizeof timed.declared.values);
    timed.walked = walk_in_time(self->map, query, &timed, limits->time_ns);
    take_solutions(self, query, limits->time_ns, &timed);
    timed.time_ns = said->timed ? said->time_ns : timed.time_ns;
    if (!query.replan && timed.walked.outcome <= GB_NO_PATH) {
        limit_begin_query(limits->time_ns);
        timed.start_estimate = gb_planner_start_estimate(self->planner, &query);
        instance_watch(self->map);
    }
    return timed;
}

const char *timed_search_failure(const timed_search *self) {
    if (self->means.report.failure[0]) {
        return self->means.report.failure;
    }
    return self->goal_status == GB_OK
               ? "returned a value that is not a search's outcome"
               : "stopped, since its heuristic failed to prepare for the goal";
}

bool timed_search_show_patch(timed_search *self, const problem_patch *patch) {
    struct gppc_adapter *entry = self->means.report.gppc_entry;
    if (entry) {
        gppc_show_patch(entry, patch->corner, patch->width, patch->height, patch->letters);
    }
    return entry;
}

gb_status timed_search_update(timed_search *self, const gb_cell *cells, size_t count,
                              int64_t *time_ns, gb_error *error) {
    self->goal = no_goal; /* the heuristic may be created anew */
    int64_t start = begin_preparing(self);
    gb_status status = gb_planner_update(self->planner, cells, count, error);
    if (self->means.report.gppc_entry) {
        gppc_tell_patches(self->means.report.gppc_entry); /* even if they changed no cell */
    }
    *time_ns = end_preparing(self, start);
    return status;
}
