#include "journey/sensor.h"
#include "process/deadline.h"
#include "report/picture.h"
#include "report/table_escape.h"
#include "solve/output.h"

#include <stdio.h>
#include <unistd.h>

/* The caller frees the panel's note. */
static search_panel make_panel(const problem *task, const solve_answer *answer) {
    const run_row *row = reply_row(&answer->reply);
    GString *note = g_string_new(NULL);
    if (row->counters.expanded >= 0) {
        g_string_printf(note, "%" G_GINT64_FORMAT " expanded, ", row->counters.expanded);
    }
    bool has_cost = row->status == GB_SOLVED && run_row_has_legal_path(row);
    if (has_cost && task->in_metres) {
        g_string_append_printf(note, "%.2f m", row->length * task->frame.resolution);
    } else if (has_cost) {
        g_string_append_printf(note, "cost %.2f", row->cost);
    }
    if (check_is_finding(row->check)) {
        g_string_append_printf(note, "%s%s", has_cost ? ", " : "", check_names[row->check]);
    } else if (!has_cost) {
        g_string_append(note, status_names[row->status]);
    }
    const GArray *order = answer->reply.shown.parts[PART_ORDER];
    search_panel panel = {.label = answer->search->label,
                          .note = g_string_free(note, FALSE),
                          .order = order->len > 0 ? (const uint32_t *)order->data : NULL,
                          .jumps = row->counters.scanned > 0,
                          .path = recording_path(&answer->reply.shown),
                          .curve = recording_curve(&answer->reply.shown)};
    for (size_t cell = 0; panel.order && cell < order->len; cell++) {
        panel.expansions = MAX(panel.expansions, picture_place(panel.order[cell]));
    }
    return panel;
}

static figure *draw_searches(const solve_request *request, const gb_grid *grid,
                             const GArray *answers) {
    search_panel *panels = g_new(search_panel, answers->len);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < answers->len; i++) {
        panels[i] = make_panel(request->task, &g_array_index(answers, solve_answer, i));
        g_ptr_array_add(notes, (void *)panels[i].note);
    }
    figure *drawing =
        picture_searches(grid, request->query.start, request->query.goal, panels, answers->len);
    g_free(panels);
    return drawing;
}

static char *describe_journey(const run_row *run, const journey_row *journey) {
    GString *note = g_string_new(NULL);
    if (journey->arrived) {
        g_string_printf(note, "cost %.1f", journey->cost);
    } else {
        g_string_assign(note, status_names[run->status]);
    }
    g_string_append_printf(note, ", %d replan%s", journey->replans,
                           journey->replans == 1 ? "" : "s");
    if (journey->expanded >= 0) {
        g_string_append_printf(note, ", %" G_GINT64_FORMAT " expanded", journey->expanded);
    }
    return g_string_free(note, FALSE);
}

static journey_panel make_journey_panel(const solve_request *request, const solve_answer *answer,
                                        memory_arena *arena) {
    const problem *task = request->task;
    GArray *const *parts = answer->reply.shown.parts;
    const GArray *plans = answer->reply.rows->rows[ROWS_REPLANS];
    gb_point *replans = arena_keep(arena, g_new(gb_point, plans->len));
    for (guint i = 1; i < plans->len; i++) {
        replans[i - 1] = g_array_index(plans, replan_row, i).position;
    }
    gb_terrain *terrain = arena_keep(arena, g_memdup2(&task->terrain, sizeof *terrain));
    terrain->letters = (uint8_t *)parts[PART_LAST_MAP]->data;
    char *note =
        describe_journey(reply_row(&answer->reply), answer_first_row(answer, ROWS_JOURNEYS));
    journey_panel panel = {.label = answer->search->label,
                           .note = arena_keep(arena, note),
                           .terrain = terrain,
                           .original = task->terrain.letters,
                           .start = request->query.start,
                           .goal = request->query.goal,
                           .walk = (const gb_point *)parts[PART_WALK]->data,
                           .walk_count = parts[PART_WALK]->len,
                           .replans = replans,
                           .replan_count = plans->len - 1,
                           .first_plan = (const gb_point *)parts[PART_FIRST_PLAN]->data,
                           .first_plan_count = parts[PART_FIRST_PLAN]->len};
    if (task->journey->known < 1) {
        panel.seen = arena_keep(arena, sensor_coverage(task, panel.walk, panel.walk_count));
    }
    return panel;
}

/* A search that had to be killed is left out. NULL if all were. */
static figure *draw_journeys(const solve_request *request, const GArray *answers) {
    g_autoptr(memory_arena) arena = arena_create();
    g_autoptr(GArray) panels = g_array_new(FALSE, FALSE, sizeof(journey_panel));
    for (guint i = 0; i < answers->len; i++) {
        const solve_answer *answer = &g_array_index(answers, solve_answer, i);
        if (answer_first_row(answer, ROWS_JOURNEYS)) {
            journey_panel panel = make_journey_panel(request, answer, arena);
            g_array_append_val(panels, panel);
        }
    }
    return panels->len ? picture_journeys((journey_panel *)panels->data, panels->len, NULL) : NULL;
}

typedef struct drawing_job {
    const solve_request *request;
    const GArray *answers;
    const picture_file *file;
} drawing_job;

static gb_status draw_and_save(const service_definition *definition, const instance *map,
                               GByteArray *bytes, gb_error *error) {
    (void)bytes;
    const drawing_job *job = definition->user;
    const solve_request *request = job->request;
    instance_watch(map);
    g_autoptr(figure) drawing = request->task->journey
                                    ? draw_journeys(request, job->answers)
                                    : draw_searches(request, map->grid, job->answers);
    deadline_clear();
    if (!drawing) {
        return gb_fail(error, GB_FINDING, "no search made a journey, so there is none to draw");
    }
    figure_set_page(drawing, job->file->page);
    return figure_save(drawing, job->file->path, job->file->keep_script, error);
}

/* The ground is shaded by the cost model, which may be foreign code. */
gb_status solve_draw(const solve_request *request, const GArray *answers, const picture_file *file,
                     gb_error *error) {
    drawing_job job = {request, answers, file};
    g_autoptr(service) drawer =
        service_create(&(service_definition){.source = request->source, .user = &job});
    service_load(drawer, &(service_problem){.task = request->task});
    g_autoptr(GByteArray) nothing = g_byte_array_new();
    fault died;
    TRY(service_call(drawer, draw_and_save, nothing, &died, error));
    return died.outcome == GB_SOLVED ? GB_OK
                                     : gb_fail(error, GB_FINDING, "the drawing %s", died.reason);
}

void solve_draw_in_text(const solve_request *request, const GArray *answers) {
    bool coloured = isatty(STDOUT_FILENO) && !g_getenv("NO_COLOR");
    bool backward = false;
    g_autoptr(GString) out = g_string_new(NULL);
    for (guint i = 0; i < answers->len; i++) {
        search_panel panel = make_panel(request->task, &g_array_index(answers, solve_answer, i));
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
