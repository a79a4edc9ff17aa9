#include "report/plot.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/figure_flags.h"
#include "cli/summary_flags.h"

typedef struct plot_flags {
    char *output, *kind, *option, *scale, *x;
    char **metrics;
    int relative;
    summary_flags summary; /* those that a plot has, with help of their own */
    figure_flags figure;
} plot_flags;

static gb_status parse(int argc, const char **argv, plot_flags *flags, char ***operands,
                       gb_error *error) {
    figure_flags_init(&flags->figure);
    struct poptOption options[] = {
        {"output", 'o', POPT_ARG_STRING, &flags->output, 0, "the .png, .svg or .pdf file to write",
         "FILE"},
        {"kind", 0, POPT_ARG_STRING, &flags->kind, 0,
         "bars (the default), box, length, speedup, scatter, cactus, sweep, quality, pareto, "
         "anytime or trend",
         "KIND"},
        {"metric", 0, POPT_ARG_ARGV, &flags->metrics, 0,
         "a panel for each of these, such as expanded,time", "NAME,..."},
        {"algorithm", 'a', POPT_ARG_ARGV, &flags->summary.algorithms, 0,
         "show this algorithm and not all; may be repeated", "LABEL"},
        {"baseline", 0, POPT_ARG_STRING, &flags->summary.baseline, 0,
         "compare with this algorithm, paired by query", "LABEL"},
        {"define", 0, POPT_ARG_ARGV, &flags->summary.definitions, 0, HELP_DEFINE, "NAME=FORMULA"},
        {"statistic", 0, POPT_ARG_STRING, &flags->summary.statistic, 0, HELP_STATISTIC, "NAME"},
        {"average", 0, POPT_ARG_STRING, &flags->summary.average, 0, HELP_AVERAGE, "UNIT"},
        {"choose-on", 0, POPT_ARG_STRING, &flags->summary.choose_on, 0, HELP_CHOOSE_ON,
         "KEY=VALUE"},
        {"by", 0, POPT_ARG_ARGV, &flags->summary.by, 0,
         "a panel for each problem, variant, map, family, bucket, tag or value of a swept option; "
         "none pools all",
         "KEY,..."},
        {"where", 0, POPT_ARG_ARGV, &flags->summary.where, 0, HELP_WHERE, "KEY=VALUE"},
        {"option", 0, POPT_ARG_STRING, &flags->option, 0, "the swept option on a sweep's x axis",
         "KEY"},
        {"x", 0, POPT_ARG_STRING, &flags->x, 0,
         "the metric on a Pareto plot's x axis; prepare_bytes by default", "NAME"},
        {"relative", 0, POPT_ARG_NONE, &flags->relative, 0,
         "in a trend, show the change since the first file", NULL},
        {"scale", 0, POPT_ARG_STRING, &flags->scale, 0, "auto (the default), linear or log",
         "SCALE"},
        {NULL, 0, POPT_ARG_INCLUDE_TABLE, flags->figure.table, 0, NULL, NULL},
        POPT_TABLEEND,
    };
    command_syntax syntax = {"FILE.h5...", 1, SIZE_MAX, options};
    TRY(arguments_parse(argc, argv, &syntax, operands, error));
    split_at_commas(&flags->metrics);
    if (!flags->output) {
        return gb_fail(error, GB_BAD_INPUT, "name the plot's file with -o FILE.png, .svg or .pdf");
    }
    return GB_OK;
}

gb_status command_plot(int argc, const char **argv, gb_error *error) {
    plot_flags flags = {0};
    char **operands = NULL;
    TRY(parse(argc, argv, &flags, &operands, error));
    int kind = 0;
    TRY(arguments_choose("kind", flags.kind, plot_kind_names, PLOT_KIND_COUNT, &kind, error));
    static const char *const scales[] = {"auto", "linear", "log"};
    int scale = 0;
    TRY(arguments_choose("scale", flags.scale, scales, G_N_ELEMENTS(scales), &scale, error));
    plot_request request = {.kind = (plot_kind)kind,
                            .metrics = (const char *const *)flags.metrics,
                            .x = flags.x,
                            .option = flags.option,
                            .relative = flags.relative,
                            .scale = scales[scale]};
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)results_close);
    /* A trend keeps its files apart, and every other kind joins them. */
    for (char **path = operands; *path && (kind == PLOT_TREND || files->len == 0); path++) {
        results *file = NULL;
        TRY(kind == PLOT_TREND ? results_open(*path, &file, error)
                               : results_open_joined((const char *const *)operands, &file, error));
        g_ptr_array_add(files, file);
        results_protect_inputs(file);
    }
    TRY(summary_flags_read(&flags.summary, &request.scope, error));
    TRY(summary_flags_choose(&flags.summary, files->pdata[0], request.metrics, &request.scope,
                             error));
    TRY(figure_flags_read(&flags.figure, flags.output, &request.page, error));
    g_autoptr(figure) drawing = NULL;
    TRY(plot_create((const results *const *)files->pdata, files->len, &request, &drawing, error));
    setting_choice_clear(&flags.summary.choice);
    return figure_save(drawing, flags.output, flags.figure.keep_script, error);
}
