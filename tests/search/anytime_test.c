/* ARA*'s solutions, and what a planner keeps of them. */
#include "../support/world.h"

#include <math.h>
#include <string.h>

TestSuite(anytime, .timeout = 120);

typedef struct subject {
    world place;
    gb_config *config;
    gb_planner *planner;
    gb_query query;
} subject;

static void open_subject(subject *self, uint64_t seed, const char *search, const char *settings) {
    gb_random random = {seed};
    world_scatter(&self->place, &random, 30, 24, seed % 2 ? "." : "...239");
    world_vary_movement(&self->place, &random);
    quickly_assert(world_open(&self->place), "the grid was refused");
    self->config = config_named(GB_SEARCH, search, settings);
    gb_error error;
    quickly_assert(
        gb_planner_create(self->config, self->place.grid, NULL, 1, &self->planner, &error) == GB_OK,
        "%s", error.message);
    gb_point start = world_point(&self->place, &random);
    self->query = gb_query_between(start, world_point(&self->place, &random));
}

static void close_subject(subject *self) {
    gb_planner_destroy(self->planner);
    gb_config_destroy(self->config);
    world_close(&self->place);
}

/* Holds each solution to the referee, and returns their number. */
static size_t check_solutions(subject *self, double first_bound) {
    gb_query query = self->query;
    double optimum = NAN;
    referee_optimum(self->place.judge, query.start, query.goal, &optimum, NULL);
    const gb_solution *last = NULL;
    size_t count = 0;
    for (const gb_solution *each; (each = gb_planner_solution(self->planner, count)); count++) {
        gb_result alone = {GB_SOLVED, each->cost,
                           .path = {(gb_point *)each->points, .count = each->count}};
        walk walked = referee_walk(self->place.judge, query.start, query.goal, &alone,
                                   self->place.grid->unit);
        bool improves = !last || (each->cost <= last->cost && each->bound <= last->bound &&
                                  (each->cost < last->cost || each->bound < last->bound) &&
                                  each->expanded >= last->expanded);
        quickly_assert(walk_is_legal_path(&walked) && improves && each->bound <= first_bound &&
                           !cost_exceeds(walked.cost, each->bound * optimum),
                       "solution %zu: %s", count, world_text(&self->place, self->config));
        last = each;
    }
    return count;
}

Test(anytime, arastar_improves_within_its_bounds_down_to_the_optimum) {
    static const char *const settings[] = {"", "step=0.1", "weight=2.5 step=7",
                                           "heuristic=landmarks", "heuristic=zero"};
    size_t several = 0;
    for (uint64_t seed = 0; seed < 400; seed++) {
        subject self;
        open_subject(&self, seed, "arastar", settings[seed % G_N_ELEMENTS(settings)]);
        const gb_result *result = gb_planner_find(self.planner, &self.query);
        world_judge(&self.place, self.config, &self.query, result);
        size_t count = check_solutions(&self, 3);
        const gb_solution *last = count ? gb_planner_solution(self.planner, count - 1) : NULL;
        quickly_assert(result->outcome == GB_SOLVED
                           ? last && last->bound == 1 && last->cost == result->cost
                           : !last,
                       "%s", world_text(&self.place, self.config));
        several += count > 2;
        close_subject(&self);
    }
    cr_expect_gt(several, 50);
}

Test(anytime, the_first_round_is_weighted_astar) {
    size_t different = 0;
    for (uint64_t seed = 0; seed < 200; seed++) {
        subject both[2];
        open_subject(&both[0], seed, "arastar", "weight=2");
        open_subject(&both[1], seed, "wastar", "weight=2");
        gb_planner_find(both[0].planner, &both[0].query);
        const gb_result *twin = gb_planner_find(both[1].planner, &both[1].query);
        const gb_solution *first = gb_planner_solution(both[0].planner, 0);
        quickly_assert(twin->outcome != GB_SOLVED || first->expanded <= twin->counters.expanded,
                       "%s", world_text(&both[0].place, both[0].config));
        different += first && first->expanded != twin->counters.expanded;
        close_subject(&both[0]);
        close_subject(&both[1]);
    }
    cr_expect_lt(different, 20, "only nodes that tie with the goal are left out");
}

Test(anytime, a_limit_keeps_the_best_path_and_more_expansions_never_make_it_worse) {
    size_t kept = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        subject self;
        open_subject(&self, seed, "arastar", "");
        int64_t all = gb_planner_find(self.planner, &self.query)->counters.expanded;
        gb_cost before = GB_COST_INFINITE;
        for (int64_t limit = 1; limit < all; limit += 1 + all / 20) {
            self.query.max_expansions = limit;
            const gb_result *result = gb_planner_find(self.planner, &self.query);
            size_t count = check_solutions(&self, INFINITY);
            const gb_solution *last = count ? gb_planner_solution(self.planner, count - 1) : NULL;
            gb_cost cost = last ? last->cost : GB_COST_INFINITE;
            quickly_assert(result->outcome == GB_EXPANSION_LIMIT && cost <= before &&
                               result->cost == (last ? cost : -1) &&
                               result->path.count == (last ? last->count : 0),
                           "%s", world_text(&self.place, self.config));
            before = cost;
            kept += count > 0;
        }
        close_subject(&self);
    }
    cr_expect_gt(kept, 100);
}

/* From 0,0 to 1,0 on an open square: straight, then by a detour, and then it gives up. */
static gb_outcome report_twice(void *state, const gb_query *query, gb_result *result) {
    const gb_grid *grid = ((const gb_setup *)state)->grid;
    gb_path_append(&result->path, query->start);
    gb_path_append(&result->path, query->goal);
    result->cost = grid->unit;
    gb_report_solution(query, result, 4);
    result->path.points[1] = (gb_point){0, 1};
    gb_path_append(&result->path, query->goal);
    result->cost = grid->unit + grid->cheapest[GB_NORTH_EAST];
    gb_report_solution(query, result, INFINITY);
    return GB_TIME_LIMIT;
}

static int64_t tick(void *user) {
    return ++*(int64_t *)user;
}

Test(anytime, the_cheapest_path_is_kept_and_not_the_last) {
    static const gb_search search = {GB_SEARCH_INFO("twice", "reports twice", NULL),
                                     .find = report_twice};
    subject self = {.config = gb_config_create(&search.info)};
    world_draw(&self.place, "../..");
    cr_assert(world_open(&self.place));
    cr_assert_eq(gb_planner_create(self.config, self.place.grid, NULL, 1, &self.planner, NULL),
                 GB_OK);
    int64_t now = 10;
    gb_planner_set_clock(self.planner, tick, &now);
    self.query = gb_query_between((gb_point){0, 0}, (gb_point){1, 0});
    const gb_result *result = gb_planner_find(self.planner, &self.query);
    cr_expect_eq(result->outcome, GB_TIME_LIMIT);
    cr_expect_eq(result->cost, self.place.grid->unit);
    cr_expect(result->path.count == 2 && result->path.points[1].x == 1);
    cr_expect_eq(gb_planner_solution(self.planner, 1)->time, 12);
    cr_expect_eq(gb_planner_solution(self.planner, 1)->expanded, -1);
    cr_expect_null(gb_planner_solution(self.planner, 2));
    close_subject(&self);
}
