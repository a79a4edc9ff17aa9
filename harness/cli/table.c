#include "cli/commands.h"
#include "cli/summary_flags.h"
#include "report/summary_rows.h"
#include "report/worst.h"

static gb_status print_part(const summary_tables *tables, summary_part part, table_format format,
                            gb_error *error) {
    if (tables->parts[part]->len == 0) {
        return gb_fail(error, GB_BAD_INPUT, "these results have no table of %s%s",
                       summary_part_names[part], part == PART_PUBLISHED ? " figures" : "");
    }
    summary_tables_print(tables, part, format);
    return GB_OK;
}

static gb_status print_worst(const results *file, const summary_options *options, const char *text,
                             gb_error *error) {
    int count = 0;
    TRY(arguments_number("--worst", text, 1, 10000, &count, error));
    measure deciding;
    TRY(first_measure(file, options->columns, options->statistic, &deciding, error));
    for (size_t i = 0; i < options->where_count; i++) {
        TRY(condition_check(results_catalog(file), options->where[i], error));
    }
    return worst_print(file, options, &deciding, (size_t)count, error);
}

gb_status command_table(int argc, const char **argv, gb_error *error) {
    g_auto(summary_flags) flags;
    summary_flags_init(&flags);
    const char *format_name = NULL;
    const char *part_name = NULL;
    const char *worst = NULL;
    int intervals = 0;
    struct poptOption own[] = {
        {"format", 0, POPT_ARG_STRING, &format_name, 0,
         "text (the default), markdown, latex, csv, json or html", "FORMAT"},
        {"show", 0, POPT_ARG_STRING, &part_name, 0,
         "print one table: summary, journeys, smoothing, published, claims, or a published table's "
         "name",
         "TABLE"},
        {"intervals", 0, POPT_ARG_NONE, &intervals, 0,
         "give every figure its 95% interval, not only the ratios", NULL},
        {"worst", 0, POPT_ARG_STRING, &worst, 0,
         "list each algorithm's N worst queries against the baseline, by the first of --columns or "
         "expanded",
         "N"},
        {NULL, 0, POPT_ARG_INCLUDE_TABLE, flags.table, 0, NULL, NULL},
        POPT_TABLEEND,
    };
    char **operands = NULL;
    int format = 0;
    int part = 0;
    TRY(arguments_parse(argc, argv, &(command_syntax){"FILE.h5...", 1, SIZE_MAX, own}, &operands,
                        error));
    TRY(arguments_choose("format", format_name, table_format_names, TABLE_FORMAT_COUNT, &format,
                         error));
    bool is_named =
        arguments_choose("table", part_name, summary_part_names, PART_COUNT, &part, NULL) != GB_OK;
    part = is_named ? PART_PUBLISHED : part;
    if (intervals && flags.no_intervals) {
        return gb_fail(error, GB_BAD_INPUT, "give either --intervals or --no-intervals");
    }
    summary_options options = {.format = (table_format)format,
                               .intervals = intervals ? INTERVALS_OF_ALL : INTERVALS_OF_RATIOS};
    options.published_name = is_named ? part_name : NULL;
    TRY(summary_flags_read(&flags, &options, error));

    g_autoptr(results) file = NULL;
    g_auto(summary_tables) tables = {0};
    TRY(results_open_joined((const char *const *)operands, &file, error));
    TRY(summary_flags_choose(&flags, file, options.columns, &options, error));
    if (worst) {
        return part_name || flags.strict || options.by || options.wide || options.average ||
                       options.sort
                   ? gb_fail(error, GB_BAD_INPUT,
                             "--worst lists single queries; leave out --show, --strict, --by, "
                             "--wide, --average and --sort")
                   : print_worst(file, &options, worst, error);
    }
    TRY(summary_tables_create(file, &options, &tables, error));
    bool holds_one_table = !format_is_for_people(options.format) || format == TABLE_LATEX;
    if (part_name || options.columns || holds_one_table) {
        TRY(print_part(&tables, (summary_part)part, options.format, error));
    } else {
        summary_tables_print(&tables, PART_COUNT, options.format);
    }
    return flags.strict ? summary_tables_enforce(&tables, error) : GB_OK;
}
