#include "solve/answers.h"

#include "plugins/program.h"
#include "store/counters.h"
#include "trial/earlier.h"

#include <math.h>

static void answer_clear(void *answer) {
    service_reply_clear(&((solve_answer *)answer)->reply);
}

static void warn_of_trace(const service_reply *reply) {
    const trace_summary *traced = &reply->shown.traced;
    const walk *walked = &reply->answer.walked;
    if (traced->steps > 0 && traced->outcome != walked->outcome) {
        warning("the search ended with %s while it was watched, so only a part is shown",
                status_names[traced->outcome]);
    } else if (traced->steps == 0 && walked->steps > 0 && !reply->answer.is_journey) {
        warning("the search does not call query->trace, so only its path is shown");
    }
}

static gb_status ask(const solve_request *request, const char *earlier, recording_request shown,
                     solve_answer *answer, gb_error *error) {
    const gb_terrain *terrain = &request->task->terrain;
    size_t order_bytes = shown.order ? sizeof(uint32_t) * terrain->width * terrain->height : 0;
    size_t shown_bytes = order_bytes + shown.most_steps * sizeof(search_step);
    g_autoptr(service) asked = service_create(&(service_definition){
        .source = request->source,
        .search = answer->search,
        .spare_bytes = 6 * (int64_t)shown_bytes /* it is copied twice on its way */});
    problem_query query = request->query;
    query.index = MAX(query.index, 0);
    service_load(asked, &(service_problem){.task = request->task});
    TRY(ask_earlier(asked, request->task, earlier, error));
    TRY(service_ask(asked, &query, (ask_options){.warms_up = true, .shown = shown}, &answer->reply,
                    error));
    service_report report = service_findings(asked);
    answer->prepared = report_preparation_row(&report, answer->reply.answer.goal_ns);
    if (report.cost_model_failed) {
        return gb_fail(error, GB_FINDING, "%s: %s", answer->search->label,
                       reply_reason(&answer->reply));
    }
    if (report.refusal.status != GB_OK && report.refusal.status != GB_NO_MEMORY) {
        *error = report.refusal;
        return error->status;
    }
    return GB_OK;
}

/* A program need not declare its counters, and then they have a place only once it has answered. */
static bool has_new_counters(const gb_config *config) {
    if (!program_awaits_counters(config)) {
        return false;
    }
    program_adopt_counters(config, counter_name_is_taken);
    return gb_search_counters(config)[PROGRAM_ROUND_TRIP + 1].name != NULL;
}

gb_status solve_ask_all(solve_request *request, const char *earlier, recording_request shown,
                        GArray **answers, gb_error *error) {
    problem *task = request->task;
    if (request->source->verify == VERIFY_AUTO && !task->journey) {
        request->source->verify = VERIFY_EXACT; /* one query is cheap */
    }
    g_autoptr(GArray) found = g_array_new(FALSE, TRUE, sizeof(solve_answer));
    g_array_set_clear_func(found, answer_clear);
    g_array_set_size(found, request->algorithms->len);
    bool published_wrong = false;
    for (guint i = 0; i < found->len; i++) {
        solve_answer *answer = &g_array_index(found, solve_answer, i);
        answer->search = &g_array_index(request->algorithms, algorithm, i);
        TRY(ask(request, earlier, shown, answer, error));
        if (reply_row(&answer->reply)->status != GB_CRASHED &&
            has_new_counters(answer->search->config)) {
            service_reply_clear(&answer->reply);
            TRY(ask(request, earlier, shown, answer, error));
        }
        if (shown.order || shown.most_steps > 0) {
            warn_of_trace(&answer->reply);
        }
        published_wrong |= answer->reply.answer.settled.published_wrong;
    }
    if (published_wrong) {
        warning("the scenario's length, %s, does not fit this map", request->query.published_text);
    }
    problem_apply_patches(task, 0, request->query.patches_before, task->terrain.letters, NULL);
    *answers = g_steal_pointer(&found);
    return GB_OK;
}

double solve_optimum(const GArray *answers) {
    double optimum = NAN;
    for (guint i = 0; i < answers->len; i++) {
        optimum =
            fmin(optimum, reply_row(&g_array_index(answers, solve_answer, i).reply)->optimal_cost);
    }
    return optimum;
}
