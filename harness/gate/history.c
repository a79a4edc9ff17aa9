#include "gate/history.h"

#include "base/files.h"
#include "base/git.h"

#include <inttypes.h>
#include <string.h>

/* The mark of a history's folder. It holds what all the folder's results have in common. */
static const char settings_name[] = ".history";

/* Commits of which each is a parent of the next. */
typedef struct commit_line {
    GPtrArray *commits;
    const revision *merged_by; /* NULL for the range itself */
} commit_line;

static revision *commit_at(commit_line line, guint place) {
    return line.commits->pdata[place];
}

/* In the range, a file's name begins with its commit's number, so that a shell sorts them. */
static revision *revision_for(history *self, const char *commit, const char *subject,
                              int64_t number) {
    for (guint i = 0; self->range_count > 0 && i < self->revisions->len; i++) {
        revision *known = self->revisions->pdata[i];
        if (strcmp(known->commit, commit) == 0) {
            return known;
        }
    }
    g_autofree char *stem =
        self->range_count > 0 ? g_strdup_printf("merged/%.*s", SHORT_COMMIT, commit)
                              : g_strdup_printf("%05" PRId64 "-%.*s", number, SHORT_COMMIT, commit);
    revision *made = revision_create(&self->source, commit, subject, stem);
    g_ptr_array_add(self->revisions, made);
    return made;
}

enum { FIELD_COMMIT, FIELD_PARENTS, FIELD_SUBJECT, FIELD_COUNT };

/* Walks back from `new`, each time to the first parent that descends from `old`. So two neighbours
 * differ by one commit, even if `old` lies on a branch that was merged. Adds nothing unless `old`
 * is an ancestor. */
static gb_status list_line(history *self, const char *old, const char *new, GPtrArray *commits,
                           gb_error *error) {
    static const char format[] = "--format=%H%x09%P%x09%s";
    const char *top = self->source.top;
    g_autofree char *range = g_strconcat(old, "..", new, NULL);
    g_autofree char *first = NULL;
    g_autofree char *later = NULL;
    g_autofree char *depth = NULL;
    TRY(git_run(top, &first, error, "rev-list", format, "--max-count=1", old, "--", NULL));
    TRY(git_run(top, &later, error, "rev-list", format, "--ancestry-path", range, "--", NULL));
    TRY(git_run(top, &depth, error, "rev-list", "--first-parent", "--count", old, "--", NULL));
    g_autofree char *all = g_strconcat(first, "\n", later, NULL);
    g_auto(GStrv) lines = g_strsplit(all, "\n", -1);
    g_autoptr(GHashTable) known =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_strfreev);
    for (char **line = lines; *line; line++) {
        if (strchr(*line, '\t')) {
            char **fields = g_strsplit(*line, "\t", FIELD_COUNT);
            g_hash_table_replace(known, fields[FIELD_COMMIT], fields);
        }
    }
    g_autoptr(GList) way = NULL;
    for (char **fields = g_hash_table_lookup(known, new); fields;) {
        way = g_list_prepend(way, fields);
        g_auto(GStrv) parents = g_strsplit(fields[FIELD_PARENTS], " ", -1);
        fields = NULL;
        for (char **parent = parents; *parent && !fields; parent++) {
            fields = g_hash_table_lookup(known, *parent);
        }
    }
    int64_t number = g_ascii_strtoll(depth, NULL, 10);
    for (const GList *each = way; each; each = each->next) {
        char **fields = each->data;
        g_ptr_array_add(commits,
                        revision_for(self, fields[FIELD_COMMIT], fields[FIELD_SUBJECT], number++));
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

static bool is_in_step(const history *self, const revision *commit) {
    for (guint i = 0; i < self->steps->len; i++) {
        const history_step *step = self->steps->pdata[i];
        if (step->verdict != GATE_PASS && (step->from == commit || step->to == commit)) {
            return true;
        }
    }
    return false;
}

/* The checkouts at a step stay, since the commands in its findings need them. */
static void drop_checkout(const history *self, revision *commit) {
    if (!is_in_step(self, commit)) {
        revision_remove_checkout(commit);
    }
}

static gb_status measure_commit(history *self, revision *commit, gb_error *error) {
    TRY(revision_measure(&self->source, commit, error));
    if (commit->failure) {
        revision_remove_checkout(commit);
    }
    return GB_OK;
}

/* Two places in a line of commits. */
typedef struct span {
    guint low, high;
} span;

/* The first and the last commit that can be measured. They are equal if fewer than two can. */
static gb_status find_ends(history *self, commit_line line, span *ends, gb_error *error) {
    for (*ends = (span){0, line.commits->len - 1}; ends->low < ends->high; ends->low++) {
        TRY(measure_commit(self, commit_at(line, ends->low), error));
        if (commit_at(line, ends->low)->file) {
            break;
        }
    }
    for (; ends->high > ends->low; ends->high--) {
        TRY(measure_commit(self, commit_at(line, ends->high), error));
        if (commit_at(line, ends->high)->file) {
            break;
        }
    }
    return GB_OK;
}

static gb_status judge(history *self, commit_line line, span ends, history_step **step,
                       gb_error *error) {
    TRY(step_judge(&self->source, commit_at(line, ends.low), commit_at(line, ends.high), step,
                   error));
    (*step)->between = ends.high - ends.low - 1;
    (*step)->first_between = (*step)->between ? commit_at(line, ends.low + 1) : NULL;
    (*step)->merged_by = line.merged_by;
    return GB_OK;
}

/* The largest regression among the steps from `first` on, or NULL. */
static const history_step *worst_since(const history *self, guint first) {
    const history_step *worst = NULL;
    for (guint i = first; i < self->steps->len; i++) {
        const history_step *step = self->steps->pdata[i];
        if (step->verdict == GATE_REGRESSION && !step->culprit &&
            (!worst || step->size > worst->size)) {
            worst = step;
        }
    }
    return worst;
}

static gb_status bisect(history *self, commit_line line, span ends, history_step **whole,
                        gb_error *error);

/* Bisects what `parent` brought into a merge, for the regressions in it. */
static gb_status enter_branch(history *self, const history_step *merge, const char *parent,
                              gb_error *error) {
    g_autofree char *base =
        git_ask(self->source.top, "merge-base", merge->from->commit, parent, NULL);
    if (!base || strcmp(base, parent) == 0) {
        return GB_OK;
    }
    g_autofree char *folder = g_build_filename(self->source.request->folder, "merged", NULL);
    g_mkdir_with_parents(folder, 0777);
    g_autoptr(GPtrArray) commits = g_ptr_array_new();
    commit_line line = {commits, merge->to};
    span ends = {0};
    TRY(list_line(self, base, parent, commits, error));
    TRY(find_ends(self, line, &ends, error));
    if (ends.low == ends.high) {
        return GB_OK;
    }
    g_autoptr(history_step) whole = NULL;
    TRY(judge(self, line, ends, &whole, error));
    return bisect(self, line, ends, &whole, error);
}

/* Takes the step, and goes on into it if it is a merge that made things worse. */
static gb_status keep_step(history *self, history_step **kept, gb_error *error) {
    history_step *step = g_steal_pointer(kept);
    g_ptr_array_add(self->steps, step);
    TRY(step_complete(&self->source, step, error));
    if (step->verdict != GATE_REGRESSION || step->is_gradual) {
        return GB_OK;
    }
    guint first = self->steps->len;
    g_autofree char *name = g_strconcat(step->to->commit, "^@", NULL);
    g_autofree char *listed = NULL;
    TRY(git_run(self->source.top, &listed, error, "rev-parse", name, NULL));
    g_auto(GStrv) parents = g_strsplit(listed, "\n", -1);
    for (char **parent = parents; parents[0] && parents[1] && *parent; parent++) {
        TRY(enter_branch(self, step, *parent, error));
    }
    const history_step *worst = worst_since(self, first);
    step->culprit = worst ? worst->to : NULL;
    return GB_OK;
}

/* The commit nearest to the middle that can be measured, or 0. */
static gb_status measure_middle(history *self, commit_line line, span ends, guint *middle,
                                gb_error *error) {
    guint count = ends.high - ends.low - 1;
    guint centre = ends.low + (count + 1) / 2;
    for (guint turn = 0; turn < count; turn++) {
        *middle = turn % 2 ? centre + (turn + 1) / 2 : centre - turn / 2;
        TRY(measure_commit(self, commit_at(line, *middle), error));
        if (commit_at(line, *middle)->file) {
            return GB_OK;
        }
    }
    *middle = 0;
    return GB_OK;
}

/* Halves every span whose ends differ, so that no step hides another. `whole` judges these ends,
 * and is taken if it is a step. */
static gb_status bisect(history *self, commit_line line, span ends, history_step **whole,
                        gb_error *error) {
    gate_verdict verdict = (*whole)->verdict;
    guint middle = 0;
    if (verdict == GATE_PASS) {
        return GB_OK;
    }
    TRY(measure_middle(self, line, ends, &middle, error));
    if (middle == 0) {
        return keep_step(self, whole, error);
    }
    span early = {ends.low, middle};
    span late = {middle, ends.high};
    g_autoptr(history_step) before = NULL;
    g_autoptr(history_step) after = NULL;
    TRY(judge(self, line, early, &before, error));
    TRY(judge(self, line, late, &after, error));
    /* What leaves both halves undecided is no single commit's doing, and would lead to them all. */
    bool is_everywhere = before->verdict == GATE_UNDECIDED && after->verdict == GATE_UNDECIDED;
    guint first = self->steps->len;
    if (!is_everywhere) {
        TRY(bisect(self, line, early, &before, error));
        TRY(bisect(self, line, late, &after, error));
    }
    bool is_explained =
        verdict == GATE_REGRESSION ? worst_since(self, first) != NULL : self->steps->len > first;
    (*whole)->is_gradual = !is_everywhere;
    return is_explained ? GB_OK : keep_step(self, whole, error);
}

/* Many small changes can add up to a regression that no step shows. */
static gb_status judge_each(history *self, commit_line line, span ends, gb_error *error) {
    g_autoptr(history_step) step = NULL;
    for (span next = {ends.low, ends.low + 1}; next.high <= ends.high; next.high++) {
        TRY(measure_commit(self, commit_at(line, next.high), error));
        if (commit_at(line, next.high)->file) {
            TRY(judge(self, line, next, &step, error));
            TRY(keep_step(self, &step, error));
            if (next.low != ends.low) {
                drop_checkout(self, commit_at(line, next.low));
            }
            next.low = next.high;
        }
    }
    if (self->steps->len < 2 || worst_since(self, 0)) {
        return GB_OK;
    }
    TRY(judge(self, line, ends, &step, error));
    step->is_gradual = true;
    return step->verdict == GATE_REGRESSION ? keep_step(self, &step, error) : GB_OK;
}

/* The cause is likely the same for all, and they are to be tried again once it is mended. */
static gb_status fail_unmeasured(commit_line line, gb_error *error) {
    const revision *failed = NULL;
    for (guint i = 0; i < line.commits->len; i++) {
        failed = commit_at(line, i)->failure ? commit_at(line, i) : failed;
        revision_forget_failure(commit_at(line, i));
    }
    g_assert(failed);
    return fail_at(error, (location){.file = failed->log},
                   "fewer than two commits can be measured; of %s, %s", failed->name,
                   failed->failure);
}

static gb_status judge_range(history *self, gb_error *error) {
    const revision_request *request = self->source.request;
    g_autoptr(GPtrArray) commits = g_ptr_array_new();
    commit_line line = {commits, NULL};
    TRY(list_line(self, self->source.old, self->source.new, commits, error));
    self->range_count = commits->len;
    if (commits->len < 2) {
        return gb_fail(error, GB_BAD_INPUT,
                       "%s is not an earlier commit of %s; for a branch, begin the range at what "
                       "'git merge-base' gives",
                       request->old, request->new);
    }
    TRY(open_folder(self, error));
    span ends = {0};
    TRY(find_ends(self, line, &ends, error));
    if (ends.low == ends.high) {
        return fail_unmeasured(line, error);
    }
    if (!request->bisect) {
        return judge_each(self, line, ends, error);
    }
    g_autoptr(history_step) whole = NULL;
    TRY(judge(self, line, ends, &whole, error));
    return whole->verdict == GATE_PASS ? keep_step(self, &whole, error)
                                       : bisect(self, line, ends, &whole, error);
}

/* A merge stands after the commits that explain it. */
static int compare_steps(const void *first, const void *second) {
    const history_step *one = *(history_step *const *)first;
    const history_step *other = *(history_step *const *)second;
    if (one->verdict != other->verdict) {
        return (int)other->verdict - (int)one->verdict;
    }
    if (!one->culprit != !other->culprit) {
        return one->culprit ? 1 : -1;
    }
    return one->verdict == GATE_REGRESSION ? (one->size < other->size) - (one->size > other->size)
                                           : 0;
}

gb_status history_create(const revision_request *request, history **created, gb_error *error) {
    g_autoptr(history) self = g_new0(history, 1);
    self->revisions = g_ptr_array_new_with_free_func((GDestroyNotify)revision_destroy);
    self->steps = g_ptr_array_new_with_free_func((GDestroyNotify)step_destroy);
    TRY(repository_open(request, &self->source, error));
    TRY(judge_range(self, error));
    g_ptr_array_sort(self->steps, compare_steps);
    for (guint i = 0; i < self->revisions->len; i++) {
        drop_checkout(self, self->revisions->pdata[i]);
    }
    *created = g_steal_pointer(&self);
    return GB_OK;
}

void history_destroy(history *self) {
    if (self) {
        g_ptr_array_unref(self->steps);
        g_ptr_array_unref(self->revisions);
        repository_clear(&self->source);
        g_free(self);
    }
}
