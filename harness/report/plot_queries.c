/* Plots that look at single queries: against path length, the scatter and the cactus. */
#include "analysis/grouping.h"

#include "report/plot_kinds.h"

#include <math.h>

enum { MOST_BINS = 12, MOST_DOTS = 20000, CACTUS_POINTS = 150 };

/* One query's value in one panel and series. */
typedef struct observation {
    double length, value;
    double baseline; /* NaN without one */
    sample_origin origin;
} observation;

/* All observations of one panel and series. */
typedef struct strand {
    size_t panel, series;
    const metric_info *metric;
    GArray *observations;
    noise noise; /* of all its queries, which each bin is given */
} strand;

typedef struct gathering {
    const plot_job *job;
    grouping *groups;
    GPtrArray *strands;
    GPtrArray *by_group; /* for each, its strands by algorithm and metric; NULL where not shown */
    GHashTable *maps, *queries;
    size_t *slots, cost_slot, optimum_slot; /* of the cursor, by metric */
} gathering;

static void strand_destroy(void *item) {
    g_array_unref(((strand *)item)->observations);
    noise_clear(&((strand *)item)->noise);
    g_free(item);
}

static void gathering_clear(gathering *self) {
    g_clear_pointer(&self->groups, grouping_destroy);
    g_free(self->slots);
    g_hash_table_unref(self->maps);
    g_hash_table_unref(self->queries);
    g_ptr_array_unref(self->strands);
    g_ptr_array_unref(self->by_group);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gathering, gathering_clear)

static gathering gathering_create(const plot_job *job) {
    return (gathering){.job = job,
                       .slots = g_new(size_t, job->metric_count),
                       .strands = g_ptr_array_new_with_free_func(strand_destroy),
                       .by_group = g_ptr_array_new_with_free_func(g_free),
                       .maps = g_hash_table_new(NULL, NULL),
                       .queries = g_hash_table_new(NULL, NULL)};
}

static size_t find_panel(const plot_job *job, const char *title, const metric_info *metric,
                         const char *label) {
    plot_kind kind = job->request->kind;
    chart_axis y = plot_axis(job, metric, kind == PLOT_SPEEDUP);
    chart_axis x = {kind == PLOT_CACTUS ? "Queries solved" : "Path cost (steps)", QUANTITY_NUMBER};
    if (kind == PLOT_SCATTER) {
        const char *baseline = catalog_algorithm(job->contents, job->baseline)->label;
        x.quantity = y.quantity;
        x.title = chart_keep(job->chart, g_strdup_printf("%s: %s", baseline, y.title));
        title = chart_keep(job->chart, g_strconcat(title, title[0] ? ": " : "", label, NULL));
    }
    return chart_panel(job->chart, title, x, y);
}

static strand *find_strand(gathering *self, size_t panel, size_t series,
                           const metric_info *metric) {
    for (guint i = 0; i < self->strands->len; i++) {
        strand *known = self->strands->pdata[i];
        if (known->panel == panel && known->series == series) {
            return known;
        }
    }
    strand *added = g_new(strand, 1);
    *added = (strand){panel,
                      series,
                      metric,
                      g_array_new(FALSE, FALSE, sizeof(observation)),
                      {.is_formula = metric->formula != NULL,
                       .is_unknown = self->job->contents->separate_processes != 1}};
    g_ptr_array_add(self->strands, added);
    return added;
}

static void add_group(gathering *self) {
    const plot_job *job = self->job;
    int32_t count = (int32_t)job->contents->algorithms->len;
    strand **strands = g_new0(strand *, (size_t)count * job->metric_count);
    size_t key_count = 0;
    const group_key *keys = grouping_keys(self->groups, &key_count);
    for (int32_t a = 0; a < count; a++) {
        const char *label = catalog_algorithm(job->contents, a)->label;
        if (a == job->baseline || !plot_shows(job, label) ||
            !grouping_takes_algorithm(self->groups, a)) {
            continue;
        }
        g_autofree const char **values =
            grouping_values(self->groups, (int32_t)self->by_group->len, a);
        const char *title = plot_title(job, keys, values, key_count);
        size_t series = chart_series(job->chart, label, label);
        for (size_t m = 0; m < job->metric_count; m++) {
            size_t panel = find_panel(job, title, job->metrics[m], label);
            strands[(size_t)a * job->metric_count + m] =
                find_strand(self, panel, series, job->metrics[m]);
        }
    }
    g_ptr_array_add(self->by_group, strands);
}

/* The optimum, or where the referee did not look for it, the cheapest path found. */
static double query_length(const gathering *self, const query_record *record) {
    double length = NAN;
    for (guint a = 0; a < self->job->contents->algorithms->len; a++) {
        const double *values = record->answers[a].values;
        length = fmin(length, fmin(values[self->optimum_slot], values[self->cost_slot]));
    }
    return length;
}

static void gather_query(gathering *self, const query_record *record) {
    const plot_job *job = self->job;
    int32_t group = grouping_place(self->groups, record);
    if (group < 0) {
        return;
    }
    while (self->by_group->len <= (guint)group) {
        add_group(self);
    }
    strand **of_group = self->by_group->pdata[group];
    uint64_t map = catalog_problem(job->contents, record->problem)->map_hash;

    observation seen = {
        .length = query_length(self, record),
        .origin = {unit_number(self->maps, map), unit_number(self->queries, query_unit(record))}};
    for (int32_t a = 0; a < (int32_t)job->contents->algorithms->len; a++) {
        strand **strands = &of_group[(size_t)a * job->metric_count];
        const query_answer *answer = &record->answers[a];
        if (strands[0] && answer->kind != ANSWER_SOLVED && !answer_denies_path(answer->kind)) {
            chart_set_incomplete(job->chart, strands[0]->series);
        }
        for (size_t m = 0; strands[0] && m < job->metric_count; m++) {
            seen.value = answer->values[self->slots[m]];
            seen.baseline =
                job->baseline < 0 ? NAN : record->answers[job->baseline].values[self->slots[m]];
            if (!isnan(seen.value) && (job->baseline < 0 || !isnan(seen.baseline))) {
                g_array_append_val(strands[m]->observations, seen);
            }
            if (metric_is_timed(job->metrics[m])) {
                noise_term own = {seen.value, answer->calls[self->slots[m]]};
                noise_term other = {1, NULL};
                if (job->baseline >= 0) {
                    other = own;
                    own = (noise_term){seen.baseline,
                                       record->answers[job->baseline].calls[self->slots[m]]};
                }
                noise_add(&strands[m]->noise, own, other);
            }
        }
    }
}

static gb_status gather(gathering *self, gb_error *error) {
    const plot_job *job = self->job;
    summary_request scope = plot_scope(job, job->request->scope.by);
    TRY(grouping_create(job->contents, &scope, &self->groups, error));
    g_autoptr(query_cursor) cursor = query_cursor_create(job->files[0]);
    grouping_want(self->groups, cursor);
    self->cost_slot = query_cursor_want_named(cursor, "cost");
    self->optimum_slot = query_cursor_want_named(cursor, "optimal_cost");
    for (size_t m = 0; m < job->metric_count; m++) {
        self->slots[m] = query_cursor_want(cursor, job->metrics[m], job->formula_baseline);
    }
    for (const query_record *record; (record = query_cursor_next(cursor));) {
        gather_query(self, record);
    }
    return query_cursor_status(cursor, error);
}

static const observation *observation_at(const strand *line, size_t index) {
    return &g_array_index(line->observations, observation, index);
}

/* Equal slices of the range of lengths. Neighbours with few queries are joined into one bin. */
typedef struct binning {
    double shortest, span;
    size_t slice_count;
    size_t bin_of[MOST_BINS];  /* by slice */
    size_t queries[MOST_BINS]; /* by bin: of the series that has the most */
} binning;

static size_t slice_of(const binning *bins, double length) {
    size_t slice = (size_t)((length - bins->shortest) / bins->span * (double)bins->slice_count);
    return MIN(slice, bins->slice_count - 1);
}

static void join_slices(binning *bins, const strand *fullest) {
    size_t counts[MOST_BINS] = {0};
    size_t left = 0;
    for (size_t i = 0; i < fullest->observations->len; i++) {
        if (!isnan(observation_at(fullest, i)->length)) {
            counts[slice_of(bins, observation_at(fullest, i)->length)]++;
            left++;
        }
    }
    size_t even = left / bins->slice_count;
    size_t least = MAX(MIN(even, LEAST_UNITS), MIN(even / 3, 30));
    for (size_t slice = 0, bin = 0; slice < bins->slice_count; slice++) {
        bins->bin_of[slice] = bin;
        bins->queries[bin] += counts[slice];
        left -= counts[slice];
        bin += bins->queries[bin] >= least && left >= least;
    }
}

/* All series of a panel have the same bins. */
static binning choose_bins(const gathering *self, const strand *fullest) {
    double shortest = INFINITY;
    double longest = 0;
    for (guint s = 0; s < self->strands->len; s++) {
        const strand *line = self->strands->pdata[s];
        if (line->panel != fullest->panel) {
            continue;
        }
        fullest = line->observations->len > fullest->observations->len ? line : fullest;
        for (size_t i = 0; i < line->observations->len; i++) {
            shortest = fmin(shortest, observation_at(line, i)->length);
            longest = fmax(longest, observation_at(line, i)->length);
        }
    }
    binning bins = {.shortest = shortest,
                    .span = longest > shortest ? longest - shortest : 1,
                    .slice_count = CLAMP((size_t)sqrt(fullest->observations->len), 1, MOST_BINS)};
    join_slices(&bins, fullest);
    return bins;
}

/* Returns whether a bin was left out. Where an algorithm solved only the easiest few queries, its
 * line would bend toward fast. */
static bool add_binned(const plot_job *job, const strand *line, binning bins) {
    sample samples[MOST_BINS];
    double lengths[MOST_BINS] = {0};
    size_t counts[MOST_BINS] = {0};
    bool paired = job->baseline >= 0;
    for (size_t bin = 0; bin < MOST_BINS; bin++) {
        samples[bin] =
            (sample){.wanted = statistic_for(line->metric, job->request->scope.statistic),
                     .with_interval = true,
                     .is_paired = paired};
    }
    for (size_t i = 0; i < line->observations->len; i++) {
        const observation *seen = observation_at(line, i);
        if (isnan(seen->length)) {
            continue;
        }
        size_t bin = bins.bin_of[slice_of(&bins, seen->length)];
        lengths[bin] += seen->length;
        counts[bin]++;
        sample_add(&samples[bin], seen->origin, paired ? seen->baseline : seen->value,
                   paired ? seen->value : 1);
    }
    bool left_out = false;
    noise_margin margin = noise_margin_of(&line->noise);
    for (size_t bin = 0; bin < MOST_BINS; bin++) {
        if (counts[bin] > 0 && 2 * counts[bin] < bins.queries[bin]) {
            left_out = true;
        } else if (counts[bin] > 0) {
            estimate y = noise_widen(margin, sample_estimate(&samples[bin], job->contents->seed));
            y = margin.is_assumed ? (estimate){y.value, NAN, NAN} : y;
            double x = lengths[bin] / (double)counts[bin];
            chart_add(job->chart,
                      (chart_point){line->panel, line->series, {x, y.value, y.low, y.high}});
        }
        sample_clear(&samples[bin]);
    }
    return left_out;
}

gb_status plot_length(plot_job *job, gb_error *error) {
    g_auto(gathering) all = gathering_create(job);
    TRY(gather(&all, error));
    bool left_out = false;
    for (guint s = 0; s < all.strands->len; s++) {
        const strand *line = all.strands->pdata[s];
        left_out |= add_binned(job, line, choose_bins(&all, line));
    }
    plot_explain_statistic(job);
    chart_note(job->chart, "Queries are binned by their cheapest path%s.",
               left_out ? "; a bin is drawn if at least half of it was solved" : "");
    return GB_OK;
}

gb_status plot_scatter(plot_job *job, gb_error *error) {
    g_auto(gathering) all = gathering_create(job);
    TRY(gather(&all, error));
    bool thinned = false;
    size_t most_dots = MAX(MOST_DOTS / MAX(all.strands->len, 4), 1);
    for (guint s = 0; s < all.strands->len; s++) {
        const strand *dots = all.strands->pdata[s];
        size_t count = dots->observations->len;
        size_t shown = MIN(count, most_dots);
        thinned = thinned || shown < count;
        for (size_t i = 0; i < shown; i++) {
            const observation *seen = observation_at(dots, i * count / shown);
            chart_add(job->chart,
                      (chart_point){dots->panel, dots->series, {seen->baseline, seen->value}});
        }
    }
    chart_note(job->chart,
               "A dot for each query that both solved. Above the diagonal, %s has the lower value.",
               catalog_algorithm(job->contents, job->baseline)->label);
    if (thinned) {
        chart_note(job->chart, "A panel shows %zu queries at most, evenly spaced.", most_dots);
    }
    return GB_OK;
}

static int compare_values(const void *first, const void *second) {
    double a = ((const observation *)first)->value;
    double b = ((const observation *)second)->value;
    return (a > b) - (a < b);
}

gb_status plot_cactus(plot_job *job, gb_error *error) {
    g_auto(gathering) all = gathering_create(job);
    TRY(gather(&all, error));
    for (guint s = 0; s < all.strands->len; s++) {
        const strand *line = all.strands->pdata[s];
        g_array_sort(line->observations, compare_values);
        size_t count = line->observations->len;
        size_t shown = MIN(count, CACTUS_POINTS);
        for (size_t i = 0; i < shown; i++) {
            size_t rank = shown > 1 ? i * (count - 1) / (shown - 1) : 0;
            double value = observation_at(line, rank)->value;
            chart_add(
                job->chart,
                (chart_point){line->panel, line->series, {(double)rank + 1, value, NAN, NAN}});
        }
    }
    figure_set_number(chart_figure(job->chart), "dense", 1);
    chart_note(job->chart,
               "How many queries each algorithm solves within a given limit per query.");
    return GB_OK;
}
