#include "trial/counter_probe.h"

#include "plugins/program.h"
#include "store/counters.h"
#include "trial/service.h"

enum { MOST_TRIES = 3 };

static bool gives_work(const problem *task, const problem_query *query) {
    return !blocked_cell_text(&task->terrain, query->start) &&
           !blocked_cell_text(&task->terrain, query->goal) &&
           (query->start.x != query->goal.x || query->start.y != query->goal.y);
}

static gb_status probe(const experiment *source, const algorithm *search, const problem *task,
                       int *crashes, gb_error *error) {
    g_autoptr(service) asked = service_create(
        &(service_definition){.source = source, .search = search, .is_silent = true});
    service_load(asked, &(service_problem){.task = task});
    int tries = 0;
    for (size_t i = 0; i < task->query_count && tries < MOST_TRIES; i++) {
        const problem_query *query = &task->queries[i];
        if (!gives_work(task, query) && (tries > 0 || i + 1 < task->query_count)) {
            continue;
        }
        g_auto(service_reply) reply = {0};
        TRY(service_ask(asked, query, (ask_options){.is_unjudged = true}, &reply, error));
        if (reply.answer.walked.outcome != GB_CRASHED) {
            break;
        }
        if (tries++ == 0) {
            warning("%s crashed on query %" G_GINT64_FORMAT " of %s, which it was asked before the "
                    "run to learn its counters: %s",
                    search->label, query->index, task->name, reply_reason(&reply));
            ++*crashes;
        }
    }
    return GB_OK;
}

gb_status probe_counters(experiment *source, int *crashes, gb_error *error) {
    g_autoptr(problem) task = NULL;
    for (size_t i = 0; i < source->algorithm_count; i++) {
        const algorithm *search = &source->algorithms[i];
        if (program_awaits_counters(search->config)) {
            TRY(task ? GB_OK : problem_load(source, 0, &task, error));
            TRY(probe(source, search, task, crashes, error));
            program_adopt_counters(search->config, counter_name_is_taken);
        }
    }
    return experiment_place_counters_anew(source, error);
}
