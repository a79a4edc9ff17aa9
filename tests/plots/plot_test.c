#include "store/writer.h"
#include "support/exported.h"

#include <math.h>

SCRATCH_SUITE(plot);

enum { QUERIES = 9 };

typedef struct made_up {
    const char *const *labels;
    int64_t slowness;    /* multiplies every time; with 0, instructions are counted instead */
    bool last_times_out; /* the last algorithm, on the last query */
} made_up;

static void describe(catalog *contents, made_up given) {
    static const char *const weights[] = {"1", "2", "4"};
    problem_entry problem = {.name = "p", .variant = "", .map = "m", .family = "f"};
    g_array_append_val(contents->problems, problem);
    catalog_describe_run(contents, 0, 1, 1);
    for (int32_t a = 0; given.labels[a]; a++) {
        algorithm_entry algorithm = {given.labels[a], "wastar", "wastar"};
        g_array_append_val(contents->algorithms, algorithm);
        setting_entry weight = {a, "weight", weights[a % 3], 1};
        g_array_append_val(contents->algorithm_settings, weight);
    }
}

/* For n from 1 to 9, algorithm a (from 1) expands 10 a n nodes in a n microseconds. The optimum is
 * 5 n, and its path costs a - 1 tenths more. */
static void write_results(const char *path, made_up given) {
    g_autoptr(catalog) contents = catalog_create();
    describe(contents, given);
    g_autoptr(results_writer) writer = NULL;
    cr_assert_eq(results_writer_create(path, contents, &writer, NULL), GB_OK);
    for (int32_t n = 1; n <= QUERIES; n++) {
        for (int32_t a = 1; given.labels[a - 1]; a++) {
            run_row row = run_row_blank((row_key){0, n - 1, a - 1, 0});
            bool stopped = given.last_times_out && n == QUERIES && !given.labels[a];
            row.status = stopped ? GB_TIME_LIMIT : GB_SOLVED;
            row.check = stopped;
            row.bucket = n;
            row.optimal_cost = 5 * n;
            row.cost = stopped ? NAN : row.optimal_cost * (1 + 0.1 * (a - 1));
            row.counters.expanded = (int64_t)10 * a * n;
            row.time_ns = given.slowness ? given.slowness * 1000 * a * n : -1;
            row.instructions = given.slowness ? -1 : (int64_t)700 * a * n;
            cr_assert_eq(results_writer_add(writer, ROWS_RUNS, &row, NULL), GB_OK);
        }
    }
    cr_assert_eq(results_writer_finish(writer, NULL), GB_OK);
}

static const char *const two[] = {"one", "two", NULL};

/* The chosen columns of the plot's data, a row after each semicolon. */
static const char *plotted(const char *arguments, const char *columns) {
    return shell_ok("gridbench plot %s -o p.svg --keep-script && tail -n +2 p-data.csv | "
                    "cut -d, -f%s | tr '\\n' ';'",
                    arguments, columns);
}

Test(plot, bars_are_means_in_the_unit_on_their_axis) {
    write_results("r.h5", (made_up){two, 1, false});
    cr_assert_str_eq(plotted("r.h5", "1-3,6"), "1,1,50,one;1,2,100,two;2,1,5,one;2,2,10,two;");
    assert_contains(read_text("p.svg"), "Expanded (nodes)");
    assert_contains(read_text("p.svg"), "Time (µs)");
    cr_assert_str_eq(plotted("r.h5 --metric time --baseline two", "3"), "2;1;");
    cr_assert_str_eq(plotted("r.h5 --metric expanded --statistic max -a two", "3,6"), "180,two;");
}

Test(plot, boxes_hold_the_quantiles) {
    write_results("r.h5", (made_up){two, 1, false});
    cr_assert_str_eq(plotted("r.h5 --kind box --metric expanded -a one", "3-7"), "14,30,50,70,86;");
}

Test(plot, queries_are_binned_by_their_optimum) {
    write_results("r.h5", (made_up){two, 1, false});
    cr_assert_str_eq(plotted("r.h5 --kind length --metric expanded -a two", "3,4"),
                     "10,40;25,100;40,160;");
    cr_assert_str_eq(plotted("r.h5 --kind speedup", "3,4,7"), "10,0.5,two;25,0.5,two;40,0.5,two;");
}

Test(plot, scatter_and_cactus_show_single_queries) {
    write_results("r.h5", (made_up){two, 1, false});
    cr_assert_str_eq(plotted("r.h5 --kind scatter --where bucket=2 --where bucket=7", "3,4"),
                     "2,4;7,14;");
    cr_assert_str_eq(plotted("r.h5 --kind cactus -a two", "3,4"),
                     "1,2;2,4;3,6;4,8;5,10;6,12;7,14;8,16;9,18;");
}

Test(plot, a_sweep_joins_the_configurations_of_one_search) {
    write_results("r.h5", (made_up){(const char *const[]){"a", "b", "c", NULL}, 1, false});
    cr_assert_str_eq(plotted("r.h5 --kind sweep --metric expanded", "2-4,7"),
                     "1,1,50,wastar;1,2,100,wastar;1,4,150,wastar;");
}

Test(plot, quality_is_the_excess_in_percent) {
    write_results("r.h5", (made_up){two, 1, false});
    g_auto(GStrv) numbers = g_strsplit_set(plotted("r.h5 --kind quality", "3,6"), ",;", -1);
    const double expected[] = {5, 0, 10, 10};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        cr_assert_float_eq(g_ascii_strtod(numbers[i], NULL), expected[i], 1e-9);
    }
}

/* Higher weights expand more here, so only the first is best in both. With the optimum on x, all
 * tie there. The last is no rival once it has timed out. */
Test(plot, a_pareto_plot_joins_a_sweep_and_marks_its_front) {
    const char *const labels[] = {"WA* 1", "WA* 2", "WA* 4", NULL};
    write_results("r.h5", (made_up){labels, 1, false});
    assert_text(plotted("r.h5 --kind pareto --x time --metric expanded", "2-7"),
                "1,5,50,1,1,WA*;1,10,100,0,2,WA*;1,15,150,0,4,WA*;");
    write_results("r.h5", (made_up){labels, 1, true});
    assert_text(plotted("r.h5 --kind pareto --x optimal_cost --metric expanded", "3-5"),
                "25,50,1;25,100,0;22.5,135,0;");
}

Test(plot, a_baseline_whose_value_is_0_is_named_as_the_cause) {
    write_results("r.h5", (made_up){two, 1, false});
    output ran = shell("gridbench plot r.h5 -o p.svg --metric excess --baseline one -a one");
    cr_assert_eq(ran.exit_code, 2);
    assert_contains(ran.err, "excess is 0 for the baseline 'one'");
}

Test(plot, a_trend_follows_the_files_in_the_order_given) {
    write_results("later.h5", (made_up){two, 3, false});
    write_results("sooner.h5", (made_up){two, 1, false});
    cr_assert_str_eq(plotted("sooner.h5 later.h5 --kind trend --metric time", "2-4"),
                     "1,1,5;1,2,15;2,1,10;2,2,30;");
    assert_contains(read_text("p.svg"), ">sooner<");
}

Test(plot, a_relative_trend_is_the_change_in_percent) {
    write_results("a.h5", (made_up){two, 2, false});
    write_results("b.h5", (made_up){two, 3, false});
    write_results("c.h5", (made_up){two, 1, false});
    assert_text(plotted("?.h5 --kind trend --metric time --relative -a two", "3-6"),
                "1,0,,;2,50,,;3,-50,,;");
}

Test(plot, a_sweep_names_its_line_after_the_labels) {
    write_results("r.h5",
                  (made_up){(const char *const[]){"WA* 1", "WA* 2", "WA* 4", NULL}, 1, false});
    assert_text(plotted("r.h5 --kind sweep --metric expanded", "3,7"), "1,WA*;2,WA*;4,WA*;");
}

/* Of four queries, three fall into the first of two slices. */
Test(plot, a_thin_bin_joins_its_neighbour) {
    write_results("r.h5", (made_up){two, 1, false});
    assert_text(
        plotted("r.h5 --kind length --metric expanded -a one --where bucket=1 --where bucket=2 "
                "--where bucket=3 --where bucket=9",
                "3,4"),
        "18.75,37.5;");
}

Test(plot, only_what_was_measured_gets_a_panel) {
    write_results("r.h5", (made_up){two, 0, false});
    assert_text(plotted("r.h5 -a one", "1,3"), "1,50;2,3500;");
    assert_contains(read_text("p.svg"), ">Instructions<");
    assert_text(plotted("r.h5 -a one --metric time,expanded", "1,3"), "1,50;");
    cr_assert_null(strstr(read_text("p.svg"), "Time"));
}

Test(plot, the_page_has_the_width_and_the_note_that_were_asked_for) {
    write_results("r.h5", (made_up){two, 1, false});
    assert_contains(shell_ok("gridbench plot r.h5 -o p.svg && cat p.svg"), "95% bootstrap");
    const char *svg =
        shell_ok("gridbench plot r.h5 -o p.svg --width 76.2mm --note '' && cat p.svg");
    assert_contains(svg, "width=\"288\""); /* 3 inches, of 96 pixels */
    cr_assert_null(strstr(svg, "bootstrap"));
}

Test(plot, an_algorithm_that_timed_out_is_marked) {
    write_results("r.h5", (made_up){two, 1, true});
    const char *kinds[] = {"bars", "length"};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        const char *svg = shell_ok("gridbench plot r.h5 --kind %s -o p.svg && cat p.svg", kinds[i]);
        assert_contains(svg, ">two †<");
        assert_contains(svg, ">one<");
    }
}

Test(plot, an_algorithm_keeps_its_colour_when_others_are_left_out) {
    write_results("r.h5", (made_up){two, 1, false});
    const char *slot = "gridbench plot r.h5 -o p.svg --keep-script %s && grep '^slots' p.gp | "
                       "tail -1 | cut -d= -f2";
    cr_assert_str_eq(shell_ok(slot, ""), shell_ok(slot, "-a two"));
    cr_assert_str_neq(shell_ok(slot, ""), shell_ok(slot, "-a one"));
}

Test(plot, hostile_labels_stay_text) {
    need_python();
    static const char *const labels[] = {"A*_1 & \"x\" <b>",   "=1+1",       "`touch $OLDPWD/ran`",
                                         "跳点搜索",           "]]> &#xZZ;", "5%s @pad",
                                         "it's \\1011 {/a}^2", NULL};
    write_results("r.h5", (made_up){labels, 1, false});
    const char *kinds[] = {"bars", "cactus"};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        const char *texts = shell_ok(
            "gridbench plot r.h5 --kind %s --metric time -o p.svg --keep-script && python3 -c \""
            "import xml.etree.ElementTree as x; print(*x.parse('p.svg').getroot().itertext())\"",
            kinds[i]);
        for (const char *const *label = labels; *label; label++) {
            assert_contains(texts, *label);
        }
    }
    assert_contains(read_text("p-data.csv"), "'=1+1");
}

Test(plot, the_kept_script_draws_the_same_figure) {
    write_results("r.h5", (made_up){two, 1, false});
    shell_ok("mkdir out && gridbench plot r.h5 -o 'out/|touch ran.svg' --keep-script && cd out && "
             "mv ./*.svg ../first.svg && gnuplot ./*.gp && cmp ./*.svg ../first.svg");
    cr_assert_not(exists("out/ran.svg"));
}

Test(plot, the_extension_chooses_the_format) {
    write_results("r.h5", (made_up){two, 1, false});
    assert_contains(shell_ok("gridbench plot r.h5 -o p.PNG && head -c4 p.PNG"), "PNG");
    assert_contains(shell_ok("gridbench plot r.h5 -o p.pdf && head -c4 p.pdf"), "%PDF");
}

Test(plot, without_gnuplot_it_says_what_to_install) {
    write_results("r.h5", (made_up){two, 1, false});
    output ran = shell("PATH=/nonexistent \"$(command -v gridbench)\" plot r.h5 -o p.png");
    cr_assert_eq(ran.exit_code, 3);
    assert_contains(ran.err, "gnuplot-nox");
    cr_assert_not(exists("p.png"));
}

Test(plot, bad_requests_name_their_cause_and_write_nothing) {
    write_results("r.h5", (made_up){two, 1, false});
    const char *cases[][2] = {{"-o p.jpg", ".png, .svg or .pdf"},
                              {"", "-o FILE"},
                              {"-o p.png --kind cactsu", "cactus"},
                              {"-o p.png --metric expandde", "expanded"},
                              {"-o p.png --metric instructions", "nothing to plot"},
                              {"-o p.png -a tow", "two"},
                              {"-o p.png --kind scatter -a one", "another algorithm"},
                              {"-o p.png --kind box --baseline one", "--baseline"},
                              {"-o p.png --width 84", "mm"},
                              {"-o p.png --width 1in", "3in"},
                              {"-o p.png --relative", "--relative"},
                              {"-o p.png --kind trend", "two results files"},
                              {"-o p.png --where bucket", "KEY=VALUE"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        output ran = shell("gridbench plot r.h5 %s", cases[i][0]);
        cr_assert_eq(ran.exit_code, 2, "%s", cases[i][0]);
        assert_contains(ran.err, cases[i][1]);
    }
    cr_assert_not(exists("p.png"));
}

Test(plot, zero_is_called_zero_on_a_logarithmic_axis) {
    write_results("r.h5", (made_up){two, 1, false});
    const char *kinds[] = {"scatter", "cactus"};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        const char *svg = shell_ok("gridbench plot r.h5 --kind %s --scale log --metric z -o p.svg "
                                   "--define 'z=max(0, expanded - 10) * 1000' && cat p.svg",
                                   kinds[i]);
        assert_contains(svg, ">0<");
        cr_assert_null(strstr(svg, ">2k<"), "the low end kept its number");
    }
}

Test(plot, a_setting_that_would_overprint_another_is_left_out) {
    write_text("p.csv", "panel,series,x,y,front,setting,label\n1,1,1,1,1,777,a\n1,1,1.01,1,0,888,"
                        "a\n1,1,9,9,0,999,a\n");
    const char *svg = shell_ok("gnuplot -e \"data='p.csv'; output='p.svg'\" '%s' && cat p.svg",
                               source_path("scripts/plots/pareto.gp"));
    assert_contains(svg, ">777<");
    assert_contains(svg, ">999<");
    cr_assert_null(strstr(svg, ">888<"));
}
