#include "cli/summary_flags.h"

#include "report/summary_columns.h"

void summary_flags_init(summary_flags *flags) {
    *flags = (summary_flags){
        .table = {
            {"by", 0, POPT_ARG_ARGV, &flags->by, 0,
             "group by problem, variant, map, family, bucket, a tag, an option or a metric; "
             "bucket:100 "
             "bins a number; none pools all",
             "KEY,..."},
            {"wide", 0, POPT_ARG_STRING, &flags->wide, 0,
             "a group of columns for each value of this key, or for each algorithm", "KEY"},
            {"where", 0, POPT_ARG_ARGV, &flags->where, 0, HELP_WHERE, "KEY=VALUE"},
            {"algorithm", 'a', POPT_ARG_ARGV, &flags->algorithms, 0,
             "show only this algorithm; may be repeated", "LABEL"},
            {"columns", 0, POPT_ARG_ARGV, &flags->columns, 0,
             "the columns, such as solved,expanded_p,time:p95,speedup@1; @1 sets the decimals",
             "NAME,..."},
            {"define", 0, POPT_ARG_ARGV, &flags->definitions, 0, HELP_DEFINE, "NAME=FORMULA"},
            {"sort", 0, POPT_ARG_STRING, &flags->sort, 0,
             "order each section's rows by this column, as CSV names it; -NAME puts the highest "
             "first",
             "NAME"},
            {"baseline", 0, POPT_ARG_STRING, &flags->baseline, 0,
             "add ratios against this algorithm, paired by query", "LABEL"},
            {"statistic", 0, POPT_ARG_STRING, &flags->statistic, 0, HELP_STATISTIC, "NAME"},
            {"average", 0, POPT_ARG_STRING, &flags->average, 0, HELP_AVERAGE, "UNIT"},
            {"choose-on", 0, POPT_ARG_STRING, &flags->choose_on, 0, HELP_CHOOSE_ON, "KEY=VALUE"},
            {"no-intervals", 0, POPT_ARG_NONE, &flags->no_intervals, 0, "leave every interval out",
             NULL},
            {"claims", 0, POPT_ARG_STRING, &flags->claims, 0,
             "take the claims and published figures from this file", "FILE.yaml"},
            {"strict", 0, POPT_ARG_NONE, &flags->strict, 0, "exit 1 if a claim fails", NULL},
            POPT_TABLEEND,
        }};
}

void split_at_commas(char ***list) {
    if (!*list) {
        return;
    }
    g_autofree char *joined = g_strjoinv(",", *list);
    *list = arguments_keep(g_strsplit(joined, ",", -1));
    for (char **name = *list; *name; name++) {
        g_strstrip(*name);
    }
}

gb_status read_condition(const char *flag, char *text, condition *result, gb_error *error) {
    size_t length = strcspn(text, "=<>");
    if (text[length] != '=') {
        return gb_fail(error, GB_BAD_INPUT,
                       "--%s takes KEY=VALUE, KEY!=VALUE or a range such as bucket=10..20 or "
                       "bucket=10.., not '%s'",
                       flag, text);
    }
    bool excludes = length > 0 && text[length - 1] == '!';
    text[length - excludes] = '\0';
    *result = (condition){g_strstrip(text), g_strstrip(text + length + 1), .excludes = excludes};
    return GB_OK;
}

gb_status summary_flags_read(summary_flags *flags, summary_options *options, gb_error *error) {
    options->where_count = flags->where ? g_strv_length(flags->where) : 0;
    condition *conditions = arguments_keep(g_new(condition, options->where_count));
    options->where = conditions;
    for (size_t i = 0; i < options->where_count; i++) {
        TRY(read_condition("where", flags->where[i], &conditions[i], error));
    }
    split_at_commas(&flags->by);
    split_at_commas(&flags->columns);
    if (flags->columns && !flags->columns[0]) {
        return gb_fail(error, GB_BAD_INPUT, "--columns needs at least one metric");
    }
    options->by = (const char *const *)flags->by;
    options->columns = (const char *const *)flags->columns;
    options->algorithms = (const char *const *)flags->algorithms;
    options->baseline = flags->baseline;
    options->claims_path = flags->claims;
    options->sort = flags->sort;
    options->wide = flags->wide;
    options->intervals = flags->no_intervals ? INTERVALS_OF_NONE : options->intervals;
    int unit = 0;
    TRY(arguments_choose("average", flags->average, average_names, AVERAGE_UNIT_COUNT, &unit,
                         error));
    options->average = (average_unit)unit;
    return flags->statistic ? statistic_parse(flags->statistic, &options->statistic, error) : GB_OK;
}

static gb_status define_metrics(const summary_flags *flags, const catalog *contents,
                                gb_error *error) {
    TRY(definitions_load(contents, flags->claims, error));
    for (char **text = flags->definitions; text && *text; text++) {
        g_auto(GStrv) parts = g_strsplit(*text, "=", 2);
        if (g_strv_length(parts) < 2) {
            return gb_fail(error, GB_BAD_INPUT, "--define takes NAME=FORMULA, not '%s'", *text);
        }
        TRY(formula_define((catalog *)contents, g_strstrip(parts[0]), parts[1], error));
    }
    return GB_OK;
}

gb_status first_measure(const results *file, const char *const *names, statistic general,
                        measure *found, gb_error *error) {
    while (names && *names && count_named(*names) != NOT_A_COUNT) {
        names++;
    }
    g_autofree char *name = column_name(names && *names ? *names : "expanded");
    return measure_parse(results_catalog(file), name, general, found, error);
}

gb_status summary_flags_choose(summary_flags *flags, const results *file, const char *const *names,
                               summary_options *options, gb_error *error) {
    TRY(define_metrics(flags, results_catalog(file), error));
    if (!flags->choose_on) {
        return GB_OK;
    }
    condition on = {0};
    measure deciding;
    TRY(read_condition("choose-on", flags->choose_on, &on, error));
    TRY(first_measure(file, names, options->statistic, &deciding, error));
    summary_request request = summary_request_of(options, &deciding, 1);
    TRY(choose_settings(file, &request, on, &flags->choice, error));
    options->algorithms = (const char *const *)flags->choice.labels->pdata;
    options->where = (condition *)(void *)flags->choice.where->data;
    options->where_count = flags->choice.where->len;
    options->choice = flags->choice.explanation;
    return GB_OK;
}
