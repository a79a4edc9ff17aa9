#include "report/table.h"
#include "report/table_escape.h"
#include "solve/output.h"

#include <math.h>
#include <stdio.h>

static void append_place(GString *out, const problem *task, gb_waypoint place) {
    if (task->in_metres) {
        metric_point point = position_in_metres(task, place.x, place.y);
        g_string_append_printf(out, "%.3f,%.3f", point.x, point.y);
    } else {
        g_string_append_printf(out, "%.10g,%.10g", place.x, place.y);
    }
}

static void append_point(GString *out, const problem *task, gb_point cell) {
    append_place(out, task, (gb_waypoint){cell.x, cell.y});
}

static void append_end(GString *out, const problem *task, const char *word, gb_point cell) {
    g_string_append(out, word);
    append_point(out, task, cell);
    if (task->in_metres) {
        g_string_append_printf(out, " m (cell %d,%d)", cell.x, cell.y);
    }
}

static void print_question(const solve_request *request, double optimum) {
    const problem *task = request->task;
    g_autoptr(GString) line = g_string_new(NULL);
    append_terminal_text(line, task->name);
    g_string_append(line, task->variant[0] ? ", " : "");
    append_terminal_text(line, task->variant);
    g_string_append_printf(line, " (%d x %d)", task->terrain.width, task->terrain.height);
    append_end(line, task, " from ", request->query.start);
    append_end(line, task, " to ", request->query.goal);
    if (isfinite(optimum)) {
        g_string_append_printf(line, ": optimal cost %.10g", optimum);
    }
    printf("%s\n\n", line->str);
}

static void add_count(table *lines, int64_t count) {
    if (count < 0) {
        table_add_text(lines, NULL);
    } else {
        table_add_integer(lines, count);
    }
}

static void add_amount(table *lines, int64_t amount) {
    table_add_number(lines, amount < 0 ? NAN : (double)amount);
}

static double length_unit(const problem *task) {
    return task->in_metres ? task->frame.resolution : 1;
}

static table *create_table(const table_column *columns, size_t count) {
    table *lines = table_create(NULL);
    for (size_t i = 0; i < count; i++) {
        table_add_column(lines, columns[i]);
    }
    return lines;
}

static void print_answers(const problem *task, const GArray *solutions) {
    const table_column columns[] = {
        {.key = "Algorithm"},
        {.key = "Status"},
        {.key = "Check"},
        {.key = "Cost"},
        {.key = task->in_metres ? "Length (m)" : "Length", .quantity = QUANTITY_LENGTH},
        {.key = "Steps"},
        {.key = "Expanded"},
        {.key = "Generated"},
        {.key = "Memory", .quantity = QUANTITY_BYTES},
        {.key = "Time", .quantity = QUANTITY_TIME}};
    g_autoptr(table) lines = create_table(columns, G_N_ELEMENTS(columns));
    for (guint i = 0; i < solutions->len; i++) {
        const solution *answer = &g_array_index(solutions, solution, i);
        const run_row *row = &answer->figures.row;
        table_add_row(lines);
        table_add_text(lines, answer->search->label);
        table_add_text(lines, status_names[row->status]);
        table_add_text(lines, check_names[row->check]);
        g_autofree char *cost = isnan(row->cost) ? NULL : g_strdup_printf("%.10g", row->cost);
        table_add_text(lines, cost);
        table_add_number(lines, row->length * length_unit(task));
        add_count(lines, row->steps);
        add_count(lines, row->counters.expanded);
        add_count(lines, row->counters.generated);
        add_amount(lines, row->counters.memory_bytes);
        add_amount(lines, row->time_ns);
    }
    table_print(lines, TABLE_TEXT);
}

static bool turns_at(const gb_waypoints *path, size_t i) {
    if (i == 0 || i + 1 == path->count) {
        return true;
    }
    const gb_waypoint *at = &path->points[i];
    gb_waypoint in = {at->x - at[-1].x, at->y - at[-1].y};
    gb_waypoint out = {at[1].x - at->x, at[1].y - at->y};
    return in.x * out.y != in.y * out.x || in.x * out.x + in.y * out.y <= 0;
}

static void append_corners(GString *out, const problem *task, gb_waypoints path) {
    const size_t most_corners = 40;
    size_t corners = 0;
    g_string_append(out, "\n  corners:");
    for (size_t i = 0; i < path.count; i++) {
        if (turns_at(&path, i) && corners++ < most_corners) {
            g_string_append_c(out, ' ');
            append_place(out, task, path.points[i]);
        }
    }
    if (corners > most_corners) {
        g_string_append_printf(out, " and %zu more; --format json gives every cell",
                               corners - most_corners);
    }
}

static void append_smoothing(GString *out, const problem *task, const solution *answer) {
    gb_curve curve = solution_curve(answer);
    g_string_append(out, "\n  waypoints:");
    for (size_t i = 0; i < curve.waypoint_count; i++) {
        g_string_append_c(out, ' ');
        append_point(out, task, curve.waypoints[i]);
    }
    const curve_verdict *shapes = &answer->figures.smoothing.verdict;
    double unit = length_unit(task);
    const char *metres = task->in_metres ? " m" : "";
    g_string_append_printf(out,
                           "\n  smoothed: length %.6g to %.6g%s, turning %.0f to %.0f degrees, "
                           "clearance %.3g to %.3g%s",
                           shapes->before.length * unit, shapes->after.length * unit, metres,
                           shapes->before.turning, shapes->after.turning,
                           shapes->before.clearance * unit, shapes->after.clearance * unit, metres);
}

static void append_journey(GString *out, const journey_row *journey) {
    g_string_append_printf(out, "\n  journey: %s, replans %d",
                           journey->arrived ? "arrived" : "did not arrive", journey->replans);
    if (journey->replans > 0) {
        g_autofree char *time = quantity_text(QUANTITY_TIME, (double)journey->slowest_replan_ns);
        g_string_append_printf(out, ", the slowest in %s", time);
    }
}

static void append_counters(GString *out, const solution *answer) {
    const algorithm *search = answer->search;
    const char *before = "\n  counters: ";
    for (size_t i = 0; i < search->counter_count; i++) {
        int64_t value = answer->figures.row.declared[search->counters[i].shared];
        if (value >= 0) {
            g_string_append_printf(out, "%s%s %" G_GINT64_FORMAT, before, search->counters[i].name,
                                   value);
            before = ", ";
        }
    }
}

static void append_anytime(GString *out, const solution *answer) {
    const size_t most_lines = 20;
    size_t count = 0;
    const solution_row *rows = solution_anytime_rows(answer, &count);
    for (const solution_row *row = rows; row && row < rows + MIN(count, most_lines); row++) {
        g_autofree char *time = quantity_text(QUANTITY_TIME, (double)row->time_ns);
        g_string_append_printf(out, "\n  solution %d after %s", row->solution, time);
        if (row->expanded >= 0) {
            g_string_append_printf(out, " and %" G_GINT64_FORMAT " expansions", row->expanded);
        }
        if (row->check == CHECK_INVALID_PATH) {
            g_string_append(out, ": not a legal path");
        } else {
            g_string_append_printf(out, ": cost %.10g, bound %.6g", row->cost, row->bound);
        }
    }
    if (count > most_lines) {
        g_string_append_printf(out, "\n  and %zu more; --format json gives all",
                               count - most_lines);
    }
}

static void print_details(const problem *task, const solution *answer) {
    g_autoptr(GString) out = g_string_new("\n");
    append_terminal_text(out, answer->search->label);
    size_t bare = out->len;
    if (answer->figures.reason[0]) {
        g_string_append(out, ": ");
        append_terminal_text(out, answer->figures.reason);
    }
    append_counters(out, answer);
    append_anytime(out, answer);
    if (solution_path(answer).count > 0) {
        append_corners(out, task, solution_path(answer));
    }
    if (answer->figures.has_curve) {
        append_smoothing(out, task, answer);
    }
    if (answer->figures.has_journey) {
        append_journey(out, &answer->figures.journey);
    }
    if (out->len > bare) {
        puts(out->str);
    }
}

static void print_blocked_ends(const solve_request *request) {
    const gb_terrain *terrain = &request->task->terrain;
    const char *start = blocked_cell_text(terrain, request->query.start);
    const char *goal = blocked_cell_text(terrain, request->query.goal);
    putchar('\n');
    if (start) {
        printf("The start is %s.\n", start);
    }
    if (goal) {
        printf("The goal is %s.\n", goal);
    }
    if (!start && !goal) {
        puts("A change of the map has blocked the start or the goal; --draw shows which.");
    }
}

void solutions_print_text(const solve_request *request, const GArray *solutions) {
    const run_row *first = &g_array_index(solutions, solution, 0).figures.row;
    print_question(request, first->optimal_cost);
    print_answers(request->task, solutions);
    if (first->status == GB_BLOCKED_ENDPOINT && !check_is_finding(first->check)) {
        print_blocked_ends(request);
    }
    for (guint i = 0; i < solutions->len; i++) {
        print_details(request->task, &g_array_index(solutions, solution, i));
    }
}
