#include "problems/query_file.h"

#include "base/files.h"
#include "problems/sheet.h"

#include <math.h>
#include <string.h>

enum { START_X, START_Y, GOAL_X, GOAL_Y, QUERY, BUCKET, MAP, ALGORITHM, COLUMN_COUNT };
static const char *const column_names[COLUMN_COUNT] = {"start_x", "start_y", "goal_x", "goal_y",
                                                       "query",   "bucket",  "map",    "algorithm"};

typedef struct query_reader {
    sheet cells;
    size_t places[COLUMN_COUNT]; /* from 1; 0 for a column that the file lacks */
    word row[COLUMN_COUNT];
    const problem *target;
    gb_error *error;
} query_reader;

/* "Start X" and "start-x" are start_x too. */
static bool names_column(word cell, const char *name) {
    g_autofree char *text = g_strdelimit(g_strndup(cell.text, (size_t)cell.length), " -.", '_');
    return g_ascii_strcasecmp(text, name) == 0;
}

/* Passes any titles above it. */
static gb_status read_header(query_reader *self) {
    while (sheet_next_row(&self->cells)) {
        sheet_find_separator(&self->cells);
        memset(self->places, 0, sizeof self->places);
        word cell;
        for (size_t place = 1; sheet_next_cell(&self->cells, &cell); place++) {
            for (size_t column = 0; column < COLUMN_COUNT; column++) {
                if (!names_column(cell, column_names[column])) {
                    continue;
                }
                if (self->places[column]) {
                    return fail_at(self->error, cell.where, "a second column is named %s",
                                   column_names[column]);
                }
                self->places[column] = place;
            }
        }
        const size_t *has = self->places;
        if (has[START_X] && has[START_Y] && has[GOAL_X] && has[GOAL_Y]) {
            return GB_OK;
        }
    }
    return fail_at(self->error, (location){self->cells.where.file, 1, 0},
                   "no row names the columns start_x, start_y, goal_x and goal_y; add one at the "
                   "top, or give a Moving AI scenario as `scen`");
}

static bool next_row(query_reader *self) {
    if (!sheet_next_row(&self->cells)) {
        return false;
    }
    for (size_t column = 0; column < COLUMN_COUNT; column++) {
        self->row[column] = (word){"", 0, sheet_location(&self->cells)};
    }
    word cell;
    for (size_t place = 1; sheet_next_cell(&self->cells, &cell); place++) {
        for (size_t column = 0; column < COLUMN_COUNT; column++) {
            self->row[column] = self->places[column] == place ? cell : self->row[column];
        }
    }
    return true;
}

/* Our export doubles quotes, and puts an apostrophe before what looks like a formula. */
static char *map_of_row(const query_reader *self) {
    GString *name = g_string_new_len(self->row[MAP].text, self->row[MAP].length);
    g_string_replace(name, "\"\"", "\"", 0);
    return g_string_free(g_string_erase(name, 0, name->str[0] == '\''), FALSE);
}

static bool names_several_maps(query_reader ahead) {
    g_autofree char *first = NULL;
    while (ahead.places[MAP] && next_row(&ahead)) {
        g_autofree char *name = map_of_row(&ahead);
        if (!first) {
            first = g_steal_pointer(&name);
        } else if (strcmp(first, name) != 0) {
            return true;
        }
    }
    return false;
}

static gb_status read_number(const query_reader *self, size_t column, bool whole, double *number) {
    if (sheet_number(&self->cells, self->row[column], number) && fabs(*number) <= INT32_MAX &&
        (!whole || *number == floor(*number))) {
        return GB_OK;
    }
    g_autofree char *expected =
        g_strdup_printf("%s as a %snumber", column_names[column], whole ? "whole " : "");
    return fail_word(self->row[column], expected, self->error);
}

/* An export, which names algorithms, is in cells whatever its experiment's units were. */
static gb_status read_end(const query_reader *self, size_t column, gb_point *cell) {
    bool in_metres = self->target->in_metres && !self->places[ALGORITHM];
    metric_point point = {0};
    TRY(read_number(self, column, !in_metres, &point.x));
    TRY(read_number(self, column + 1, !in_metres, &point.y));
    return problem_place_point(self->target, point, in_metres, self->row[column].where, cell,
                               self->error);
}

static gb_status read_count(const query_reader *self, size_t column, int64_t *count) {
    double number = -1;
    if (self->row[column].length > 0) {
        TRY(read_number(self, column, true, &number));
    }
    *count = (int64_t)MAX(number, -1);
    return GB_OK;
}

/* An export repeats a query for every algorithm, repetition and variant. */
static gb_status add_query(const query_reader *self, GHashTable *seen, GArray *queries) {
    problem_query query = {.published = NAN};
    int64_t bucket = -1;
    TRY(read_end(self, START_X, &query.start));
    TRY(read_end(self, GOAL_X, &query.goal));
    TRY(read_count(self, QUERY, &query.index));
    TRY(read_count(self, BUCKET, &bucket));
    query.bucket = (int32_t)bucket;
    int32_t identity[] = {(int32_t)query.index, query.start.x, query.start.y, query.goal.x,
                          query.goal.y};
    bool may_repeat = query.index >= 0 || self->places[ALGORITHM];
    if (!may_repeat || g_hash_table_add(seen, g_bytes_new(identity, sizeof identity))) {
        g_array_append_val(queries, query);
    }
    return GB_OK;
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

gb_status query_file_read(const char *path, problem *target, input_file *input, gb_error *error) {
    g_autoptr(GBytes) bytes = NULL;
    TRY(file_map(path, &bytes, error));
    *input = (input_file){path, "queries",
                          hash_bytes(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes))};
    query_reader self = {.target = target, .error = error};
    TRY(sheet_open(&bytes, path, &self.cells, error));
    TRY(read_header(&self));
    bool chooses_map = names_several_maps(self);
    g_autoptr(GArray) queries = g_array_new(FALSE, FALSE, sizeof(problem_query));
    g_autoptr(GHashTable) seen =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    while (next_row(&self)) {
        g_autofree char *map = chooses_map ? map_of_row(&self) : NULL;
        if (!map || strcmp(map, target->map_name) == 0) {
            TRY(add_query(&self, seen, queries));
        }
    }
    if (queries->len == 0) {
        return fail_at(error, (location){.file = path}, "the file has no query for the map '%s'%s",
                       target->map_name,
                       chooses_map ? ", only for others; see its column `map`" : "");
    }
    target->queries = g_array_steal(queries, &target->query_count);
    number_queries(target->queries, target->query_count);
    return GB_OK;
}
