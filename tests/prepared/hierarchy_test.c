/* The hierarchy, its labels and the router on graphs that come from no grid. */
#include "../../algorithms/search/prepared/router.h"
#include "../support/world.h"

enum { NODES = 70 };

#define CEILING ((gb_cost)1 << 58)

TestSuite(hierarchy, .timeout = 240);

typedef struct network {
    gb_cost edges[NODES][NODES], optima[NODES][NODES];
    uint32_t first[NODES + 1], targets[NODES * NODES];
    gb_cost costs[NODES * NODES], back_costs[NODES * NODES];
    gb_graph graph;
} network;

/* Costs of 1 to 3 tie often, and the others need all their bits. Sparse ones fall apart. Half of
 * the networks are directed. */
static network *network_at_random(uint64_t seed) {
    gb_random random = {seed};
    network *net = g_new0(network, 1);
    uint64_t one_in = 2 + gb_random_below(&random, 40);
    uint64_t dearest = seed % 2 ? 3 : CEILING / 128;
    bool directed = seed / 6 % 2;
    uint32_t count = 0;
    for (uint32_t a = 0; a < NODES; a++) {
        for (uint32_t b = a + 1; b < NODES; b++) {
            gb_cost cost = 1 + (gb_cost)gb_random_below(&random, dearest);
            gb_cost back = directed ? 1 + (gb_cost)gb_random_below(&random, dearest) : cost;
            bool apart = gb_random_below(&random, one_in);
            net->optima[a][b] = net->edges[a][b] = apart ? GB_COST_INFINITE : cost;
            net->optima[b][a] = net->edges[b][a] = apart ? GB_COST_INFINITE : back;
        }
        for (uint32_t b = 0; b < NODES; b++) {
            if (a != b && net->edges[a][b] < GB_COST_INFINITE) {
                net->targets[count] = b;
                net->back_costs[count] = net->edges[b][a];
                net->costs[count++] = net->edges[a][b];
            }
        }
        net->first[a + 1] = count;
    }
    for (uint32_t via = 0; via < NODES; via++) {
        for (uint32_t pair = 0; pair < NODES * NODES; pair++) {
            gb_cost *known = &net->optima[pair / NODES][pair % NODES];
            *known = MIN(*known, net->optima[pair / NODES][via] + net->optima[via][pair % NODES]);
        }
    }
    net->graph = (gb_graph){NODES,
                            net->first,
                            net->targets,
                            net->costs,
                            directed ? net->back_costs : NULL,
                            .is_mesh = seed / 12 % 2};
    return net;
}

/* A node's point has its number for x. */
static void expect_route(const network *net, gb_router *router, uint32_t from, uint32_t to) {
    const gb_hierarchy *hierarchy = router->hierarchy;
    router->ends[GB_SOURCES][0] = (gb_end){5, hierarchy->ranks[from]};
    router->ends[GB_TARGETS][0] = (gb_end){7, hierarchy->ranks[to]};
    router->end_counts[GB_SOURCES] = router->end_counts[GB_TARGETS] = 1;
    gb_query query = {.max_expansions = INT64_MAX, .interrupt = &(int){0}};
    gb_counters counters = {0};
    gb_outcome outcome = gb_router_find(router, GB_COST_INFINITE, &query, &counters);
    gb_cost optimum = net->optima[from][to];
    quickly_assert(outcome == (optimum < GB_COST_INFINITE ? GB_SOLVED : GB_NO_PATH), "%u to %u",
                   from, to);
    if (outcome == GB_SOLVED) {
        gb_point points[NODES];
        gb_path path = {points, 0, NODES, NULL};
        gb_router_unpack(router, &path);
        gb_cost walked = 0;
        for (size_t i = 1; i < path.count; i++) {
            walked += net->edges[points[i - 1].x][points[i].x];
        }
        quickly_assert(router->cost == optimum + 12 && walked == optimum &&
                           points[0].x == (int32_t)from && points[path.count - 1].x == (int32_t)to,
                       "%u to %u", from, to);
    }
}

Test(hierarchy, routes_are_shortest_with_no_labels_some_and_all) {
    const size_t budgets[] = {0, 1000, SIZE_MAX};
    for (uint64_t seed = 0; seed < 48; seed++) {
        g_autofree network *net = network_at_random(seed);
        gb_allocator allocator = {0};
        gb_setup setup = {.allocator = &allocator};
        gb_hierarchy hierarchy;
        cr_assert_eq(gb_hierarchy_contract(&hierarchy, &net->graph, UINT64_MAX, &setup), GB_OK);
        cr_assert(gb_hierarchy_label(&hierarchy, budgets[seed % 3], 0, &setup));
        cr_expect_eq((hierarchy.labelled > 0) + (hierarchy.labelled == NODES), (int)(seed % 3));
        gb_point points[NODES];
        for (uint32_t rank = 0; rank < NODES; rank++) {
            points[rank] = (gb_point){(int32_t)hierarchy.nodes[rank], 0};
        }
        gb_router router;
        cr_assert(gb_router_create(&router, &hierarchy, points, CEILING));
        for (uint32_t pair = 0; pair < NODES * NODES; pair++) {
            expect_route(net, &router, pair / NODES, pair % NODES);
        }
        gb_router_destroy(&router);
        gb_hierarchy_destroy(&hierarchy);
        cr_expect_eq(allocator.live, 0);
    }
}

Test(hierarchy, a_contraction_gives_up_when_its_work_is_spent) {
    g_autofree network *net = network_at_random(1);
    gb_allocator allocator = {0};
    gb_hierarchy hierarchy;
    cr_expect_eq(
        gb_hierarchy_contract(&hierarchy, &net->graph, 10, &(gb_setup){.allocator = &allocator}),
        GB_FINDING);
    gb_hierarchy_destroy(&hierarchy);
    cr_expect_eq(allocator.live, 0);
}
