#include "../support/program.h"
#include "../support/worked_results.h"
#include "analysis/statistics.h"
#include "referee/referee.h"
#include "store/counters.h"

#include <math.h>

SCRATCH_SUITE(summary);

static const char *csv(const char *flags) {
    return shell_ok("gridbench table r.h5 --format csv %s", flags);
}

static double number(const char *text, const char *column, size_t row) {
    return g_ascii_strtod(csv_cell(text, column, row), NULL);
}

/* `slow` expands 10, 20, 30 and 1000 nodes. `quitter` expands half as many, but not the last. */
static void write_with_a_time_out(void) {
    static const int64_t counts[] = {10, 20, 30, 1000};
    worked_results file = worked_begin((const char *[]){"quitter", "slow", "other", NULL});
    worked_problem(&file, "p", "m", "");
    for (int32_t query = 0; query < 4; query++) {
        run_row *row = worked_solved(&file, (row_key){0, query, 0, 0}, counts[query] / 2);
        row->status = query == 3 ? GB_TIME_LIMIT : GB_SOLVED;
        worked_solved(&file, (row_key){0, query, 1, 0}, counts[query]);
        worked_solved(&file, (row_key){0, query, 2, 0}, 53);
    }
    worked_finish(&file, "r.h5", "");
}

Test(summary, a_time_out_is_set_apart_and_does_not_shrink_the_others_sample) {
    write_with_a_time_out();
    const char *rows = csv("--baseline slow");
    assert_cell(rows, "algorithm", 2, "quitter");
    assert_cell(rows, "unanswered", 2, "1");
    assert_cell(rows, "expanded", 0, "265");
    assert_cell(rows, "expanded_ratio", 1, "0.2");
    assert_cell(rows, "expanded_ratio", 2, "0.5");
    const char *text = shell_ok("gridbench table r.h5 --columns solved,expanded");
    assert_contains(text, "53*");
    assert_contains(text, "quitter †     3/4        10\n");
    assert_contains(text, "† quitter did not answer 1 of 4 queries (time limit: 1)");
}

Test(summary, a_wrong_answer_is_not_solved_and_a_true_no_path_is_not_a_gap) {
    worked_results file = worked_begin((const char *[]){"right", "wrong", NULL});
    worked_problem(&file, "p", "m", "");
    worked_solved(&file, (row_key){0, 0, 0, 0}, 8);
    worked_solved(&file, (row_key){0, 0, 1, 0}, 1)->check = 2;
    worked_solved(&file, (row_key){0, 1, 0, 0}, 900)->status = GB_NO_PATH;
    worked_solved(&file, (row_key){0, 1, 1, 0}, 900)->status = GB_NO_PATH;
    worked_finish(&file, "r.h5", "");
    assert_cell(csv(""), "unanswered", 0, "0");
    assert_cell(csv(""), "expanded", 0, "8");
    assert_cell(csv(""), "expanded", 1, "");
    assert_contains(shell_ok("gridbench table r.h5"), "failed on 1 of 2 queries (wrong answer: 1)");
    assert_contains(shell_ok("gridbench table r.h5"), "1 query has no path");
}

Test(summary, a_legal_path_that_is_too_long_counts_in_the_work_but_gets_no_star) {
    worked_results file = worked_begin((const char *[]){"base", "rash", NULL});
    worked_problem(&file, "p", "m", "");
    worked_solved(&file, (row_key){0, 0, 0, 0}, 20);
    worked_solved(&file, (row_key){0, 0, 1, 0}, 10);
    worked_solved(&file, (row_key){0, 1, 0, 0}, 180);
    worked_solved(&file, (row_key){0, 1, 1, 0}, 170)->check = CHECK_BOUND_EXCEEDED;
    worked_finish(&file, "r.h5", "");
    assert_cell(csv("--baseline base"), "expanded", 1, "90");
    assert_cell(csv("--baseline base"), "expanded_ratio", 1, "0.9");
    const char *text = shell_ok("gridbench table r.h5 --columns solved,expanded");
    assert_contains(text, " 90\n");
    assert_contains(text, "† rash broke its promise on 1 of 2 queries");
    cr_assert_null(strstr(text, "did not answer"), "%s", text);
    const char *worst = shell_ok("gridbench table r.h5 --baseline base --worst 1");
    assert_contains(worst, "170†");
    assert_contains(worst, "--label rash --label base");
    assert_contains(csv("--baseline base --worst 1"), ",170,180,");
}

static void write_repeated(int32_t repetitions) {
    worked_results file = worked_begin((const char *[]){"a", NULL});
    worked_problem(&file, "p", "m", "");
    for (int32_t query = 0; query < 8; query++) {
        for (int32_t repetition = 0; repetition < repetitions; repetition++) {
            run_row *row = worked_solved(&file, (row_key){0, query, 0, repetition}, 1 + query);
            row->time_ns *= repetition == 1 ? 1000 : 1;
        }
    }
    worked_finish(&file, "r.h5", "");
}

Test(summary, repetitions_neither_narrow_an_interval_nor_let_an_outlier_in) {
    write_repeated(1);
    const char *once = csv("--intervals --columns expanded");
    write_repeated(9);
    cr_assert_str_eq(csv("--intervals --columns expanded"), once);
    assert_cell(csv(""), "time_ns", 0, "4500");
    cr_assert_lt(number(csv("--intervals"), "time_ns_low", 0), 4000);
    cr_assert_lt(number(csv("--intervals"), "time_ns_high", 0), 9000);
}

/* All queries on map number m expand 100 (m + 1) nodes, and twice that in the second variant. */
static void write_maps(int32_t maps, int32_t queries) {
    worked_results file = worked_begin((const char *[]){"a", "b", NULL});
    for (int32_t variant = 0; variant < 2; variant++) {
        for (int32_t map = 0; map < maps; map++) {
            const char *name = kept(g_strdup_printf("map%d", map));
            int32_t problem = worked_problem(&file, name, name, variant ? "size=9" : "size=10");
            int64_t expanded = (int64_t)100 * (map + 1) * (variant + 1);
            for (int32_t query = 0; query < queries; query++) {
                worked_solved(&file, (row_key){problem, query, 0, 0}, expanded)->bucket = query % 2;
                worked_solved(&file, (row_key){problem, query, 1, 0}, 3 * expanded)->bucket =
                    query % 2;
            }
        }
    }
    worked_finish(&file, "r.h5", "");
}

Test(summary, the_bootstrap_resamples_maps_and_not_their_queries) {
    write_maps(6, 1);
    const char *few = csv("--intervals");
    write_maps(6, 200);
    const char *many = csv("--intervals");
    cr_assert_float_eq(number(many, "expanded_low", 0), number(few, "expanded_low", 0), 1e-6);
    cr_assert_float_eq(number(many, "expanded_high", 0), number(few, "expanded_high", 0), 1e-6);
    cr_assert_gt(number(many, "expanded_high", 0), 500);
    write_maps(4, 200);
    assert_cell(csv("--intervals"), "expanded_low", 0, "");
    assert_contains(shell_ok("gridbench table r.h5 --intervals"), "they need 5 maps");
}

Test(summary, pairing_takes_the_maps_out_of_a_ratio) {
    write_maps(6, 3);
    const char *rows = csv("--baseline a --columns expanded_ratio,speedup:median");
    assert_cell(rows, "expanded_ratio_low", 1, "3");
    assert_cell(rows, "expanded_ratio_high", 1, "3");
    cr_assert_float_eq(number(rows, "speedup_median", 1), 1.0 / 3, 1e-12);
}

Test(summary, rows_are_grouped_filtered_and_put_in_numeric_order) {
    write_maps(2, 3);
    assert_cell(csv(""), "variant", 0, "size=10");
    assert_cell(csv("--by size"), "size", 0, "9");
    assert_cell(csv("--by size"), "expanded", 0, "300");
    assert_cell(csv("--by none"), "expanded", 0, "225");
    assert_cell(csv("--by family"), "queries", 0, "12");
    assert_cell(csv("--by map,bucket -a b"), "queries", 1, "2");
    assert_cell(csv("--by map,bucket -a b"), "expanded", 2, "900");
    assert_cell(csv("--where size=10.0 --where 'map=*1'"), "expanded", 0, "200");
    assert_contains(shell_ok("gridbench table r.h5 --by none"), "Rows pool several variants");
}

Test(summary, preparation_counts_once_for_each_problem) {
    worked_results file = worked_begin((const char *[]){"a", NULL});
    for (int32_t problem = 0; problem < 2; problem++) {
        worked_problem(&file, problem ? "q" : "p", problem ? "q" : "p", "");
        preparation_row row = {.problem = problem,
                               .prepare_ns = problem ? 5000000 : 1000000,
                               .prepare_bytes = 3 << 20,
                               .allocated_bytes = 9 << 20,
                               .process_bytes = -1};
        row_batch_add(file.batch, ROWS_PREPARATIONS, &row);
        for (int32_t query = 0; query < (problem ? 9 : 1); query++) {
            worked_solved(&file, (row_key){problem, query, 0, 0}, 1);
        }
    }
    worked_finish(&file, "r.h5", "");
    assert_cell(csv(""), "prepare_ns", 0, "3000000");
    const char *text = shell_ok("gridbench table r.h5 | tr -s ' '");
    assert_contains(text, "Prepare Prepared Allocated\n");
    assert_contains(text, "(ms) (MiB) (MiB)\n");
    assert_contains(text, "100% 3 3 9\n");
}

Test(summary, a_mistyped_flag_names_its_cause) {
    static const char *const cases[][2] = {{"--by mapp", "'map'"},
                                           {"--where map=map0 --where map=mop1", "'map1'"},
                                           {"--where map", "KEY=VALUE"},
                                           {"--where bucket=77", "nothing matches"},
                                           {"--columns expaned", "'expanded'"},
                                           {"--columns speedup", "--baseline"},
                                           {"--columns time:p100", "p95"},
                                           {"--columns ''", "metric"},
                                           {"--baseline c", "unknown algorithm"},
                                           {"-a c", "unknown algorithm"},
                                           {"--show claims", "no table of claims"},
                                           {"--format xls", "unknown format"}};
    write_maps(2, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        output ran = shell("gridbench table r.h5 %s", cases[i][0]);
        cr_assert_eq(ran.exit_code, 2, "%s", cases[i][0]);
        cr_assert_str_empty(ran.out);
        assert_contains(ran.err, cases[i][1]);
    }
}

/* The expected values are those of scipy.stats.t.ppf. */
Test(summary, students_quantiles_match_scipy) {
    cr_assert_float_eq(student_quantile(0.975, 1), 12.706204736, 1e-7);
    cr_assert_float_eq(student_quantile(0.975, 4), 2.776445105, 1e-7);
    cr_assert_float_eq(student_quantile(0.005, 19), -2.860934606, 1e-7);
    cr_assert_float_eq(student_quantile(0.975, 500), 1.964719837, 1e-7);
}

/* `eager` answers in 1 µs after 12 µs of work for the goal, and `plain` in 4 µs. What `eager` holds
 * is not known. */
static void write_with_goal_work(void) {
    worked_results file = worked_begin((const char *[]){"plain", "eager", "other", NULL});
    worked_problem(&file, "p", "m", "");
    for (int32_t i = 0; i < 3; i++) {
        preparation_row prepared = *(const preparation_row *)row_blank(ROWS_PREPARATIONS);
        prepared.problem = 0;
        prepared.algorithm = i;
        prepared.prepare_ns = prepared.goal_prepare_ns = i == 1 ? 12000 : 0;
        prepared.prepare_bytes = i == 1 ? -1 : 4096 + 1024 * i;
        prepared.heuristic_bytes = i == 1 ? -1 : 2048 + 1024 * i;
        prepared.process_bytes = 900 + i;
        prepared.prepare_disturbed = i == 0;
        row_batch_add(file.batch, ROWS_PREPARATIONS, &prepared);
        run_row *row = worked_solved(&file, (row_key){0, 0, i, 0}, i == 1 ? 1 : 4 + i);
        row->total_time_ns = row->time_ns + prepared.goal_prepare_ns;
        row->disturbed = i == 2;
    }
    worked_finish(&file, "r.h5", "");
}

Test(summary, work_for_goals_counts_in_the_ranking_and_what_is_unknown_is_empty) {
    write_with_goal_work();
    const char *text = shell_ok("gridbench table r.h5 | tr -s ' '");
    assert_contains(text, "\nplain 1/1 4 4 4* 10 100% 0* ");
    assert_contains(text, "\neager 1/1 1* 1 13 10 100% 12");
    assert_contains(text, "did not fit, use gridbench table with --columns");
    assert_contains(text, "shared during a preparation of: plain.");
    assert_contains(text, "Time leaves out a heuristic's work for each goal");
    assert_cell(csv(""), "process_bytes", 1, "901");
    assert_cell(csv(""), "prepare_bytes", 1, "");
    assert_cell(csv("--baseline plain --columns payoff"), "payoff", 1, "inf");
    assert_contains(shell_ok("gridbench plot r.h5 -o p.svg && cat p.svg"), "Total time (µs)");
}

Test(summary, every_format_says_what_qualifies_its_figures) {
    static const char *const formats[] = {"text", "markdown", "latex", "html", "csv", "json"};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        const char *command = "gridbench table r.h5 --columns time --format %s %s 2>&1";
        write_with_a_time_out();
        assert_contains(shell_ok(command, formats[i], ""), "quitter did not answer 1 of 4 queries");
        assert_contains(shell_ok(command, formats[i], "--wide map"), "did not answer 1 of 4");
        write_with_goal_work();
        assert_contains(shell_ok(command, formats[i], ""),
                        "while they were taken: other (1 of 1 queries).");
    }
    write_with_a_time_out();
    assert_contains(shell_ok("gridbench table r.h5 --wide map --columns expanded"), " 10†\n");
    assert_contains(shell_ok("gridbench table r.h5 -a slow --baseline quitter"),
                    "The baseline failed on some queries");
}

Test(summary, a_count_of_maps_says_when_it_skips_copies) {
    worked_results file = worked_begin((const char *[]){"a", NULL});
    for (int32_t i = 0; i < 2; i++) {
        worked_problem(&file, i ? "q" : "p", i ? "copy" : "m", "");
        g_array_index(file.contents->problems, problem_entry, i).map_hash = 7;
        worked_solved(&file, (row_key){i, 0, 0, 0}, 1);
    }
    worked_finish(&file, "r.h5", "");
    assert_cell(csv("--columns maps"), "maps", 0, "1");
    assert_contains(shell_ok("gridbench table r.h5 --columns maps"), "the same cells count as one");
}

Test(summary, a_table_of_times_says_who_took_them) {
    worked_results file = worked_begin((const char *[]){"ours", "own", "piped", NULL});
    catalog_add_counter(file.contents, &(gb_counter){.name = "round_trip_ns", .summary = ""});
    worked_problem(&file, "p", "m", "");
    worked_solved(&file, (row_key){0, 0, 0, 0}, 1);
    worked_solved(&file, (row_key){0, 0, 1, 0}, 1)->declared[0] = 9000;
    worked_solved(&file, (row_key){0, 0, 2, 0}, 9)->declared[0] = 9000;
    worked_finish(&file, "r.h5", "");
    const char *text = shell_ok("gridbench table r.h5 --columns time");
    assert_contains(text, "own clock, and not by gridbench: own.\n");
    assert_contains(text, "includes the pipe: piped.\n");
    cr_assert_null(strstr(shell_ok("gridbench table r.h5 --columns expanded"), "Timed"));
}
