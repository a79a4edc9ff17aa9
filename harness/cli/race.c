#include "gate/race.h"

#include "base/git.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "gate/protocol.h"
#include "plugins/plugins.h"

/* A program or a library may have been built from any commit. */
static char *commit_of(const char *side) {
    bool is_source =
        g_file_test(side, G_FILE_TEST_IS_DIR) || (plugin_has_ending(side) && !strstr(side, ".so"));
    return is_source ? git_commit_at(side) : NULL;
}

gb_status command_race(int argc, const char **argv, gb_error *error) {
    const char *old = NULL;
    const char *new = NULL;
    const char *budget = NULL;
    const char *percent = NULL;
    const char *format_name = NULL;
    const char *plugin = NULL;
    int strict = 0;
    int serve = 0;
    struct poptOption options[] = {
        {"old", 0, POPT_ARG_STRING, &old, 0,
         "the old version: a checkout of the current folder, a plugin, or a gridbench program",
         "PATH"},
        {"new", 0, POPT_ARG_STRING, &new, 0, "the new version, given in the same way", "PATH"},
        {"threshold", 0, POPT_ARG_STRING, &percent, 0,
         "the least slowdown that is a regression (default: 5%)", "PERCENT"},
        {"budget", 0, POPT_ARG_STRING, &budget, 0,
         "when to give up as undecided (default: 15s; 60s with programs or Python)", "TIME"},
        {"format", 0, POPT_ARG_STRING, &format_name, 0,
         "text (the default), markdown, json or junit", "FORMAT"},
        {"strict", 0, POPT_ARG_NONE, &strict, 0, "exit 1 when the gate is undecided", NULL},
        {"serve", 0, POPT_ARG_INT | POPT_ARGFLAG_DOC_HIDDEN, &serve, 0, NULL, NULL},
        {"plugin", 0, POPT_ARG_STRING | POPT_ARGFLAG_DOC_HIDDEN, &plugin, 0, NULL, NULL},
        POPT_TABLEEND,
    };
    char **operands = NULL;
    command_syntax syntax = {"EXPERIMENT.yaml --old PATH --new PATH", 1, 1, options};
    TRY(arguments_parse(argc, argv, &syntax, &operands, error));
    if (serve > 0) {
        return race_serve(serve, operands[0], plugin, error);
    }
    if (!old || !new || plugin) {
        return gb_fail(error, GB_BAD_INPUT,
                       "name both sides with --old and --new; each is a gridbench program, a "
                       "plugin or a folder");
    }
    int format = 0;
    TRY(arguments_choose("format", format_name, gate_format_names, GATE_FORMAT_COUNT, &format,
                         error));
    g_autofree char *override = percent ? g_strconcat("race=", percent, NULL) : NULL;
    const char *overrides[] = {override, NULL};
    race_request request = {.experiment_path = operands[0],
                            .sides = {{.path = old}, {.path = new}},
                            .overrides = overrides};
    TRY(race_budget_read(budget, &request.budget_ns, error));

    g_autoptr(race_result) result = NULL;
    TRY(race_run(&request, &result, error));
    g_autoptr(gate_outcome) outcome = race_outcome(result, strict);
    g_autofree char *old_commit = commit_of(old);
    g_autofree char *new_commit = commit_of(new);
    gate_outcome_set_commits(outcome, old_commit, new_commit);
    return gate_outcome_print(outcome, (gate_format)format);
}
