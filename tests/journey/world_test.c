#include "../support/program.h"
#include "journey/sensor.h"

SCRATCH_SUITE(world);

static experiment *source;
static problem *task;
static world *outside;

static void end(void) {
    g_clear_pointer(&outside, world_destroy);
    g_clear_pointer(&task, problem_destroy);
    g_clear_pointer(&source, experiment_destroy);
}

#define OPEN_MAP "generate: open, width: 40, height: 40"

static void begin(const char *map, const char *journey) {
    g_autofree char *text =
        g_strdup_printf("terrain: {m: 4, D: 1}\nalgorithms: [astar]\nproblems:\n"
                        "- {map: {%s}, queries: [{from: [0, 0], to: [1, 0]}], journey: {%s}}",
                        map, journey);
    gb_error error = {0};
    cr_assert_eq(experiment_parse(text, "test.yaml", ".", &source, &error), GB_OK, "%s",
                 error.message);
    cr_assert_eq(problem_load(source, 0, &task, &error), GB_OK, "%s", error.message);
    outside = world_create(task);
    gb_point corner = {task->terrain.width - 1, task->terrain.height - 1};
    world_begin(outside, 1, (gb_point){0, 0}, corner);
}

/* How many cells of a rectangle differ from the problem's map. */
static int altered(int32_t left, int32_t top, int32_t right, int32_t bottom) {
    int count = 0;
    for (int32_t y = top; y <= bottom; y++) {
        for (int32_t x = left; x <= right; x++) {
            size_t cell = (size_t)y * (size_t)task->terrain.width + (size_t)x;
            count += world_terrain(outside)->letters[cell] != task->terrain.letters[cell];
        }
    }
    return count;
}

Test(world, obstacles_keep_their_number_and_shape_and_spare_the_agent_and_the_goal) {
    begin(OPEN_MAP, "changes: obstacles, count: 12, size: 3");
    for (int step = 0; step < 300; step++) {
        g_autofree uint8_t *before = g_memdup2(world_terrain(outside)->letters, 1600);
        world_advance(outside, (gb_point){0, 0});
        cr_assert_eq(altered(0, 0, 39, 39), 12 * 9);
        cr_assert_eq(altered(0, 0, 0, 0) + altered(39, 39, 39, 39), 0);
        int differences = 0;
        for (size_t cell = 0; cell < 1600; cell++) {
            differences += before[cell] != world_terrain(outside)->letters[cell];
        }
        cr_assert(differences > 0 && differences <= 12 * 6, "each moves by one cell");
    }
    end();
}

Test(world, changes_happen_in_their_place) {
    begin(OPEN_MAP, "changes: obstacles, place: near_agent, radius: 3, count: 5");
    world_advance(outside, (gb_point){20, 10});
    cr_assert(altered(17, 7, 23, 13) == 5 && altered(0, 0, 39, 39) == 5);
    end();
    begin(OPEN_MAP, "changes: costs, letters: m, place: near_goal, radius: 3, count: 1");
    for (int step = 0; step < 50; step++) {
        world_advance(outside, (gb_point){20, 10});
        cr_assert(altered(36, 36, 39, 39) == 1 && altered(0, 0, 39, 39) == 1);
    }
    end();
}

Test(world, a_fractional_rate_skips_steps_and_until_ends_the_changes) {
    begin(OPEN_MAP, "changes: obstacles, count: 1, rate: 0.25, until: 40");
    for (int step = 1; step <= 60; step++) {
        world_advance(outside, (gb_point){0, 0});
        cr_assert_eq(world_written(outside)->len > 0, step % 4 == 0 && step <= 40);
        cr_assert_eq(world_worth_waiting(outside, 0), step < 40);
    }
    end();
}

#define TWO_DOORS "rows: ['...@...', '...D...', '...@...', '...D...', '...D...', '...@...']"

Test(world, doors_are_gaps_in_walls_or_marked_cells) {
    begin(TWO_DOORS, "changes: doors");
    cr_assert_eq(task->journey->door_count, 1);
    cr_assert_arr_eq(task->journey->doors, (&(rectangle){{3, 1}, {3, 1}}), sizeof(rectangle));
    end();
    const rectangle both[] = {{{3, 1}, {3, 1}}, {{3, 3}, {3, 4}}};
    const char *const journeys[] = {"changes: doors, size: 2", "changes: doors, letters: D"};
    for (size_t i = 0; i < 2; i++) {
        begin(TWO_DOORS, journeys[i]);
        cr_assert_eq(task->journey->door_count, 2);
        cr_assert_arr_eq(task->journey->doors, both, sizeof both);
        end();
    }
}

Test(world, doors_shut_whole_and_open_again) {
    begin(TWO_DOORS, "changes: doors, letters: D, count: 1");
    int times_with[4] = {0};
    for (int step = 0; step < 100; step++) {
        world_advance(outside, (gb_point){0, 0});
        cr_assert_neq(altered(3, 3, 3, 4), 1);
        times_with[altered(0, 0, 6, 5)]++;
    }
    cr_assert(times_with[0] && times_with[1] && times_with[2] && !times_with[3]);
    end();
}

static int count_seen(const gb_point *stood, size_t count) {
    g_autofree uint8_t *seen = sensor_coverage(task, stood, count);
    int total = 0;
    for (int32_t cell = 0; cell < task->terrain.width * task->terrain.height; cell++) {
        total += seen[cell];
    }
    return total;
}

Test(world, the_sensor_sees_a_disc) {
    begin(OPEN_MAP, "known: none, sensor_range: 2");
    cr_assert_eq(count_seen(&(gb_point){20, 20}, 1), 21);
    cr_assert_eq(count_seen(&(gb_point){39, 0}, 1), 8);
    end();
}

Test(world, a_partly_known_map_has_about_its_share) {
    begin("generate: open, width: 400, height: 400", "known: 0.3");
    cr_assert_float_eq(count_seen(NULL, 0) / 160000.0, 0.3, 0.03);
    end();
}
