#include "run/overhear.h"

#include "plugins/program.h"
#include "process/supervise.h"
#include "store/counters.h"
#include "trial/trial.h"

#include <fcntl.h>
#include <unistd.h>

typedef struct interview {
    const experiment *source;
    const gb_config *config;
} interview;

/* A query that reaches the search, and gives it work. */
static const problem_query *first_real_query(const instance *map) {
    const problem *task = map->task;
    for (const problem_query *query = task->queries; query < task->queries + task->query_count;
         query++) {
        if (gb_grid_passable(map->grid, query->start) && gb_grid_passable(map->grid, query->goal) &&
            gb_grid_cell(map->grid, query->start) != gb_grid_cell(map->grid, query->goal)) {
            return query;
        }
    }
    return task->queries;
}

static gb_status ask_once(void *user, int channel, gb_error *error) {
    (void)channel;
    const interview *job = user;
    dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO); /* the run shows its log */
    g_autoptr(problem) task = NULL;
    g_autoptr(instance) map = NULL;
    g_autoptr(trial) opened = NULL;
    g_autoptr(row_batch) details = row_batch_create();
    trial_answer answer;
    TRY(problem_load(job->source, 0, &task, error));
    TRY(instance_open(job->source, task, NULL, &map, error));
    TRY(trial_open(map, job->config, &opened, error));
    return trial_ask(opened, first_real_query(map), &answer, details, error);
}

gb_status overhear_counters(experiment *source, gb_error *error) {
    for (size_t i = 0; i < source->algorithm_count; i++) {
        const gb_config *config = source->algorithms[i].config;
        if (program_awaits_counters(config)) {
            /* Whatever goes wrong here does so again in the run, which reports it. */
            supervised job = {.work = ask_once, .user = &(interview){source, config}};
            supervise(&job, "the program", &(gb_error){0});
            program_adopt_counters(config, counter_name_is_taken);
        }
    }
    return experiment_place_counters_anew(source, error);
}
