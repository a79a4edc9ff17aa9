#include "gate/history.h"

#include "base/files.h"
#include "base/git.h"
#include "gate/code_paths.h"
#include "gate/compare.h"

#include <glib/gstdio.h>
#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <string.h>

/* The mark of a history's folder. It holds what all the folder's results have in common. */
static const char settings_name[] = ".history";

enum { WORST_OF_A_STEP = 3 };

static revision *revision_at(const history *self, guint place) {
    return self->revisions->pdata[place];
}

/* A file's name begins with its commit's number on the branch, so that a shell sorts them. */
static gb_status list_revisions(history *self, gb_error *error) {
    const repository *source = &self->source;
    const revision_request *request = source->request;
    g_autofree char *related =
        git_ask(source->top, "merge-base", "--is-ancestor", source->old, source->new, NULL);
    if (!related || strcmp(source->old, source->new) == 0) {
        return gb_fail(error, GB_BAD_INPUT,
                       "%s is not an earlier commit of %s; for a branch, begin the range at what "
                       "'git merge-base' gives",
                       request->old, request->new);
    }
    g_autofree char *range = g_strconcat(source->old, "..", source->new, NULL);
    g_autofree char *later =
        git_ask(source->top, "rev-list", "--first-parent", "--reverse", range, "--", NULL);
    g_autofree char *depth =
        git_ask(source->top, "rev-list", "--first-parent", "--count", source->new, "--", NULL);
    if (!later || !depth) {
        return gb_fail(error, GB_ENVIRONMENT, "git cannot list the commits of %s", range);
    }
    g_autofree char *all = g_strconcat(source->old, "\n", later, NULL);
    g_auto(GStrv) commits = g_strsplit(all, "\n", -1);
    int64_t number = g_ascii_strtoll(depth, NULL, 10) - g_strv_length(commits);
    for (char **commit = commits; *commit; commit++) {
        g_autofree char *stem =
            g_strdup_printf("%05" PRId64 "-%.*s", ++number, SHORT_COMMIT, *commit);
        g_ptr_array_add(self->revisions, revision_create(source, *commit, stem));
        g_ptr_array_add(self->files, NULL);
    }
    return GB_OK;
}

static bool holds_results(const char *folder) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    const char *name = NULL;
    while (listing && (name = g_dir_read_name(listing)) && !g_str_has_suffix(name, ".h5")) {
    }
    return name != NULL;
}

/* What a difference in these caused would be blamed on a commit. */
static gb_status describe_settings(const repository *source, char **text, gb_error *error) {
    const revision_request *request = source->request;
    uint64_t program = 0;
    if (!source->is_gridbench) {
        TRY(file_hash("/proc/self/exe", &program, error));
    }
    g_autofree char *build = g_strescape(request->build ? request->build : "", NULL);
    *text = g_strdup_printf("the experiment\t%s\n--build\t%s\n--instructions\t%d\n"
                            "the gridbench program\t%016" PRIx64 "\n",
                            source->experiment, build, request->instructions, program);
    return GB_OK;
}

static gb_status open_folder(history *self, gb_error *error) {
    const char *folder = self->source.request->folder;
    g_autofree char *path = g_build_filename(folder, settings_name, NULL);
    g_autofree char *ignore = g_build_filename(folder, ".gitignore", NULL);
    g_autofree char *wanted = NULL;
    g_autofree char *found = NULL;
    size_t size = 0;
    TRY(describe_settings(&self->source, &wanted, error));
    TRY(repository_claim_folder(&self->source, settings_name, error));
    if (!holds_results(folder)) {
        repository_empty_folder(&self->source, settings_name);
        TRY(file_replace(ignore, "*\n", 2, error));
        return file_replace(path, wanted, strlen(wanted), error);
    }
    TRY(file_read(path, &found, &size, error));
    g_auto(GStrv) lines = g_strsplit(wanted, "\n", -1);
    g_auto(GStrv) earlier = g_strsplit(found, "\n", -1);
    for (char **line = lines; *line; line++) {
        if (!g_strv_contains((const char *const *)earlier, *line)) {
            return fail_at(error, (location){.file = folder},
                           "cannot resume: %.*s has changed since its commits were measured; "
                           "remove it, or give -o another name",
                           (int)strcspn(*line, "\t"), *line);
        }
    }
    return GB_OK;
}

static results *open_finished(const revision *commit) {
    g_autoptr(results) file = NULL;
    bool is_whole = results_open_quietly(commit->results, &file, &(gb_error){0}) == GB_OK &&
                    !results_catalog(file)->partial;
    return is_whole ? g_steal_pointer(&file) : NULL;
}

/* Afterwards the commit has either a file or a failure. */
static gb_status measure_commit(history *self, guint place, gb_error *error) {
    revision *commit = revision_at(self, place);
    g_autofree char *skipped = g_strconcat(commit->checkout, ".skipped", NULL);
    if (self->files->pdata[place] || commit->failure ||
        (self->files->pdata[place] = open_finished(commit)) ||
        g_file_get_contents(skipped, &commit->failure, NULL, NULL)) {
        return GB_OK;
    }
    fprintf(stderr, "measuring %s, commit %u of %u\n", commit->name, place + 1,
            self->revisions->len);
    TRY(revision_measure(&self->source, commit, error));
    if (commit->failure) {
        revision_remove_checkout(commit);
        return file_replace(skipped, commit->failure, strlen(commit->failure), error);
    }
    return results_open(commit->results, (results **)&self->files->pdata[place], error);
}

static void add_finding(history_step *step, gate_finding found) {
    gate_outcome *out = step->evidence;
    const char **texts[] = {&found.algorithm, &found.problem, &found.variant, &found.reason,
                            &found.command};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        *texts[i] = *texts[i] ? gate_text(out, "%s", *texts[i]) : NULL;
    }
    g_array_append_val(out->findings, found);
    bool is_first = step->verdict == GATE_PASS;
    step->verdict = is_first ? found.verdict : MAX(step->verdict, found.verdict);
}

/* Two commits that cannot be held against each other leave their step undecided. */
static gb_status add_obstacle(history_step *step, const char *what, const gb_error *cause,
                              gb_error *error) {
    if (cause->status != GB_BAD_INPUT) {
        *error = *cause;
        return cause->status;
    }
    add_finding(step, (gate_finding){.verdict = GATE_UNDECIDED,
                                     .reason = gate_text(step->evidence, "%s failed: %s", what,
                                                         cause->message)});
    return GB_OK;
}

static void add_race_findings(history_step *step, const json_t *report) {
    const json_t *findings = json_object_get(report, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const char *verdict = "";
        gate_finding found = {.verdict = GATE_UNDECIDED, .reason = ""};
        json_unpack(json_array_get(findings, i), "{s:s, s:s, s:s}", "verdict", &verdict,
                    "algorithm", &found.algorithm, "reason", &found.reason);
        for (gate_verdict each = 0; each < GATE_VERDICT_COUNT; each++) {
            found.verdict = strcmp(verdict, gate_verdict_names[each]) == 0 ? each : found.verdict;
        }
        add_finding(step, found);
    }
}

/* Other thresholds or another budget call for another race. */
static char *race_report_path(const history *self, const history_step *step) {
    const revision_request *request = self->source.request;
    g_autofree char *overrides =
        request->overrides ? g_strjoinv(" ", (char **)request->overrides) : g_strdup("");
    return g_strdup_printf("%s.race-%s-%08" PRIx32 ".json", revision_at(self, step->to)->checkout,
                           revision_at(self, step->from)->name,
                           (uint32_t)gb_seed_derive((uint64_t)request->budget_ns, overrides, 0));
}

static gb_status race_step(history *self, const history_step *step, const char *report,
                           gb_error *error) {
    revision *ends[] = {revision_at(self, step->from), revision_at(self, step->to)};
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
        TRY(revision_build(&self->source, ends[i], error));
        if (ends[i]->failure) {
            return gb_fail(error, GB_ENVIRONMENT, "%s was measured earlier, but %s", ends[i]->name,
                           ends[i]->failure);
        }
    }
    fprintf(stderr, "racing %s against %s\n", ends[1]->name, ends[0]->name);
    g_autoptr(gate_outcome) outcome = NULL;
    TRY(revisions_race(&self->source, ends[0], ends[1], &outcome, error));
    return gate_outcome_save(outcome, GATE_JSON, report, error);
}

/* Times of separate runs do not gate, so a race settles them unless instructions do. */
static bool needs_race(const history *self, const comparison *compared) {
    const char *text = results_catalog(compared->old)->experiment_text;
    bool has_threshold = false;
    for (size_t i = 0; i < compared->algorithm_count; i++) {
        has_threshold |= isfinite(compared->algorithms[i].race_threshold);
    }
    return has_threshold && !self->source.request->instructions &&
           (self->source.is_gridbench || experiment_names_code(text));
}

static gb_status judge_step(history *self, guint from, guint to, history_step *step,
                            gb_error *error) {
    *step = (history_step){from, to, GATE_PASS, gate_outcome_create("history", false)};
    comparison_request request = {self->files->pdata[from], self->files->pdata[to],
                                  self->source.request->overrides, WORST_OF_A_STEP};
    g_autoptr(comparison) compared = NULL;
    gb_error cause = {0};
    g_autoptr(GArray) unused = g_array_new(FALSE, FALSE, sizeof(threshold));
    TRY(thresholds_read(results_catalog(request.new), (threshold_sources){NULL, request.overrides},
                        "", unused, error));
    if (comparison_create(&request, &compared, &cause) != GB_OK) {
        return add_obstacle(step, "compare", &cause, error);
    }
    g_autoptr(gate_outcome) outcome = comparison_outcome(compared, false);
    for (guint i = 0; i < outcome->findings->len; i++) {
        add_finding(step, g_array_index(outcome->findings, gate_finding, i));
    }
    note_large_changes(step->evidence, compared,
                       gate_text(step->evidence, " at %s", revision_at(self, to)->name));
    if (outcome->incomplete) {
        add_finding(step, (gate_finding){.verdict = GATE_UNDECIDED, .reason = outcome->incomplete});
    }
    if (step->verdict == GATE_REGRESSION || !needs_race(self, compared)) {
        return GB_OK;
    }
    g_autofree char *path = race_report_path(self, step);
    json_auto_t *report = json_load_file(path, 0, NULL);
    if (!report && race_step(self, step, path, &cause) != GB_OK) {
        return add_obstacle(step, "the race", &cause, error);
    }
    report = report ? report : json_load_file(path, 0, NULL);
    add_race_findings(step, report);
    return GB_OK;
}

static void step_clear(void *step) {
    g_clear_pointer(&((history_step *)step)->evidence, gate_outcome_destroy);
}

static gb_status add_step(history *self, guint from, guint to, gb_error *error) {
    g_array_set_size(self->steps, self->steps->len + 1);
    return judge_step(self, from, to,
                      &g_array_index(self->steps, history_step, self->steps->len - 1), error);
}

static bool shows(const history *self, guint place) {
    for (guint i = 0; i <= self->steps->len; i++) {
        const history_step *step =
            i < self->steps->len ? &g_array_index(self->steps, history_step, i) : &self->whole;
        if (step->evidence && step->verdict != GATE_PASS &&
            (step->from == place || step->to == place)) {
            return true;
        }
    }
    return false;
}

/* The checkouts at a step stay, since the commands in its findings need them. */
static void drop_checkout(history *self, guint place) {
    if (!shows(self, place)) {
        revision_remove_checkout(revision_at(self, place));
    }
}

/* The first and the last commit that can be measured. */
static gb_status find_ends(history *self, guint *first, guint *last, gb_error *error) {
    for (*first = 0, *last = self->revisions->len - 1; *first < *last; ++*first) {
        TRY(measure_commit(self, *first, error));
        if (self->files->pdata[*first]) {
            break;
        }
    }
    for (; *last > *first; --*last) {
        TRY(measure_commit(self, *last, error));
        if (self->files->pdata[*last]) {
            return GB_OK;
        }
    }
    /* The cause is likely the same for all, and they are to be tried again once it is mended. */
    const revision *failed = NULL;
    for (guint i = 0; i < self->revisions->len; i++) {
        g_autofree char *skipped = g_strconcat(revision_at(self, i)->checkout, ".skipped", NULL);
        failed = revision_at(self, i)->failure ? revision_at(self, i) : failed;
        g_remove(skipped);
    }
    g_assert(failed);
    return fail_at(error, (location){.file = failed->log},
                   "fewer than two commits can be measured; of %s, %s", failed->name,
                   failed->failure);
}

/* Many small changes can add up to a regression that no step shows. */
static gb_status judge_all(history *self, guint first, guint last, gb_error *error) {
    gate_verdict worst = GATE_PASS;
    for (guint before = first, place = first + 1; place <= last; place++) {
        TRY(measure_commit(self, place, error));
        if (self->files->pdata[place]) {
            TRY(add_step(self, before, place, error));
            worst =
                MAX(worst, g_array_index(self->steps, history_step, self->steps->len - 1).verdict);
            if (before != first) {
                drop_checkout(self, before);
            }
            before = place;
        }
    }
    if (self->steps->len > 1 && worst != GATE_REGRESSION) {
        TRY(judge_step(self, first, last, &self->whole, error));
        if (self->whole.verdict != GATE_REGRESSION) {
            step_clear(&self->whole);
        }
    }
    return GB_OK;
}

/* The untried commit that is nearest to the middle, or 0. */
static guint choose_probe(guint low, guint high, const bool *probed) {
    guint best = 0;
    for (guint place = low + 1; place < high; place++) {
        bool nearer = labs(2L * place - low - high) < labs(2L * best - low - high);
        best = !probed[place] && (best == 0 || nearer) ? place : best;
    }
    return best;
}

/* Every probe is held against the first commit, so that a gradual change is found too: where it
 * crosses the threshold. A probe that cannot be measured or judged is passed over. */
static gb_status bisect(history *self, guint first, guint last, gb_error *error) {
    TRY(judge_step(self, first, last, &self->whole, error));
    gate_verdict sought = self->whole.verdict;
    g_autofree bool *probed = g_new0(bool, self->revisions->len);
    guint low = first;
    bool has_change = sought == GATE_REGRESSION || sought == GATE_IMPROVEMENT;
    for (guint place; has_change && (place = choose_probe(low, self->whole.to, probed));) {
        probed[place] = true;
        TRY(measure_commit(self, place, error));
        history_step probe = {.verdict = GATE_UNDECIDED};
        gb_status status =
            self->files->pdata[place] ? judge_step(self, first, place, &probe, error) : GB_OK;
        if (status == GB_OK && probe.verdict == sought) {
            step_clear(&self->whole);
            self->whole = probe;
        } else {
            low = probe.verdict == GATE_UNDECIDED ? low : place;
            step_clear(&probe);
        }
        TRY(status);
    }
    history_step found = self->whole;
    found.from = low;
    self->whole.evidence = NULL;
    g_array_append_val(self->steps, found);
    return GB_OK;
}

gb_status history_create(const revision_request *request, history **created, gb_error *error) {
    g_autoptr(history) self = g_new0(history, 1);
    self->revisions = g_ptr_array_new_with_free_func((GDestroyNotify)revision_destroy);
    self->files = g_ptr_array_new_with_free_func((GDestroyNotify)results_close);
    self->steps = g_array_new(FALSE, TRUE, sizeof(history_step));
    g_array_set_clear_func(self->steps, step_clear);
    TRY(repository_open(request, &self->source, error));
    TRY(list_revisions(self, error));
    TRY(open_folder(self, error));
    guint first = 0;
    guint last = 0;
    TRY(find_ends(self, &first, &last, error));
    TRY(request->bisect ? bisect(self, first, last, error) : judge_all(self, first, last, error));
    for (guint place = 0; place < self->revisions->len; place++) {
        drop_checkout(self, place);
    }
    *created = g_steal_pointer(&self);
    return GB_OK;
}

void history_destroy(history *self) {
    if (self) {
        step_clear(&self->whole);
        g_array_unref(self->steps);
        g_ptr_array_unref(self->files);
        g_ptr_array_unref(self->revisions);
        repository_clear(&self->source);
        g_free(self);
    }
}
