#include "problems/scenario.h"

#include "problems/lines.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_WORDS = 64, COLUMNS = 9, OLD_COLUMNS = 7 };

typedef struct scenario_reader {
    memory_arena *arena;
    line_reader *lines;
    scenario *file;
    GArray *queries, *maps, *placements;
    GHashTable *map_places; /* 1 + the place in `maps`, by name */
    size_t most_decimals;
    size_t cost_count, octile_column; /* of a dynamic scenario */
    word words[MOST_WORDS];
    size_t word_count;
    gb_error *error;
} scenario_reader;

/* Splits the current line, or the next one that is not a comment. */
static gb_status split_line(scenario_reader *self) {
    while (self->lines->text && self->lines->text[0] == '#') {
        TRY(lines_next(self->lines, self->error));
    }
    self->word_count = lines_split(self->lines, self->words, MOST_WORDS);
    if (self->word_count > MOST_WORDS) {
        return fail_at(self->error, self->lines->where, "the line has more than %d columns",
                       MOST_WORDS);
    }
    return GB_OK;
}

static gb_status next_line(scenario_reader *self) {
    TRY(lines_next(self->lines, self->error));
    return split_line(self);
}

static bool starts_with(const scenario_reader *self, const char *keyword, size_t least_words) {
    return self->word_count >= least_words && word_is(self->words[0], keyword);
}

static gb_status read_point(const word words[2], gb_point *point, gb_error *error) {
    TRY(word_integer(words[0], "x", INT32_MIN, INT32_MAX, &point->x, error));
    return word_integer(words[1], "y", INT32_MIN, INT32_MAX, &point->y, error);
}

static gb_status check_point(gb_point point, const char *what, int32_t width, int32_t height,
                             location where, gb_error *error) {
    if (point.x < 0 || point.y < 0 || point.x >= width || point.y >= height) {
        return fail_at(error, where,
                       "the %s %d,%d is off the map of %d x %d cells; x is the column, from 0",
                       what, point.x, point.y, width, height);
    }
    return GB_OK;
}

static gb_status read_length(scenario_reader *self, word length, problem_query *query) {
    TRY(word_number(length, "the length", &query->published, self->error));
    if (query->published < 0 && query->published != -1) {
        return fail_word(length, "a length, or -1 for no path", self->error);
    }
    bool moves = query->start.x != query->goal.x || query->start.y != query->goal.y;
    if (query->published < 0 || (query->published == 0 && moves)) {
        query->published = INFINITY;
    }
    if ((size_t)length.length < sizeof query->published_text) {
        memcpy(query->published_text, length.text, (size_t)length.length);
    } else {
        g_ascii_formatd(query->published_text, sizeof query->published_text, "%.15g",
                        g_ascii_strtod(length.text, NULL));
    }
    const char *point = strchr(query->published_text, '.');
    self->most_decimals = MAX(self->most_decimals, point ? strlen(point + 1) : 0);
    return GB_OK;
}

/* `ends` is four words. `length` is NULL if the file has none for our movement rule. */
static gb_status add_query(scenario_reader *self, scenario_query made, word bucket,
                           const word *ends, const word *length) {
    problem_query *query = &made.query;
    made.line = self->lines->where.line;
    query->index = self->queries->len;
    query->patches_before = self->placements->len;
    query->published = NAN;
    TRY(word_integer(bucket, "the bucket", 0, INT32_MAX, &query->bucket, self->error));
    made.start_column = ends[0].where.column;
    made.goal_column = ends[2].where.column;
    TRY(read_point(ends, &query->start, self->error));
    TRY(read_point(ends + 2, &query->goal, self->error));
    if (length) {
        TRY(read_length(self, *length, query));
    }
    g_array_append_val(self->queries, made);
    return GB_OK;
}

static uint32_t place_of_map(scenario_reader *self, word name) {
    g_autofree char *text = g_strndup(name.text, (size_t)name.length);
    uint32_t place = GPOINTER_TO_UINT(g_hash_table_lookup(self->map_places, text));
    if (place == 0) {
        char *kept = arena_keep(self->arena, g_steal_pointer(&text));
        g_array_append_val(self->maps, kept);
        place = self->maps->len;
        g_hash_table_insert(self->map_places, kept, GUINT_TO_POINTER(place));
    }
    return place - 1;
}

static gb_status fail_columns(const scenario_reader *self) {
    location where = self->lines->where;
    if (self->word_count == OLD_COLUMNS && self->queries->len == 0) {
        return fail_at(self->error, where,
                       "this is the old 7-column form of a scenario, which has no map sizes; use "
                       "a scenario of version 1");
    }
    if (starts_with(self, "type", 2) || starts_with(self, "height", 2)) {
        return fail_at(self->error, where, "this is not a scenario; give a map as `map`");
    }
    if (strpbrk(self->lines->text, ",;|")) {
        return fail_at(self->error, where, "columns must be separated by tabs or spaces");
    }
    if (!g_ascii_isdigit(self->lines->text[0]) && self->queries->len == 0) {
        return fail_line(self->lines, "'version 1', and then a query on each line", self->error);
    }
    return fail_at(self->error, where,
                   "the line has %zu of the 9 columns: bucket, map, width, height, start x and y, "
                   "goal x and y, length",
                   self->word_count);
}

static gb_status read_static_query(scenario_reader *self) {
    if (self->word_count < COLUMNS) {
        return fail_columns(self);
    }
    /* Counted from the right, since the name of a map may hold spaces. */
    const word *size = &self->words[self->word_count - 7];
    if (self->word_count > COLUMNS &&
        strspn(size[-1].text, G_CSET_DIGITS) == (size_t)size[-1].length) {
        return fail_at(self->error, self->words[COLUMNS].where,
                       "the line has %zu columns, but a scenario has 9", self->word_count);
    }
    scenario_query made = {.map = place_of_map(self, word_span(self->words[1], size[-1]))};
    TRY(word_integer(size[0], "a width", 1, GB_MAX_SIDE, &made.width, self->error));
    TRY(word_integer(size[1], "a height", 1, GB_MAX_SIDE, &made.height, self->error));
    return add_query(self, made, self->words[0], &size[2], &size[6]);
}

static gb_status read_cost_names(scenario_reader *self) {
    int32_t count = 0;
    TRY(word_integer(self->words[1], "a count", 0, INT32_MAX, &count, self->error));
    self->cost_count = self->word_count - 2;
    if ((size_t)count != self->cost_count) {
        return fail_line(self->lines, "'cost', a count, and that many names", self->error);
    }
    self->octile_column = 0;
    while (self->octile_column < self->cost_count &&
           !word_is(self->words[2 + self->octile_column], "octile")) {
        self->octile_column++;
    }
    return GB_OK;
}

static gb_status read_dynamic_header_line(scenario_reader *self) {
    scenario *file = self->file;
    word value = {0};
    if (self->word_count >= 2) {
        value = word_span(self->words[1], self->words[self->word_count - 1]);
    }
    if (starts_with(self, "height", 2)) {
        return word_integer(value, "a height", 1, GB_MAX_SIDE, &file->height, self->error);
    }
    if (starts_with(self, "width", 2)) {
        return word_integer(value, "a width", 1, GB_MAX_SIDE, &file->width, self->error);
    }
    if (starts_with(self, "cost", 2)) {
        return read_cost_names(self);
    }
    if (starts_with(self, "patch", 2)) {
        file->patch_file = arena_format(self->arena, "%.*s", value.length, value.text);
        file->patch_named_at = value.where;
        return GB_OK;
    }
    return fail_line(self->lines, "'height', 'width', 'cost', 'patch' or 'commands'", self->error);
}

static gb_status read_dynamic_header(scenario_reader *self) {
    scenario *file = self->file;
    file->dynamic = true;
    while (!starts_with(self, "commands", 1)) {
        TRY(read_dynamic_header_line(self));
        TRY(next_line(self));
    }
    if (!file->width || !file->height || !file->patch_file) {
        return fail_at(self->error, self->lines->where,
                       "'height', 'width' and 'patch' must all come before 'commands'");
    }
    return next_line(self);
}

static gb_status read_command(scenario_reader *self) {
    const scenario *file = self->file;
    const word *words = self->words;
    if (starts_with(self, "P", 1) && self->word_count == 5) {
        patch_placement placed = {.where = words[2].where};
        TRY(word_integer(words[2], "the patch", 0, INT32_MAX, &placed.patch, self->error));
        TRY(read_point(&words[3], &placed.corner, self->error));
        TRY(check_point(placed.corner, "corner", file->width, file->height, words[3].where,
                        self->error));
        g_array_append_val(self->placements, placed);
        return GB_OK;
    }
    if (starts_with(self, "Q", 1) && self->word_count == 6 + self->cost_count) {
        bool has_length = self->octile_column < self->cost_count;
        return add_query(self, (scenario_query){.width = file->width, .height = file->height},
                         words[1], &words[2], has_length ? &words[6 + self->octile_column] : NULL);
    }
    return fail_line(self->lines, "'P bucket patch x y', or 'Q bucket x y x y' and each cost",
                     self->error);
}

static gb_status read_version(scenario_reader *self) {
    if (!starts_with(self, "version", 2)) {
        return GB_OK;
    }
    double version = 0;
    TRY(word_number(self->words[1], "the version", &version, self->error));
    if ((version != 1 && version != 2) || self->word_count > 2) {
        return fail_line(self->lines, "version 1 or version 2", self->error);
    }
    TRY(next_line(self));
    return version == 2 ? read_dynamic_header(self) : GB_OK;
}

/* Files print 2 decimals, 8 decimals or 6 digits, and some were computed with a rounded sqrt2. */
static void set_tolerances(const scenario *file, size_t most_decimals) {
    double rounding = most_decimals == 1 || most_decimals == 2 ? 0.005 : 0;
    for (size_t i = 0; i < file->query_count; i++) {
        problem_query *query = &file->queries[i].query;
        query->tolerance = isfinite(query->published) ? 1e-5 * query->published + rounding : 0;
    }
}

gb_status scenario_read(memory_arena *arena, const char *path, scenario *file, gb_error *error) {
    g_auto(line_reader) lines = {0};
    g_autoptr(GArray) queries = g_array_new(FALSE, FALSE, sizeof(scenario_query));
    g_autoptr(GArray) maps = g_array_new(FALSE, FALSE, sizeof(char *));
    g_autoptr(GArray) placements = g_array_new(FALSE, FALSE, sizeof(patch_placement));
    g_autoptr(GHashTable) map_places = g_hash_table_new(g_str_hash, g_str_equal);
    scenario_reader self = {arena, &lines,     file,       queries,
                            maps,  placements, map_places, .error = error};
    *file = (scenario){0};
    TRY(lines_open(&lines, path, error));
    TRY(split_line(&self));
    TRY(read_version(&self));
    while (lines.text) {
        TRY(file->dynamic ? read_command(&self) : read_static_query(&self));
        TRY(next_line(&self));
    }
    if (queries->len == 0) {
        return fail_line(&lines, "a query", error);
    }
    file->input = lines_input(&lines, "scenario");
    file->queries = arena_keep_array(arena, queries, &file->query_count);
    file->maps = arena_keep_array(arena, maps, &file->map_count);
    file->placements = arena_keep_array(arena, placements, &file->placement_count);
    set_tolerances(file, self.most_decimals);
    return GB_OK;
}

gb_status scenario_check_map(const scenario *file, const scenario_query *given,
                             const gb_terrain *terrain, const char *map_path, gb_error *error) {
    location where = {file->input.path, given->line, 0};
    if (given->width != terrain->width || given->height != terrain->height) {
        bool swapped = given->width == terrain->height && given->height == terrain->width;
        return fail_at(error, where,
                       "the scenario is for a map of %d x %d cells, but %s has %d x %d; %s",
                       given->width, given->height, map_path, terrain->width, terrain->height,
                       swapped ? "a scenario gives the width, and then the height"
                               : "use the map that it was made for");
    }
    where.column = given->start_column;
    TRY(check_point(given->query.start, "start", given->width, given->height, where, error));
    where.column = given->goal_column;
    return check_point(given->query.goal, "goal", given->width, given->height, where, error);
}

/* As printed, so 0 or less where there is no path. */
static double printed_length(const scenario_query *each) {
    return g_ascii_strtod(each->query.published_text, NULL);
}

static int compare_by_index(const void *first, const void *second) {
    const scenario_query *a = first;
    const scenario_query *b = second;
    return (a->query.index > b->query.index) - (a->query.index < b->query.index);
}

static int compare_longest_first(const void *first, const void *second) {
    double shorter_by = printed_length(second) - printed_length(first);
    return shorter_by == 0 ? -compare_by_index(first, second) : shorter_by > 0 ? 1 : -1;
}

size_t scenario_keep_longest(scenario_query *queries, size_t count, size_t wanted) {
    if (wanted == 0 || wanted >= count) {
        return count;
    }
    qsort(queries, count, sizeof *queries, compare_longest_first);
    qsort(queries, wanted, sizeof *queries, compare_by_index);
    return wanted;
}

size_t scenario_keep_from(scenario_query *queries, size_t count, double min_length) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (printed_length(&queries[i]) >= min_length) {
            queries[kept++] = queries[i];
        }
    }
    return kept;
}

static int compare_by_map(const void *first, const void *second) {
    const scenario_query *a = first;
    const scenario_query *b = second;
    if (a->map != b->map) {
        return a->map < b->map ? -1 : 1;
    }
    return compare_by_index(a, b);
}

void scenario_group_by_map(scenario_query *queries, size_t count) {
    qsort(queries, count, sizeof *queries, compare_by_map);
}
