#include "support/program.h"
#include "support/world.h"

static double nothing(void *state, gb_point from, gb_point to) {
    (void)state;
    (void)from;
    (void)to;
    return 0;
}

static const gb_heuristic valid = {.info = GB_HEURISTIC_INFO("mine", "a test", NULL),
                                   .estimate = nothing};

static void assert_refused(gb_heuristic heuristic, const char *reason) {
    gb_registry *registry = gb_registry_create();
    gb_error error = {0};
    cr_assert_eq(gb_registry_add(registry, &heuristic.info, &error), GB_BAD_INPUT);
    assert_contains(error.message, reason);
    gb_registry_destroy(registry);
}

Test(registry, refuses_a_faulty_descriptor_with_the_reason) {
    gb_heuristic faulty = valid;
    faulty.info.abi_version++;
    assert_refused(faulty, "ABI version");
    faulty = valid;
    faulty.info.name = "astar";
    assert_refused(faulty, "taken by a search");
    faulty.info.name = "My Own";
    assert_refused(faulty, "lower-case");
    faulty = valid;
    faulty.estimate = NULL;
    assert_refused(faulty, "exactly one of");
    faulty = valid;
    faulty.info.options =
        (gb_option[]){{"k", GB_OPTION_INTEGER, "k", "0", .minimum = 1, .maximum = 9}, {0}};
    assert_refused(faulty, "k must be from 1 to 9");
    faulty.info.options = (gb_option[]){{.name = "label", .summary = ""}, {0}};
    assert_refused(faulty, "reserved");
}

Test(registry, a_wrong_name_gets_a_suggestion_or_its_real_kind) {
    gb_error error = {0};
    cr_assert_null(gb_registry_find(builtin_registry(), GB_SEARCH, "Djikstra", &error));
    assert_contains(error.message, "did you mean 'dijkstra'?");
    cr_assert_null(gb_registry_find(builtin_registry(), GB_SEARCH, "octile", &error));
    assert_contains(error.message, "is a heuristic, not a search");
}

Test(config, takes_only_whole_well_formed_values) {
    static const char *const bad[][2] = {
        {"weight", "12abc"}, {"weight", ""},       {"weight", "nan"},     {"weight", "0x2"},
        {"weight", "1,5"},   {"weight", "0.5"},    {"weight", "1e999"},   {"max_nodes", "1.5"},
        {"reopen", "flase"}, {"tie_break", "lif"}, {"heuristic", "zero"}, {"wieght", "2"},
    };
    gb_config *config =
        config_named(GB_SEARCH, "wastar", "weight=2 tie_break=HIGH_G max_nodes=1e3");
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++) {
        cr_assert_eq(gb_config_set(config, bad[i][0], bad[i][1], NULL), GB_BAD_INPUT, "%s",
                     bad[i][1]);
    }
    gb_config *copy = gb_config_copy(config);
    gb_config_destroy(config);
    cr_assert_eq(gb_config_number(copy, "weight"), 2);
    cr_assert_eq(gb_config_integer(copy, "max_nodes"), 1000);
    cr_assert_str_eq(gb_config_text(copy, "tie_break"), "high_g");
    cr_assert_str_eq(gb_config_text(copy, "reopen"), "auto");
    cr_assert(gb_config_is_set(copy, "weight") && !gb_config_is_set(copy, "reopen"));
    gb_config_destroy(copy);
}

Test(random, gives_the_published_numbers_of_splitmix64) {
    gb_random random = {0};
    cr_assert_eq(gb_random_next(&random), 0xE220A8397B1DCDAFU);
    cr_assert_eq(gb_random_next(&random), 0x6E789E6AA1B965F4U);
}
