#include "report/table.h"
#include "report/table_escape.h"
#include "solve/output.h"
#include "store/columns.h"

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

/* The columns of a run that the table shows. Its other counters follow each algorithm's name. */
static const char *const tabled[] = {"cost",      "length",       "steps",   "expanded",
                                     "generated", "memory_bytes", "time_ns", NULL};

static double length_unit(const problem *task) {
    return task->in_metres ? task->frame.resolution : 1;
}

static bool is_in_metres(const problem *task, const stored_column *column) {
    return task->in_metres && g_strcmp0(column->metric.unit, "cells") == 0;
}

static void add_value(table *lines, const problem *task, const stored_column *column,
                      const run_row *row) {
    double value = stored_number(column, row);
    if (isnan(value)) {
        table_add_text(lines, NULL);
    } else if (column->offset == offsetof(run_row, cost)) {
        table_add_printf(lines, "%.10g", value); /* to be held against the optimum */
    } else if (column->type == STORED_INTEGER && column->metric.quantity != QUANTITY_TIME &&
               column->metric.quantity != QUANTITY_BYTES) {
        table_add_integer(lines, stored_integer(column, row));
    } else {
        table_add_number(lines, is_in_metres(task, column) ? value * length_unit(task) : value);
    }
}

static void print_answers(const problem *task, const GArray *answers) {
    const stored_table *runs = &row_tables[ROWS_RUNS];
    g_autoptr(table) lines = table_create(NULL);
    table_add_column(lines, (table_column){.key = "Algorithm"});
    table_add_column(lines, (table_column){.key = "Status"});
    table_add_column(lines, (table_column){.key = "Check"});
    for (const char *const *name = tabled; *name; name++) {
        const stored_column *column = stored_column_find(runs, *name);
        g_autofree char *title =
            g_strconcat(column->metric.title, is_in_metres(task, column) ? " (m)" : "", NULL);
        table_add_column(lines, (table_column){.key = title, .quantity = column->metric.quantity});
    }
    for (guint i = 0; i < answers->len; i++) {
        const solve_answer *answer = &g_array_index(answers, solve_answer, i);
        const run_row *row = reply_row(&answer->reply);
        table_add_row(lines);
        table_add_text(lines, answer->search->label);
        table_add_text(lines, status_names[row->status]);
        table_add_text(lines, check_names[row->check]);
        for (const char *const *name = tabled; *name; name++) {
            add_value(lines, task, stored_column_find(runs, *name), row);
        }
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

static void append_smoothing(GString *out, const problem *task, const solve_answer *answer) {
    gb_curve curve = recording_curve(&answer->reply.shown);
    g_string_append(out, "\n  waypoints:");
    for (size_t i = 0; i < curve.waypoint_count; i++) {
        g_string_append_c(out, ' ');
        append_point(out, task, curve.waypoints[i]);
    }
    const curve_verdict *shapes = &answer->reply.answer.smoothed.verdict;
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

static void append_counter(GString *list, const char *name, int64_t value) {
    if (value >= 0) {
        g_string_append_printf(list, "%s%s %" G_GINT64_FORMAT,
                               list->len ? ", " : "\n  counters: ", name, value);
    }
}

static void append_counters(GString *out, const solve_answer *answer) {
    const stored_table *runs = &row_tables[ROWS_RUNS];
    g_autoptr(GString) list = g_string_new(NULL);
    const gb_counter *own = gb_search_counters(answer->search->config);
    for (size_t i = 0; own[i].name; i++) {
        if (gb_search_counts(answer->search->config, &own[i])) {
            append_counter(list, own[i].name, answer->reply.answer.declared.values[i]);
        }
    }
    for (const stored_column *column = runs->columns; column < runs->columns + runs->column_count;
         column++) {
        if (column->offset - offsetof(run_row, counters) < sizeof(gb_counters) &&
            !g_strv_contains(tabled, column->name)) {
            append_counter(list, column->name, stored_integer(column, reply_row(&answer->reply)));
        }
    }
    g_string_append(out, list->str);
}

static void append_anytime(GString *out, const solve_answer *answer) {
    const size_t most_lines = 20;
    size_t count = answer->reply.rows->rows[ROWS_SOLUTIONS]->len;
    const solution_row *rows = answer_first_row(answer, ROWS_SOLUTIONS);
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

static void print_details(const problem *task, const solve_answer *answer) {
    g_autoptr(GString) out = g_string_new("\n");
    append_terminal_text(out, answer->search->label);
    size_t bare = out->len;
    if (reply_reason(&answer->reply)) {
        g_string_append(out, ": ");
        append_terminal_text(out, reply_reason(&answer->reply));
    }
    append_anytime(out, answer);
    if (recording_path(&answer->reply.shown).count > 0) {
        append_corners(out, task, recording_path(&answer->reply.shown));
    }
    if (answer_first_row(answer, ROWS_SMOOTHINGS)) {
        append_smoothing(out, task, answer);
    }
    if (answer_first_row(answer, ROWS_JOURNEYS)) {
        append_journey(out, answer_first_row(answer, ROWS_JOURNEYS));
    }
    append_counters(out, answer);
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

void solve_print_text(const solve_request *request, const GArray *answers) {
    const run_row *first = reply_row(&g_array_index(answers, solve_answer, 0).reply);
    print_question(request, solve_optimum(answers));
    print_answers(request->task, answers);
    if (first->status == GB_BLOCKED_ENDPOINT && !check_is_finding(first->check)) {
        print_blocked_ends(request);
    }
    for (guint i = 0; i < answers->len; i++) {
        print_details(request->task, &g_array_index(answers, solve_answer, i));
    }
}
