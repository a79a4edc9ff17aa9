/* A metric against a swept option of the algorithms or a swept setting of the problems. */
#include "analysis/families.h"
#include "report/plot_kinds.h"

#include <math.h>
#include <string.h>

static const setting_entry *setting_at(const GArray *settings, guint index) {
    return &g_array_index(settings, setting_entry, index);
}

static double number_in(const char *text) {
    double number = NAN;
    return text_is_number(text, &number) ? number : NAN;
}

/* The first that is a number makes the best axis; failing that, the first. */
static gb_status find_swept_key(const plot_job *job, group_key *key, gb_error *error) {
    const char *name = job->request->option;
    const GArray *tables[] = {job->contents->problem_settings, job->contents->algorithm_settings};
    for (int any = 0; any <= 1; any++) {
        for (size_t t = 0; t < G_N_ELEMENTS(tables); t++) {
            for (guint i = 0; i < tables[t]->len && !name; i++) {
                const setting_entry *entry = setting_at(tables[t], i);
                name =
                    entry->swept && (any || !isnan(number_in(entry->value))) ? entry->name : NULL;
            }
        }
    }
    if (!name) {
        return gb_fail(error, GB_BAD_INPUT,
                       "this experiment sweeps nothing; name an option to compare with --option");
    }
    return group_key_find(job->contents, name, key, error);
}

static bool is_swept(const catalog *contents, int32_t algorithm, const char *name) {
    for (guint i = 0; i < contents->algorithm_settings->len; i++) {
        const setting_entry *entry = setting_at(contents->algorithm_settings, i);
        if (entry->swept && strcmp(entry->name, name) == 0 &&
            (algorithm < 0 || entry->owner == algorithm)) {
            return true;
        }
    }
    return false;
}

/* An algorithm that merely has the option's default is no part of a sweep over it. */
static bool takes_part(const plot_job *job, group_key key, int32_t algorithm) {
    const catalog *contents = job->contents;
    if (!plot_shows(job, catalog_algorithm(contents, algorithm)->label)) {
        return false;
    }
    if (key.kind != KEY_ALGORITHM_SETTING) {
        return true;
    }
    return is_swept(contents, -1, key.name)
               ? is_swept(contents, algorithm, key.name)
               : catalog_setting(contents->algorithm_settings, algorithm, key.name) != NULL;
}

/* The swept key comes first. Other swept settings get panels, since a mean over them means little.
 */
static GPtrArray *sweep_keys(const plot_job *job, group_key key) {
    GPtrArray *keys = g_ptr_array_new();
    g_ptr_array_add(keys, (void *)key.name);
    for (const char *const *name = job->request->scope.by; name && *name; name++) {
        g_ptr_array_add(keys, (void *)*name);
    }
    g_autoptr(GPtrArray) swept = swept_problem_settings(job->contents);
    for (guint i = 0; i < swept->len && !job->request->scope.by && key.kind != KEY_VARIANT; i++) {
        if (strcmp(swept->pdata[i], key.name) != 0) {
            g_ptr_array_add(keys, swept->pdata[i]);
        }
    }
    g_ptr_array_add(keys, NULL);
    return keys;
}

/* The name of each algorithm's line, or NULL where it has none. */
static const char **name_lines(const plot_job *job, group_key key) {
    const catalog *contents = job->contents;
    g_autofree bool *members = g_new(bool, contents->algorithms->len);
    const char **names = g_new0(const char *, contents->algorithms->len + 1);
    for (int32_t i = 0; i < (int32_t)contents->algorithms->len; i++) {
        members[i] = takes_part(job, key, i);
        names[i] = members[i] ? catalog_algorithm(contents, i)->label : NULL;
    }
    if (key.kind == KEY_ALGORITHM_SETTING) {
        g_autoptr(GPtrArray) families =
            family_names(contents, members, (family_rule){.option = key.name});
        for (guint i = 0; i < families->len; i++) {
            names[i] = chart_keep(job->chart, g_strdup(families->pdata[i]));
        }
    }
    return names;
}

gb_status plot_sweep(plot_job *job, gb_error *error) {
    group_key key = {0};
    TRY(find_swept_key(job, &key, error));
    g_autoptr(GPtrArray) keys = sweep_keys(job, key);
    g_autoptr(summary) figures = NULL;
    TRY(plot_summarise(job, job->files[0], (const char *const *)keys->pdata, &figures, error));
    g_autofree const char **names = name_lines(job, key);
    const summary_row *end = figures->rows + figures->row_count;
    bool numeric = true;
    for (const summary_row *row = figures->rows; row < end; row++) {
        bool shown = names[row->algorithm] && row->keys[0][0];
        numeric = numeric && (!shown || !isnan(number_in(row->keys[0])));
    }
    for (const summary_row *row = figures->rows; row < end; row++) {
        if (names[row->algorithm] && row->keys[0][0]) {
            const char *label = catalog_algorithm(job->contents, row->algorithm)->label;
            const char *value = chart_keep(job->chart, g_strdup(row->keys[0]));
            plot_add_to_lines(
                job, row, plot_title(job, figures->keys + 1, row->keys + 1, figures->key_count - 1),
                chart_series(job->chart, names[row->algorithm], label),
                (chart_axis){key.name, QUANTITY_NUMBER},
                numeric ? number_in(value) : chart_category(job->chart, value));
        }
    }
    for (int32_t i = 0; i < (int32_t)job->contents->algorithms->len; i++) {
        if (!names[i] && plot_shows(job, catalog_algorithm(job->contents, i)->label)) {
            chart_note(job->chart, "Algorithms that are no part of the sweep are left out.");
            break;
        }
    }
    if (!numeric) {
        chart_unjoin(job->chart);
    }
    figure_set_text(chart_figure(job->chart), "x_scale", "auto");
    plot_explain_statistic(job);
    return GB_OK;
}
