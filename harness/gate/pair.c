/* The gate on two revisions, as scripts/gate-revisions asks for it. */
#include "gate/history.h"

#include "base/git.h"
#include "gate/code_paths.h"
#include "gate/compare.h"

#include <stdio.h>

static const char mark[] = ".gate-revisions";

static gb_status check_experiment(const repository *source, const char *commit, const char *name,
                                  gb_error *error) {
    g_autofree char *object = g_strconcat(commit, ":", source->experiment, NULL);
    g_autofree char *text = git_ask(source->top, "cat-file", "blob", object, NULL);
    if (!text) {
        return gb_fail(error, GB_BAD_INPUT, "%s is not committed in %s", source->experiment, name);
    }
    if (!source->is_gridbench && !experiment_names_code(text)) {
        return gb_fail(
            error, GB_BAD_INPUT,
            "%s has no plugins and no programs, so both revisions would run the same code",
            source->experiment);
    }
    return GB_OK;
}

static gb_status measure_side(const repository *source, revision *side, const char *name,
                              results **file, gb_error *error) {
    fprintf(stderr, "Building and running %s\n", name);
    TRY(revision_measure(source, side, error));
    g_autofree char *log = NULL;
    if ((side->failure || side->has_faults) && g_file_get_contents(side->log, &log, NULL, NULL)) {
        fputs(log, stderr);
    }
    if (side->failure) {
        return gb_fail(error, GB_BAD_INPUT, "%s does not %s", name,
                       side->is_built ? "run" : "build");
    }
    return results_open(side->results, file, error);
}

static gb_status report(const revision_request *request, const gate_outcome *outcome, bool *fails,
                        gb_error *error) {
    static const char *const endings[GATE_FORMAT_COUNT] = {"txt", "md", "json", "xml"};
    g_autofree char *path =
        g_strdup_printf("%s/%s.%s", request->folder, outcome->command, endings[request->format]);
    *fails |= gate_outcome_print(outcome, request->format) != GB_OK;
    return gate_outcome_save(outcome, request->format, path, error);
}

gb_status gate_pair(const revision_request *request, gb_error *error) {
    g_auto(repository) source = {.lock = -1};
    TRY(repository_open(request, &source, error));
    TRY(check_experiment(&source, source.old, request->old, error));
    TRY(check_experiment(&source, source.new, request->new, error));
    TRY(repository_claim_folder(&source, mark, error));
    repository_empty_folder(&source, mark);
    g_autoptr(revision) old = revision_create(&source, source.old, "old");
    g_autoptr(revision) new = revision_create(&source, source.new, "new");
    g_autoptr(results) old_file = NULL;
    g_autoptr(results) new_file = NULL;
    TRY(measure_side(&source, old, request->old, &old_file, error));
    TRY(measure_side(&source, new, request->new, &new_file, error));

    /* A wrong answer fails even where the old revision gave one too. */
    bool fails = new->has_faults;
    comparison_request wanted = {old_file, new_file, request->overrides, DEFAULT_WORST};
    g_autoptr(comparison) compared = NULL;
    gb_error obstacle = {0};
    if (comparison_create(&wanted, &compared, &obstacle) == GB_OK) {
        g_autoptr(gate_outcome) outcome = comparison_outcome(compared, request->strict);
        gate_outcome_set_commits(outcome, old->commit, new->commit);
        TRY(report(request, outcome, &fails, error));
    }
    putchar('\n');
    g_autoptr(gate_outcome) raced = NULL;
    TRY(revisions_race(&source, old, new, &raced, error));
    TRY(report(request, raced, &fails, error));
    if (obstacle.status != GB_OK) {
        *error = obstacle;
        return obstacle.status;
    }
    return fails ? GB_FINDING : GB_OK;
}
