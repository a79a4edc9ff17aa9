#include "report/export.h"

#include "base/errors.h"
#include "report/table_escape.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* The row that a field is taken from. */
typedef enum field_origin { FROM_ROW, FROM_PROBLEM, FROM_ALGORITHM } field_origin;

typedef struct field {
    const char *name;
    field_origin origin;
    const stored_column *column;
} field;

typedef struct exporter {
    const catalog *contents;
    export_format format;
    GArray *fields;
    const stored_column *problem, *algorithm; /* the indices in a row, or NULL */
    const stored_column *published_cost;      /* or NULL */
    GString *line;
    FILE *out;
    size_t written;
} exporter;

static void add_field(exporter *self, const char *name, field_origin origin, const char *column) {
    const stored_table *table =
        &catalog_tables[origin == FROM_PROBLEM ? CATALOG_PROBLEMS : CATALOG_ALGORITHMS];
    field added = {name, origin, stored_column_find(table, column)};
    g_array_append_val(self->fields, added);
}

static void add_column(exporter *self, const stored_table *table, const stored_column *column) {
    bool has_query = stored_column_find(table, "query") != NULL;
    if (column == self->problem) {
        add_field(self, "problem", FROM_PROBLEM, "name");
        add_field(self, "variant", FROM_PROBLEM, "variant");
    } else if (column == self->algorithm) {
        add_field(self, "algorithm", FROM_ALGORITHM, "label");
    } else if (strcmp(column->name, "published_decimals") != 0) {
        field added = {column->name, FROM_ROW, column};
        g_array_append_val(self->fields, added);
    }
    if (strcmp(column->name, has_query ? "query" : "problem") == 0) {
        add_field(self, "map", FROM_PROBLEM, "map");
        add_field(self, "family", FROM_PROBLEM, "family");
    }
}

static void choose_fields(exporter *self, const stored_table *table) {
    self->problem = stored_column_find(table, "problem");
    self->algorithm = stored_column_find(table, "algorithm");
    self->published_cost = stored_column_find(table, "published_cost");
    /* All that describes the query stands before the algorithm. */
    static const char *const leading[] = {"problem", "query",  "bucket", "start_x",
                                          "start_y", "goal_x", "goal_y", NULL};
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < table->column_count; i++) {
            if (g_strv_contains(leading, table->columns[i].name) == (pass == 0)) {
                add_column(self, table, &table->columns[i]);
            }
        }
    }
}

static void append_text(exporter *self, const char *text) {
    (self->format == EXPORT_CSV ? append_csv_text : append_json_text)(self->line, text);
}

static void append_number(exporter *self, double value) {
    (self->format == EXPORT_CSV ? append_csv_number : append_json_number)(self->line, value);
}

/* Most cells are integers, and printf would take most of an export's time. */
static void append_integer(GString *line, uint64_t magnitude, bool negative) {
    char digits[24];
    char *end = digits + sizeof digits;
    char *first = end;
    do {
        *--first = (char)('0' + magnitude % 10);
        magnitude /= 10;
    } while (magnitude > 0);
    if (negative) {
        *--first = '-';
    }
    g_string_append_len(line, first, end - first);
}

static void append_published(exporter *self, const run_row *row) {
    if (!isfinite(row->published_cost)) {
        append_number(self, NAN);
    } else if (row->published_decimals < 0) {
        g_string_append_printf(self->line, "%g", row->published_cost);
    } else {
        g_string_append_printf(self->line, "%.*f", row->published_decimals, row->published_cost);
    }
}

static void append_cell(exporter *self, const stored_column *column, const void *row) {
    if (column == self->published_cost) {
        append_published(self, row);
    } else if (column->type == STORED_REAL) {
        append_number(self, stored_number(column, row));
    } else if (column->type == STORED_TEXT || column->type == STORED_CHARACTERS) {
        append_text(self, stored_text(column, row));
    } else if (column->type == STORED_STATUS) {
        append_text(self, status_names[stored_integer(column, row)]);
    } else if (column->type == STORED_CHECK) {
        append_text(self, check_names[stored_integer(column, row)]);
    } else if (column->type == STORED_HASH) {
        char text[17];
        g_snprintf(text, sizeof text, "%016" PRIx64, (uint64_t)stored_integer(column, row));
        append_text(self, text);
    } else if (column->type == STORED_INTEGER && stored_integer(column, row) == -1) {
        append_number(self, NAN);
    } else {
        int64_t value = stored_integer(column, row);
        bool negative = column->type == STORED_INTEGER && value < 0;
        append_integer(self->line, negative ? -(uint64_t)value : (uint64_t)value, negative);
    }
}

static const void *origin_row(const exporter *self, field_origin origin, const void *row) {
    if (origin == FROM_PROBLEM) {
        return catalog_problem(self->contents, (int32_t)stored_integer(self->problem, row));
    }
    if (origin == FROM_ALGORITHM) {
        return catalog_algorithm(self->contents, (int32_t)stored_integer(self->algorithm, row));
    }
    return row;
}

static void write_heading(const exporter *self) {
    if (self->format == EXPORT_JSON) {
        fputs("[", self->out);
        return;
    }
    for (guint i = 0; i < self->fields->len; i++) {
        fprintf(self->out, "%s%s", i ? "," : "", g_array_index(self->fields, field, i).name);
    }
    fputs("\n", self->out);
}

static void write_row(exporter *self, const void *row) {
    bool json = self->format == EXPORT_JSON;
    g_string_assign(self->line, "");
    if (json) {
        g_string_append(self->line, self->written ? ",\n{" : "\n{");
    }
    for (guint i = 0; i < self->fields->len; i++) {
        const field *cell = &g_array_index(self->fields, field, i);
        if (i > 0) {
            g_string_append(self->line, json ? ", " : ",");
        }
        if (json) {
            append_json_text(self->line, cell->name);
            g_string_append(self->line, ": ");
        }
        append_cell(self, cell->column, origin_row(self, cell->origin, row));
    }
    g_string_append_c(self->line, json ? '}' : '\n');
    fwrite(self->line->str, 1, self->line->len, self->out);
    self->written++;
}

gb_status export_table(const results *file, size_t index, export_format format, FILE *out,
                       gb_error *error) {
    const stored_table present = results_table(file, index);
    const stored_table *table = &present;
    g_autoptr(GArray) fields = g_array_new(FALSE, FALSE, sizeof(field));
    g_autoptr(GString) line = g_string_new(NULL);
    exporter self = {.contents = results_catalog(file),
                     .format = format,
                     .fields = fields,
                     .line = line,
                     .out = out};
    choose_fields(&self, table);
    write_heading(&self);
    if (index < ROW_KIND_COUNT) {
        g_autoptr(row_cursor) cursor = results_rows(file, (row_kind)index);
        for (const void *row; !ferror(out) && (row = row_cursor_next(cursor));) {
            write_row(&self, row);
        }
        TRY(row_cursor_status(cursor, error));
    } else if (stored_table_at(index) == &catalog_attributes) {
        write_row(&self, self.contents);
    } else {
        const GArray *rows = catalog_table_rows(self.contents, index - ROW_KIND_COUNT);
        for (guint i = 0; i < rows->len; i++) {
            write_row(&self, rows->data + i * stored_table_at(index)->row_size);
        }
    }
    if (format == EXPORT_JSON) {
        fputs("\n]\n", out);
    }
    return GB_OK;
}
