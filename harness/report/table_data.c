/* Tables for programs: CSV and JSON. */
#include "report/data_writer.h"
#include "report/table_cells.h"

/* A column with intervals gives three fields. */
static size_t field_count(const table *self, size_t column) {
    for (size_t row = 0; row < self->rows->len; row++) {
        if (table_cell_at(self, row, column)->has_interval) {
            return 3;
        }
    }
    return 1;
}

static void add_field(data_writer *writer, const table_cell *cell, size_t part) {
    if (cell->kind == CELL_NUMBER) {
        data_add_number(writer,
                        (double[]){cell->number.value, cell->number.low, cell->number.high}[part]);
    } else if (cell->kind == CELL_EMPTY || part > 0) {
        data_add_number(writer, NAN);
    } else if (cell->kind == CELL_INTEGER) {
        data_add_integer(writer, cell->integer);
    } else {
        data_add_text(writer, cell->text);
    }
}

void render_data(const table *self, bool is_json, GString *out) {
    static const char *const endings[] = {"", "_low", "_high"};
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
    g_autofree size_t *counts = g_new0(size_t, self->columns->len);
    for (size_t column = 0; column < self->columns->len; column++) {
        counts[column] = field_count(self, column);
        for (size_t part = 0; part < counts[column]; part++) {
            g_ptr_array_add(keys, table_key(table_column_at(self, column), endings[part]));
        }
    }
    data_writer writer = data_begin(out, keys, is_json);
    for (size_t row = 0; row < self->rows->len; row++) {
        for (size_t column = 0; column < self->columns->len; column++) {
            for (size_t part = 0; part < counts[column]; part++) {
                add_field(&writer, table_cell_at(self, row, column), part);
            }
        }
    }
    data_end(&writer);
}
