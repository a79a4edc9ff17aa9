#include "referee/referee.h"
#include "support/exported.h"
#include "support/worked_results.h"

#include <math.h>

SCRATCH_SUITE(export);

static void write_two_rows(const char *label) {
    worked_results worked = worked_begin((const char *[]){label, NULL});
    worked_problem(&worked, "a.scen", "a", "density=0.2");
    run_row *solved = worked_solved(&worked, (row_key){0, 7, 0, 0}, 5000000000);
    solved->start = (gb_point){1, 2};
    solved->goal = (gb_point){3, 4};
    solved->cost = 2 * sqrt(2);
    solved->steps = 2;
    run_row_set_published(solved, "2.80");
    run_row crashed = run_row_blank((row_key){0, 8, 0, 1});
    crashed.status = GB_CRASHED;
    crashed.check = CHECK_UNCHECKED;
    row_batch_add(worked.batch, ROWS_RUNS, &crashed);
    worked_finish(&worked, "r.h5", "name: two\n");
}

Test(export, csv_has_names_for_indices_and_nothing_for_what_is_missing) {
    write_two_rows("jps");
    assert_text(
        shell_ok("gridbench export r.h5 | cut -d, -f1-27"),
        "problem,variant,query,map,family,bucket,start_x,start_y,goal_x,goal_y,algorithm,"
        "repetition,status,check,cost,optimal_cost,published_cost,length,steps,expanded,"
        "generated,reopened,scanned,peak_open,memory_bytes,time_ns,instructions\n"
        "a.scen,density=0.2,7,a,worked,2,1,2,3,4,jps,0,solved,ok,2.82842712474619,10,2.80,10,"
        "2,5000000000,,,,,,5000000000000,\n"
        "a.scen,density=0.2,8,a,worked,,0,0,0,0,jps,1,crashed,unchecked,,,,,,,,,,,,,\n");
}

Test(export, a_published_length_is_printed_as_it_was_written) {
    static const char *const lengths[] = {"0",      "-1",          "7.00", "3.41421356",
                                          "1004.5", "1.23457e+06", ""};
    worked_results worked = worked_begin((const char *[]){"jps", NULL});
    worked_problem(&worked, "a.scen", "a", "");
    for (int32_t i = 0; i < (int32_t)G_N_ELEMENTS(lengths); i++) {
        run_row_set_published(worked_solved(&worked, (row_key){.query = i}, 1), lengths[i]);
    }
    worked_finish(&worked, "r.h5", "");
    assert_text(exported("r.h5", "published_cost"),
                "0\n-1\n7.00\n3.41421356\n1004.5\n1.23457e+06\n\n");
}

Test(export, a_label_is_no_formula_in_csv_and_is_unchanged_in_json) {
    write_two_rows("=1+1, \"路\"");
    assert_contains(shell_ok("gridbench export r.h5"), ",\"'=1+1, \"\"路\"\"\",");
    assert_contains(shell_ok("gridbench export r.h5 --format JSON"),
                    "\"algorithm\": \"=1+1, \\\"路\\\"\"");
}

Test(export, the_experiment_comes_back_with_a_warning_for_an_input_that_changed) {
    const char *text = "# mine\nproblems: [{map: a.map, queries: corners}]\nalgorithms: [astar]\n";
    write_text("e.yaml", text);
    write_text("a.map", "type octile\nheight 1\nwidth 3\nmap\n...\n");
    shell_ok("gridbench run e.yaml");
    output same = shell("mkdir elsewhere && cd elsewhere && gridbench export ../e.h5 --experiment");
    cr_assert_str_eq(same.out, text);
    cr_assert_null(strstr(same.err, "warning"), "%s", same.err);

    write_text("a.map", "type octile\nheight 1\nwidth 3\nmap\n.@.\n");
    assert_contains(shell("gridbench export e.h5 --experiment").err, "a.map has changed");
    assert_contains(shell("rm a.map; gridbench export e.h5 --experiment").err, "is not found");
}

Test(export, a_partial_file_says_so) {
    worked_results worked = worked_begin((const char *[]){"jps", NULL});
    worked.contents->partial = 1;
    worked_finish(&worked, "r.h5", "");
    output run = shell("gridbench export r.h5 --format json");
    cr_assert_eq(run.exit_code, 0);
    cr_assert_str_eq(run.out, "[\n]\n");
    assert_contains(run.err, "r.h5 is partial");
}

Test(export, a_misspelt_table_gets_a_suggestion) {
    write_two_rows("jps");
    output run = shell("gridbench export r.h5 --table journey");
    cr_assert_eq(run.exit_code, 2);
    assert_contains(run.err, "journeys");
}
