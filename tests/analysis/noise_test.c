#include "../support/program.h"
#include "../support/worked_results.h"

#include <math.h>

SCRATCH_SUITE(noise);

/* `b` takes these multiples of the time of `a`, one for each repetition, on every query. */
static void write_times(const double *factors, int32_t repetitions, bool separate_processes) {
    worked_results file = worked_begin((const char *[]){"a", "b", NULL});
    file.contents->repetitions = repetitions;
    file.contents->separate_processes = separate_processes;
    worked_problem(&file, "p", "m", "");
    for (int32_t query = 0; query < 30; query++) {
        for (int32_t call = 0; call < 2 * repetitions; call++) {
            row_key key = {0, query, call / repetitions, call % repetitions};
            run_row *row = worked_solved(&file, key, 100 + query);
            row->time_ns =
                llround((double)row->time_ns * (key.algorithm ? factors[key.repetition] : 1));
        }
    }
    worked_finish(&file, "r.h5", "claims: [{metric: time, algorithm: b, divided_by: a, above: 1}]");
}

static const char *cell(const char *column) {
    return csv_cell(
        shell_ok("gridbench table r.h5 --baseline a -a b --columns time_ratio,time_p --format csv"),
        column, 0);
}

static const char *verdict(const char *column) {
    return csv_cell(shell_ok("gridbench table r.h5 --show claims --format csv"), column, 0);
}

static bool has_star(void) {
    return strchr(shell_ok("gridbench table r.h5 --columns time"), '*') != NULL;
}

/* The logarithms have a mean of 0.10697 and a standard error of 0.08866, and t(4) is 2.7764. */
Test(noise, what_differs_between_processes_widens_the_interval_of_a_time) {
    write_times((double[]){1.3, 0.9, 1.2, 1.35, 0.9}, 5, true);
    cr_assert_float_eq(g_ascii_strtod(cell("time_ns_ratio_low"), NULL), 1.2 / exp(2.7764 * 0.08866),
                       1e-3);
    cr_assert_gt(g_ascii_strtod(cell("time_ns_p"), NULL), 0.05);
    cr_assert_str_eq(verdict("verdict"), "undecided");
    cr_assert_not(has_star());
}

Test(noise, a_steady_difference_is_told_apart) {
    write_times((double[]){1.1, 1.11, 1.09, 1.1, 1.12}, 5, true);
    cr_assert_gt(g_ascii_strtod(cell("time_ns_ratio_low"), NULL), 1.08);
    cr_assert_lt(g_ascii_strtod(cell("time_ns_p"), NULL), 0.001);
    cr_assert_str_eq(verdict("verdict"), "holds");
    cr_assert(has_star());
}

Test(noise, one_repetition_gives_no_interval_and_settles_only_a_wide_gap) {
    write_times((double[]){1.3}, 1, true);
    cr_assert_str_empty(cell("time_ns_ratio_low"));
    cr_assert_str_empty(cell("time_ns_p"));
    cr_assert_str_eq(verdict("reason"), "too few repetitions");
    cr_assert_not(has_star());
    write_times((double[]){3}, 1, true);
    cr_assert_str_empty(cell("time_ns_ratio_low"));
    cr_assert_str_eq(verdict("verdict"), "holds");
    cr_assert(has_star());
}

Test(noise, the_repetitions_of_an_older_file_shared_a_process_and_count_as_one) {
    write_times((double[]){1.3, 1.3, 1.3, 1.3, 1.3}, 5, false);
    cr_assert_str_empty(cell("time_ns_ratio_low"));
    cr_assert_str_eq(verdict("verdict"), "undecided");
}

Test(noise, work_that_may_have_been_kept_from_earlier_queries_is_never_the_best) {
    worked_results file = worked_begin((const char *[]){"caching", "a", "b", NULL});
    worked_problem(&file, "p", "m", "");
    for (int32_t algorithm = 0; algorithm < 3; algorithm++) {
        worked_solved(&file, (row_key){0, 0, algorithm, 0}, (int64_t)10 * algorithm);
        preparation_row prepared = *(const preparation_row *)row_blank(ROWS_PREPARATIONS);
        prepared.problem = 0;
        prepared.algorithm = algorithm;
        prepared.depends_on_earlier = algorithm == 0;
        row_batch_add(file.batch, ROWS_PREPARATIONS, &prepared);
    }
    worked_finish(&file, "r.h5", "");
    const char *text = shell_ok("gridbench table r.h5 --columns expanded | tr -s ' \n' ' '");
    assert_contains(text, "caching 0 a 10* b 20");
    assert_contains(text, "is not ranked: caching.");
}
