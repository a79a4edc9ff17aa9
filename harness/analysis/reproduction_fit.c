/* Finds which values of the swept settings come closest to a published table. */
#include "analysis/reproduction.h"
#include "problems/problem.h"

#include <math.h>

enum { MOST_SETTINGS = 20000 };

/* A setting that the table leaves open, with the values that were tried. */
typedef struct open_setting {
    const char *name;
    GPtrArray *values;
} open_setting;

/* One way to measure a figure. */
typedef struct candidate {
    size_t figure;
    const summary *source;
    const summary_row *row;
    GArray *settings; /* of setting: those in which the figure's candidates differ */
} candidate;

static void clear_open_setting(void *cleared) {
    g_ptr_array_unref(((open_setting *)cleared)->values);
}

static void clear_candidate(void *cleared) {
    g_array_unref(((candidate *)cleared)->settings);
}

static candidate make_candidate(size_t figure, const summary *source, const summary_row *row) {
    GArray *settings = g_array_new(false, false, sizeof(setting));
    for (size_t i = 0; i < source->key_count; i++) {
        g_array_append_vals(settings, &(setting){source->keys[i].name, row->keys[i]},
                            row->keys[i][0] != '\0');
    }
    const GArray *options = source->contents->algorithm_settings;
    for (guint i = 0; i < options->len; i++) {
        const setting_entry *entry = &g_array_index(options, setting_entry, i);
        if (entry->swept && (entry->owner == row->algorithm || entry->owner == source->baseline)) {
            g_array_append_vals(settings, &(setting){entry->name, entry->value}, 1);
        }
    }
    return (candidate){figure, source, row, settings};
}

/* Its place, or the count of the settings. */
static guint find_setting(const GArray *settings, setting wanted) {
    guint place = 0;
    while (place < settings->len &&
           !(g_str_equal(g_array_index(settings, setting, place).key, wanted.key) &&
             g_str_equal(g_array_index(settings, setting, place).value, wanted.value))) {
        place++;
    }
    return place;
}

static bool has_setting(const GArray *settings, setting wanted) {
    return find_setting(settings, wanted) < settings->len;
}

/* What all of a figure's candidates share is fixed by its row or its column. */
static void drop_shared_settings(candidate *rivals, size_t count) {
    for (guint i = rivals->settings->len; i-- > 0;) {
        setting shared = g_array_index(rivals->settings, setting, i);
        bool is_shared = true;
        for (size_t r = 1; r < count; r++) {
            is_shared &= has_setting(rivals[r].settings, shared);
        }
        for (size_t r = 0; is_shared && r < count; r++) {
            g_array_remove_index(rivals[r].settings,
                                 r ? find_setting(rivals[r].settings, shared) : i);
        }
    }
}

static GArray *list_candidates(const reproduction *self) {
    GArray *all = g_array_new(false, false, sizeof(candidate));
    g_array_set_clear_func(all, clear_candidate);
    for (guint i = 0; i < self->summaries->len; i++) {
        const summary *source = self->summaries->pdata[i];
        for (size_t row = 0; row < source->row_count; row++) {
            candidate added = make_candidate(g_array_index(self->figure_of, size_t, i), source,
                                             &source->rows[row]);
            g_array_append_val(all, added);
        }
    }
    candidate *each = (candidate *)(void *)all->data;
    for (size_t first = 0, end = 1; end <= all->len; end++) {
        if (end == all->len || each[end].figure != each[first].figure) {
            drop_shared_settings(each + first, end - first);
            first = end;
        }
    }
    return all;
}

static GArray *list_open_settings(const GArray *candidates) {
    GArray *open = g_array_new(false, false, sizeof(open_setting));
    g_array_set_clear_func(open, clear_open_setting);
    for (guint c = 0; c < candidates->len; c++) {
        const GArray *settings = g_array_index(candidates, candidate, c).settings;
        for (guint i = 0; i < settings->len; i++) {
            setting own = g_array_index(settings, setting, i);
            guint place = 0;
            while (place < open->len &&
                   !g_str_equal(g_array_index(open, open_setting, place).name, own.key)) {
                place++;
            }
            if (place == open->len) {
                g_array_append_vals(open, &(open_setting){own.key, g_ptr_array_new()}, 1);
            }
            GPtrArray *values = g_array_index(open, open_setting, place).values;
            if (!g_ptr_array_find_with_equal_func(values, own.value, g_str_equal, NULL)) {
                g_ptr_array_add(values, (void *)own.value);
            }
        }
    }
    return open;
}

/* The combinations of values are numbered, with the last setting changing fastest. */
static GArray *list_values(const GArray *open, size_t number) {
    GArray *values = g_array_new(false, false, sizeof(setting));
    for (guint i = open->len; i-- > 0;) {
        const open_setting *each = &g_array_index(open, open_setting, i);
        g_assert(each->values->len > 0);
        g_array_prepend_vals(
            values, &(setting){each->name, each->values->pdata[number % each->values->len]}, 1);
        number /= each->values->len;
    }
    return values;
}

/* Gives each figure the one candidate that has these values. */
static void choose_candidates(reproduction *self, const GArray *candidates, const GArray *values) {
    memset(self->outcomes, 0,
           self->published->row_count * self->published->column_count * sizeof *self->outcomes);
    for (guint c = 0; c < candidates->len; c++) {
        const candidate *each = &g_array_index(candidates, candidate, c);
        bool agrees = true;
        for (guint i = 0; agrees && i < each->settings->len; i++) {
            agrees = has_setting(values, g_array_index(each->settings, setting, i));
        }
        figure_outcome *outcome = &self->outcomes[each->figure];
        if (agrees && outcome->source) {
            outcome->row = NULL;
            outcome->verdict.reason = "several measurements match; narrow it with 'where'";
        } else if (agrees) {
            *outcome = (figure_outcome){.source = each->source, .row = each->row};
        }
    }
}

/* Times from another machine, and figures that leave out queries, say nothing about the fit. */
static setting_fit measure_fit(const reproduction *self, const GArray *values, size_t number) {
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < values->len; i++) {
        setting each = g_array_index(values, setting, i);
        g_string_append_printf(text, "%s%s=%s", i ? ", " : "", each.key, each.value);
    }
    setting_fit fit = {.setting = g_string_free(text, false), .number = number};
    for (size_t i = 0; i < self->published->row_count * self->published->column_count; i++) {
        const published_figure *figure = &self->published->figures[i];
        const summary_row *row = self->outcomes[i].row;
        if (!row || summary_row_is_incomplete(row) || row->baseline_is_incomplete ||
            figure->quantity == QUANTITY_TIME) {
            continue;
        }
        double distance = fabs(row->measurements->estimate.value - figure->value);
        if (isfinite(distance)) {
            fit.miss += figure->value == 0 ? (double)(distance > 0) : distance / figure->value;
            fit.compared++;
        }
    }
    fit.miss /= (double)MAX(fit.compared, 1);
    return fit;
}

static int compare_fits(const void *first, const void *second) {
    const setting_fit *a = first;
    const setting_fit *b = second;
    if (a->compared != b->compared) {
        return a->compared > b->compared ? -1 : 1;
    }
    return (a->miss > b->miss) - (a->miss < b->miss);
}

gb_status reproduction_fit(reproduction *self, gb_error *error) {
    g_autoptr(GArray) candidates = list_candidates(self);
    g_autoptr(GArray) open = list_open_settings(candidates);
    size_t count = 1;
    for (guint i = 0; i < open->len && count <= MOST_SETTINGS; i++) {
        count *= g_array_index(open, open_setting, i).values->len;
    }
    if (count > MOST_SETTINGS) {
        return gb_fail(error, GB_BAD_INPUT,
                       "a published table leaves more than %d swept settings open; fix some with "
                       "'where'",
                       MOST_SETTINGS);
    }
    for (size_t number = 0; open->len > 0 && number < count; number++) {
        g_autoptr(GArray) values = list_values(open, number);
        choose_candidates(self, candidates, values);
        setting_fit fit = measure_fit(self, values, number);
        g_array_append_val(self->fits, fit);
    }
    g_array_sort(self->fits, compare_fits);
    g_autoptr(GArray) best =
        list_values(open, self->fits->len ? g_array_index(self->fits, setting_fit, 0).number : 0);
    choose_candidates(self, candidates, best);
    return GB_OK;
}
