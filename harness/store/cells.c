/* What can be done with a table or a row, given only its declaration. */
#include "referee/referee.h"
#include "store/columns.h"

#include <math.h>
#include <string.h>

const stored_column *stored_column_find(const stored_table *table, const char *name) {
    for (size_t i = 0; i < table->column_count; i++) {
        if (strcmp(table->columns[i].name, name) == 0) {
            return &table->columns[i];
        }
    }
    return NULL;
}

size_t stored_required_count(const stored_table *table) {
    if (!table->first_release_end) {
        return table->key_count;
    }
    return (size_t)(stored_column_find(table, table->first_release_end) - table->columns) + 1;
}

stored_table stored_table_with(const stored_table *table, const GArray *columns) {
    stored_table part = *table;
    part.columns = (const stored_column *)(void *)columns->data;
    part.column_count = columns->len;
    const stored_column *last = &part.columns[columns->len - 1];
    size_t alignment = sizeof(int64_t);
    size_t end = (last->offset + last->size + alignment - 1) / alignment * alignment;
    part.row_size = MIN(end, table->row_size);
    return part;
}

int64_t stored_integer(const stored_column *column, const void *row) {
    const void *field = (const char *)row + column->offset;
    switch (column->size) {
    case sizeof(uint8_t):
        return *(const uint8_t *)field;
    case sizeof(int16_t):
        return *(const int16_t *)field;
    case sizeof(int32_t):
        return *(const int32_t *)field;
    default:
        return *(const int64_t *)field;
    }
}

double stored_number(const stored_column *column, const void *row) {
    if (column->type == STORED_REAL) {
        return *(const double *)((const char *)row + column->offset);
    }
    int64_t value = stored_integer(column, row);
    return value == -1 ? NAN : (double)value;
}

const char *stored_text(const stored_column *column, const void *row) {
    const char *field = (const char *)row + column->offset;
    const char *text = column->type == STORED_CHARACTERS ? field : *(const char *const *)field;
    return text ? text : "";
}

static void set_integer(const stored_column *column, void *row, int64_t value) {
    void *field = (char *)row + column->offset;
    switch (column->size) {
    case sizeof(uint8_t):
        *(uint8_t *)field = (uint8_t)value;
        break;
    case sizeof(int16_t):
        *(int16_t *)field = (int16_t)value;
        break;
    case sizeof(int32_t):
        *(int32_t *)field = (int32_t)value;
        break;
    default:
        *(int64_t *)field = value;
    }
}

void stored_set_missing(const stored_column *column, void *row) {
    void *field = (char *)row + column->offset;
    memset(field, 0, column->size);
    if (column->type == STORED_INTEGER) {
        set_integer(column, row, -1);
    } else if (column->type == STORED_CHECK) {
        set_integer(column, row, CHECK_UNCHECKED);
    } else if (column->type == STORED_REAL) {
        *(double *)field = NAN;
    } else if (column->type == STORED_TEXT) {
        *(const char **)field = "";
    }
}

void stored_fold(const stored_column *column, void *total, const void *part) {
    if (column->fold == FOLD_NONE) {
        return;
    }
    double first = stored_number(column, total);
    double second = stored_number(column, part);
    bool adds = column->fold == FOLD_SUM;
    if (column->fold != FOLD_MAX_KNOWN && isunordered(first, second)) {
        stored_set_missing(column, total);
    } else if (column->type == STORED_REAL) {
        *(double *)((char *)total + column->offset) = adds ? first + second : fmax(first, second);
    } else {
        int64_t one = stored_integer(column, total);
        int64_t other = stored_integer(column, part);
        set_integer(column, total,
                    adds ? one + MIN(other, INT64_MAX - MAX(one, 0)) : MAX(one, other));
    }
}

int stored_compare(const stored_table *table, const void *first, const void *second) {
    const int32_t *first_key = first;
    const int32_t *second_key = second;
    for (size_t i = 0; i < table->key_count; i++) {
        if (first_key[i] != second_key[i]) {
            return first_key[i] < second_key[i] ? -1 : 1;
        }
    }
    return 0;
}

static int compare_rows(const void *first, const void *second, void *table) {
    return stored_compare(table, first, second);
}

void stored_sort(const stored_table *table, GArray *rows) {
    size_t size = g_array_get_element_size(rows);
    for (guint i = 1; i < rows->len; i++) {
        if (stored_compare(table, rows->data + (i - 1) * size, rows->data + i * size) > 0) {
            g_array_sort_with_data(rows, compare_rows, (void *)table);
            return;
        }
    }
}
