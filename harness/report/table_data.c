/* Tables for programs: CSV and JSON. */
#include "report/table_cells.h"
#include "report/table_escape.h"

#include <math.h>

typedef struct data_syntax {
    void (*append_text)(GString *out, const char *text);
    void (*append_number)(GString *out, double value);
    const char *separator;
} data_syntax;

static const data_syntax csv = {append_csv_text, append_csv_number, ","};
static const data_syntax json = {append_json_text, append_json_number, ", "};

typedef enum field_part { PART_VALUE, PART_LOW, PART_HIGH } field_part;

/* A column with intervals gives three fields. */
typedef struct field {
    char *key;
    size_t column;
    field_part part;
} field;

static void clear_field(void *cleared) {
    g_free(((field *)cleared)->key);
}

static GArray *list_fields(const table *self) {
    static const char *const endings[] = {"", "_low", "_high"};
    GArray *fields = g_array_new(false, false, sizeof(field));
    g_array_set_clear_func(fields, clear_field);
    for (size_t column = 0; column < self->columns->len; column++) {
        field_part last = PART_VALUE;
        for (size_t row = 0; row < self->rows->len; row++) {
            last = table_cell_at(self, row, column)->has_interval ? PART_HIGH : last;
        }
        const table_column *named = table_column_at(self, column);
        for (field_part part = PART_VALUE; part <= last; part++) {
            char *key = named->index
                            ? g_strdup_printf("%s%s[%s]", named->key, endings[part], named->index)
                            : g_strconcat(named->key, endings[part], NULL);
            field added = {key, column, part};
            g_array_append_val(fields, added);
        }
    }
    return fields;
}

static void append_field(const table *self, size_t row, const field *wanted,
                         const data_syntax *syntax, GString *out) {
    const table_cell *cell = table_cell_at(self, row, wanted->column);
    if (cell->kind == CELL_NUMBER) {
        double parts[] = {cell->number.value, cell->number.low, cell->number.high};
        syntax->append_number(out, parts[wanted->part]);
    } else if (cell->kind == CELL_EMPTY || wanted->part != PART_VALUE) {
        syntax->append_number(out, NAN);
    } else if (cell->kind == CELL_INTEGER) {
        g_string_append_printf(out, "%" G_GINT64_FORMAT, cell->integer);
    } else {
        syntax->append_text(out, cell->text);
    }
}

void render_csv(const table *self, GString *out) {
    g_autoptr(GArray) fields = list_fields(self);
    for (size_t i = 0; i < fields->len; i++) {
        g_string_append(out, i > 0 ? csv.separator : "");
        append_csv_text(out, g_array_index(fields, field, i).key);
    }
    g_string_append_c(out, '\n');
    for (size_t row = 0; row < self->rows->len; row++) {
        for (size_t i = 0; i < fields->len; i++) {
            g_string_append(out, i > 0 ? csv.separator : "");
            append_field(self, row, &g_array_index(fields, field, i), &csv, out);
        }
        g_string_append_c(out, '\n');
    }
}

void render_json(const table *self, GString *out) {
    g_autoptr(GArray) fields = list_fields(self);
    g_string_append_c(out, '[');
    for (size_t row = 0; row < self->rows->len; row++) {
        g_string_append(out, row > 0 ? ",\n  {" : "\n  {");
        for (size_t i = 0; i < fields->len; i++) {
            g_string_append(out, i > 0 ? json.separator : "");
            append_json_text(out, g_array_index(fields, field, i).key);
            g_string_append(out, ": ");
            append_field(self, row, &g_array_index(fields, field, i), &json, out);
        }
        g_string_append_c(out, '}');
    }
    g_string_append(out, "\n]\n");
}
