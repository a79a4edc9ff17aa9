#include "fuzz/fuzz.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "fuzz/fault_files.h"
#include "fuzz/fault_report.h"

#include <stdio.h>

enum { FORMAT_TEXT, FORMAT_MARKDOWN, FORMAT_JUNIT };

typedef struct fuzz_flags {
    char *budget, *maps, *seed, *output, *known, *format;
} fuzz_flags;

static volatile sig_atomic_t interrupted;

static void on_interrupt(int signal_number) {
    interrupted = signal_number;
}

/* As a scalar of YAML, so that it is read as in an experiment. NULL if it was not given. */
static const yaml_node *flag_node(const experiment *source, const char *text) {
    return text ? yaml_new_scalar(source->arena, text, (location){0}) : NULL;
}

static gb_status read_options(const fuzz_flags *flags, const experiment *source,
                              fuzz_options *options, gb_error *error) {
    int64_t seed = (int64_t)source->seed;
    int64_t budget_ns = INT64_C(10000000000);
    *options = (fuzz_options){.known = flags->known, .interrupted = &interrupted};
    if (flags->budget && flags->maps) {
        return gb_fail(error, GB_BAD_INPUT, "give either --budget or --maps");
    }
    if (flags->known && !g_file_test(flags->known, G_FILE_TEST_IS_DIR)) {
        return fail_at(error, (location){.file = flags->known},
                       "--known takes a folder, and this is none");
    }
    TRY(yaml_duration(flag_node(source, flags->budget), "--budget", &budget_ns, error));
    TRY(yaml_integer(flag_node(source, flags->maps), "--maps", 1, INT64_MAX, &options->maps,
                     error));
    TRY(yaml_integer(flag_node(source, flags->seed), "--seed", 0, INT64_MAX, &seed, error));
    options->seed = (uint64_t)seed;
    options->budget_ns = budget_ns;
    return GB_OK;
}

static gb_status fuzz_all(const fuzz_flags *flags, const char *path, gb_error *error) {
    static const char *const formats[] = {"text", "markdown", "junit"};
    int format = FORMAT_TEXT;
    TRY(arguments_choose("format", flags->format, formats, G_N_ELEMENTS(formats), &format, error));
    g_autoptr(experiment) source = NULL;
    TRY(experiment_load_algorithms(path, &source, error));
    fuzz_options options;
    TRY(read_options(flags, source, &options, error));
    g_autoptr(GPtrArray) grounds = g_ptr_array_new_with_free_func(ground_destroy);
    TRY(grounds_of_experiment(source, grounds, error));
    const char *folder = flags->output ? flags->output : "faults";
    g_autoptr(gate_outcome) suite = gate_outcome_create("fuzz", false);
    suite->summary = gate_text(suite, "%s", source->name);

    const algorithm *unchecked = NULL;
    sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt, .sa_flags = SA_RESTART},
              NULL);
    for (size_t i = 0; i < source->algorithm_count && !interrupted; i++) {
        g_autofree fuzz_result *result = g_new0(fuzz_result, 1);
        TRY(fuzz(source, &source->algorithms[i], grounds, &options, result, error));
        TRY(experiment_check_code(source, error));
        TRY(fault_files_write(folder, source, result, error));
        unchecked = fuzz_checked_nothing(result) ? result->search : unchecked;
        fault_report_add_test(suite, result, folder);
        if (format != FORMAT_JUNIT) {
            g_autoptr(GString) text = g_string_new(NULL);
            fault_report_append(text, result, folder, format == FORMAT_MARKDOWN);
            fputs(text->str, stdout);
            fflush(stdout);
        }
    }
    if (format == FORMAT_JUNIT) {
        gate_outcome_print(suite, GATE_JUNIT);
    }
    if (unchecked) {
        return fail_at(error, unchecked->where, "%s gave no answer that could be checked",
                       unchecked->label);
    }
    if (gate_outcome_verdict(suite) == GATE_REGRESSION) {
        return gb_fail(error, GB_FINDING, "the faults' experiments and cases are in %s", folder);
    }
    return interrupted ? gb_fail(error, GB_ENVIRONMENT, "interrupted before the end") : GB_OK;
}

gb_status command_fuzz(int argc, const char **argv, gb_error *error) {
    fuzz_flags flags = {0};
    struct poptOption options[] = {
        {"budget", 0, POPT_ARG_STRING, &flags.budget, 0,
         "how long to search, shared among the algorithms (default: 10s)", "TIME"},
        {"maps", 0, POPT_ARG_STRING, &flags.maps, 0,
         "try this many maps for each algorithm, instead of a time budget", "N"},
        {"seed", 0, POPT_ARG_STRING, &flags.seed, 0,
         "the seed of the maps and queries (default: the experiment's)", "N"},
        {"output", 'o', POPT_ARG_STRING, &flags.output, 0,
         "where to write each fault's experiment and case (default: faults)", "FOLDER"},
        {"known", 0, POPT_ARG_STRING, &flags.known, 0,
         "faults that you have kept; they fail only if they become more frequent", "FOLDER"},
        {"format", 0, POPT_ARG_STRING, &flags.format, 0, "text (the default), markdown or junit",
         "FORMAT"},
        POPT_TABLEEND,
    };
    char **operands = NULL;
    command_syntax syntax = {"EXPERIMENT.yaml", 1, 1, options};
    TRY(arguments_parse(argc, argv, &syntax, &operands, error));
    return fuzz_all(&flags, operands[0], error);
}
