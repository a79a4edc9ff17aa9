#include "report/plot_chart.h"

#include "report/figure_text.h"
#include "report/plot.h"
#include "report/table_escape.h"

#include <math.h>
#include <string.h>

enum { MOST_PANELS = 48, MOST_SERIES = 48, MOST_BANDS = 6 };

static const struct shape_info {
    const char *script, *columns;
    size_t x_count, y_count; /* a point's numbers: first those on the x axis */
    size_t required;         /* the number without which there is no point */
    const char *intervals;   /* their name in the note, if the last number is the end of one */
    size_t plain_count;      /* further numbers, on neither axis */
} shapes[] = {
    [CHART_BARS] = {"bars", "value,low,high", 3, 0, 0, "Whiskers", 0},
    [CHART_BOX] = {"box", "low,q1,median,q3,high", 5, 0, 2, NULL, 0},
    [CHART_LINES] = {"lines", "x,y,low,high", 1, 3, 1, "Bands", 0},
    [CHART_POINTS] = {"points", "x,x_low,x_high,y,low,high", 3, 3, 3, "Lines", 0},
    [CHART_SCATTER] = {"scatter", "x,y", 1, 1, 1, NULL, 0},
    [CHART_PARETO] = {"pareto", "x,y,front,setting", 1, 1, 1, NULL, 2},
};

typedef struct panel_entry {
    const char *title;
    chart_axis x, y;
} panel_entry;

typedef struct series_entry {
    const char *label, *algorithm;
    bool incomplete, other_run;
    size_t number; /* in the figure, from 1 */
} series_entry;

struct chart {
    chart_shape shape;
    figure *drawing;
    GArray *panels, *series, *points;
    GPtrArray *categories, *kept;
    GHashTable *slots; /* by label: a place in the palette, from 1 */
    GHashTable *taken_slots;
    GString *note;
    bool unjoined;
};

chart *chart_create(chart_shape shape) {
    chart *self = g_new(chart, 1);
    *self = (chart){.shape = shape,
                    .drawing = figure_create(shapes[shape].script),
                    .panels = g_array_new(FALSE, FALSE, sizeof(panel_entry)),
                    .series = g_array_new(FALSE, FALSE, sizeof(series_entry)),
                    .points = g_array_new(FALSE, FALSE, sizeof(chart_point)),
                    .categories = g_ptr_array_new(),
                    .kept = g_ptr_array_new_with_free_func(g_free),
                    .slots = g_hash_table_new(g_str_hash, g_str_equal),
                    .taken_slots = g_hash_table_new(NULL, NULL),
                    .note = g_string_new(NULL)};
    return self;
}

void chart_destroy(chart *self) {
    figure_destroy(self->drawing);
    g_array_unref(self->panels);
    g_array_unref(self->series);
    g_array_unref(self->points);
    g_ptr_array_unref(self->categories);
    g_ptr_array_unref(self->kept);
    g_hash_table_unref(self->slots);
    g_hash_table_unref(self->taken_slots);
    g_string_free(self->note, TRUE);
    g_free(self);
}

figure *chart_figure(chart *self) {
    return self->drawing;
}

const char *chart_keep(chart *self, char *text) {
    g_ptr_array_add(self->kept, text);
    return text;
}

static void take_slot(GHashTable *slots, GHashTable *taken, const char *label, guint slot) {
    if (!g_hash_table_contains(slots, label) && g_hash_table_add(taken, GUINT_TO_POINTER(slot))) {
        g_hash_table_insert(slots, (void *)label, GUINT_TO_POINTER(slot));
    }
}

/* The first configuration of a classic search has the same colour in every experiment. */
static void add_colours(GHashTable *slots, GHashTable *taken, const catalog *contents) {
    static const char *const classics[] = {"dijkstra", "astar", "wastar",   "greedy",
                                           "idastar",  "jps",   "jps_plus", "dstar_lite"};
    for (guint i = 0; i < contents->algorithms->len; i++) {
        const algorithm_entry *entry = catalog_algorithm(contents, (int32_t)i);
        for (guint slot = 1; slot <= G_N_ELEMENTS(classics); slot++) {
            if (strcmp(entry->search, classics[slot - 1]) == 0) {
                take_slot(slots, taken, entry->label, slot);
            }
        }
    }
    guint slot = 1;
    for (guint i = 0; i < contents->algorithms->len; i++) {
        const char *label = catalog_algorithm(contents, (int32_t)i)->label;
        while (!g_hash_table_contains(slots, label)) {
            take_slot(slots, taken, label, slot++);
        }
    }
}

void chart_choose_colours(chart *self, const catalog *contents) {
    add_colours(self->slots, self->taken_slots, contents);
}

GHashTable *plot_colours(const results *const *files, size_t count) {
    GHashTable *slots = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < count; i++) {
        add_colours(slots, taken, results_catalog(files[i]));
    }
    return slots;
}

static bool same_axes(const panel_entry *first, const panel_entry *second) {
    return g_strcmp0(first->x.title, second->x.title) == 0 &&
           g_strcmp0(first->y.title, second->y.title) == 0;
}

static panel_entry *panel_at(const chart *self, size_t index) {
    return &g_array_index(self->panels, panel_entry, index);
}

static series_entry *series_at(const chart *self, size_t index) {
    return &g_array_index(self->series, series_entry, index);
}

size_t chart_panel(chart *self, const char *title, chart_axis x, chart_axis y) {
    panel_entry wanted = {title, x, y};
    for (size_t i = 0; i < self->panels->len; i++) {
        if (strcmp(panel_at(self, i)->title, title) == 0 && same_axes(panel_at(self, i), &wanted)) {
            return i;
        }
    }
    if (self->panels->len <= MOST_PANELS) {
        g_array_append_val(self->panels, wanted);
    }
    return self->panels->len - 1;
}

size_t chart_series(chart *self, const char *label, const char *algorithm) {
    for (size_t i = 0; i < self->series->len; i++) {
        if (strcmp(series_at(self, i)->label, label) == 0) {
            return i;
        }
    }
    series_entry wanted = {.label = label, .algorithm = algorithm};
    if (self->series->len <= MOST_SERIES) {
        g_array_append_val(self->series, wanted);
    }
    return self->series->len - 1;
}

void chart_set_incomplete(chart *self, size_t series) {
    series_at(self, series)->incomplete = true;
}

void chart_set_other_run(chart *self, const char *algorithm) {
    for (size_t i = 0; i < self->series->len; i++) {
        series_at(self, i)->other_run |= strcmp(series_at(self, i)->algorithm, algorithm) == 0;
    }
}

bool chart_is_empty(const chart *self) {
    return self->points->len == 0;
}

void chart_add(chart *self, chart_point point) {
    if (isfinite(point.numbers[0]) && isfinite(point.numbers[shapes[self->shape].required])) {
        g_array_append_val(self->points, point);
    }
}

static chart_point *point_at(const chart *self, size_t index) {
    return &g_array_index(self->points, chart_point, index);
}

void chart_relate_to_first(chart *self) {
    size_t width = self->series->len;
    g_autofree double *firsts = g_new0(double, width * self->panels->len);
    for (size_t i = 0; i < self->points->len; i++) {
        chart_point *point = point_at(self, i);
        double *first = &firsts[point->panel * width + point->series];
        /* Nothing is a multiple of 0, so a line starts from its first other value. */
        *first = *first == 0 ? point->numbers[1] : *first;
        point->numbers[1] = *first == 0 ? 0 : point->numbers[1] / *first - 1;
        point->numbers[2] = point->numbers[3] = NAN;
    }
}

void chart_note(chart *self, const char *format, ...) {
    g_string_append(self->note, self->note->len > 0 ? " " : "");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(self->note, format, arguments);
    va_end(arguments);
}

double chart_category(chart *self, const char *name) {
    guint index = self->categories->len;
    if (!g_ptr_array_find_with_equal_func(self->categories, name, g_str_equal, &index)) {
        g_ptr_array_add(self->categories, (void *)name);
    }
    return index + 1;
}

void chart_unjoin(chart *self) {
    self->unjoined = true;
    figure_set_number(self->drawing, "marks_only", 1);
}

static quantity quantity_of(const chart *self, const chart_point *point, size_t number) {
    const panel_entry *panel = panel_at(self, point->panel);
    if (number >= shapes[self->shape].x_count + shapes[self->shape].y_count) {
        return QUANTITY_NUMBER;
    }
    return number < shapes[self->shape].x_count ? panel->x.quantity : panel->y.quantity;
}

static size_t number_count(const chart *self) {
    return shapes[self->shape].x_count + shapes[self->shape].y_count +
           shapes[self->shape].plain_count;
}

/* The geometric middle of the range of a quantity, wherever it is drawn, without intervals. */
static double typical_value(const chart *self, quantity kind) {
    double smallest = INFINITY;
    double largest = 0;
    for (size_t i = 0; i < self->points->len; i++) {
        const chart_point *point = point_at(self, i);
        const size_t values[] = {0, shapes[self->shape].required};
        for (size_t v = 0; v < G_N_ELEMENTS(values); v++) {
            double value = point->numbers[values[v]];
            if (quantity_of(self, point, values[v]) == kind && value > 0) {
                smallest = fmin(smallest, value);
                largest = fmax(largest, value);
            }
        }
    }
    return largest > 0 ? sqrt(smallest * largest) : 0;
}

typedef struct unit {
    const char *suffix;
    double size;
} unit;

static unit choose_unit(const chart *self, quantity kind) {
    static const unit times[] = {{" (ns)", 1}, {" (µs)", 1e3}, {" (ms)", 1e6}, {" (s)", 1e9}};
    static const unit sizes[] = {
        {" (bytes)", 1}, {" (KiB)", 0x1p10}, {" (MiB)", 0x1p20}, {" (GiB)", 0x1p30}};
    if (kind != QUANTITY_TIME && kind != QUANTITY_BYTES) {
        return kind == QUANTITY_FRACTION ? (unit){" (%)", 0.01}
                                         : (unit){kind == QUANTITY_RATIO ? " (×)" : "", 1};
    }
    const unit *choices = kind == QUANTITY_TIME ? times : sizes;
    double typical = typical_value(self, kind);
    size_t chosen = 0;
    while (chosen + 1 < G_N_ELEMENTS(times) && choices[chosen + 1].size <= typical) {
        chosen++;
    }
    return choices[chosen];
}

/* A scatter has no legend: its one series is named at the panel. */
static const series_entry *only_series(const chart *self, size_t panel) {
    for (size_t i = 0; self->shape == CHART_SCATTER && i < self->points->len; i++) {
        if (point_at(self, i)->panel == panel) {
            return series_at(self, point_at(self, i)->series);
        }
    }
    return NULL;
}

static bool is_in_rows(const chart *self) {
    return shapes[self->shape].y_count == 0;
}

/* Returns the width that the text takes. */
static double append_wrapped(chart *self, const char *name, const char *text, double room) {
    g_autofree char *wrapped = figure_text_wrap(text, room);
    figure_append_text(self->drawing, name, wrapped);
    return figure_text_width(wrapped);
}

/* The first panel with the same axes. */
static size_t family_of(const chart *self, size_t panel) {
    size_t family = 0;
    while (!same_axes(panel_at(self, family), panel_at(self, panel))) {
        family++;
    }
    return family;
}

/* Returns the number of families: sets of panels that share their axes. */
static size_t describe_families(chart *self) {
    size_t count = 0;
    for (size_t i = 0; i < self->panels->len; i++) {
        size_t family = family_of(self, i);
        count += family == i;
        figure_append_number(self->drawing, "families", (double)family + 1);
    }
    return count;
}

/* As many as fit into `room` ems, such that the panels of a family stand under each other. */
static size_t choose_columns(const chart *self, size_t families, double room) {
    double least_width = is_in_rows(self) ? 16 : families > 1 ? 24 : 17;
    if (self->shape == CHART_SCATTER && families == 1) {
        least_width = 12;
    }
    size_t count = self->panels->len;
    size_t columns = CLAMP((size_t)(room / least_width), 1, count);
    if (families > 1 && families <= columns) {
        return columns / families * families;
    }
    return figure_even_columns(count, columns);
}

/* Widths are in ems, and follow the room that the scripts leave. */
static void describe_panels(chart *self, const unit *units, double room) {
    const double scale_note = 5.4; /* the scripts may add ", log scale" */
    size_t families = describe_families(self);
    size_t columns = choose_columns(self, families, room);
    figure_set_number(self->drawing, "columns", (double)columns);
    double ticks = is_in_rows(self) ? 0 : 4;
    double across =
        families > 1 ? room / (double)columns - ticks : (room - ticks) / (double)columns;
    double x_room = (families > 1 ? across : room - ticks) - scale_note;
    double y_room = (families > 1 && self->panels->len > columns ? 17 : 22);
    y_room -= self->shape == CHART_POINTS ? 0 : scale_note;
    for (size_t i = 0; i < self->panels->len; i++) {
        const panel_entry *panel = panel_at(self, i);
        const series_entry *only = only_series(self, i);
        g_autofree char *title =
            g_strconcat(panel->title, only && only->incomplete ? " †" : "", NULL);
        bool on_axis = only && self->panels->len == 1;
        append_wrapped(self, "panels", on_axis ? "" : title, across - 0.5);
        g_autofree char *x = g_strconcat(panel->x.title, units[panel->x.quantity].suffix, NULL);
        append_wrapped(self, "x_labels", x, x_room);
        if (!is_in_rows(self)) {
            g_autofree char *y = g_strconcat(on_axis ? title : "", on_axis ? ": " : "",
                                             panel->y.title, units[panel->y.quantity].suffix, NULL);
            append_wrapped(self, "y_labels", y, y_room);
        }
    }
    double widest = 0;
    for (size_t i = 0; i < self->categories->len; i++) {
        widest = fmax(widest, append_wrapped(self, "categories", self->categories->pdata[i], 12));
        figure_set_number(self->drawing, "category_width", widest);
    }
}

/* Returns the width of the widest label. */
static double describe_series(chart *self) {
    double whole = figure_room(self->drawing);
    double room = is_in_rows(self) ? fmin(20, 0.4 * whole) : fmin(23, whole - 5);
    double widest = 0;
    size_t number = 0;
    for (int incomplete = 0; incomplete <= 1; incomplete++) {
        size_t before = number;
        for (size_t i = 0; i < self->series->len; i++) {
            series_entry *series = series_at(self, i);
            if (series->incomplete == incomplete) {
                series->number = ++number;
                g_autofree char *label = g_strconcat(series->label, incomplete ? " †" : "",
                                                     series->other_run ? " ‡" : "", NULL);
                widest = fmax(widest, append_wrapped(self, "labels", label, room));
                void *slot = g_hash_table_lookup(self->slots, series->algorithm);
                figure_append_number(self->drawing, "slots", GPOINTER_TO_UINT(slot));
            }
        }
        if (incomplete && number > before) {
            chart_note(self, "†\u00A0Did not answer every query rightly.");
        }
    }
    figure_set_number(self->drawing, "label_width", widest);
    return widest;
}

/* Many bands hide each other, and the lines too. */
static void describe_intervals(chart *self) {
    bool shown = false;
    bool lacking = false;
    for (size_t i = 0; shapes[self->shape].intervals && i < self->points->len; i++) {
        const double *numbers = point_at(self, i)->numbers;
        bool has_one = !isnan(numbers[2]) || !isnan(numbers[number_count(self) - 1]);
        shown = shown || has_one;
        lacking = lacking || !has_one;
    }
    if (self->shape == CHART_LINES && !self->unjoined) {
        shown = shown && self->series->len <= MOST_BANDS;
        figure_set_number(self->drawing, "bands", shown);
    }
    if (shown) {
        chart_note(self, "%s are 95%% bootstrap intervals%s.",
                   shapes[self->unjoined ? CHART_POINTS : self->shape].intervals,
                   lacking ? ", where there are enough maps, queries and repetitions" : "");
    }
}

static int compare_points(const void *first, const void *second) {
    const chart_point *a = first;
    const chart_point *b = second;
    if (a->panel != b->panel) {
        return a->panel < b->panel ? -1 : 1;
    }
    if (a->series != b->series) {
        return a->series < b->series ? -1 : 1;
    }
    return (a->numbers[0] > b->numbers[0]) - (a->numbers[0] < b->numbers[0]);
}

static void write_points(chart *self, const unit *units) {
    GString *data = figure_data(self->drawing);
    g_string_append_printf(data, "panel,series,%s,label\n", shapes[self->shape].columns);
    if (self->shape != CHART_PARETO) {
        g_array_sort(self->points, compare_points);
    }
    for (size_t i = 0; i < self->points->len; i++) {
        const chart_point *point = point_at(self, i);
        const series_entry *series = series_at(self, point->series);
        g_string_append_printf(data, "%zu,%zu,", point->panel + 1, series->number);
        for (size_t n = 0; n < number_count(self); n++) {
            append_csv_number(data, point->numbers[n] / units[quantity_of(self, point, n)].size);
            g_string_append_c(data, ',');
        }
        /* gnuplot reads a line at a time, even inside quotes. */
        g_autofree char *label = figure_text_wrap(series->label, INFINITY);
        append_csv_text(data, label);
        g_string_append_c(data, '\n');
    }
}

/* Such as the counters of an engine that gives none. */
static void drop_unmeasured_panels(chart *self) {
    bool measured[MOST_PANELS + 1] = {false};
    for (size_t i = 0; i < self->points->len; i++) {
        measured[family_of(self, point_at(self, i)->panel)] = true;
    }
    for (size_t panel = self->panels->len; panel-- > 0;) {
        size_t family = family_of(self, panel);
        if (measured[family]) {
            continue;
        }
        if (family == panel) {
            const panel_entry *empty = panel_at(self, panel);
            warning("the plot leaves out '%s', which has no values",
                    empty->y.title ? empty->y.title : empty->x.title);
        }
        g_array_remove_index(self->panels, (guint)panel);
        for (size_t i = 0; i < self->points->len; i++) {
            point_at(self, i)->panel -= point_at(self, i)->panel > panel;
        }
    }
}

gb_status chart_finish(chart *self, figure_page page, figure **drawing, gb_error *error) {
    if (self->points->len == 0) {
        return gb_fail(error, GB_BAD_INPUT,
                       "nothing to plot: no chosen query was solved and has this metric; a run has "
                       "either times or, with --instructions, instructions");
    }
    if (self->panels->len > MOST_PANELS) {
        return gb_fail(error, GB_BAD_INPUT,
                       "more than %d panels; choose some with --where, or pool them with --by none",
                       MOST_PANELS);
    }
    if (self->series->len > MOST_SERIES) {
        return gb_fail(error, GB_BAD_INPUT, "more than %d algorithms; choose some with -a",
                       MOST_SERIES);
    }
    drop_unmeasured_panels(self);
    unit units[QUANTITY_RATIO + 1];
    for (size_t kind = 0; kind < G_N_ELEMENTS(units); kind++) {
        units[kind] = choose_unit(self, (quantity)kind);
    }
    figure_set_page(self->drawing, page);
    describe_intervals(self);
    double label_width = describe_series(self);
    describe_panels(self, units, figure_room(self->drawing) - (is_in_rows(self) ? label_width : 0));
    write_points(self, units);
    figure_set_page(self->drawing, (figure_page){.note = page.note ? NULL : self->note->str});
    *drawing = g_steal_pointer(&self->drawing);
    return GB_OK;
}
