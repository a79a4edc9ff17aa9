#include "gate/step.h"

#include "gate/code_paths.h"
#include "gate/compare.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <string.h>

enum { WORST_OF_A_STEP = 3 };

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

static void add_change(history_step *step, const char *label, const char *figure, double before,
                       double after) {
    gate_outcome *out = step->evidence;
    g_autofree char *shift = change_text(before, after);
    for (guint i = 0; i < step->changes->len; i++) {
        gate_finding *line = &g_array_index(step->changes, gate_finding, i);
        if (strcmp(line->algorithm, label) == 0) {
            line->reason = gate_text(out, "%s, %s %s", line->reason, figure, shift);
            return;
        }
    }
    gate_finding line = {.verdict = GATE_PASS,
                         .algorithm = gate_text(out, "%s", label),
                         .reason = gate_text(out, "all changes: %s %s", figure, shift)};
    g_array_append_val(step->changes, line);
}

static void add_compared_changes(history_step *step, const comparison *compared) {
    for (size_t i = 0; i < compared->algorithm_count; i++) {
        const algorithm_comparison *entry = &compared->algorithms[i];
        for (guint place = 0; place < compared->figures->len; place++) {
            const gated_figure *figure = comparison_figure(compared, place);
            const metric_info *metric = figure->metric;
            const compared_figure *total = &entry->figures[place];
            bool gates = isfinite(total->allowed);
            bool is_exact = !metric->varies && metric->quantity != QUANTITY_TIME;
            if ((gates || (is_exact && !figure->has_statistic)) &&
                fabs(total->after - total->before) > 1e-9 * total->before) {
                g_autofree char *name = gated_figure_name(figure);
                add_change(step, entry->label, name, total->before, total->after);
                double factor = metric->better == BETTER_HIGHER ? total->before / total->after
                                                                : total->after / total->before;
                step->size = gates ? fmax(step->size, factor) : step->size;
            }
        }
    }
    /* A lost or a wrong answer leads the list, and outweighs any figure. */
    const change *worst = (const change *)(void *)compared->changes->data;
    if (compared->changes->len > 0 && worst->verdict == GATE_REGRESSION &&
        worst->kind < CHANGE_UNCOUNTED) {
        step->size = INFINITY;
    }
}

static void add_race_report(history_step *step, const json_t *report) {
    size_t i = 0;
    json_t *each = NULL;
    json_array_foreach(json_object_get(report, "findings"), i, each) {
        const char *verdict = json_string_value(json_object_get(each, "verdict"));
        const json_t *query = json_object_get(each, "query");
        gate_finding found = {.verdict = GATE_UNDECIDED,
                              .algorithm = json_string_value(json_object_get(each, "algorithm")),
                              .problem = json_string_value(json_object_get(each, "problem")),
                              .variant = json_string_value(json_object_get(each, "variant")),
                              .query = json_is_integer(query) ? json_integer_value(query) : -1,
                              .reason = json_string_value(json_object_get(each, "reason"))};
        for (gate_verdict named = 0; named < GATE_VERDICT_COUNT; named++) {
            found.verdict = g_strcmp0(verdict, gate_verdict_names[named]) ? found.verdict : named;
        }
        add_finding(step, found);
    }
    json_array_foreach(json_object_get(report, "algorithms"), i, each) {
        const char *label = NULL;
        double ratio = 0;
        if (json_unpack(each, "{s:s, s:F}", "algorithm", &label, "time_ratio", &ratio) == 0) {
            add_change(step, label, "time", 1, ratio);
            step->size = fmax(step->size, ratio);
        }
    }
}

/* Other thresholds, another budget or other borrowed files call for another race. */
static char *race_report_path(const revision_request *request, const history_step *step) {
    g_autofree char *overrides =
        request->overrides ? g_strjoinv(" ", (char **)request->overrides) : g_strdup("");
    g_autofree char *key =
        g_strconcat(overrides, step->from->borrowed->str, step->to->borrowed->str, NULL);
    return g_strdup_printf("%s.race-%s-%08" PRIx32 ".json", step->to->checkout, step->from->name,
                           (uint32_t)gb_seed_derive((uint64_t)request->budget_ns, key, 0));
}

static gb_status race_step(const repository *source, const history_step *step, const char *report,
                           gb_error *error) {
    revision *ends[] = {step->from, step->to};
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
        TRY(revision_build(source, ends[i], error));
        if (ends[i]->failure) {
            return gb_fail(error, GB_ENVIRONMENT, "%s was measured earlier, but %s", ends[i]->name,
                           ends[i]->failure);
        }
    }
    fprintf(stderr, "racing %s against %s\n", step->to->name, step->from->name);
    g_autoptr(gate_outcome) outcome = NULL;
    TRY(revisions_race(source, step->from, step->to, &outcome, error));
    return gate_outcome_save(outcome, GATE_JSON, report, error);
}

gb_status step_complete(const repository *source, history_step *step, gb_error *error) {
    if (!step->awaits_race) {
        return GB_OK;
    }
    step->awaits_race = false;
    g_autofree char *path = race_report_path(source->request, step);
    gb_error cause = {0};
    json_auto_t *report = json_load_file(path, 0, NULL);
    if (!report && race_step(source, step, path, &cause) != GB_OK) {
        return add_obstacle(step, "the race", &cause, error);
    }
    report = report ? report : json_load_file(path, 0, NULL);
    add_race_report(step, report);
    return GB_OK;
}

/* Times of separate runs do not gate, so a race settles them unless instructions do. */
static bool needs_race(const repository *source, const comparison *compared) {
    const char *text = results_catalog(compared->old)->experiment_text;
    bool has_threshold = false;
    for (size_t i = 0; i < compared->algorithm_count; i++) {
        has_threshold |= isfinite(compared->algorithms[i].race_threshold);
    }
    return has_threshold && !source->request->instructions &&
           (source->is_gridbench || experiment_names_code(text));
}

static gb_status compare_step(const repository *source, history_step *step, gb_error *error) {
    comparison_request request = {step->from->file, step->to->file, source->request->overrides,
                                  WORST_OF_A_STEP};
    /* A mistaken --threshold is the user's error, and no obstacle of this step. */
    g_autoptr(GArray) unused = g_array_new(FALSE, FALSE, sizeof(threshold));
    TRY(thresholds_read(results_catalog(request.new), (threshold_sources){NULL, request.overrides},
                        "", unused, error));
    g_autoptr(comparison) compared = NULL;
    gb_error cause = {0};
    if (comparison_create(&request, &compared, &cause) != GB_OK) {
        return add_obstacle(step, "compare", &cause, error);
    }
    g_autoptr(gate_outcome) outcome = comparison_outcome(compared, false);
    for (guint i = 0; i < outcome->findings->len; i++) {
        add_finding(step, g_array_index(outcome->findings, gate_finding, i));
    }
    if (outcome->incomplete) {
        add_finding(step, (gate_finding){.verdict = GATE_UNDECIDED, .reason = outcome->incomplete});
    }
    note_large_changes(step->evidence, compared,
                       gate_text(step->evidence, " at %s", step->to->name));
    add_compared_changes(step, compared);
    step->awaits_race = needs_race(source, compared);
    return GB_OK;
}

gb_status step_judge(const repository *source, revision *from, revision *to, history_step **step,
                     gb_error *error) {
    g_autoptr(history_step) self = g_new(history_step, 1);
    *self = (history_step){.from = from,
                           .to = to,
                           .verdict = GATE_PASS,
                           .evidence = gate_outcome_create("history", false),
                           .changes = g_array_new(FALSE, FALSE, sizeof(gate_finding))};
    TRY(compare_step(source, self, error));
    if (self->verdict != GATE_REGRESSION) {
        TRY(step_complete(source, self, error));
    }
    *step = g_steal_pointer(&self);
    return GB_OK;
}

void step_destroy(history_step *self) {
    if (self) {
        gate_outcome_destroy(self->evidence);
        g_array_unref(self->changes);
        g_free(self);
    }
}
