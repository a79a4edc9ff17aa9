/* A program of the first release. It is linked with plugins.c, and registers none of that. */
#include <gridbench/gridbench.h>
#include <inttypes.h>
#include <stdio.h>

extern const gb_descriptor *const gb_plugin[];

static gb_error error;

static void must(gb_status status) {
    if (status != GB_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
}

static void count_event(void *user, const gb_event *event) {
    *(int *)user += event->type == GB_EVENT_EXPAND;
}

static const gb_result *ask(gb_planner *planner, const gb_grid *grid, bool replan) {
    int traced = 0;
    gb_query query = gb_query_between((gb_point){0, 0}, (gb_point){5, 0});
    query.replan = replan;
    query.trace = count_event;
    query.trace_user = &traced;
    const gb_result *result = gb_planner_find(planner, &query);
    printf("  outcome %d, cost %.4f, %zu cells, expanded %" PRId64 ", scanned %" PRId64
           ", traced %d\n",
           result->outcome, gb_cost_in_steps(grid, result->cost), result->path.count,
           result->counters.expanded, result->counters.scanned, traced);
    return result;
}

/* Finds a path and smooths it, then opens a gap in the wall and asks again. */
static void cross(const gb_descriptor *search, gb_config *heuristic, const gb_config *cost_model) {
    uint8_t letters[] = "...@.."
                        "...@.."
                        ".@.@.."
                        "......";
    gb_terrain terrain = {.width = 6, .height = 4, .letters = letters};
    terrain.costs['.'] = 1;
    terrain.may_appear['.'] = true;
    gb_grid_definition definition = gb_grid_definition_default(&terrain);
    definition.cost_model = cost_model;
    gb_grid *grid = NULL;
    must(gb_grid_create(&definition, &grid, &error));

    gb_config *config = gb_config_create(search);
    if (heuristic) {
        must(gb_config_set_heuristic(config, "heuristic", heuristic, &error));
    }
    printf("%s: same descriptor %d, bound %g\n", search->name,
           gb_config_descriptor(config) == search, gb_search_bound(config, grid));
    gb_allocator allocator = {0};
    gb_planner *planner = NULL;
    gb_smoother *smoother = NULL;
    must(gb_planner_create(config, grid, &allocator, 1, &planner, &error));
    must(gb_smoother_create(NULL, grid, &allocator, &smoother, &error));
    const gb_curve *curve = gb_smooth(smoother, &ask(planner, grid, false)->path);
    printf("  %zu waypoints, %zu points\n", curve->waypoint_count, curve->count);

    gb_cell gap = gb_grid_cell(grid, (gb_point){3, 1});
    letters[gap] = '.';
    must(gb_grid_update(grid, &gap, 1, &error));
    must(gb_planner_update(planner, &gap, 1, &error));
    ask(planner, grid, true);

    gb_smoother_destroy(smoother);
    gb_planner_destroy(planner);
    printf("  %zu bytes left\n", allocator.live);
    gb_config_destroy(config);
    gb_grid_destroy(grid);
}

int main(void) {
    gb_registry *registry = gb_registry_create();
    static const char *const names[] = {"astar", "jps", "dstar_lite"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        cross(gb_registry_find(registry, GB_SEARCH, names[i], &error), NULL, NULL);
    }
    gb_config *toll = gb_config_create(gb_plugin[2]);
    cross(gb_plugin[0], gb_config_create(gb_plugin[1]), toll);
    gb_config_destroy(toll);
    gb_registry_destroy(registry);
}
