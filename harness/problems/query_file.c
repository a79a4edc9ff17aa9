#include "problems/query_file.h"

#include "base/text.h"
#include "problems/sheet.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { START_X, START_Y, GOAL_X, GOAL_Y, QUERY, BUCKET, INDEX, MAP, ALGORITHM, COLUMN_COUNT };
static const char *const column_names[COLUMN_COUNT] = {
    "start_x", "start_y", "goal_x", "goal_y", "query", "bucket", "index", "map", "algorithm"};

typedef struct query_row {
    const char *map;     /* first as written, and then the name of its map; "" for every map */
    double numbers[MAP]; /* -1 where the last three are empty */
    int line, columns[GOAL_Y + 1];
} query_row;

struct query_file {
    input_file input;
    query_row *rows; /* by map, and then by line */
    size_t count;
    bool is_export; /* it names algorithms, and is in cells whatever its experiment's units were */
    const char *warning;
};

typedef struct query_reader {
    memory_arena *arena;
    sheet *cells;
    size_t places[COLUMN_COUNT]; /* from 1; 0 for a column that the file lacks */
    GHashTable *names;           /* those in the column `map` */
    gb_error *error;
} query_reader;

/* "Start X" and "start-x" are start_x too. */
static gb_status place_column(query_reader *self, size_t place) {
    word cell = self->cells->cells[place];
    g_autofree char *text = g_strdelimit(g_strdup(cell.text), " -.", '_');
    for (size_t column = 0; column < COLUMN_COUNT; column++) {
        if (g_ascii_strcasecmp(text, column_names[column]) != 0) {
            continue;
        }
        if (self->places[column]) {
            return fail_at(self->error, cell.where, "a second column is named %s",
                           column_names[column]);
        }
        self->places[column] = place + 1;
    }
    return GB_OK;
}

/* Passes any titles above it. */
static gb_status read_header(query_reader *self) {
    while (sheet_next_row_anew(self->cells)) {
        memset(self->places, 0, sizeof self->places);
        for (size_t place = 0; place < self->cells->count; place++) {
            TRY(place_column(self, place));
        }
        const size_t *has = self->places;
        if (has[START_X] && has[START_Y] && has[GOAL_X] && has[GOAL_Y]) {
            return GB_OK;
        }
    }
    return fail_at(self->error, (location){self->cells->place.where.file, 1, 0},
                   "no row names the columns start_x, start_y, goal_x and goal_y; add one at the "
                   "top, or give a Moving AI scenario as `scen`");
}

static word cell_in(const query_reader *self, size_t column) {
    size_t place = self->places[column];
    return place && place <= self->cells->count ? self->cells->cells[place - 1]
                                                : (word){"", 0, self->cells->cells->where};
}

static gb_status read_row(const query_reader *self, query_row *row) {
    row->line = self->cells->cells->where.line;
    for (size_t column = 0; column < MAP; column++) {
        word cell = cell_in(self, column);
        double *number = &row->numbers[column];
        bool is_end = column <= GOAL_Y;
        *number = -1;
        if (is_end) {
            row->columns[column] = cell.where.column;
        }
        if ((is_end || cell.length > 0) &&
            !(sheet_number(self->cells, cell, number) && fabs(*number) <= INT32_MAX &&
              (is_end || *number == floor(*number)))) {
            g_autofree char *expected =
                g_strdup_printf("%s as a %snumber", column_names[column], is_end ? "" : "whole ");
            return fail_word(cell, expected, self->error);
        }
    }
    /* Our export puts an apostrophe before what looks like a formula. */
    const char *map = cell_in(self, MAP).text;
    map += *map == '\'';
    row->map = g_hash_table_lookup(self->names, map);
    if (!row->map) {
        row->map = arena_keep(self->arena, g_utf8_make_valid(map, -1));
        g_hash_table_insert(self->names, g_strdup(map), (void *)row->map);
    }
    return GB_OK;
}

/* A line that begins with # is a comment unless it is a whole row, such as one with the id #a. */
static gb_status read_rows(const query_reader *self, GArray *rows) {
    sheet *cells = self->cells;
    cells->keeps_comments = true;
    while (sheet_next_row(cells)) {
        if (cells->has_open_quote) {
            return fail_at(self->error, cells->cells[cells->count - 1].where,
                           "the quote is never closed");
        }
        if (sheet_filled(cells) == 0) {
            continue;
        }
        query_row row;
        gb_status status = read_row(self, &row);
        if (status == GB_OK) {
            g_array_append_val(rows, row);
        } else if (cells->cells->text[0] != '#' ||
                   (self->places[START_X] > 1 && cells->count >= self->places[GOAL_Y] &&
                    sheet_number(cells, cell_in(self, START_X), &(double){0}))) {
            return status;
        }
    }
    return GB_OK;
}

/* Stands in the table of aliases for one that several owners have. */
static const query_owner several;

static void add_alias(GHashTable *aliases, const char *alias, const query_owner *owner) {
    const query_owner *known = g_hash_table_lookup(aliases, alias);
    g_hash_table_insert(aliases, g_strdup(alias),
                        (void *)(known && known != owner ? &several : owner));
}

/* A file is known by each end of its path, with or without its ending. A map's own name wins. */
static GHashTable *list_aliases(const query_owner *owners, size_t count) {
    GHashTable *aliases = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const query_owner *owner = owners; owner < owners + count; owner++) {
        g_autofree char *path = g_canonicalize_filename(owner->path ? owner->path : "/", NULL);
        const char *dot = strrchr(strrchr(path, '/'), '.');
        for (const char *at = path; owner->path && at; at = strchr(at + 1, '/')) {
            g_autofree char *stem =
                g_strndup(at + 1, dot ? (size_t)(dot - at - 1) : strlen(at + 1));
            add_alias(aliases, at + 1, owner);
            add_alias(aliases, stem, owner);
        }
    }
    for (const query_owner *owner = owners; owner < owners + count; owner++) {
        g_hash_table_insert(aliases, g_strdup(owner->name), (void *)owner);
    }
    return aliases;
}

/* NULL if there is none. A name such as mazes-17 gives the index too. */
static const query_owner *find_owner(GHashTable *aliases, const char *written, double *index) {
    g_autofree char *name = g_strdelimit(g_strdup(written), "\\", '/');
    const query_owner *owner = g_hash_table_lookup(aliases, name);
    if (!owner && g_path_is_absolute(name)) {
        owner = g_hash_table_lookup(aliases, name + 1);
    }
    char *dash = strrchr(name, '-');
    uint64_t number = 0;
    if (owner || !dash || !g_ascii_string_to_unsigned(dash + 1, 10, 0, INT32_MAX, &number, NULL)) {
        return owner;
    }
    *dash = '\0';
    owner = g_hash_table_lookup(aliases, name);
    if (!owner || number >= owner->count) {
        return NULL;
    }
    *index = (double)number;
    return owner;
}

typedef struct assigner {
    memory_arena *arena;
    query_file *file;
    GHashTable *aliases;
    const query_owner *only; /* if there is one owner */
    bool has_indices;        /* some owner has several maps, and the file the column `index` */
    bool names_several;
    gb_error *error;
} assigner;

/* Leaves `map` NULL in a row for a map that the entry does not have. */
static gb_status assign_row(const assigner *self, query_row *row) {
    location where = {self->file->input.path, row->line, 0};
    double index = row->numbers[INDEX];
    const query_owner *owner = find_owner(self->aliases, row->map, &index);
    if (!owner && !self->names_several) {
        if (!self->has_indices) {
            row->map = "";
            return GB_OK;
        }
        owner = self->only;
    }
    if (owner == &several || (!owner && (!*row->map || !self->names_several))) {
        return fail_at(self->error, where,
                       "the query may be for several maps; give one name in the column `map`%s%s",
                       *row->map ? ", with more of its path than " : "", row->map);
    }
    if (owner && owner->count > 0 && !(index >= 0 && index < (double)owner->count)) {
        return fail_at(self->error, where, "the query needs an `index` from 0 to %" PRIu64,
                       owner->count - 1);
    }
    if (!owner && !self->file->warning) {
        self->file->warning = arena_format(
            self->arena, "%s:%d: the queries of other maps, such as '%s', are left out", where.file,
            where.line, row->map);
    }
    row->map = !owner         ? NULL
               : owner->count ? arena_format(self->arena, "%s-%.0f", owner->name, index)
                              : owner->name;
    return GB_OK;
}

static int compare_rows(const void *first, const void *second) {
    const query_row *a = first;
    const query_row *b = second;
    int order = strcmp(a->map, b->map);
    return order ? order : (a->line > b->line) - (a->line < b->line);
}

gb_status query_file_read(memory_arena *arena, const char *path, const query_owner *owners,
                          size_t owner_count, const query_file **file, gb_error *error) {
    query_file *made = arena_allocate(arena, 1, sizeof *made);
    *file = made;
    made->input = (input_file){path, "queries", 0};
    g_autoptr(GBytes) text = NULL;
    TRY(text_map(path, &text, &made->input.hash, error));
    g_auto(sheet) cells = {0};
    sheet_open(text, path, &cells);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(query_row));
    query_reader reader = {arena, &cells, .names = names, .error = error};
    bool has_stack = false;
    for (size_t i = 0; i < owner_count; i++) {
        has_stack |= owners[i].count > 0;
    }
    TRY(read_header(&reader));
    reader.places[INDEX] *= has_stack; /* else it is pandas' number of the row */
    TRY(read_rows(&reader, rows));
    made->is_export = reader.places[ALGORITHM] > 0;
    size_t count = 0;
    made->rows = arena_keep_array(arena, rows, &count);
    g_autoptr(GHashTable) aliases = list_aliases(owners, owner_count);
    assigner self = {arena,
                     made,
                     aliases,
                     owner_count == 1 ? owners : NULL,
                     reader.places[INDEX] > 0,
                     g_hash_table_size(names) > 1,
                     error};
    for (size_t i = 0; i < count; i++) {
        TRY(assign_row(&self, &made->rows[i]));
        made->rows[made->count] = made->rows[i];
        made->count += made->rows[i].map != NULL;
    }
    if (made->count > 0) {
        qsort(made->rows, made->count, sizeof *made->rows, compare_rows);
    }
    return GB_OK;
}

static gb_status place_end(const query_file *file, const query_row *row, size_t first,
                           const problem *target, gb_point *cell, gb_error *error) {
    bool in_metres = target->in_metres && !file->is_export;
    for (size_t column = first; !in_metres && column < first + 2; column++) {
        if (row->numbers[column] != floor(row->numbers[column])) {
            return fail_at(error, (location){file->input.path, row->line, row->columns[column]},
                           "expected %s as a whole number, not %g", column_names[column],
                           row->numbers[column]);
        }
    }
    metric_point point = {row->numbers[first], row->numbers[first + 1]};
    return problem_place_point(target, point, in_metres,
                               (location){file->input.path, row->line, row->columns[first]}, cell,
                               error);
}

/* The file's own indices stand if they rise. */
static void number_queries(problem_query *queries, size_t count) {
    bool rises = queries[0].index >= 0;
    for (size_t i = 1; i < count; i++) {
        rises = rises && queries[i].index > queries[i - 1].index;
    }
    for (size_t i = 0; !rises && i < count; i++) {
        queries[i].index = (int64_t)i;
    }
}

static size_t first_row_of(const query_file *file, const char *map) {
    size_t low = 0;
    for (size_t high = file->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (strcmp(file->rows[middle].map, map) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

gb_status query_file_take(const query_file *file, problem *target, input_file *input,
                          gb_error *error) {
    *input = file->input;
    const char *map = file->count > 0 && !*file->rows->map ? "" : target->map_name;
    g_autoptr(GArray) queries = g_array_new(FALSE, FALSE, sizeof(problem_query));
    g_autoptr(GHashTable) seen =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (size_t i = first_row_of(file, map); i < file->count && strcmp(file->rows[i].map, map) == 0;
         i++) {
        const query_row *row = &file->rows[i];
        problem_query query = {.index = (int64_t)MAX(row->numbers[QUERY], -1),
                               .bucket = (int32_t)MAX(row->numbers[BUCKET], -1),
                               .published = NAN};
        TRY(place_end(file, row, START_X, target, &query.start, error));
        TRY(place_end(file, row, GOAL_X, target, &query.goal, error));
        /* An export repeats a query for every algorithm, repetition and variant. */
        bool may_repeat = query.index >= 0 || file->is_export;
        if (!may_repeat ||
            g_hash_table_add(seen, g_bytes_new(row->numbers, (QUERY + 1) * sizeof(double)))) {
            g_array_append_val(queries, query);
        }
    }
    if (queries->len == 0) {
        return fail_at(error, (location){.file = file->input.path},
                       "the file has no query for the map '%s'%s", target->map_name,
                       file->count || file->warning
                           ? ", only for others; see its columns `map` and `index`"
                           : "");
    }
    if (file->warning) {
        g_ptr_array_add(target->warnings, g_strdup(file->warning));
    }
    target->queries = g_array_steal(queries, &target->query_count);
    number_queries(target->queries, target->query_count);
    return GB_OK;
}
