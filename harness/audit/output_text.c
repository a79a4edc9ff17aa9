#include "audit/output.h"

#include "report/picture.h"
#include "report/table.h"
#include "report/table_escape.h"

#include <inttypes.h>

static void append_heading(const audit *result, GString *out) {
    append_terminal_text(out, result->title);
    g_string_append_printf(out, ": %zu passable cells\nChecked every cell and move toward ",
                           result->passable_cells);
    if (result->goal_count == result->passable_cells) {
        g_string_append(out, "all goals.\n\n");
    } else {
        g_string_append_printf(out, "%zu %s%s.\n\n", result->goal_count,
                               result->goal_count == 1 ? "goal" : "goals",
                               result->has_query_goals ? " of the queries" : ", chosen at random");
    }
}

static void add_verdict(table *sheet, const finding *found) {
    if (found->violations > 0) {
        table_add_printf(sheet, "%s (%" PRIu64 ")", found->promised ? "BROKEN" : "no",
                         found->violations);
    } else {
        table_add_text(sheet, found->checks > 0 ? "yes" : "unchecked");
    }
}

static table *table_of_heuristics(void) {
    table *sheet = table_create(NULL);
    table_add_column(sheet, (table_column){.key = "heuristic"});
    return sheet;
}

static void append_promises(const audit *result, GString *out) {
    static const char *const titles[PROPERTY_COUNT] = {"valid", "admissible", "consistent",
                                                       "0 at goal", "triangle"};
    g_autoptr(table) sheet = table_of_heuristics();
    for (int promise = 0; promise < PROPERTY_COUNT; promise++) {
        table_add_column(sheet, (table_column){.key = titles[promise]});
    }
    for (size_t i = 0; i < result->count; i++) {
        table_add_row(sheet);
        table_add_text(sheet, result->heuristics[i].label);
        for (int promise = 0; promise < PROPERTY_COUNT; promise++) {
            add_verdict(sheet, &result->heuristics[i].findings[promise]);
        }
    }
    table_render(sheet, TABLE_TEXT, out);
}

static void append_measures(const audit *result, measure first, measure end, GString *out) {
    g_autoptr(table) sheet = table_of_heuristics();
    for (measure which = first; which < end; which++) {
        const measure_declaration *declared = &audit_measures[which];
        if (declared->title) {
            table_add_column(
                sheet, (table_column){.key = declared->title, .quantity = declared->quantity});
        }
    }
    for (size_t i = 0; i < result->count; i++) {
        table_add_row(sheet);
        table_add_text(sheet, result->heuristics[i].label);
        for (measure which = first; which < end; which++) {
            if (audit_measures[which].title) {
                table_add_number(sheet, tally_result(result->heuristics[i].measures, which));
            }
        }
    }
    if (first == MEASURE_MUST_EXPAND) {
        table_add_note(sheet, "These are means over %zu of the queries.", result->query_count);
    } else if (first == 0 && result->problem_count > 1) {
        table_add_note(sheet, "Each quantile is the mean of those of the problems.");
    }
    g_string_append_c(out, '\n');
    table_render(sheet, TABLE_TEXT, out);
}

static void append_weakest(const audited *heuristic, GString *out) {
    if (!isnan(heuristic->weakest)) {
        const measure_declaration *declared = &audit_measures[audited_quality(heuristic)];
        g_autofree char *value = quantity_text(declared->quantity, heuristic->weakest);
        g_string_append_printf(out, "%s has its lowest %s, %s, on ", heuristic->label,
                               declared->title, value);
        append_terminal_text(out, heuristic->weakest_problem);
        g_string_append(out, ".\n");
    }
}

/* Dominance is transitive, so only its direct steps are shown. */
static bool dominates_directly(const audit *result, size_t one, size_t other) {
    for (size_t between = 0; between < result->count; between++) {
        if (audit_dominates(result, one, between) && audit_dominates(result, between, other)) {
            return false;
        }
    }
    return audit_dominates(result, one, other);
}

static void append_dominance(const audit *result, GString *out) {
    size_t before = out->len;
    for (size_t one = 0; one < result->count; one++) {
        const audited *first = &result->heuristics[one];
        for (size_t other = 0; other < result->count; other++) {
            const audited *second = &result->heuristics[other];
            if (dominates_directly(result, one, other)) {
                bool admissible = first->findings[PROPERTY_ADMISSIBLE].violations == 0;
                g_string_append_printf(out, "%s dominates %s%s.\n", first->label, second->label,
                                       admissible ? "" : ", but is not admissible");
            } else if (one < other && audit_compares(result, one, other) &&
                       !*audit_exceeds(result, one, other) && !*audit_exceeds(result, other, one)) {
                g_string_append_printf(out, "%s equals %s.\n", first->label, second->label);
            }
        }
    }
    if (out->len == before) {
        g_string_append(out, "No heuristic dominates another.\n");
    }
}

static void append_violation(const audit *result, const audited *heuristic, property promise,
                             GString *out) {
    const finding *found = &heuristic->findings[promise];
    static const char *const faults[PROPERTY_COUNT] = {
        "gives invalid estimates", "is not admissible", "is not consistent", "is not 0 at the goal",
        "breaks the triangle inequality"};
    const violation *worst = &found->worst;
    g_string_append_printf(
        out, "  It %s%s: %" PRIu64 " of %" PRIu64 " checks fail", faults[promise],
        found->promised && promise != PROPERTY_VALID ? ", against its promise" : "",
        found->violations, found->checks);
    if (result->problem_count > 1) {
        g_string_append_printf(out, ", on %zu of %zu problems", found->failed_problems,
                               result->problem_count);
    }
    g_string_append(out, promise == PROPERTY_VALID ? ".\n    First" : ".\n    Worst");
    if (result->problem_count > 1) {
        g_string_append(out, ", on ");
        append_terminal_text(out, found->worst_problem);
    }
    if (heuristic->sees_start) {
        g_string_append_printf(out, ", with the start %d,%d", worst->start.x, worst->start.y);
    }
    g_string_append_printf(out, ": from %d,%d to the goal %d,%d it gives %.9g", worst->cell.x,
                           worst->cell.y, worst->goal.x, worst->goal.y, worst->estimate);
    if (promise == PROPERTY_ADMISSIBLE) {
        g_string_append_printf(out, ", but the true cost is %.9g", worst->limit);
    } else if (promise == PROPERTY_CONSISTENT || promise == PROPERTY_TRIANGLE) {
        g_string_append_printf(out, ", but the %s to %d,%d and the estimate there make %.9g",
                               promise == PROPERTY_CONSISTENT ? "move" : "estimate", worst->via.x,
                               worst->via.y, worst->limit);
    }
    g_string_append(out, ".\n");
}

static void append_findings(const audit *result, const audited *heuristic, GString *out) {
    bool named = false;
    for (int promise = 0; promise < PROPERTY_COUNT; promise++) {
        if (heuristic->findings[promise].violations == 0) {
            continue;
        }
        if (!named) {
            g_string_append_printf(out, "\n%s\n", heuristic->label);
            named = true;
        }
        append_violation(result, heuristic, promise, out);
    }
    const longer_path *longer = &heuristic->longer;
    if (longer->found) {
        g_string_append_printf(out,
                               "  A* finds a path of %.9g where the optimum is %.9g:\n    %s\n",
                               longer->cost, longer->optimum, longer->command);
    } else if (longer->tried > 0) {
        g_string_append_printf(out, "  A* found no longer path in %" PRIu64 " queries.\n",
                               longer->tried);
    }
}

void audit_append_text(const audit *result, GString *out) {
    append_heading(result, out);
    append_promises(result, out);
    for (size_t i = 0; i < result->count; i++) {
        append_findings(result, &result->heuristics[i], out);
    }
    append_measures(result, 0, MEASURE_MUST_EXPAND, out);
    append_measures(result, MEASURE_MUST_EXPAND, MEASURE_CALL_NS, out);
    append_measures(result, MEASURE_CALL_NS, MEASURE_COUNT, out);
    g_string_append_c(out, '\n');
    for (size_t i = 0; i < result->count && result->problem_count > 1; i++) {
        append_weakest(&result->heuristics[i], out);
    }
    if (result->count > 1) {
        append_dominance(result, out);
    }
    g_string_append(out, result->count > 1 || result->problem_count > 1 ? "\n" : "");
}

figure *audit_picture(const audit *result, const problem *task) {
    g_autoptr(GArray) panels = g_array_new(FALSE, FALSE, sizeof(heat_panel));
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    size_t cells = (size_t)task->terrain.width * (size_t)task->terrain.height;
    for (size_t i = 0; i < result->count; i++) {
        const audited *heuristic = &result->heuristics[i];
        gb_point goal = heuristic->error_goal;
        g_ptr_array_add(notes, g_strdup_printf("toward %d,%d", goal.x, goal.y));
        heat_panel panel = {heuristic->label, notes->pdata[i], audit_errors(result) + i * cells,
                            goal};
        g_array_append_val(panels, panel);
    }
    return picture_heat_map(&task->terrain, (heat_panel *)panels->data, panels->len,
                            "true cost minus estimate (straight steps)", result->title);
}
