#include "base/errors.h"
#include "report/table_cells.h"
#include "report/table_escape.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

const char *const table_format_names[TABLE_FORMAT_COUNT] = {"text", "markdown", "latex",
                                                            "csv",  "json",     "html"};

static const char *keep(table *self, const char *text) {
    return text ? g_string_chunk_insert_const(self->strings, text) : NULL;
}

static void clear_row(void *row) {
    g_free(((table_row *)row)->cells);
}

table *table_create(const char *title) {
    table *self = g_new0(table, 1);
    self->strings = g_string_chunk_new(1024);
    self->title = keep(self, title);
    self->columns = g_array_new(false, false, sizeof(table_column));
    self->rows = g_array_new(false, false, sizeof(table_row));
    g_array_set_clear_func(self->rows, clear_row);
    self->notes = g_ptr_array_new_with_free_func(g_free);
    self->caveats = g_ptr_array_new_with_free_func(g_free);
    return self;
}

void table_destroy(table *self) {
    if (!self) {
        return;
    }
    g_string_chunk_free(self->strings);
    g_array_unref(self->columns);
    g_array_unref(self->rows);
    g_ptr_array_unref(self->notes);
    g_ptr_array_unref(self->caveats);
    g_free(self);
}

void table_add_column(table *self, table_column column) {
    g_assert(self->rows->len == 0);
    column.title = keep(self, column.title ? column.title : column.key);
    column.group = keep(self, column.group);
    column.index = keep(self, column.index);
    column.key = keep(self, column.key);
    g_array_append_val(self->columns, column);
}

void table_add_row(table *self) {
    table_row row = {.section = self->section, .cells = g_new0(table_cell, self->columns->len)};
    g_array_append_val(self->rows, row);
}

void table_add_section(table *self) {
    self->section++;
}

static table_row *current_row(table *self) {
    g_assert(self->rows->len > 0);
    return &g_array_index(self->rows, table_row, self->rows->len - 1);
}

void table_set_row_apart(table *self) {
    current_row(self)->apart = true;
}

static void add_cell(table *self, table_cell cell) {
    table_row *row = current_row(self);
    g_assert(row->filled < self->columns->len);
    row->cells[row->filled++] = cell;
}

void table_add_text(table *self, const char *text) {
    add_cell(self, (table_cell){.kind = text ? CELL_TEXT : CELL_EMPTY, .text = keep(self, text)});
}

void table_add_printf(table *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    table_add_text(self, text);
}

void table_add_integer(table *self, int64_t value) {
    estimate number = {(double)value, NAN, NAN};
    add_cell(self, (table_cell){.kind = CELL_INTEGER, .integer = value, .number = number});
}

void table_add_number(table *self, double value) {
    cell_kind kind = isnan(value) ? CELL_EMPTY : CELL_NUMBER;
    add_cell(self, (table_cell){.kind = kind, .number = {value, NAN, NAN}});
}

void table_add_estimate(table *self, estimate value) {
    cell_kind kind = isnan(value.value) ? CELL_EMPTY : CELL_NUMBER;
    add_cell(self, (table_cell){.kind = kind, .number = value, .has_interval = true});
}

static table_cell *last_cell(table *self) {
    table_row *row = current_row(self);
    g_assert(row->filled > 0);
    return &row->cells[row->filled - 1];
}

void table_mark_cell(table *self, const char *mark) {
    table_cell *cell = last_cell(self);
    g_autofree char *marks = g_strconcat(cell->mark ? cell->mark : "", mark, NULL);
    cell->mark = keep(self, marks);
}

void table_set_cell_apart(table *self) {
    last_cell(self)->apart = true;
}

void table_set_cell_noise(table *self, double reach) {
    last_cell(self)->noise = reach;
}

void table_style_cell(table *self, const char *style) {
    last_cell(self)->style = style;
}

void table_add_note(table *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(self->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void table_add_caveat(table *self, const char *mark, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    table_add_note(self, "%s%s%s", mark, mark[0] ? " " : "", text);
    g_ptr_array_add(self->caveats, text);
}

typedef struct row_order {
    size_t column;
    int sign;
} row_order;

/* Numbers come before text, and empty cells last. */
static int compare_rows(const void *first, const void *second, void *user) {
    const table_row *one = first;
    const table_row *other = second;
    const row_order *order = user;
    const table_cell *a = &one->cells[order->column];
    const table_cell *b = &other->cells[order->column];
    if (one->section != other->section) {
        return one->section < other->section ? -1 : 1;
    }
    if (a->kind != b->kind) {
        return (int)b->kind - (int)a->kind;
    }
    return order->sign * (a->kind == CELL_TEXT ? strverscmp(a->text, b->text)
                                               : (a->number.value > b->number.value) -
                                                     (a->number.value < b->number.value));
}

gb_status table_sort(table *self, const char *key, gb_error *error) {
    row_order order = {.sign = key[0] == '-' ? -1 : 1};
    key += key[0] == '-';
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
    for (; order.column < self->columns->len; order.column++) {
        g_ptr_array_add(keys, table_key(table_column_at(self, order.column), ""));
        if (g_str_equal(keys->pdata[order.column], key)) {
            g_array_sort_with_data(self->rows, compare_rows, &order);
            return GB_OK;
        }
    }
    return gb_fail_unknown(error, "column", key, (const char **)keys->pdata, keys->len);
}

size_t table_row_count(const table *self) {
    return self->rows->len;
}

void table_render(const table *self, table_format format, GString *out) {
    static void (*const for_people[])(const shown_table *,
                                      GString *) = {[TABLE_TEXT] = render_text,
                                                    [TABLE_MARKDOWN] = render_markdown,
                                                    [TABLE_LATEX] = render_latex,
                                                    [TABLE_HTML] = render_html};
    if (!for_people[format]) {
        render_data(self, format == TABLE_JSON, out);
        return;
    }
    shown_table shown = table_show(self);
    for_people[format](&shown, out);
    shown_table_clear(&shown);
}

void table_print(const table *self, table_format format) {
    g_autoptr(GString) out = g_string_new(NULL);
    table_render(self, format, out);
    fwrite(out->str, 1, out->len, stdout);
    for (size_t i = 0; (format == TABLE_CSV || format == TABLE_JSON) && i < self->caveats->len;
         i++) {
        g_autoptr(GString) plain = g_string_new(NULL);
        append_terminal_text(plain, self->caveats->pdata[i]);
        warning("%s", plain->str);
    }
}
