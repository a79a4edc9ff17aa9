#include "process/deadline.h"
#include "report/picture.h"
#include "report/table_escape.h"
#include "solve/draw_journey.h"
#include "solve/output.h"

#include <stdio.h>
#include <unistd.h>

/* The caller frees the panel's note. */
static search_panel make_panel(const problem *task, const solution *answer) {
    const run_row *row = &answer->figures.row;
    GString *note = g_string_new(NULL);
    if (row->counters.expanded >= 0) {
        g_string_printf(note, "%" G_GINT64_FORMAT " expanded, ", row->counters.expanded);
    }
    if (check_is_finding(row->check)) {
        g_string_append(note, check_names[row->check]);
    } else if (row->status != GB_SOLVED) {
        g_string_append(note, status_names[row->status]);
    } else if (task->in_metres) {
        g_string_append_printf(note, "%.2f m", row->length * task->frame.resolution);
    } else {
        g_string_append_printf(note, "cost %.2f", row->cost);
    }
    const GByteArray *order = answer->parts[PART_ORDER];
    search_panel panel = {.label = answer->search->label,
                          .note = g_string_free(note, FALSE),
                          .order = order->len > 0 ? (const uint32_t *)order->data : NULL,
                          .jumps = row->counters.scanned > 0,
                          .path = solution_path(answer),
                          .curve = solution_curve(answer)};
    for (size_t cell = 0; panel.order && cell < order->len / sizeof(uint32_t); cell++) {
        panel.expansions = MAX(panel.expansions, picture_place(panel.order[cell]));
    }
    return panel;
}

static figure *draw_searches(const solve_request *request, const GArray *solutions) {
    search_panel *panels = g_new(search_panel, solutions->len);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < solutions->len; i++) {
        panels[i] = make_panel(request->task, &g_array_index(solutions, solution, i));
        g_ptr_array_add(notes, (void *)panels[i].note);
    }
    figure *drawing = picture_searches(request->map->grid, request->query.start,
                                       request->query.goal, panels, solutions->len);
    g_free(panels);
    return drawing;
}

/* The journeys are walked again in this process, so a search that had to be killed is left out. */
static gb_status draw_journeys(const solve_request *request, const GArray *solutions,
                               figure **drawing, gb_error *error) {
    g_autoptr(GArray) algorithms = g_array_new(FALSE, FALSE, sizeof(algorithm));
    for (guint i = 0; i < solutions->len; i++) {
        const solution *answer = &g_array_index(solutions, solution, i);
        if (answer->figures.has_journey) {
            g_array_append_vals(algorithms, answer->search, 1);
        }
    }
    if (algorithms->len == 0) {
        return gb_fail(error, GB_FINDING, "no search made a journey, so there is none to draw");
    }
    problem_query query = request->query;
    query.index = MAX(query.index, 0);
    return journey_draw(request->map, &query, (const algorithm *)algorithms->data, algorithms->len,
                        NULL, drawing, error);
}

typedef struct drawing_job {
    solve_request *request;
    const GArray *solutions;
    const picture_file *file;
} drawing_job;

static gb_status draw_and_save(void *user, int channel, gb_error *error) {
    (void)channel;
    const drawing_job *job = user;
    g_autoptr(figure) drawing = NULL;
    TRY(solve_open_map(job->request, error));
    if (job->request->task->journey) {
        TRY(draw_journeys(job->request, job->solutions, &drawing, error));
    } else {
        drawing = draw_searches(job->request, job->solutions);
    }
    deadline_clear();
    figure_set_page(drawing, job->file->page);
    return figure_save(drawing, job->file->path, job->file->keep_script, error);
}

gb_status solutions_draw(solve_request *request, const GArray *solutions, const picture_file *file,
                         gb_error *error) {
    drawing_job job = {request, solutions, file};
    return solve_supervise(request, &(supervised){.work = draw_and_save, .user = &job}, error);
}

void solutions_draw_in_text(const solve_request *request, const GArray *solutions) {
    bool coloured = isatty(STDOUT_FILENO) && !g_getenv("NO_COLOR");
    bool backward = false;
    g_autoptr(GString) out = g_string_new(NULL);
    for (guint i = 0; i < solutions->len; i++) {
        search_panel panel = make_panel(request->task, &g_array_index(solutions, solution, i));
        backward |= picture_has_backward_side(&request->task->terrain, &panel);
        g_string_append_c(out, '\n');
        append_terminal_text(out, panel.label);
        g_string_append_printf(out, ": %s\n", panel.note);
        picture_in_text(&request->task->terrain, request->task->movement, request->query.start,
                        request->query.goal, &panel, coloured, out);
        g_free((void *)panel.note);
    }
    printf("%s\n%s%s\n", out->str, PICTURE_TEXT_KEY, backward ? PICTURE_TEXT_KEY_BACKWARD : "");
}
