#include "run/findings.h"

#include "referee/referee.h"
#include "report/solve_command.h"
#include "store/results.h"
#include "trial/earlier.h"

#include <inttypes.h>
#include <stdio.h>

/* A kind of fault is a failed check, or else a status. */
enum { FAULT_KINDS = STATUS_NAME_COUNT + CHECK_NAME_COUNT };

typedef struct fault_group {
    int64_t count;
    row_key first;
    char *reason;
    bool is_finding;
} fault_group;

static size_t fault_kind(const run_row *row) {
    return check_is_finding(row->check) ? STATUS_NAME_COUNT + (size_t)row->check : row->status;
}

static gb_status group_faults(const results *file, fault_group *groups, int64_t *findings,
                              gb_error *error) {
    g_autoptr(row_cursor) runs = results_rows(file, ROWS_RUNS);
    g_autoptr(row_cursor) failures = results_rows(file, ROWS_FAILURES);

    for (const run_row *row; (row = row_cursor_next(runs));) {
        const failure_row *failure = row_cursor_find(failures, &row->key, ROW_KEY_PARTS);
        if (!failure && !run_row_is_finding(row)) {
            continue;
        }
        fault_group *group = &groups[(size_t)row->key.algorithm * FAULT_KINDS + fault_kind(row)];
        if (group->count++ == 0) {
            group->first = row->key;
            group->is_finding = run_row_is_finding(row);
            group->reason = failure ? g_strndup(failure->reason, sizeof failure->reason)
                                    : g_strdup("no reason is recorded");
        }
        *findings += run_row_is_finding(row);
    }
    TRY(row_cursor_status(failures, error));
    return row_cursor_status(runs, error);
}

static bool recurs(service *asked, const problem *task, const problem_query *query,
                   const char *earlier, size_t kind) {
    g_auto(service_reply) reply = {0};
    gb_error ignored = {0};
    service_load(asked, &(service_problem){.task = task});
    return ask_earlier(asked, task, earlier, &ignored) == GB_OK &&
           service_ask(asked, query, (ask_options){0}, &reply, &ignored) == GB_OK &&
           fault_kind(reply_row(&reply)) == kind;
}

/* What may have come before the query at this place in the run, from the least to the most. */
static GPtrArray *list_histories(const problem *task, size_t place) {
    int64_t first = task->queries[0].index;
    int64_t own = task->queries[place].index;
    int64_t before = task->queries[place ? place - 1 : 0].index;
    int64_t last = task->queries[task->query_count - 1].index;
    GPtrArray *histories = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(histories, g_strdup(""));
    if (place > 0) {
        g_ptr_array_add(histories, g_strdup_printf("%" PRId64, before));
    }
    if (place > 1) {
        g_ptr_array_add(histories, g_strdup_printf("%" PRId64 "-%" PRId64, first, before));
    }
    g_ptr_array_add(histories, g_strdup_printf("%" PRId64, own));
    if (last > first) {
        g_ptr_array_add(histories, g_strdup_printf("%" PRId64 "-%" PRId64, first, last));
    }
    return histories;
}

/* The queries after which the fault does recur, as `solve --after` takes them: none for most
 * faults. NULL if it was not seen again. */
static char *find_history(const experiment *source, const fault_group *group, size_t kind) {
    const algorithm *search = &source->algorithms[group->first.algorithm];
    g_autoptr(problem) task = NULL;
    if (!group->is_finding || !config_is_foreign(search->config) ||
        problem_load(source, (size_t)group->first.problem, &task, &(gb_error){0}) != GB_OK) {
        return g_strdup("");
    }
    size_t place = 0;
    while (place + 1 < task->query_count && task->queries[place].index != group->first.query) {
        place++;
    }
    g_autoptr(GPtrArray) histories = list_histories(task, place);
    g_autoptr(service) asked = service_create(
        &(service_definition){.source = source, .search = search, .is_silent = true});
    for (guint i = 0; i < histories->len; i++) {
        if (recurs(asked, task, &task->queries[place], histories->pdata[i], kind)) {
            return g_strdup(histories->pdata[i]);
        }
    }
    return NULL;
}

static void print_group(const experiment *source, const results *file, const fault_group *group,
                        size_t kind) {
    g_autofree char *earlier = find_history(source, group, kind);
    const catalog *contents = results_catalog(file);
    const problem_entry *where = catalog_problem(contents, group->first.problem);
    const char *label = catalog_algorithm(contents, group->first.algorithm)->label;
    g_autofree char *command = solve_command(&(solve_reference){.file = results_path(file),
                                                                .problem = where->name,
                                                                .variant = where->variant,
                                                                .query = group->first.query,
                                                                .after = earlier,
                                                                .label = label});
    fprintf(stderr, "%s: %s in %" PRId64 " %s, first on query %d of %s: %s\n", label,
            kind < STATUS_NAME_COUNT ? status_names[kind] : check_names[kind - STATUS_NAME_COUNT],
            group->count, group->count == 1 ? "row" : "rows", group->first.query, where->name,
            group->reason);
    if (earlier && earlier[0]) {
        fputs("  This query alone is answered right, so the answer depends on earlier queries.\n",
              stderr);
    } else if (!earlier) {
        fputs(
            "  It did not recur in a new process, so it depends on chance or on an earlier map.\n",
            stderr);
    }
    fprintf(stderr, "  to %s it: %s\n", earlier ? "repeat" : "try", command);
}

gb_status findings_report(const experiment *source, const char *results_path, gb_error *error) {
    g_autoptr(results) file = NULL;
    TRY(results_open_quietly(results_path, &file, error));
    size_t count = (size_t)results_catalog(file)->algorithms->len * FAULT_KINDS;
    fault_group *groups = g_new0(fault_group, count);
    int64_t findings = 0;
    gb_status status = group_faults(file, groups, &findings, error);
    for (size_t i = 0; i < count; i++) {
        if (groups[i].count > 0) {
            print_group(source, file, &groups[i], i % FAULT_KINDS);
        }
        g_free(groups[i].reason);
    }
    g_free(groups);
    if (status == GB_OK && findings > 0) {
        return gb_fail(error, GB_FINDING, "%" PRId64 " %s a crash or a wrong answer%s", findings,
                       findings == 1 ? "row shows" : "rows show",
                       source->repetitions > 1 ? "; each repetition is a row" : "");
    }
    return status;
}
