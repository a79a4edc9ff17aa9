/* A history, put into words and into a plot. */
#include "gate/history.h"

#include "report/plot.h"

static const revision *revision_at(const history *self, guint place) {
    return self->revisions->pdata[place];
}

static const history_step *step_to(const history *self, guint place) {
    for (guint i = 0; i < self->steps->len; i++) {
        if (g_array_index(self->steps, history_step, i).to == place) {
            return &g_array_index(self->steps, history_step, i);
        }
    }
    return NULL;
}

static void add_findings(gate_outcome *out, const history_step *step, const char *commit,
                         const char *heading) {
    gate_case test = {commit, step->verdict, heading};
    g_array_append_val(out->cases, test);
    for (guint i = 0; i < step->evidence->findings->len; i++) {
        gate_finding found = g_array_index(step->evidence->findings, gate_finding, i);
        found.commit = commit;
        found.heading = heading;
        g_array_append_val(out->findings, found);
    }
    g_ptr_array_extend(out->notes, step->evidence->notes, NULL, NULL);
}

static void add_step(gate_outcome *out, const history *self, const history_step *step) {
    const revision *commit = revision_at(self, step->to);
    g_autoptr(GString) heading = g_string_new(NULL);
    g_string_printf(heading, "%s at %s (%s)", gate_verdict_names[step->verdict], commit->name,
                    commit->subject);
    heading->str[0] = g_ascii_toupper(heading->str[0]);
    guint between = step->to - step->from - 1;
    if (between == 1) {
        g_string_append_printf(heading, ", or at %s, which was not judged",
                               revision_at(self, step->from + 1)->name);
    } else if (between > 1) {
        g_string_append_printf(heading, ", or at one of the %u commits before it, from %s on",
                               between, revision_at(self, step->from + 1)->name);
    }
    add_findings(out, step, commit->name, gate_text(out, "%s", heading->str));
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
        const history_step *step = step_to(self, place);
        if (!commit->failure && !self->files->pdata[place]) {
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

static void summarise(gate_outcome *out, const history *self) {
    size_t counts[GATE_VERDICT_COUNT] = {0};
    g_autoptr(GString) culprits = g_string_new(NULL);
    for (guint i = 0; i < out->cases->len; i++) {
        const gate_case *test = &g_array_index(out->cases, gate_case, i);
        counts[test->verdict]++;
        if (test->verdict == GATE_REGRESSION) {
            g_string_append_printf(culprits, "%s%s", culprits->len ? ", " : " (", test->label);
        }
    }
    g_string_append(culprits, culprits->len ? ")" : "");
    guint measured = 0;
    guint skipped = 0;
    for (guint place = 0; place < self->revisions->len; place++) {
        measured += self->files->pdata[place] != NULL;
        skipped += revision_at(self, place)->failure != NULL;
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
    for (guint place = 0; place < self->revisions->len; place++) {
        if (self->files->pdata[place]) {
            g_ptr_array_add(files, self->files->pdata[place]);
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
        add_step(out, self, &g_array_index(self->steps, history_step, i));
    }
    if (self->whole.evidence) {
        const char *range = gate_text(out, "%s..%s", revision_at(self, self->whole.from)->name,
                                      revision_at(self, self->whole.to)->name);
        add_findings(out, &self->whole, range,
                     gate_text(out, "Regression over %s, in steps too small to see", range));
    }
    if (revision_at(self, 0)->failure || revision_at(self, self->revisions->len - 1)->failure) {
        gate_set_incomplete(out, "An end of the range was skipped, so not all of it was judged.");
    }
    if (request->bisect) {
        gate_note(out, "Every commit was held against the first that was measured.");
    }
    summarise(out, self);
    draw_trend(out, self);
    return gate_outcome_print(out, request->format);
}
