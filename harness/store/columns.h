/* The one declaration of every column: its type, how it folds, and what it means as a metric. The
 * HDF5 types, the exports, and the metrics of tables, plots, claims and the gate are made from it.
 */
#ifndef HARNESS_STORE_COLUMNS_H
#define HARNESS_STORE_COLUMNS_H

#include "base/quantity.h"
#include "store/catalog.h"
#include "store/rows.h"

typedef enum stored_type {
    STORED_INTEGER,  /* signed, of any size; -1 is missing */
    STORED_UNSIGNED, /* a uint64_t */
    STORED_HASH,     /* a uint64_t, shown in hexadecimal */
    STORED_REAL,     /* a double; NaN is missing */
    STORED_STATUS,
    STORED_CHECK,
    STORED_CHARACTERS, /* an array in the row */
    STORED_TEXT        /* a pointer to a catalog's string */
} stored_type;

/* How several rows make one: the plans of a journey its run, and workers one preparation. */
typedef enum column_fold {
    FOLD_NONE, /* the first stands */
    FOLD_SUM,  /* this and FOLD_MAX are unknown if a part is */
    FOLD_MAX,
    FOLD_MAX_KNOWN /* of parts that each measure the same thing */
} column_fold;

enum { BETTER_LOWER = -1, BETTER_NEITHER = 0, BETTER_HIGHER = 1 };

typedef struct metric_info {
    const char *name;  /* users may leave out a last _ns or _bytes */
    const char *title; /* without a unit */
    quantity quantity;
    const char *unit; /* such as "nodes", where `quantity` does not say it; or NULL */
    int better;       /* BETTER_... */
    row_kind source;  /* a preparation's metrics count once for each problem */

    bool is_share;     /* it is 1 or 0 for each query */
    bool without_path; /* it also counts for a query that was not solved */
    bool varies;       /* equal runs differ in it, so totals are judged and not single queries */
    bool of_map;       /* it describes the map, and counts once for each */
    bool is_declared;  /* by a search */

    /* The gate's default, as a user would write it; NULL for off. */
    const char *threshold;

    /* NULL for one that is a column. */
    double (*compute)(const catalog *contents, const run_row *row);

    /* Of one that the user defined; see experiment/formula.h. */
    const struct formula *formula;
} metric_info;

/* The start of a metric_info's initialiser. */
#define METRIC(table, key, heading, kind, direction)                                        \
    .source = ROWS_##table, .name = (key), .title = (heading), .quantity = QUANTITY_##kind, \
    .better = BETTER_##direction

typedef struct stored_column {
    const char *name;
    stored_type type;
    size_t offset, size;
    column_fold fold;
    metric_info metric; /* its name is NULL if the column is no metric */
} stored_column;

typedef struct stored_table {
    const char *name;
    const stored_column *columns;
    size_t column_count, row_size;
    size_t key_count; /* its rows are sorted by this many leading int32_t */

    /* The last column that the first release wrote. A file that lacks it or an earlier one is
     * damaged, and one that lacks a later one is older. NULL if the whole table is later. */
    const char *first_release_end;
} stored_table;

enum { STORED_LONGEST_KEY = 5 };

extern const stored_table row_tables[ROW_KIND_COUNT];

enum {
    CATALOG_PROBLEMS,
    CATALOG_ALGORITHMS,
    CATALOG_PROBLEM_SETTINGS,
    CATALOG_ALGORITHM_SETTINGS,
    CATALOG_INPUTS,
    CATALOG_SHARDS,
    CATALOG_COUNTERS,
    CATALOG_TABLE_COUNT
};
extern const stored_table catalog_tables[CATALOG_TABLE_COUNT];
GArray *catalog_table_rows(const catalog *contents, size_t table);

/* The scalars of a catalog, as one row. */
extern const stored_table catalog_attributes;

/* The measured tables by row_kind, then those of the catalog, then its attributes. */
enum { STORED_TABLE_COUNT = ROW_KIND_COUNT + CATALOG_TABLE_COUNT + 1 };
const stored_table *stored_table_at(size_t index);

/* NULL when there is none. */
const stored_column *stored_column_find(const stored_table *table, const char *name);

/* How many leading columns every file has that has the table. */
size_t stored_required_count(const stored_table *table);

/* The table with only these of its stored_column, and rows that end with the last of them. */
stored_table stored_table_with(const stored_table *table, const GArray *columns);

/* The value of an integer, a status or a check. */
int64_t stored_integer(const stored_column *column, const void *row);

/* The value of an integer or a real; NaN when it is missing. */
double stored_number(const stored_column *column, const void *row);

/* The value of a text or characters; never NULL. */
const char *stored_text(const stored_column *column, const void *row);

/* -1, NaN, no text, or `unchecked`. */
void stored_set_missing(const stored_column *column, void *row);

/* Takes the column's value in `part` into that in `total`, as the column declares. */
void stored_fold(const stored_column *column, void *total, const void *part);

/* Negative, zero or positive, in the table's order. */
int stored_compare(const stored_table *table, const void *first, const void *second);

/* Rows with one key keep their order. */
void stored_sort(const stored_table *table, GArray *rows);

#endif
