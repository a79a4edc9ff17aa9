/* The inside of a table, for its renderers. */
#ifndef HARNESS_REPORT_TABLE_CELLS_H
#define HARNESS_REPORT_TABLE_CELLS_H

#include "report/table.h"

typedef enum cell_kind { CELL_EMPTY, CELL_TEXT, CELL_INTEGER, CELL_NUMBER } cell_kind;

typedef struct table_cell {
    cell_kind kind;
    const char *text;
    int64_t integer;
    estimate number;   /* an integer's too */
    bool has_interval; /* it was added as an estimate, even if the ends are not known */
    bool apart;
    double noise;
    const char *mark, *style;
} table_cell;

typedef struct table_row {
    size_t section;
    bool apart;
    size_t filled;
    table_cell *cells; /* by column */
} table_row;

struct table {
    GStringChunk *strings;
    const char *title;
    GArray *columns; /* of table_column */
    GArray *rows;    /* of table_row */
    GPtrArray *notes;
    GPtrArray *caveats; /* those notes, without their signs */
    size_t section;
};

static inline const table_column *table_column_at(const table *self, size_t column) {
    return &g_array_index(self->columns, table_column, column);
}

static inline const table_row *table_row_at(const table *self, size_t row) {
    return &g_array_index(self->rows, table_row, row);
}

static inline const table_cell *table_cell_at(const table *self, size_t row, size_t column) {
    return &table_row_at(self, row)->cells[column];
}

static inline bool table_starts_section(const table *self, size_t row) {
    return row > 0 && table_row_at(self, row)->section != table_row_at(self, row - 1)->section;
}

/* A heading of CSV and JSON, with an ending such as _low. The caller frees it with g_free. */
static inline char *table_key(const table_column *column, const char *ending) {
    return column->index ? g_strdup_printf("%s%s[%s]", column->key, ending, column->index)
                         : g_strconcat(column->key, ending, NULL);
}

/* A table as people read it: rounded, in units, and not yet escaped. */
typedef struct shown_cell {
    const char *value, *interval, *mark;
    bool best;
} shown_cell;

typedef struct shown_column {
    const char *heading;
    const char *group; /* or NULL */
    size_t span;       /* of its group, from this column on; 1 outside a group */
    bool numeric, code, has_intervals, has_best, has_marks;
    shown_cell *cells; /* by row */
} shown_column;

typedef struct shown_table {
    const table *source;
    GStringChunk *strings;
    size_t row_count, column_count;
    bool has_groups;
    bool has_close_best; /* a value is marked because noise hides its distance from the best */
    shown_column *columns;
} shown_table;

shown_table table_show(const table *self);
void shown_table_clear(shown_table *shown);

void render_text(const shown_table *shown, GString *out);
void render_markdown(const shown_table *shown, GString *out);
void render_latex(const shown_table *shown, GString *out);
void render_html(const shown_table *shown, GString *out);
void render_data(const table *self, bool is_json, GString *out);

#endif
