/* The trial service as a client in this process sees it. */
#include "support/inputs.h"
#include "trial/service.h"

SCRATCH_SUITE(client);

static const char two_maps[] =
    "problems:\n"
    "  - {map: {rows: ['....']}, queries: [{from: [0, 0], to: [3, 0]}]}\n"
    "  - {map: {rows: ['.@.', '...']}, queries: [{from: [0, 0], to: [2, 0]}]}\n"
    "algorithms: [dijkstra]\n";

static gb_status load_again(void *user, size_t number, const void *bytes, size_t size,
                            problem **made, gb_error *error) {
    (void)bytes, (void)size;
    return problem_load(user, number, made, error);
}

Test(client, a_query_gives_its_row_its_path_and_its_steps_on_each_map) {
    g_autoptr(experiment) source = parse_experiment(two_maps);
    g_autoptr(service) asked = service_create(&(service_definition){.source = source,
                                                                    .search = source->algorithms,
                                                                    .make_problem = load_again,
                                                                    .user = source});
    const double costs[] = {3, 4};
    for (size_t i = 0; i < G_N_ELEMENTS(costs); i++) {
        g_autoptr(problem) task = load_problem(source, i);
        service_load(asked, &(service_problem){.task = task, .takes_any_child = true, .number = i});
        g_auto(service_reply) reply = {0};
        gb_error error = {0};
        ask_options options = {.shown = {.most_steps = 100}};
        cr_assert_eq(service_ask(asked, task->queries, options, &reply, &error), GB_OK);
        cr_assert_eq(reply_row(&reply)->cost, costs[i]);
        cr_assert_eq(reply_row(&reply)->optimal_cost, costs[i]);
        cr_assert_eq(recording_path(&reply.shown).count, (size_t)costs[i] + 1);
        const GArray *steps = reply.shown.parts[PART_STEPS];
        int64_t expansions = 0;
        for (guint step = 0; step < steps->len; step++) {
            expansions += g_array_index(steps, search_step, step).type == GB_EVENT_EXPAND;
        }
        cr_assert_eq(expansions, reply_row(&reply)->counters.expanded);
        service_unload(asked);
    }
}

static gb_status add_width_or_die(const service_definition *definition, const instance *map,
                                  GByteArray *bytes, gb_error *error) {
    (void)definition, (void)error;
    if (bytes->len == 0) {
        _Exit(7);
    }
    bytes->data[0] += (guint8)map->grid->width;
    return GB_OK;
}

Test(client, a_call_that_dies_says_how_and_the_next_gets_a_new_child) {
    g_autoptr(experiment) source = parse_experiment(two_maps);
    g_autoptr(problem) task = load_problem(source, 0);
    g_autoptr(service) asked = service_create(&(service_definition){.source = source});
    service_load(asked, &(service_problem){.task = task});
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    gb_error error = {0};
    fault died;
    cr_assert_eq(service_call(asked, add_width_or_die, bytes, &died, &error), GB_OK);
    cr_assert_str_eq(died.reason, "exited with status 7");
    g_byte_array_append(bytes, &(guint8){10}, 1);
    cr_assert_eq(service_call(asked, add_width_or_die, bytes, &died, &error), GB_OK);
    cr_assert_eq(died.outcome, GB_SOLVED);
    cr_assert_eq(bytes->data[0], 14);
}
