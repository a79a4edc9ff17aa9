#include "audit/output.h"

#include "report/picture.h"
#include "report/solve_command.h"
#include "report/table.h"

#include "report/table_escape.h"
#include <inttypes.h>
#include <math.h>
#include <string.h>

char *audit_solve_command(const audit_request *request, const audited *heuristic) {
    const longer_path *longer = &heuristic->longer;
    if (!longer->found) {
        return NULL;
    }
    g_autofree char *spec = g_strdup_printf("{name: astar, heuristic: %s}", heuristic->spec);
    return solve_command(&(solve_reference){.file = request->source->path,
                                            .problem = request->task->name,
                                            .variant = request->task->variant,
                                            .query = audit_last_query(request->task)->index,
                                            .from = &longer->start,
                                            .to = &longer->goal,
                                            .spec = spec});
}

static char *title_of(const problem *task) {
    GString *title = g_string_new(task->name);
    /* A scenario that names several maps gives several problems of one name. */
    if (!strstr(task->name, task->map_name)) {
        g_string_append_printf(title, " on %s", task->map_name);
    }
    if (*task->variant) {
        g_string_append_printf(title, " (%s)", task->variant);
    }
    return g_string_free(title, FALSE);
}

static void append_heading(const audit_request *request, const audit *result, GString *out) {
    const problem *task = request->task;
    g_autofree char *title = title_of(task);
    append_terminal_text(out, title);
    g_string_append_printf(out, ": %d x %d, %zu passable cells\n", task->terrain.width,
                           task->terrain.height, result->passable_cells);
    if (result->goal_count == result->passable_cells) {
        g_string_append(out, "Checked every cell and move toward all goals.\n\n");
    } else {
        g_string_append_printf(
            out, "Checked every cell and move toward %zu goals, sampled with seed %" PRIu64 ".\n\n",
            result->goal_count, request->source->seed);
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

static void append_promises(const audit *result, GString *out) {
    static const char *const titles[PROPERTY_COUNT] = {"valid", "admissible", "consistent",
                                                       "0 at goal", "triangle"};
    g_autoptr(table) sheet = table_create(NULL);
    table_add_column(sheet, (table_column){.key = "heuristic"});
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

static void append_quality(const audit *result, GString *out) {
    static const char *const titles[] = {"heuristic", "mean h/h*", "5%",          "median",
                                         "95%",       "f<C*",      "A* expanded", "branching"};
    g_autoptr(table) sheet = table_create(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++) {
        table_add_column(sheet, (table_column){.key = titles[i]});
    }
    for (size_t i = 0; i < result->count; i++) {
        const audited *heuristic = &result->heuristics[i];
        table_add_row(sheet);
        table_add_text(sheet, heuristic->label);
        table_add_number(sheet, heuristic->mean_ratio);
        for (int quantile = 1; quantile < AUDIT_QUANTILES; quantile += 2) {
            table_add_number(sheet, heuristic->ratio_quantiles[quantile]);
        }
        table_add_number(sheet, heuristic->must_expand);
        table_add_number(sheet, heuristic->expanded);
        table_add_number(sheet, heuristic->branching_factor);
    }
    table_add_note(sheet, "The last three columns are means over %zu of the problem's queries.",
                   result->query_count);
    table_render(sheet, TABLE_TEXT, out);
}

static void append_costs(const audit *result, GString *out) {
    g_autoptr(table) sheet = table_create(NULL);
    table_add_column(sheet, (table_column){.key = "heuristic"});
    table_add_column(sheet, (table_column){.key = "per call", .quantity = QUANTITY_TIME});
    table_add_column(sheet, (table_column){.key = "per goal", .quantity = QUANTITY_TIME});
    table_add_column(sheet, (table_column){.key = "preparation", .quantity = QUANTITY_TIME});
    table_add_column(sheet, (table_column){.key = "memory", .quantity = QUANTITY_BYTES});
    for (size_t i = 0; i < result->count; i++) {
        const audited *heuristic = &result->heuristics[i];
        table_add_row(sheet);
        table_add_text(sheet, heuristic->label);
        table_add_number(sheet, heuristic->call_ns);
        table_add_number(sheet, heuristic->goal_ns);
        table_add_integer(sheet, heuristic->prepare_ns);
        table_add_number(sheet,
                         heuristic->prepare_bytes < 0 ? NAN : (double)heuristic->prepare_bytes);
    }
    table_render(sheet, TABLE_TEXT, out);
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
            } else if (one < other && !first->exceeds[other] && !second->exceeds[one]) {
                g_string_append_printf(out, "%s equals %s.\n", first->label, second->label);
            }
        }
    }
    if (out->len == before) {
        g_string_append(out, "No heuristic dominates another.\n");
    }
}

static void append_violation(property promise, const finding *found, GString *out) {
    static const char *const faults[PROPERTY_COUNT] = {
        "gives invalid estimates", "is not admissible", "is not consistent", "is not 0 at the goal",
        "breaks the triangle inequality"};
    const violation *worst = &found->worst;
    g_string_append_printf(
        out, "  It %s%s: %" PRIu64 " of %" PRIu64 " checks fail.\n", faults[promise],
        found->promised && promise != PROPERTY_VALID ? ", against its promise" : "",
        found->violations, found->checks);
    g_string_append_printf(out, "    %s: from %d,%d to the goal %d,%d it gives %.9g",
                           promise == PROPERTY_VALID ? "First" : "Worst", worst->cell.x,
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

static void append_findings(const audit_request *request, const audited *heuristic, GString *out) {
    bool named = false;
    for (int promise = 0; promise < PROPERTY_COUNT; promise++) {
        if (heuristic->findings[promise].violations == 0) {
            continue;
        }
        if (!named) {
            g_string_append_printf(out, "\n%s\n", heuristic->label);
            named = true;
        }
        append_violation(promise, &heuristic->findings[promise], out);
    }
    const longer_path *longer = &heuristic->longer;
    g_autofree char *command = audit_solve_command(request, heuristic);
    if (command) {
        g_string_append_printf(out,
                               "  A* finds a path of %.9g where the optimum is %.9g:\n    %s\n",
                               longer->cost, longer->optimum, command);
    } else if (longer->tried > 0) {
        g_string_append_printf(out, "  A* found no longer path in %" PRIu64 " queries.\n",
                               longer->tried);
    }
}

void audit_append_text(const audit_request *request, const audit *result, GString *out) {
    append_heading(request, result, out);
    append_promises(result, out);
    for (size_t i = 0; i < result->count; i++) {
        append_findings(request, &result->heuristics[i], out);
    }
    g_string_append_c(out, '\n');
    append_quality(result, out);
    g_string_append_c(out, '\n');
    append_costs(result, out);
    if (result->count > 1) {
        g_string_append_c(out, '\n');
        append_dominance(result, out);
    }
}

figure *audit_picture(const audit_request *request, const audit *result) {
    g_autoptr(GArray) panels = g_array_new(FALSE, FALSE, sizeof(heat_panel));
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < result->count; i++) {
        const audited *heuristic = &result->heuristics[i];
        gb_point goal = heuristic->error_goal;
        g_ptr_array_add(notes, g_strdup_printf("toward %d,%d", goal.x, goal.y));
        heat_panel panel = {heuristic->label, notes->pdata[i], heuristic->errors, goal};
        g_array_append_val(panels, panel);
    }
    g_autofree char *title = title_of(request->task);
    return picture_heat_map(&request->task->terrain, (heat_panel *)panels->data, panels->len,
                            "true cost minus estimate (straight steps)", title);
}
