#include "solve/draw_journey.h"

#include "journey/sensor.h"
#include "report/picture.h"
#include "trial/trial.h"

#include <inttypes.h>

static char *describe(const journey_log *log) {
    GString *note = g_string_new(NULL);
    if (log->arrived) {
        g_string_printf(note, "cost %.1f", log->end.cost);
    } else {
        g_string_assign(note, status_names[journey_last_plan(log)->judged.answer.outcome]);
    }
    guint replans = log->plans->len - 1;
    g_string_append_printf(note, ", %u replan%s", replans, replans == 1 ? "" : "s");
    if (log->expanded >= 0) {
        g_string_append_printf(note, ", %" PRId64 " expanded", log->expanded);
    }
    return g_string_free(note, FALSE);
}

static const gb_point *keep_points(memory_arena *arena, const GArray *points) {
    return arena_keep(arena, g_memdup2(points->data, points->len * sizeof(gb_point)));
}

static const gb_terrain *keep_terrain(memory_arena *arena, const gb_terrain *terrain) {
    gb_terrain *copy = arena_keep(arena, g_memdup2(terrain, sizeof *terrain));
    size_t cells = (size_t)terrain->width * (size_t)terrain->height;
    copy->letters = arena_keep(arena, g_memdup2(terrain->letters, cells));
    return copy;
}

static gb_status fill_panel(const instance *map, const problem_query *query,
                            const algorithm *chosen, memory_arena *arena, journey_panel *panel,
                            gb_error *error) {
    const problem *task = map->task;
    g_autoptr(trial) opened = NULL;
    g_autoptr(row_batch) details = row_batch_create();
    trial_answer answer;
    TRY(trial_open(map, chosen->config, &opened, error));
    TRY(trial_ask(opened, query, &answer, details, error));
    const agent *journeys = trial_agent(opened);
    const journey_log *log = journeys->last;

    gb_point *replans = arena_keep(arena, g_new(gb_point, log->plans->len));
    for (guint i = 1; i < log->plans->len; i++) {
        replans[i - 1] = journey_plan(log, i)->made_at.position;
    }
    *panel = (journey_panel){.label = chosen->label,
                             .note = arena_keep(arena, describe(log)),
                             .terrain = keep_terrain(arena, world_terrain(journeys->outside)),
                             .original = task->terrain.letters,
                             .start = query->start,
                             .goal = query->goal,
                             .walk = keep_points(arena, log->stood),
                             .walk_count = log->stood->len,
                             .replans = replans,
                             .replan_count = log->plans->len - 1,
                             .first_plan = keep_points(arena, log->first_path),
                             .first_plan_count = log->first_path->len};
    if (task->journey->known < 1) {
        panel->seen =
            arena_keep(arena, sensor_coverage(map->source, task, panel->walk, panel->walk_count));
    }
    return GB_OK;
}

gb_status journey_draw(const instance *map, const problem_query *query, const algorithm *algorithms,
                       size_t count, const char *title, figure **picture, gb_error *error) {
    g_autoptr(memory_arena) arena = arena_create();
    journey_panel *panels = arena_keep(arena, g_new0(journey_panel, count));
    for (size_t i = 0; i < count; i++) {
        TRY(fill_panel(map, query, &algorithms[i], arena, &panels[i], error));
    }
    *picture = picture_journeys(panels, count, title);
    return GB_OK;
}
