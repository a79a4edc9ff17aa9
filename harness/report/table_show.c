/* Chooses each column's unit and digits, and finds its best values. */
#include "analysis/statistics.h"
#include "report/table_cells.h"

#include <math.h>
#include <string.h>

typedef struct notation {
    const char *unit;   /* stands in the heading */
    const char *suffix; /* stands after each value */
    double divisor;
    int digits, decimals;
    bool is_fixed; /* the user chose the decimals */
} notation;

enum { UNIT_COUNT = 4, MOST_DECIMALS = 6 };

static notation scaled_notation(const char *const units[UNIT_COUNT], double step, double typical) {
    notation chosen = {.unit = units[0], .suffix = "", .divisor = 1, .digits = 3};
    for (size_t i = 1; i < UNIT_COUNT && typical >= chosen.divisor * step; i++) {
        chosen.unit = units[i];
        chosen.divisor *= step;
    }
    return chosen;
}

static notation notation_for(quantity kind, double typical) {
    static const char *const times[UNIT_COUNT] = {"ns", "µs", "ms", "s"};
    static const char *const sizes[UNIT_COUNT] = {"B", "KiB", "MiB", "GiB"};
    switch (kind) {
    case QUANTITY_TIME:
        return scaled_notation(times, 1000, typical);
    case QUANTITY_BYTES:
        return scaled_notation(sizes, 1024, typical);
    case QUANTITY_FRACTION:
        return (notation){.suffix = "%", .divisor = 0.01, .digits = 2};
    case QUANTITY_RATIO:
        return (notation){.suffix = "x", .divisor = 1, .digits = 3};
    case QUANTITY_LENGTH:
        return (notation){.suffix = "", .divisor = 1, .digits = 4};
    default:
        return (notation){.suffix = "", .divisor = 1, .digits = 3};
    }
}

static int decimals_for(double magnitude, int digits) {
    if (magnitude == 0 || !isfinite(magnitude)) {
        return 0;
    }
    return MAX(0, digits - 1 - (int)floor(log10(magnitude)));
}

static bool is_whole(double value) {
    return fabs(value - round(value)) <= 1e-12 * fabs(value);
}

static bool are_exact(const double *values, size_t count, int decimals) {
    for (size_t i = 0; i < count; i++) {
        if (!is_whole(values[i] * pow(10, decimals))) {
            return false;
        }
    }
    return true;
}

/* A column's cells share their decimals: those that its smallest value needs, unless that would
 * give its largest a row of meaningless digits, or all of them a last 0. Spoils `magnitudes`. */
static notation notation_of(quantity kind, double *magnitudes, size_t count) {
    if (count == 0) {
        return notation_for(kind, 0);
    }
    notation chosen = notation_for(kind, statistics_quantile(magnitudes, count, 0.5));
    double smallest = INFINITY;
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        magnitudes[i] /= chosen.divisor;
        smallest = fmin(smallest, magnitudes[i]);
        largest = fmax(largest, magnitudes[i]);
    }
    chosen.decimals =
        MIN(decimals_for(smallest, chosen.digits), decimals_for(largest, chosen.digits + 1));
    while (kind != QUANTITY_RATIO && chosen.decimals > 0 &&
           are_exact(magnitudes, count, chosen.decimals - 1)) {
        chosen.decimals--;
    }
    return chosen;
}

/* Rounding must not hide what readers look for: that a value is not 0, not 100% and not 1x. */
static int cell_decimals(const notation *style, double scaled) {
    double magnitude = fabs(scaled);
    if (are_exact(&magnitude, 1, style->decimals) || !isfinite(magnitude)) {
        return style->decimals;
    }
    int decimals = MAX(style->decimals, decimals_for(magnitude, 2));
    if (strcmp(style->suffix, "%") == 0 && fabs(magnitude - 100) < 0.5) {
        decimals = MAX(decimals, decimals_for(fabs(magnitude - 100), 1));
    }
    if (strcmp(style->suffix, "x") == 0 && fabs(magnitude - 1) < 0.005) {
        decimals = MAX(decimals, MIN(4, decimals_for(fabs(magnitude - 1), 1)));
    }
    return decimals;
}

static char *number_text(const notation *style, double value, const char *suffix) {
    double scaled = value / style->divisor;
    int decimals = style->is_fixed ? style->decimals : cell_decimals(style, scaled);
    if ((decimals > MOST_DECIMALS && !style->is_fixed) || fabs(scaled) >= 1e15) {
        return g_strdup_printf("%.2g%s", scaled, suffix);
    }
    return g_strdup_printf("%.*f%s", decimals, scaled + 0.0, suffix);
}

char *quantity_text(quantity kind, double value) {
    if (isnan(value)) {
        return g_strdup("");
    }
    double magnitude = fabs(value);
    notation style = notation_of(kind, &magnitude, isfinite(value) && value != 0 ? 1 : 0);
    g_autofree char *number = number_text(&style, value, style.suffix);
    return style.unit ? g_strconcat(number, " ", style.unit, NULL) : g_steal_pointer(&number);
}

static bool is_numeric(const table_cell *cell) {
    return cell->kind == CELL_INTEGER || cell->kind == CELL_NUMBER;
}

char *range_text(quantity kind, double low, double high) {
    g_autofree char *first = quantity_text(kind, low);
    g_autofree char *last = quantity_text(kind, high);
    char *unit = strchr(first, ' ');
    if (unit && g_str_has_suffix(last, unit)) {
        *unit = '\0';
    }
    return g_strdup_printf("%s to %s", first, last);
}

static bool are_peers(const table *self, size_t first, size_t second) {
    size_t peers = table_column_at(self, first)->peers;
    return first == second || (peers > 0 && peers == table_column_at(self, second)->peers);
}

static size_t first_peer(const table *self, size_t column) {
    size_t first = 0;
    while (!are_peers(self, first, column)) {
        first++;
    }
    return first;
}

static notation column_notation(const table *self, size_t column) {
    g_autoptr(GArray) magnitudes = g_array_new(false, false, sizeof(double));
    for (size_t peer = column; peer < self->columns->len; peer++) {
        for (size_t row = 0; are_peers(self, column, peer) && row < self->rows->len; row++) {
            const table_cell *cell = table_cell_at(self, row, peer);
            double magnitude = fabs(cell->number.value);
            if (is_numeric(cell) && isfinite(magnitude) && magnitude != 0) {
                g_array_append_val(magnitudes, magnitude);
            }
        }
    }
    const table_column *source = table_column_at(self, column);
    notation chosen =
        notation_of(source->quantity, (double *)(void *)magnitudes->data, magnitudes->len);
    chosen.is_fixed = source->digits > 0;
    chosen.decimals = chosen.is_fixed ? source->digits - 1 : chosen.decimals;
    return chosen;
}

static const char *adopt(shown_table *shown, char *text) {
    const char *kept = g_string_chunk_insert(shown->strings, text);
    g_free(text);
    return kept;
}

static shown_cell show_cell(shown_table *shown, const table_cell *cell, const notation *style) {
    shown_cell result = {.value = cell->text ? cell->text : "",
                         .interval = "",
                         .mark = cell->mark ? cell->mark : ""};
    if (!is_numeric(cell)) {
        return result;
    }
    if (cell->kind == CELL_INTEGER && style->divisor == 1) {
        result.value =
            adopt(shown, g_strdup_printf("%" G_GINT64_FORMAT "%s", cell->integer, style->suffix));
        return result;
    }
    result.value = adopt(shown, number_text(style, cell->number.value, style->suffix));
    if (cell->number.low < cell->number.high) {
        g_autofree char *low = number_text(style, cell->number.low, "");
        g_autofree char *high = number_text(style, cell->number.high, "");
        result.interval = adopt(shown, g_strdup_printf("[%s, %s]", low, high));
    }
    return result;
}

typedef struct rival {
    double value;       /* lower is better */
    double size, noise; /* its logarithm may be off by the noise */
    shown_cell *cell;
    shown_column *column;
} rival;

static void add_rival(shown_table *shown, size_t row, size_t column, GArray *rivals) {
    const table *self = shown->source;
    const table_cell *cell = table_cell_at(self, row, column);
    if (is_numeric(cell) && !cell->apart && !table_row_at(self, row)->apart) {
        double sign = table_column_at(self, column)->best == BEST_LOWEST ? 1 : -1;
        shown_column *target = &shown->columns[column];
        double value = cell->number.value;
        bool is_saving = table_column_at(self, column)->quantity == QUANTITY_FRACTION;
        rival added = {sign * value, is_saving ? 1 - value : value, cell->noise,
                       &target->cells[row], target};
        g_array_append_val(rivals, added);
    }
}

static bool is_as_good(const rival *each, const rival *best) {
    double noise = hypot(each->noise, best->noise);
    return strcmp(each->cell->value, best->cell->value) == 0 ||
           (noise > 0 && fabs(log(each->size / best->size)) <= noise);
}

/* Values that cannot be told from the best are marked like it, and none is marked where that is
 * true of all. Empties `rivals`. */
static void mark_best(shown_table *shown, GArray *rivals) {
    const rival *all = (rival *)(void *)rivals->data;
    const rival *best = all;
    for (size_t i = 0; i < rivals->len; i++) {
        best = all[i].value < best->value ? &all[i] : best;
    }
    bool differ = false;
    for (size_t i = 0; i < rivals->len; i++) {
        differ |= !is_as_good(&all[i], best);
    }
    for (size_t i = 0; differ && i < rivals->len; i++) {
        all[i].cell->best = is_as_good(&all[i], best);
        all[i].column->has_best = true;
        shown->has_close_best |=
            all[i].cell->best && strcmp(all[i].cell->value, best->cell->value) != 0;
    }
    g_array_set_size(rivals, 0);
}

static void mark_best_values(shown_table *shown, size_t column) {
    const table *self = shown->source;
    bool in_row = table_column_at(self, column)->best_in_row;
    if (table_column_at(self, column)->best == BEST_UNMARKED ||
        (in_row && first_peer(self, column) < column)) {
        return;
    }
    g_autoptr(GArray) rivals = g_array_new(false, false, sizeof(rival));
    for (size_t row = 0; row < shown->row_count; row++) {
        for (size_t peer = column; peer < (in_row ? shown->column_count : column + 1); peer++) {
            if (are_peers(self, column, peer)) {
                add_rival(shown, row, peer, rivals);
            }
        }
        if (in_row || row + 1 == shown->row_count || table_starts_section(self, row + 1)) {
            mark_best(shown, rivals);
        }
    }
}

static void show_column(shown_table *shown, size_t column, notation style) {
    const table *self = shown->source;
    const table_column *source = table_column_at(self, column);
    shown_column *target = &shown->columns[column];
    target->code = source->code;
    target->numeric = source->figures;
    target->cells = g_new0(shown_cell, shown->row_count);
    for (size_t row = 0; row < shown->row_count; row++) {
        const table_cell *cell = table_cell_at(self, row, column);
        target->cells[row] = show_cell(shown, cell, &style);
        target->numeric |= is_numeric(cell);
        target->has_marks |= cell->mark != NULL;
        target->has_intervals |= target->cells[row].interval[0] != '\0';
    }
    target->heading = style.unit && target->numeric
                          ? adopt(shown, g_strdup_printf("%s (%s)", source->title, style.unit))
                          : source->title;
}

shown_table table_show(const table *self) {
    shown_table shown = {.source = self,
                         .strings = g_string_chunk_new(1024),
                         .row_count = self->rows->len,
                         .column_count = self->columns->len,
                         .columns = g_new0(shown_column, self->columns->len)};
    g_autofree notation *styles = g_new(notation, shown.column_count);
    for (size_t column = 0; column < shown.column_count; column++) {
        size_t first = first_peer(self, column);
        styles[column] = first < column ? styles[first] : column_notation(self, column);
        show_column(&shown, column, styles[column]);
    }
    for (size_t column = 0; column < shown.column_count; column++) {
        mark_best_values(&shown, column);
    }
    for (size_t i = shown.column_count; i-- > 0;) {
        shown_column *column = &shown.columns[i];
        column->group = table_column_at(self, i)->group;
        bool continues = column->group && i + 1 < shown.column_count &&
                         g_strcmp0(column->group, column[1].group) == 0;
        column->span = continues ? column[1].span + 1 : 1;
        shown.has_groups |= column->group != NULL;
    }
    return shown;
}

void shown_table_clear(shown_table *shown) {
    for (size_t column = 0; column < shown->column_count; column++) {
        g_free(shown->columns[column].cells);
    }
    g_free(shown->columns);
    g_string_chunk_free(shown->strings);
}
