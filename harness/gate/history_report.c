/* A history, put into words and into a plot. */
#include "gate/history.h"

#include "report/plot.h"

static const revision *revision_at(const history *self, guint place) {
    return self->revisions->pdata[place];
}

static const history_step *step_to(const history *self, const revision *commit) {
    for (guint i = 0; i < self->steps->len; i++) {
        const history_step *step = self->steps->pdata[i];
        if (step->to == commit && !step->is_gradual) {
            return step;
        }
    }
    return NULL;
}

static const char *step_name(gate_outcome *out, const history_step *step) {
    return step->is_gradual ? gate_text(out, "%s..%s", step->from->name, step->to->name)
                            : step->to->name;
}

static const char *describe_step(gate_outcome *out, const history_step *step) {
    g_autoptr(GString) text = g_string_new(gate_verdict_names[step->verdict]);
    text->str[0] = g_ascii_toupper(text->str[0]);
    if (step->is_gradual) {
        g_string_append_printf(text, " over %s, in steps too small to see", step_name(out, step));
    } else {
        g_string_append_printf(text, " at %s (%s)", step->to->name, step->to->subject);
    }
    if (step->between == 1 && !step->is_gradual) {
        g_string_append_printf(text, ", or at %s, which was not judged", step->first_between->name);
    } else if (step->between > 1 && !step->is_gradual) {
        g_string_append_printf(text, ", or at one of the %u commits before it, from %s on",
                               step->between, step->first_between->name);
    }
    if (step->merged_by) {
        g_string_append_printf(text, ", merged by %s", step->merged_by->name);
    }
    if (step->culprit) {
        g_string_append_printf(text, ", which merges that of %s", step->culprit->name);
    }
    const GArray *findings = step->evidence->findings;
    for (guint i = 0; i < findings->len && step->verdict == GATE_REGRESSION; i++) {
        if (g_array_index(findings, gate_finding, i).verdict == GATE_IMPROVEMENT) {
            return gate_text(out, "%s, with an improvement too", text->str);
        }
    }
    return gate_text(out, "%s", text->str);
}

static void add_step(gate_outcome *out, const history_step *step) {
    gate_case test = {step_name(out, step), step->verdict, describe_step(out, step)};
    g_array_append_val(out->cases, test);
    guint first = out->findings->len;
    const GArray *findings = step->evidence->findings;
    g_array_append_vals(out->findings, findings->data, findings->len);
    g_array_append_vals(out->findings, step->changes->data, findings->len ? step->changes->len : 0);
    for (guint i = first; i < out->findings->len; i++) {
        g_array_index(out->findings, gate_finding, i).commit = test.label;
        g_array_index(out->findings, gate_finding, i).heading = test.message;
    }
    g_ptr_array_extend(out->notes, step->evidence->notes, NULL, NULL);
}

static void add_commits(gate_outcome *out, const history *self) {
    static const table_column columns[] = {
        {.key = "commit", .title = "Commit"},
        {.key = "verdict", .title = "Verdict"},
        {.key = "subject", .title = "Subject", .prose = true},
    };
    bool is_for_programs = self->source.request->format == GATE_JSON;
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++) {
        table_add_column(out->rows, columns[i]);
    }
    for (guint place = 0; place < self->revisions->len; place++) {
        const revision *commit = revision_at(self, place);
        const history_step *step = step_to(self, commit);
        if (!commit->failure && !commit->file) {
            continue;
        }
        const char *state = commit->failure ? "skipped" : "measured";
        table_add_row(out->rows);
        table_add_text(out->rows, is_for_programs ? commit->commit : commit->name);
        table_add_text(out->rows, step ? gate_verdict_names[step->verdict] : state);
        table_add_text(out->rows, commit->subject);
        if (commit->failure) {
            gate_note(out, "Skipped %s, since %s. See %s.", commit->name, commit->failure,
                      commit->log);
        }
    }
}

/* A merge whose regression has been traced to a commit inside it is not counted again. */
static void summarise(gate_outcome *out, const history *self) {
    size_t counts[GATE_VERDICT_COUNT] = {0};
    g_autoptr(GString) culprits = g_string_new(NULL);
    for (guint i = 0; i < self->steps->len; i++) {
        const history_step *step = self->steps->pdata[i];
        counts[step->verdict] += !step->culprit;
        if (step->verdict == GATE_REGRESSION && !step->culprit) {
            g_string_append_printf(culprits, "%s%s", culprits->len ? ", " : " (",
                                   step_name(out, step));
        }
    }
    g_string_append(culprits, culprits->len ? ")" : "");
    guint measured = 0;
    guint skipped = 0;
    guint borrowers = 0;
    for (guint place = 0; place < self->revisions->len; place++) {
        measured += revision_at(self, place)->file != NULL;
        skipped += revision_at(self, place)->failure != NULL;
        borrowers += revision_at(self, place)->borrowed->len > 0;
    }
    if (borrowers > 0) {
        gate_note(out,
                  "Commits that have no %s and got the working tree's: %u. The files *.borrowed "
                  "in %s list what each got.",
                  self->source.experiment, borrowers, self->source.request->folder);
    }
    out->summary = gate_text(
        out, "%zu worse%s, %zu undecided, %zu better; %u of %u commits measured, %u skipped.",
        counts[GATE_REGRESSION], culprits->str, counts[GATE_UNDECIDED], counts[GATE_IMPROVEMENT],
        measured, self->revisions->len, skipped);
}

/* The verdicts stand without the plot. */
static void draw_trend(gate_outcome *out, const history *self) {
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint place = 0; place < self->range_count; place++) {
        if (revision_at(self, place)->file) {
            g_ptr_array_add(files, revision_at(self, place)->file);
            g_ptr_array_add(names, revision_at(self, place)->name);
        }
    }
    plot_request request = {.kind = PLOT_TREND, .commits = (const char *const *)names->pdata};
    g_autofree char *path = g_build_filename(self->source.request->folder, "trend.png", NULL);
    g_autoptr(figure) drawing = NULL;
    gb_error cause = {0};
    if (plot_create((const results *const *)files->pdata, files->len, &request, &drawing, &cause) ==
            GB_OK &&
        figure_save(drawing, path, false, &cause) == GB_OK) {
        gate_note(out, "The trend is in %s.", path);
    } else {
        warning("there is no plot of the trend: %s", cause.message);
    }
}

gb_status history_report(const history *self) {
    const revision_request *request = self->source.request;
    g_autoptr(gate_outcome) out = gate_outcome_create("history", request->strict);
    out->rows_key = "commits";
    gate_outcome_set_commits(out, self->source.old, self->source.new);
    add_commits(out, self);
    for (guint i = 0; i < self->steps->len; i++) {
        add_step(out, self->steps->pdata[i]);
    }
    if (revision_at(self, 0)->failure || revision_at(self, self->range_count - 1)->failure) {
        gate_set_incomplete(out, "An end of the range was skipped, so not all of it was judged.");
    }
    summarise(out, self);
    draw_trend(out, self);
    return gate_outcome_print(out, request->format);
}
