#include "experiment/problem_make.h"
#include "support/inputs.h"

SCRATCH_SUITE(experiment);

#define TINY "problems: [{map: {rows: [\"..S\", \"W..\"]}, queries: corners}]\n"

static const char *labels_of(const char *algorithms) {
    g_autoptr(experiment) parsed =
        parse_experiment(kept(g_strconcat(TINY "algorithms: ", algorithms, NULL)));
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < parsed->algorithm_count; i++) {
        g_string_append_printf(text, "%s%s", i ? " | " : "", parsed->algorithms[i].label);
    }
    return kept(g_string_free(text, FALSE));
}

/* name:variant:map:family of each problem. */
static const char *problems_of(const experiment *source) {
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < source->problem_count; i++) {
        g_autoptr(problem) each = load_problem(source, i);
        g_string_append_printf(text, "%s%s:%s:%s:%s", i ? " | " : "", each->name, each->variant,
                               each->map_name, each->family);
    }
    return kept(g_string_free(text, FALSE));
}

static void write_scenarios(void) {
    shell_ok("mkdir -p 'my [1]/data' 'my [1]/maps' && cd 'my [1]' && for name in b a; do "
             "printf 'height 1\\nwidth 2\\nmap\\n..\\n' >maps/$name.map; "
             "echo \"0 old/$name.map 2 1 0 0 1 0 1\" >data/$name.scen; done");
}

Test(experiment, has_defaults_that_include_a_time_limit) {
    g_autoptr(experiment) parsed = parse_experiment(TINY "algorithms: [idastar]");
    cr_assert_str_eq(parsed->name, "e");
    cr_assert(parsed->seed == 1 && parsed->repetitions == 1 && parsed->verify == VERIFY_AUTO);
    cr_assert_eq(parsed->limits.time_ns, 10000000000);
    cr_assert(parsed->limits.expansions == 0 && parsed->limits.memory_bytes == 0);
}

Test(experiment, a_list_of_seeds_gives_each_the_queries_of_that_seed_alone) {
    const char *rest =
        "\nproblems: [{map: {generate: open}, queries: {random: 9}}]\nalgorithms: astar";
    g_autoptr(experiment) swept = parse_experiment(kept(g_strconcat("seed: [1, 2]", rest, NULL)));
    g_autoptr(experiment) alone = parse_experiment(kept(g_strconcat("seed: 2", rest, NULL)));
    cr_assert_str_eq(problems_of(swept), "open-0:seed=1:open-0:open | open-0:seed=2:open-0:open");
    g_autoptr(problem) first = load_problem(swept, 0);
    g_autoptr(problem) second = load_problem(swept, 1);
    g_autoptr(problem) same = load_problem(alone, 0);
    cr_assert(first->seed != second->seed && second->seed == same->seed);
    assert_point(second->queries[8].goal, same->queries[8].goal.x, same->queries[8].goal.y);
    cr_assert_arr_neq(&first->queries[8].goal, &second->queries[8].goal, sizeof(gb_point));
}

Test(experiment, seeds_follow_from_content_and_names_tell_files_apart) {
    shell_ok("mkdir -p a b/c && printf 'height 1\\nwidth 2\\nmap\\n..\\n' | tee a/m.map >b/c/m.map "
             "&& printf 'height 1\\nwidth 2\\nmap\\n.@\\n' >a/m.txt");
    g_autoptr(experiment) parsed =
        parse_experiment(with_entry("map: [a/m.map, b/c/m.map, a/m.txt], queries: corners"));
    g_autoptr(problem) one = load_problem(parsed, 0);
    g_autoptr(problem) copy = load_problem(parsed, 1);
    g_autoptr(problem) other = load_problem(parsed, 2);
    cr_assert(one->seed == copy->seed && one->seed != other->seed);
    cr_assert_str_eq(kept(g_strjoin(" ", one->map_name, copy->map_name, other->map_name, NULL)),
                     "a/m.map c/m a/m.txt");
}

Test(experiment, longest_keeps_the_queries_with_the_greatest_published_lengths) {
    write_text("m.map", "height 1\nwidth 4\nmap\n....\n");
    write_text("m.scen", "0 m.map 4 1 0 0 3 0 3\n0 m.map 4 1 0 0 1 0 1\n0 m.map 4 1 0 0 2 0 2\n");
    g_autoptr(experiment) parsed = parse_experiment(with_entry("scen: m.scen, longest: 2"));
    g_autoptr(problem) loaded = load_problem(parsed, 0);
    cr_assert(loaded->query_count == 2 && loaded->queries[0].index == 0 &&
              loaded->queries[1].index == 2);
}

Test(experiment, a_problem_from_memory_equals_the_same_in_a_file) {
    const char *rules = "algorithms: astar\nseed: 5\n";
    gb_error error;
    problem_content content = {.name = "m",
                               .width = 3,
                               .height = 1,
                               .letters = (uint8_t *)"...",
                               .queries = &(problem_query){.goal = {2, 0}, .patches_before = 1},
                               .query_count = 1,
                               .patches = &(problem_patch){{1, 0}, 1, 1, (uint8_t *)"@"},
                               .patch_count = 1};
    g_autoptr(experiment) whole = parse_experiment(
        kept(g_strconcat(rules,
                         "problems: {map: {rows: ...}, queries: {from: [0, 0], to: [2, 0], "
                         "changes: {at: [1, 0], rows: '@'}}}",
                         NULL)));
    g_autoptr(problem) loaded = load_problem(whole, 0);
    g_autoptr(problem) made = NULL;
    cr_assert_eq(problem_make_like(loaded, &content, &made, &error), GB_OK);
    cr_assert(loaded->dynamic && loaded->queries[0].patches_before == 1);
    cr_assert(made->content_hash == loaded->content_hash && made->seed == loaded->seed);
}

Test(experiment, reads_every_setting) {
    g_autoptr(experiment) parsed = parse_experiment(
        TINY "algorithms: [astar]\nversion: 1\nname: rooms\nseed: 9\nrepetitions: 5\n"
             "limits: {time: none, expansions: 50000000, memory: 4GiB, preparation: 2min}\n"
             "verify: Path\nterrain: {S: 3, W: free, G: blocked}\ncost_model: enter\n"
             "movement: {connectivity: 8, diagonal_cost: 1.414, corner_cutting: one_blocked}");
    cr_assert_str_eq(parsed->name, "rooms");
    cr_assert(parsed->seed == 9 && parsed->repetitions == 5 && parsed->verify == VERIFY_PATH);
    query_limits limits = {0, 50000000, 4294967296, 120000000000};
    cr_assert_arr_eq(&parsed->limits, &limits, sizeof limits);
    g_autoptr(problem) loaded = load_problem(parsed, 0);
    cr_assert(loaded->movement.diagonal_cost == 1.414 &&
              loaded->movement.corner_cutting == GB_CUT_ONE_BLOCKED);
    cr_assert_eq(gb_terrain_cost(&loaded->terrain, 2, 0), 3);
    cr_assert_str_eq(loaded->rules,
                     "{movement: {connectivity: 8, diagonal_cost: 1.414, corner_cutting: "
                     "one_blocked}, terrain: {G: blocked, S: 3, W: 1}, cost_model: {name: enter}}");
}

Test(experiment, sweeps_multiply_with_the_last_changing_fastest) {
    cr_assert_str_eq(labels_of("[dijkstra, {name: wastar, weight: [1.2, 2], tie_break: [lifo, "
                               "fifo], label: \"W {weight} {tie_break}\"}]"),
                     "dijkstra | W 1.2 lifo | W 1.2 fifo | W 2 lifo | W 2 fifo");
}

Test(experiment, a_heuristic_in_a_sweep_may_have_its_own) {
    cr_assert_str_eq(
        labels_of("{name: astar, heuristic: [{name: landmarks, count: [2, 4]}, zero]}"),
        "astar(heuristic=landmarks(count=2)) | astar(heuristic=landmarks(count=4)) | "
        "astar(heuristic=zero)");
}

Test(experiment, a_list_option_is_swept_only_by_a_list_of_lists) {
    cr_assert_str_eq(labels_of("{name: astar, heuristic: {name: max, of: [octile, zero]}}"),
                     "astar(heuristic=max(of=[octile, zero]))");
    cr_assert_str_eq(labels_of("{name: astar, label: '{heuristic.of}', heuristic: {name: max, of: "
                               "[[octile, zero], [euclidean]]}}"),
                     "[octile, zero] | [euclidean]");
}

Test(experiment, labels_take_defaults_and_keep_other_braces) {
    cr_assert_str_eq(labels_of("{name: astar, label: '{name} {open_list} {{name}} {A} `x` 迷'}"),
                     "astar auto {name} {A} `x` 迷");
}

Test(experiment, an_algorithm_has_its_config_its_settings_and_a_spec_without_sweeps) {
    g_autoptr(experiment) parsed = parse_experiment(
        TINY "algorithms: [{label: 'L{heuristic.count}', weight: 2, name: wastar, heuristic: "
             "{name: landmarks, count: [2, 4]}}]");
    const algorithm *second = &parsed->algorithms[1];
    cr_assert_str_eq(second->spec,
                     "{name: wastar, weight: 2, heuristic: {name: landmarks, count: 4}}");
    cr_assert_eq(second->swept_count, 1);
    cr_assert_str_eq(second->swept->key, "heuristic.count");
    cr_assert_str_eq(second->swept->value, "4");
    cr_assert_eq(gb_config_integer(gb_config_heuristic_at(second->config, "heuristic", 0), "count"),
                 4);
}

Test(experiment, movement_generators_and_cost_models_sweep_into_variants) {
    g_autoptr(experiment) parsed =
        parse_experiment("algorithms: astar\nmovement: {connectivity: [4, 8]}\nproblems:\n"
                         "- {map: {generate: random, width: 5, height: 5, density: [0.1], count: "
                         "2}, queries: corners}\n"
                         "- {name: toll, map: {rows: ['..']}, queries: corners, movement: {},\n"
                         "   cost_model: [mean, {name: freight, label: van, rate: [2, 3]}]}");
    cr_assert_str_eq(problems_of(parsed), "random-0:density=0.1, connectivity=4:random-0:random | "
                                          "random-0:density=0.1, connectivity=8:random-0:random | "
                                          "random-1:density=0.1, connectivity=4:random-1:random | "
                                          "random-1:density=0.1, connectivity=8:random-1:random | "
                                          "toll:cost_model=mean:toll:inline | "
                                          "toll:cost_model=van, cost_model.rate=2:toll:inline | "
                                          "toll:cost_model=van, cost_model.rate=3:toll:inline");
    size_t index = 0;
    gb_error error = {0};
    cr_assert_eq(experiment_find_problem(parsed, "toll", "cost_model=mean", -1, &index, &error),
                 GB_OK);
    cr_assert_eq(index, 4);
    cr_assert_neq(experiment_find_problem(parsed, "toll", NULL, -1, &index, &error), GB_OK);
    assert_contains(error.message, "there are 3 variants");
}

Test(experiment, paths_are_relative_to_the_file_and_repeated_names_are_told_apart) {
    write_scenarios();
    write_text("my [1]/e.yaml", "algorithms: astar\nproblems:\n- {scen: data/*.scen, maps: maps}\n"
                                "- {scen: ./data/a.scen, map: maps/b.map}");
    g_autoptr(experiment) loaded = NULL;
    gb_error error = {0};
    cr_assert_eq(experiment_load("my [1]/e.yaml", &loaded, &error), GB_OK, "%s", error.message);
    cr_assert_str_eq(problems_of(loaded),
                     "data/a.scen::a:maps | data/b.scen::b:maps | data/a.scen#2::b:maps");
}

Test(experiment, a_problem_has_the_same_name_from_any_folder) {
    write_scenarios();
    const char *here = kept(g_get_current_dir());
    const char *whole = kept(g_strconcat(here, "/my [1]/data/a.scen", NULL));
    write_text("my [1]/e.yaml", with_entry("scen: ['%s', ../my*/data/b.scen], maps: maps", whole));
    const char *paths[] = {"my [1]/e.yaml", "./my [1]//e.yaml",
                           kept(g_strconcat(here, "/my [1]/e.yaml", NULL))};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autoptr(experiment) loaded = NULL;
        gb_error error = {0};
        cr_assert_eq(experiment_load(paths[i], &loaded, &error), GB_OK, "%s", error.message);
        cr_assert_str_eq(
            problems_of(loaded),
            kept(g_strconcat(whole, "::a:maps | ../my [1]/data/b.scen::b:maps", NULL)));
    }
}

Test(experiment, a_command_line_cannot_set_a_key_twice) {
    experiment_arguments arguments = {
        .map = "{generate: open}",
        .settings = (const char *[]){"limits: {time: 1s}", "limits: {memory: 1GB}", NULL}};
    experiment *made = NULL;
    gb_error error = {0};
    cr_assert_eq(experiment_from_arguments(&arguments, &made, &error), GB_BAD_INPUT);
    assert_contains(error.message, "'limits' is already set");
}

Test(experiment, a_command_line_gives_a_text_that_parses_to_the_same) {
    write_scenarios();
    experiment_arguments arguments = {
        .scenarios = (const char *[]){"my [1]/data/b.scen", NULL},
        .specs = (const char *[]){"jps", "{name: wastar, weight: [2, 3]}", NULL},
        .settings = (const char *[]){"maps: my [1]/maps", "{seed: 4, every: 2}", NULL}};
    g_autoptr(experiment) made = NULL;
    gb_error error = {0};
    cr_assert_eq(experiment_from_arguments(&arguments, &made, &error), GB_OK, "%s", error.message);
    g_autoptr(experiment) again = parse_experiment(made->text);
    cr_assert(again->seed == 4 && again->algorithm_count == 3);
    cr_assert_str_eq(again->name, "b");
    cr_assert_str_eq(problems_of(again), "my [1]/data/b.scen::b:maps");
}

Test(experiment, the_headers_of_a_plugin_are_inputs_too) {
    write_text("mine.h", "/* one */\n");
    shell_ok("{ cat '%s'; echo '#include \"mine.h\"'; } >mine.c",
             source_path("scenarios/plugins/plain_octile.c"));
    g_autoptr(experiment) before = parse_experiment(TINY "algorithms: astar\nplugins: mine.c");
    write_text("mine.h", "/* two */\n");
    g_autoptr(experiment) after = parse_experiment(TINY "algorithms: astar\nplugins: mine.c");
    cr_assert_eq(after->plugin_count, 2);
    cr_assert_str_eq(after->plugins[1].kind, "header");
    cr_assert_neq(after->plugins[1].hash, before->plugins[1].hash);
}

Test(experiment, utf16_is_kept_as_utf8) {
    write_text("plain.yaml", TINY "algorithms: astar\nname: 迷路\n");
    shell_ok("iconv -f UTF-8 -t UTF-16 plain.yaml >wide.yaml");
    g_autoptr(experiment) loaded = NULL;
    gb_error error = {0};
    cr_assert_eq(experiment_load("wide.yaml", &loaded, &error), GB_OK);
    cr_assert_str_eq(loaded->text, read_text("plain.yaml"));
}

Test(experiment, mistakes_are_located_and_get_a_fix) {
    static const char *const cases[][2] = {
        {"algoritms: [astar]", "e.yaml:2:1: unknown key 'algoritms'; did you mean 'algorithms'?"},
        {"seed: 1", "e.yaml:1:1: the key 'algorithms' is missing"},
        {"algorithms: []", "e.yaml:2:13: 'algorithms' is empty"},
        {"algorithms: [jps+]",
         "e.yaml:2:14: unknown search 'jps+'; did you mean 'jps' or 'jps_plus'?"},
        {"robot: {radius: 1}", "e.yaml:2:1: 'robot' belongs in an entry of 'problems'"},
        {"connectivity: 4", "e.yaml:2:1: 'connectivity' belongs in 'movement'"},
        {"algorithms: [astra]", "e.yaml:2:14: unknown search 'astra'; did you mean 'astar'?"},
        {"algorithms: [{name: wastar, wieght: 2}]", "e.yaml:2:29: wastar: unknown option"},
        {"algorithms: [{name: wastar, weight: 0.5}]", "e.yaml:2:37: "},
        {"algorithms: [{name: wastar, weight: []}]", "e.yaml:2:37: the sweep of 'weight' is empty"},
        {"algorithms: [{astar: {weight: 2}}]", "e.yaml:2:14: the search has no name"},
        {"algorithms: [astar, astar]", "e.yaml:2:21: two algorithms have the label 'astar'"},
        {"algorithms: {name: wastar, weight: [2, 3], label: w}", "e.yaml:2:13: two algorithms"},
        {"algorithms: {name: astar, label: '{wieght}'}",
         "e.yaml:2:34: in the label: astar: unknown"},
        {"algorithms: astar\nversion: 2",
         "e.yaml:3:10: this gridbench reads experiments of version 1"},
        {"algorithms: astar\nseed: [1, x]", "e.yaml:3:11: 'seed' must be a whole number"},
        {"algorithms: astar\nverify: exatc",
         "e.yaml:3:9: unknown verify 'exatc'; did you mean 'exact'?"},
        {"algorithms: astar\nlimits: {time:1s}", "e.yaml:3:10: unknown key 'time:1s'; put a space"},
        {"algorithms: astar\nmovement: {connectivity: 6}", "e.yaml:3:26: unknown connectivity"},
        {"algorithms: astar\nmovement: {connectivity: [4, 4]}",
         "e.yaml:1:12: the sweeps give the variant"},
        {"algorithms: astar\nmovement: {diagonal_cost: 1.41421356}",
         "e.yaml:3:27: 'diagonal_cost'"},
        {"algorithms: astar\nterrain: {S: 0}", "e.yaml:3:14: the cost of 'S' must be a positive"},
        {"algorithms: astar\nterrain: {swamp: 2}", "e.yaml:3:11: 'swamp' is not a map letter"},
        {"algorithms: astar\nplugins: [gone.c]", "e.yaml:3:11: cannot read the plugin 'gone.c'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_refused(kept(g_strconcat(TINY, cases[i][0], NULL)), cases[i][1]);
    }
}

Test(experiment, an_entry_that_cannot_be_meant_is_refused) {
    static const char *const cases[][2] = {
        {"name: x", "neither 'scen' nor 'map'"},
        {"map: {generate: open}", "the map has no queries"},
        {"scen: '*.scen'", "no file matches '*.scen'"},
        {"scen: '**/*.scen'", "** is not supported"},
        {"scen: ~/a.scen", "~ is not expanded"},
        {"scen: data\\a.scen", "separate folders with /"},
        {"scen: .", "Is a directory; name a file in it"},
        {"scen: a, queries: corners", "'queries' cannot be used with 'scen'"},
        {"scen: a, every: 2, sample: 2", "either 'every' or 'sample'"},
        {"map: {generate: maze, density: 0.1}, queries: corners", "unknown key 'density'"},
        {"map: {generate: open, count: [1, 2]}, queries: corners", "'count' must be a whole"},
        {"map: {generate: open}, queries: corners, units: metres", "add `resolution`"},
        {"map: {generate: open}, queries: {from: [0.5, 0], to: [1, 1]}", "in whole cells"},
        {"name: a, map: &m {rows: [.]}, queries: corners}, {name: a, map: *m, queries: corners",
         "two problems have the name 'a'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_contains(refusal(with_entry("%s", cases[i][0])), cases[i][1]);
    }
}
