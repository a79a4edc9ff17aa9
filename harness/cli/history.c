#include "gate/history.h"

#include "cli/arguments.h"
#include "cli/commands.h"

static gb_status read_range(const char *range, revision_request *request, gb_error *error) {
    char **ends = arguments_keep(g_strsplit(range ? range : "", "..", -1));
    if (g_strv_length(ends) != 2 || !ends[0][0] || ends[1][0] == '.') {
        return gb_fail(error, GB_BAD_INPUT,
                       "name the commits with --range OLD..NEW, such as v1.0..main");
    }
    request->old = ends[0];
    request->new = ends[1][0] ? ends[1] : "HEAD";
    return GB_OK;
}

gb_status command_history(int argc, const char **argv, gb_error *error) {
    const char *range = NULL;
    const char *budget = NULL;
    const char *format_name = NULL;
    revision_request request = {0};
    int bisect = 0;
    int instructions = 0;
    int strict = 0;
    int pair = 0;
    struct poptOption options[] = {
        {"range", 0, POPT_ARG_STRING, &range, 0, "the commits from OLD to NEW, both included",
         "OLD..NEW"},
        {"output", 'o', POPT_ARG_STRING, &request.folder, 0,
         "the folder for results and the plot; commits found there are not measured again",
         "FOLDER"},
        {"build", 0, POPT_ARG_STRING, &request.build, 0,
         "the command that builds a commit, run in the root of its checkout", "COMMAND"},
        {"bisect", 0, POPT_ARG_NONE, &bisect, 0,
         "find the changes by bisection, instead of measuring every commit", NULL},
        {"instructions", 0, POPT_ARG_NONE, &instructions, 0,
         "count instructions, in place of racing", NULL},
        {"threshold", 0, POPT_ARG_ARGV, &request.overrides, 0,
         "as for compare; race=off leaves out the races", "METRIC=VALUE"},
        {"budget", 0, POPT_ARG_STRING, &budget, 0, "the time budget of each race", "TIME"},
        {"format", 0, POPT_ARG_STRING, &format_name, 0,
         "text (the default), markdown, json or junit", "FORMAT"},
        {"strict", 0, POPT_ARG_NONE, &strict, 0, "exit 1 when a commit is undecided", NULL},
        /* For scripts/gate-revisions. */
        {"pair", 0, POPT_ARG_NONE | POPT_ARGFLAG_DOC_HIDDEN, &pair, 0, NULL, NULL},
        {"plugin", 0, POPT_ARG_STRING | POPT_ARGFLAG_DOC_HIDDEN, &request.plugin, 0, NULL, NULL},
        {"baseline", 0, POPT_ARG_STRING | POPT_ARGFLAG_DOC_HIDDEN, &request.baseline, 0, NULL,
         NULL},
        POPT_TABLEEND,
    };
    char **operands = NULL;
    command_syntax syntax = {"EXPERIMENT.yaml --range OLD..NEW -o FOLDER", 1, 1, options};
    TRY(arguments_parse(argc, argv, &syntax, &operands, error));
    int format = 0;
    TRY(arguments_choose("format", format_name, gate_format_names, GATE_FORMAT_COUNT, &format,
                         error));
    request.experiment_path = operands[0];
    request.instructions = instructions;
    request.bisect = bisect;
    request.strict = strict;
    request.format = (gate_format)format;
    TRY(read_range(range, &request, error));
    TRY(race_budget_read(budget, &request.budget_ns, error));
    if (!request.folder || !request.folder[0]) {
        return gb_fail(error, GB_BAD_INPUT, "name a folder for the results with -o FOLDER");
    }
    if (pair) {
        return gate_pair(&request, error);
    }
    g_autoptr(history) measured = NULL;
    TRY(history_create(&request, &measured, error));
    return history_report(measured);
}
