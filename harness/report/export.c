#include "report/export.h"

#include "base/errors.h"
#include "report/data_writer.h"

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
    GArray *fields;
    GArray *filters; /* of filter; one whose key is KEY_METRIC is about the field of that name */
    const stored_column *problem, *algorithm; /* the indices in a row, or NULL */
    const stored_column *published_cost;      /* or NULL */
    data_writer writer;
    FILE *out;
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

/* NULL for a number. `room` holds a hash. */
static const char *text_of(const stored_column *column, const void *row, char room[32]) {
    switch (column->type) {
    case STORED_TEXT:
    case STORED_CHARACTERS:
        return stored_text(column, row);
    case STORED_STATUS:
        return status_names[stored_integer(column, row)];
    case STORED_CHECK:
        return check_names[stored_integer(column, row)];
    case STORED_HASH:
        g_snprintf(room, 32, "%016" PRIx64, (uint64_t)stored_integer(column, row));
        return room;
    default:
        return NULL;
    }
}

static void add_cell(exporter *self, const stored_column *column, const void *row) {
    char room[32];
    const char *text = text_of(column, row, room);
    double number = text ? NAN : stored_number(column, row);
    if (text) {
        data_add_text(&self->writer, text);
    } else if (column == self->published_cost && isfinite(number)) {
        int decimals = ((const run_row *)row)->published_decimals;
        g_autofree char *digits = decimals < 0 ? g_strdup_printf("%g", number)
                                               : g_strdup_printf("%.*f", decimals, number);
        data_add_digits(&self->writer, digits);
    } else if (column->type == STORED_REAL || isnan(number)) {
        data_add_number(&self->writer, number);
    } else {
        data_add_integer(&self->writer, stored_integer(column, row));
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

static const field *find_field(const exporter *self, const char *name) {
    for (guint i = 0; i < self->fields->len; i++) {
        if (g_ascii_strcasecmp(g_array_index(self->fields, field, i).name, name) == 0) {
            return &g_array_index(self->fields, field, i);
        }
    }
    return NULL;
}

/* A name or a status that nothing has is a mistake, and not a reason for an empty export. */
static gb_status check_value(const exporter *self, const field *named, const char *value,
                             gb_error *error) {
    int32_t index = 0;
    bool is_status = named->column->type == STORED_STATUS;
    if (strpbrk(value, "*?")) {
        return GB_OK;
    }
    if (named->origin == FROM_ALGORITHM) {
        return algorithm_find(self->contents, value, &index, error);
    }
    const char *const *names = is_status ? status_names : check_names;
    int32_t count = is_status ? STATUS_NAME_COUNT : CHECK_NAME_COUNT;
    while (index < count && !g_str_equal(names[index], value)) {
        index++;
    }
    return index == count && (is_status || named->column->type == STORED_CHECK)
               ? gb_fail_unknown(error, named->name, value, names, (size_t)count)
               : GB_OK;
}

static gb_status add_filter(exporter *self, condition wanted, gb_error *error) {
    filter added = {.wanted = wanted};
    const field *named = find_field(self, wanted.key);
    if (named && named->origin != FROM_PROBLEM) {
        added.key = (group_key){.kind = KEY_METRIC, .name = named->name};
        TRY(check_value(self, named, wanted.value, error));
    } else {
        TRY(condition_check(self->contents, wanted, error));
        TRY(group_key_find(self->contents, wanted.key, &added.key, error));
        if ((added.key.kind == KEY_METRIC && !find_field(self, added.key.name)) ||
            added.key.kind == KEY_BUCKET ||
            !(added.key.kind == KEY_ALGORITHM_SETTING ? self->algorithm : self->problem)) {
            return gb_fail(error, GB_BAD_INPUT, "this table has no '%s' for --where to test",
                           wanted.key);
        }
    }
    g_array_append_val(self->filters, added);
    return GB_OK;
}

/* The caller frees it with g_free. */
static char *value_of(const exporter *self, group_key key, const void *row) {
    if (key.kind != KEY_METRIC) {
        int32_t owner = (int32_t)stored_integer(
            key.kind == KEY_ALGORITHM_SETTING ? self->algorithm : self->problem, row);
        return g_strdup(group_key_value(self->contents, key, owner, owner));
    }
    const field *named = find_field(self, key.name);
    char room[32];
    const char *text = text_of(named->column, origin_row(self, named->origin, row), room);
    double number = text ? NAN : stored_number(named->column, row);
    return isnan(number) ? g_strdup(text ? text : "") : g_strdup_printf("%.15g", number);
}

static void write_row(exporter *self, const void *row) {
    filter *filters = (filter *)(void *)self->filters->data;
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < self->filters->len; i++) {
        g_ptr_array_add(values, value_of(self, filters[i].key, row));
        filters[i].value = values->pdata[i];
    }
    if (!filters_pass(filters, self->filters->len)) {
        return;
    }
    for (guint i = 0; i < self->fields->len; i++) {
        const field *cell = &g_array_index(self->fields, field, i);
        add_cell(self, cell->column, origin_row(self, cell->origin, row));
    }
    fputs(self->writer.out->str, self->out);
    g_string_truncate(self->writer.out, 0);
}

gb_status export_table(const results *file, size_t index, export_format format, const GArray *where,
                       FILE *out, gb_error *error) {
    const stored_table present = results_table(file, index);
    g_autoptr(GArray) fields = g_array_new(FALSE, FALSE, sizeof(field));
    g_autoptr(GArray) filters = g_array_new(FALSE, FALSE, sizeof(filter));
    exporter self = {
        .contents = results_catalog(file), .fields = fields, .filters = filters, .out = out};
    choose_fields(&self, &present);
    for (guint i = 0; i < where->len; i++) {
        TRY(add_filter(&self, g_array_index(where, condition, i), error));
    }
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    for (guint i = 0; i < fields->len; i++) {
        g_ptr_array_add(keys, (void *)g_array_index(fields, field, i).name);
    }
    g_autoptr(GString) text = g_string_new(NULL);
    self.writer = data_begin(text, keys, format == EXPORT_JSON);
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
    data_end(&self.writer);
    fputs(text->str, out);
    return GB_OK;
}
