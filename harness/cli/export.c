#include "report/export.h"

#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/summary_flags.h"
#include "gate/benchmark_export.h"
#include "store/input_files.h"

static void print_experiment(const results *file, const char *given) {
    const catalog *contents = results_catalog(file);
    fputs(contents->experiment_text, stdout);
    g_autofree char *folder = given ? g_strdup(given) : inputs_find(contents, results_path(file));
    g_auto(GStrv) changed = inputs_changed(contents, folder);
    for (char **sentence = changed; *sentence; sentence++) {
        warning("%s", *sentence);
    }
    if (contents->inputs->len > 0) {
        fprintf(stderr, "The experiment's paths are relative to %s.\n",
                g_str_equal(folder, ".") ? "the current folder" : folder);
    }
}

gb_status command_export(int argc, const char **argv, gb_error *error) {
    const char *format_name = NULL;
    const char *table_name = NULL;
    const char *inputs = NULL;
    char **where = NULL;
    int as_yaml = 0;
    struct poptOption options[] = {
        {"format", 0, POPT_ARG_STRING, &format_name, 0,
         "csv (the default), json, or github-action-benchmark for the means", "FORMAT"},
        {"table", 0, POPT_ARG_STRING, &table_name, 0,
         "runs (the default), preparations, replans, journeys, smoothings, solutions, failures, "
         "functions, problems, algorithms, problem_settings, algorithm_settings, inputs, shards, "
         "counters or "
         "provenance",
         "NAME"},
        {"where", 0, POPT_ARG_ARGV, &where, 0, HELP_WHERE, "KEY=VALUE"},
        {"experiment", 0, POPT_ARG_NONE, &as_yaml, 0,
         "print the experiment's text instead, and warn of inputs that have changed", NULL},
        {"inputs", 0, POPT_ARG_STRING, &inputs, 0,
         "with --experiment: the folder that its paths are relative to", "FOLDER"},
        POPT_TABLEEND,
    };
    char **operands = NULL;
    TRY(arguments_parse(argc, argv, &(command_syntax){"FILE.h5", 1, 1, options}, &operands, error));
    if (as_yaml && (format_name || table_name || where)) {
        return gb_fail(error, GB_BAD_INPUT,
                       "--experiment prints YAML; leave out --format, --table and --where");
    }

    static const char *const formats[] = {"csv", "json", "github-action-benchmark"};
    const char *tables[STORED_TABLE_COUNT];
    for (size_t i = 0; i < STORED_TABLE_COUNT; i++) {
        tables[i] = stored_table_at(i)->name;
    }
    int format = 0;
    int index = 0;
    TRY(arguments_choose("format", format_name, formats, G_N_ELEMENTS(formats), &format, error));
    TRY(arguments_choose("table", table_name, tables, STORED_TABLE_COUNT, &index, error));
    bool means = format > EXPORT_JSON;
    if (means && (index != ROWS_RUNS || where)) {
        return gb_fail(error, GB_BAD_INPUT, "%s summarises the runs; leave out --table and --where",
                       formats[format]);
    }

    g_autoptr(GArray) conditions = g_array_new(false, false, sizeof(condition));
    for (char **text = where; text && *text; text++) {
        condition added;
        TRY(read_condition("where", *text, &added, error));
        g_array_append_val(conditions, added);
    }

    g_autoptr(results) file = NULL;
    TRY(results_open(operands[0], &file, error));
    if (as_yaml) {
        print_experiment(file, inputs);
        return GB_OK;
    }
    if (means) {
        return export_benchmarks(file, stdout, error);
    }
    return export_table(file, (size_t)index, (export_format)format, conditions, stdout, error);
}
