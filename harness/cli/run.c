#include "run/run.h"
#include "base/paths.h"

#include "cli/arguments.h"
#include "cli/commands.h"
#include "fuzz/rule_hint.h"
#include "measure/cache.h"
#include "process/instructions.h"
#include "report/solve_command.h"
#include "report/summary.h"
#include "run/findings.h"
#include "trial/counter_probe.h"

#include <signal.h>
#include <stdio.h>

enum { MOST_WORKERS = 512, MOST_THREADS = 512, MOST_SHARDS = 1000000 };

typedef struct run_flags {
    char *output, *workers, *shard, *threads, *cache;
    experiment_arguments scenarios;
    int resume, force, dry_run, instructions, strict;
} run_flags;

static gb_status read_options(const run_flags *flags, run_options *options, gb_error *error) {
    *options = (run_options){.workers = 1,
                             .part = {.index = 0, .count = 1},
                             .resume = flags->resume,
                             .force = flags->force,
                             .instructions = flags->instructions,
                             .dry_run = flags->dry_run};
    TRY(arguments_number("-j", flags->workers, 1, MOST_WORKERS, &options->workers, error));
    g_auto(GStrv) parts = flags->shard ? g_strsplit(flags->shard, "/", 0) : NULL;
    shard *part = &options->part;
    if (parts && (g_strv_length(parts) != 2 ||
                  arguments_number("", parts[1], 1, MOST_SHARDS, &part->count, NULL) ||
                  arguments_number("", parts[0], 0, part->count - 1, &part->index, NULL))) {
        return gb_fail(error, GB_BAD_INPUT,
                       "--shard takes I/N with I from 0 to N - 1, such as 0/4, not '%s'",
                       flags->shard);
    }
    if (flags->cache && !flags->cache[0]) {
        return gb_fail(error, GB_BAD_INPUT, "--cache needs the name of a folder");
    }
    if (flags->output && !flags->output[0]) {
        return gb_fail(error, GB_BAD_INPUT, "-o needs the name of a file");
    }
    return GB_OK;
}

/* Some published scenarios end in .txt. */
static bool is_scenario(const run_flags *flags, const char *path) {
    bool is_yaml = path_has_ending(path, ".yaml") || path_has_ending(path, ".yml");
    return path_has_ending(path, ".scen") || (flags->scenarios.specs && !is_yaml);
}

static gb_status read_experiment(const run_flags *flags, char **operands, experiment **source,
                                 gb_error *error) {
    experiment_arguments arguments = flags->scenarios;
    if (is_scenario(flags, operands[0])) {
        arguments.scenarios = (const char *const *)operands;
        return experiment_from_arguments(&arguments, source, error);
    }
    if (operands[1]) {
        return gb_fail(error, GB_BAD_INPUT,
                       "run takes one experiment file, or else files that end in .scen");
    }
    if (arguments.specs || arguments.plugins || arguments.settings) {
        return fail_at(error, (location){.file = operands[0]},
                       "-a, --plugin and --set go with .scen files; an experiment file has "
                       "`algorithms:`, `plugins:` and its other keys");
    }
    return experiment_load(operands[0], source, error);
}

static char *default_output(const experiment *source, shard part) {
    g_autofree char *name = g_strdelimit(g_strdup(source->name), "/", '-');
    return part.count == 1 ? g_strconcat(name, ".h5", NULL)
                           : g_strdup_printf("%s.%d-of-%d.h5", name, part.index, part.count);
}

static char *command_text(const char **argv) {
    GString *text = g_string_new("gridbench");
    for (; *argv; argv++) {
        append_shell_word(text, *argv);
    }
    return g_string_free(text, FALSE);
}

static gb_status sum_up(const experiment *source, const run_options *options, run_end end,
                        bool strict, gb_error *error) {
    const char *output = options->output;
    gb_error claims = {0};
    gb_status status = summary_print(output, strict, &claims);
    fflush(stdout);
    if (options->part.count > 1) {
        fprintf(stderr, "this was shard %d of %d; `gridbench merge` joins them\n",
                options->part.index, options->part.count);
    }
    fprintf(stderr, "results are in %s\n", output);
    if (!end.faultless) {
        gb_status found = findings_report(source, output, error);
        rule_hints_print(source, output);
        TRY(found);
    }
    *error = claims;
    return status;
}

static gb_status run_with(const run_flags *flags, char **operands, const char **argv,
                          gb_error *error) {
    run_options options;
    TRY(read_options(flags, &options, error));
    preparation_options preparing = {.threads = 1, .cache = flags->cache};
    TRY(arguments_number("--prepare-threads", flags->threads, 1, MOST_THREADS, &preparing.threads,
                         error));
    if (flags->instructions && !flags->dry_run) {
        TRY(instructions_enter(argv, error));
    }
    g_autoptr(experiment) source = NULL;
    TRY(read_experiment(flags, operands, &source, error));
    g_assert(source);
    g_autofree char *output = default_output(source, options.part);
    g_autofree char *command = command_text(argv);
    options.output = flags->output ? flags->output : output;
    options.command = command;

    run_end end;
    if (preparing.cache && !options.dry_run) {
        TRY(cache_create_folder(preparing.cache, error));
    }
    source->preparing = preparing;
    g_autoptr(notice) shown = notice_create();
    source->preparing.shown = shown;
    int crashes = 0;
    TRY(options.dry_run ? GB_OK : probe_counters(source, &crashes, error));
    TRY(run_experiment(source, &options, &end, error));
    if (end.stopped_by) {
        signal(end.stopped_by, SIG_DFL);
        raise(end.stopped_by); /* so that a shell's loop stops too */
    }
    TRY(options.dry_run ? GB_OK : sum_up(source, &options, end, flags->strict, error));
    return crashes ? gb_fail(error, GB_FINDING, "a program crashed before the run") : GB_OK;
}

gb_status command_run(int argc, const char **argv, gb_error *error) {
    run_flags flags = {0};
    struct poptOption options[] = {
        {"output", 'o', POPT_ARG_STRING, &flags.output, 0,
         "the results file; by default the experiment's name with .h5", "FILE.h5"},
        {"jobs", 'j', POPT_ARG_STRING, &flags.workers, 0, "workers; more than 1 disturbs the times",
         "N"},
        {"prepare-threads", 0, POPT_ARG_STRING, &flags.threads, 0,
         "threads for each preparation that can use them", "N"},
        {"cache", 0, POPT_ARG_STRING, &flags.cache, 0,
         "keep prepared tables here, for other workers and later runs", "FOLDER"},
        {"resume", 0, POPT_ARG_NONE, &flags.resume, 0, "complete a run that was stopped", NULL},
        {"force", 0, POPT_ARG_NONE, &flags.force, 0, "replace an existing results file", NULL},
        {"shard", 0, POPT_ARG_STRING, &flags.shard, 0, "run part I of N, counting from 0", "I/N"},
        {"dry-run", 0, POPT_ARG_NONE, &flags.dry_run, 0,
         "check all inputs and say what would be run", NULL},
        {"instructions", 0, POPT_ARG_NONE, &flags.instructions, 0,
         "count instructions under Callgrind, in place of times", NULL},
        {"strict", 0, POPT_ARG_NONE, &flags.strict, 0, "exit 1 if a claim fails", NULL},
        {"algorithm", 'a', POPT_ARG_ARGV, &flags.scenarios.specs, 0,
         "with .scen files: an algorithm, such as jps or '{name: wastar, weight: 2}'", "SPEC"},
        {"plugin", 0, POPT_ARG_ARGV, &flags.scenarios.plugins, 0, "with .scen files: a plugin",
         "FILE"},
        {"set", 0, POPT_ARG_ARGV, &flags.scenarios.settings, 0,
         "with .scen files: a key of the experiment, such as 'every: 10'", "'KEY: VALUE'"},
        POPT_TABLEEND};
    command_syntax syntax = {"EXPERIMENT.yaml | FILE.scen...", 1, SIZE_MAX, options};
    char **operands = NULL;
    TRY(arguments_parse(argc, argv, &syntax, &operands, error));
    return run_with(&flags, operands, argv, error);
}
