/* How good the path in hand is, against the effort spent so far. A search that reports no solutions
 * has its one path in hand when it ends. */
#include "analysis/grouping.h"
#include "referee/referee.h"
#include "report/plot_kinds.h"

#include <math.h>

/* Effort is rounded up to one of these steps, from 1 to 10^16, so memory does not grow with rows.
 */
enum { STEPS_A_DECADE = 20, STEPS = 16 * STEPS_A_DECADE };

/* What the searches of one algorithm and group gain at each step of one kind of effort. */
typedef struct progress {
    const char *title, *label;
    const metric_info *effort;
    double quality[STEPS], excess[STEPS];
    size_t searches, with_path;
    int first, all_have_paths, last; /* steps */
    bool is_unknown;                 /* a path came at an effort that was not recorded */
} progress;

typedef struct tracing {
    const plot_job *job;
    grouping *groups;
    const metric_info *efforts[2];
    size_t effort_count, effort_slots[2], cost_slot, optimum_slot;
    row_cursor *solutions;

    GPtrArray *lines; /* of progress, by group, algorithm and effort; NULL where there is none */
    bool lacks_optimum;
} tracing;

static progress *line_of(tracing *self, int32_t group, int32_t algorithm, size_t effort) {
    const plot_job *job = self->job;
    size_t place =
        ((size_t)group * job->contents->algorithms->len + (size_t)algorithm) * self->effort_count +
        effort;
    if (place >= self->lines->len) {
        g_ptr_array_set_size(self->lines, (int)place + 1);
    }
    if (!self->lines->pdata[place]) {
        size_t key_count = 0;
        const group_key *keys = grouping_keys(self->groups, &key_count);
        g_autofree const char **values = grouping_values(self->groups, group, algorithm);
        progress *line = self->lines->pdata[place] = g_new0(progress, 1);
        line->title = plot_title(job, keys, values, key_count);
        line->label = catalog_algorithm(job->contents, algorithm)->label;
        line->effort = self->efforts[effort];
        line->first = STEPS;
    }
    return self->lines->pdata[place];
}

static double ratio(double cost, double optimum) {
    return cost_exceeds(cost, optimum) ? cost / optimum : 1;
}

/* `before` is INFINITY for a search's first path. */
static void improve(progress *line, double effort, double before, double cost, double optimum) {
    if (!(effort >= 0)) {
        line->is_unknown = true;
        return;
    }
    int step = (int)fmin(ceil(STEPS_A_DECADE * log10(fmax(effort, 1)) - 1e-9), STEPS - 1);
    line->quality[step] += 1 / ratio(cost, optimum) - 1 / ratio(before, optimum);
    line->excess[step] += ratio(cost, optimum) - (isinf(before) ? 1 : ratio(before, optimum));
    line->first = MIN(line->first, step);
    line->last = MAX(line->last, step);
    if (isinf(before)) {
        line->with_path++;
        line->all_have_paths = MAX(line->all_have_paths, step);
    }
}

static double call_at(const query_answer *answer, size_t slot, guint call) {
    return g_array_index(answer->calls[slot], double, call);
}

static void follow_search(tracing *self, int32_t group, row_key key, const query_answer *answer,
                          double optimum) {
    size_t count = self->effort_count;
    progress *lines[2];
    for (size_t e = 0; e < count; e++) {
        lines[e] = line_of(self, group, key.algorithm, e);
        lines[e]->searches++;
    }
    double best = INFINITY;
    for (bool ended = answer->kind == ANSWER_WRONG && !answer->has_path; !ended;) {
        const solution_row *row = row_cursor_find(self->solutions, &key, ROW_KEY_PARTS);
        double cost = row ? row->cost : call_at(answer, self->cost_slot, (guint)key.repetition);
        for (size_t e = 0; e < count && cost < best; e++) {
            double effort = call_at(answer, self->effort_slots[e], (guint)key.repetition);
            if (row) {
                bool is_time = self->efforts[e]->quantity == QUANTITY_TIME;
                effort = (double)(is_time ? row->time_ns : row->expanded);
            }
            improve(lines[e], effort, best, cost, optimum);
        }
        best = fmin(best, cost);
        ended = !row;
    }
}

/* The optimum, or else the cheapest path found. INFINITY where nothing is known, and NaN where
 * there is no path. */
static double optimum_of(tracing *self, const query_record *query) {
    double optimum = INFINITY;
    double cheapest = INFINITY;
    bool is_denied = false;
    for (guint a = 0; a < self->job->contents->algorithms->len; a++) {
        const query_answer *answer = &query->answers[a];
        is_denied |= answer_denies_path(answer->kind);
        for (guint call = 0;
             answer->kind != ANSWER_WRONG && call < answer->calls[self->cost_slot]->len; call++) {
            optimum = fmin(optimum, call_at(answer, self->optimum_slot, call));
            cheapest = fmin(cheapest, call_at(answer, self->cost_slot, call));
        }
    }
    self->lacks_optimum |= cheapest < optimum && isinf(optimum);
    return is_denied && isinf(cheapest) ? NAN : fmin(optimum, cheapest);
}

static void follow_query(tracing *self, const query_record *query) {
    const catalog *contents = self->job->contents;
    int32_t group = grouping_place(self->groups, query);
    double optimum = group < 0 ? NAN : optimum_of(self, query);
    /* A path of no steps has no ratio, and a journey no one optimum. */
    if (!(optimum > 0) || catalog_problem(contents, query->problem)->journey[0]) {
        return;
    }
    for (int32_t a = 0; a < (int32_t)contents->algorithms->len; a++) {
        const query_answer *answer = &query->answers[a];
        bool is_shown = plot_shows(self->job, catalog_algorithm(contents, a)->label) &&
                        grouping_takes_algorithm(self->groups, a);
        for (guint call = 0; is_shown && call < answer->calls[self->cost_slot]->len; call++) {
            row_key key = {query->problem, query->index, a, (int32_t)call};
            follow_search(self, group, key, answer, optimum);
        }
    }
}

static gb_status follow_all(tracing *self, gb_error *error) {
    summary_request scope = plot_scope(self->job, self->job->request->scope.by);
    TRY(grouping_create(self->job->contents, &scope, &self->groups, error));
    g_autoptr(query_cursor) cursor = query_cursor_create(self->job->files[0]);
    grouping_want(self->groups, cursor);
    self->cost_slot = query_cursor_want_named(cursor, "cost");
    self->optimum_slot = query_cursor_want_named(cursor, "optimal_cost");
    for (size_t e = 0; e < self->effort_count; e++) {
        self->effort_slots[e] = query_cursor_want(cursor, self->efforts[e], -1);
    }
    for (const query_record *query; (query = query_cursor_next(cursor));) {
        follow_query(self, query);
    }
    TRY(query_cursor_status(cursor, error));
    return row_cursor_status(self->solutions, error);
}

/* Draws the running sum of `gains` over `count`, from one step to another. */
static void draw(const plot_job *job, const progress *line, const char *name, const double *gains,
                 size_t count, int from, int to) {
    size_t panel = chart_panel(job->chart, line->title, plot_axis(job, line->effort, false),
                               (chart_axis){name, QUANTITY_FRACTION});
    size_t series = chart_series(job->chart, line->label, line->label);
    if (line->with_path < line->searches) {
        chart_set_incomplete(job->chart, series);
    }
    double sum = 0;
    for (int step = 0; step <= to; step++) {
        sum += gains[step];
        if (step >= from) {
            double effort = pow(10, (double)step / STEPS_A_DECADE);
            double mean = sum < 1e-9 ? 0 : sum / (double)count;
            chart_add(job->chart, (chart_point){panel, series, {effort, mean, NAN, NAN}});
        }
    }
}

static void draw_all(const tracing *self) {
    const plot_job *job = self->job;
    int last[2] = {0};
    for (guint i = 0; i < self->lines->len; i++) {
        const progress *line = self->lines->pdata[i];
        last[i % self->effort_count] = MAX(last[i % self->effort_count], line ? line->last : 0);
    }
    for (int shows_excess = 0; shows_excess < 2; shows_excess++) {
        for (guint i = 0; i < self->lines->len; i++) {
            const progress *line = self->lines->pdata[i];
            int to = last[i % self->effort_count] + 2;
            if (!line || line->is_unknown) {
                continue;
            }
            if (!shows_excess) {
                draw(job, line, "Quality", line->quality, line->searches,
                     MIN(MAX(line->first - 1, 0), to), MIN(to, STEPS - 1));
            } else if (line->with_path > 0) {
                draw(job, line, "Excess", line->excess, line->with_path, line->all_have_paths,
                     MIN(to, STEPS - 1));
            }
        }
    }
    figure_set_number(chart_figure(job->chart), "dense", 1);
    figure_set_text(chart_figure(job->chart), "x_scale", "auto");
    chart_note(job->chart,
               "Quality is the mean of the optimum over the cost of the path in hand, and 0 for a "
               "query without one. Excess is the mean cost above the optimum, from when the last "
               "query got its first path.");
    if (self->lacks_optimum) {
        chart_note(job->chart, "The cheapest path found stands in for an unknown optimum.");
    }
}

static gb_status choose_efforts(tracing *self, gb_error *error) {
    const plot_job *job = self->job;
    for (size_t m = 0; m < job->metric_count; m++) {
        const metric_info *metric = job->metrics[m];
        if (metric_is(metric, "expanded") || metric_is(metric, "time_ns")) {
            self->efforts[self->effort_count++] = metric;
        } else if (job->request->metrics) {
            return gb_fail(error, GB_BAD_INPUT,
                           "an anytime plot takes the metrics expanded and time, not %s",
                           metric->name);
        }
    }
    return GB_OK;
}

gb_status plot_anytime(plot_job *job, gb_error *error) {
    g_autoptr(row_cursor) solutions = results_rows(job->files[0], ROWS_SOLUTIONS);
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    tracing self = {.job = job, .solutions = solutions, .lines = lines};
    if (results_row_count(job->files[0], ROWS_SOLUTIONS) == 0) {
        return gb_fail(error, GB_BAD_INPUT,
                       "an anytime plot needs a search that reports solutions, such as arastar");
    }
    TRY(choose_efforts(&self, error));
    gb_status status = follow_all(&self, error);
    if (status == GB_OK) {
        draw_all(&self);
    }
    g_clear_pointer(&self.groups, grouping_destroy);
    return status;
}
