/* The gate on two revisions, as scripts/gate-revisions asks for it. */
#include "gate/history.h"

#include "base/files.h"
#include "base/git.h"
#include "gate/code_paths.h"
#include "gate/compare.h"

#include <stdio.h>

static const char mark[] = ".gate-revisions";

static gb_status check_experiment(const repository *source, gb_error *error) {
    g_autofree char *object = g_strconcat(source->new, ":", source->experiment, NULL);
    g_autofree char *text = git_ask(source->top, "cat-file", "blob", object, NULL);
    if (!text) {
        return gb_fail(error, GB_BAD_INPUT, "%s is not committed in %s", source->experiment,
                       source->request->new);
    }
    if (!source->is_gridbench && !experiment_names_code(text)) {
        return gb_fail(error, GB_BAD_INPUT,
                       "%s has no plugins and no programs, so both revisions would run the same "
                       "code",
                       source->experiment);
    }
    return GB_OK;
}

static gb_status measure_side(const repository *source, revision *side, const char *name,
                              gb_error *error) {
    TRY(revision_measure(source, side, error));
    g_autofree char *log = NULL;
    if (side->failure && g_file_get_contents(side->log, &log, NULL, NULL)) {
        fputs(log, stderr);
    }
    return side->failure ? gb_fail(error, GB_BAD_INPUT, "%s: %s", name, side->failure) : GB_OK;
}

/* Prints the report in the request's format. The folder gets it in every format. */
static gb_status report(const revision_request *request, const gate_outcome *outcome, bool *fails,
                        gb_error *error) {
    static const char *const endings[GATE_FORMAT_COUNT] = {"txt", "md", "json", "xml"};
    *fails |= gate_outcome_print(outcome, request->format) != GB_OK;
    for (gate_format format = 0; format < (gate_format)GATE_FORMAT_COUNT; format++) {
        g_autofree char *path =
            g_strdup_printf("%s/%s.%s", request->folder, outcome->command, endings[format]);
        TRY(gate_outcome_save(outcome, format, path, error));
    }
    return GB_OK;
}

/* A wrong answer fails even where the old revision gave one too, unless the baseline has it. */
static gb_status judge_faults(const results *baseline, const comparison *compared,
                              gate_outcome *out, gb_error *error) {
    size_t accepted = 0;
    if (baseline && compared->standing_failures > 0) {
        g_autoptr(comparison) known = NULL;
        TRY(comparison_create(&(comparison_request){.old = baseline, .new = compared->new}, &known,
                              error));
        accepted = known->standing_failures;
    }
    if (compared->standing_failures <= accepted) {
        return GB_OK;
    }
    gate_case faults = {"answers", GATE_REGRESSION,
                        gate_text(out,
                                  "%zu answers are wrong or crash in both revisions. Fix them, or "
                                  "record them with 'gridbench accept --force' in a baseline, and "
                                  "give that to the gate.",
                                  compared->standing_failures - accepted)};
    g_array_append_val(out->cases, faults);
    gate_finding found = {.verdict = GATE_REGRESSION, .reason = faults.message};
    g_array_prepend_val(out->findings, found);
    out->summary = gate_text(out, "%s Wrong answers that were not accepted: %zu.", out->summary,
                             compared->standing_failures - accepted);
    return GB_OK;
}

static bool is_changed(const revision *old, const revision *new, const char *file) {
    g_autofree char *before = g_build_filename(old->checkout, file, NULL);
    g_autofree char *after = g_build_filename(new->checkout, file, NULL);
    uint64_t hashes[SIDE_COUNT] = {0};
    file_hash(before, &hashes[SIDE_OLD], &(gb_error){0});
    file_hash(after, &hashes[SIDE_NEW], &(gb_error){0});
    return hashes[SIDE_OLD] != hashes[SIDE_NEW];
}

/* A revision that changes the baseline is meant to change the numbers, so it is held to that.
 * Instructions that were counted elsewhere would not compare. */
static gb_status compare_pair(const revision_request *request, const revision *old,
                              const revision *new, bool *fails, gb_error *error) {
    g_autoptr(results) baseline = NULL;
    if (request->baseline) {
        g_autofree char *path = g_build_filename(new->checkout, request->baseline, NULL);
        TRY(results_open(path, &baseline, error));
    }
    bool is_accepted = baseline && is_changed(old, new, request->baseline);
    comparison_request wanted = {old->file, new->file, request->overrides, DEFAULT_WORST};
    if (is_accepted) {
        static const char *const without_instructions[] = {"instructions=off", NULL};
        wanted = (comparison_request){baseline, new->file, without_instructions, DEFAULT_WORST};
    }
    g_autoptr(comparison) compared = NULL;
    TRY(comparison_create(&wanted, &compared, error));
    g_autoptr(gate_outcome) outcome = comparison_outcome(compared, request->strict);
    gate_outcome_set_commits(outcome, old->commit, new->commit);
    if (is_accepted) {
        gate_note(outcome, "The new commit changes %s, so it was compared with that baseline.",
                  request->baseline);
    }
    TRY(judge_faults(baseline, compared, outcome, error));
    return report(request, outcome, fails, error);
}

gb_status gate_pair(const revision_request *request, gb_error *error) {
    g_auto(repository) source = {.lock = -1};
    TRY(repository_open(request, &source, error));
    TRY(check_experiment(&source, error));
    TRY(repository_claim_folder(&source, mark, error));
    repository_empty_folder(&source, mark);
    g_autoptr(revision) old = revision_create(&source, source.old, "", "old");
    g_autoptr(revision) new = revision_create(&source, source.new, "", "new");
    TRY(measure_side(&source, old, request->old, error));
    TRY(measure_side(&source, new, request->new, error));

    /* Where the two cannot be compared, as after a change of the rules, they can still race. */
    bool fails = false;
    gb_error obstacle = {0};
    compare_pair(request, old, new, &fails, &obstacle);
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
