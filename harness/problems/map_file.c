#include "problems/map_file.h"

#include "base/files.h"
#include "problems/lines.h"

#include <string.h>

/* So the limit on a side is the only one to check. */
_Static_assert((int64_t)GB_MAX_SIDE *GB_MAX_SIDE <= GB_MAX_CELLS,
               "the largest map has too many cells");

static gb_status read_header_line(const line_reader *lines, letter_grid *map, gb_error *error) {
    word words[2];
    if (lines_split(lines, words, 2) == 2) {
        if (word_is(words[0], "height") && !map->height) {
            return word_integer(words[1], "a height", 1, GB_MAX_SIDE, &map->height, error);
        }
        if (word_is(words[0], "width") && !map->width) {
            return word_integer(words[1], "a width", 1, GB_MAX_SIDE, &map->width, error);
        }
        if (word_is(words[0], "type")) {
            return word_is(words[1], "octile") ? GB_OK
                                               : fail_word(words[1], "a map of type octile", error);
        }
        if (word_is(words[0], "version")) {
            return fail_at(error, lines->where, "this is a scenario, not a map; give it as `scen`");
        }
    }
    if (map->height && map->width) {
        return fail_line(lines, "the line 'map'", error);
    }
    return fail_line(lines, map->height ? "'width' and a number" : "'height' and a number", error);
}

static gb_status read_header(line_reader *lines, letter_grid *map, gb_error *error) {
    *map = (letter_grid){0};
    while (!map->height || !map->width || !lines->text ||
           g_ascii_strcasecmp(lines->text, "map") != 0) {
        TRY(read_header_line(lines, map, error));
        TRY(lines_next(lines, error));
    }
    return lines_next(lines, error);
}

/* Memory grows with the rows that arrive, so a header alone cannot claim a gigabyte. */
static gb_status read_rows(line_reader *lines, const bool known[256], letter_grid *map,
                           gb_error *error) {
    size_t width = (size_t)map->width;
    int32_t room = 0;
    unknown_letters unknown = {0};
    for (int32_t y = 0; y < map->height; y++) {
        if (!lines->text) {
            return fail_at(error, lines->where,
                           "the file ends after %d of %d rows; it is cut short, or its height is "
                           "wrong",
                           y, map->height);
        }
        TRY(letter_row_check(lines->text, lines->length, map->width, known, &unknown, lines->where,
                             error));
        if (y == room) {
            room = MIN(MAX(2 * room, 64), map->height);
            uint8_t *larger = g_try_realloc(map->letters, (size_t)room * width);
            if (!larger) {
                return fail_map_memory(map->width, map->height, error);
            }
            map->letters = larger;
        }
        memcpy(map->letters + (size_t)y * width, lines->text, width);
        TRY(lines_next(lines, error));
    }
    return unknown_letters_check(&unknown, "terrain", error);
}

gb_status map_file_read(const char *path, const bool known[256], letter_grid *map,
                        input_file *input, gb_error *error) {
    g_auto(line_reader) lines = {0};
    TRY(lines_open(&lines, path, error));
    TRY(read_header(&lines, map, error));
    TRY(read_rows(&lines, known, map, error));
    if (lines.text) {
        return fail_at(error, lines.where, "the map has more rows than its height of %d",
                       map->height);
    }
    *input = lines_input(&lines, "map");
    return GB_OK;
}

static bool is_separated(const char *row) {
    bool separated = strlen(row) > 2 && strchr(" \t,;", row[1]);
    for (size_t i = 0; separated && row[i]; i++) {
        separated = (row[i] == row[1]) == (i % 2 == 1);
    }
    return separated;
}

static size_t indentation(const char *row) {
    return strspn(row, " \t");
}

/* Leaves one letter for each cell, and returns the width. Editors strip the spaces that end a row,
 * so where spaces are cells, short rows are filled up. */
static size_t tidy_rows(GPtrArray *rows) {
    bool separated = true;
    size_t margin = SIZE_MAX;
    for (guint y = 0; y < rows->len; y++) {
        const char *row = rows->pdata[y];
        separated &= is_separated(row + indentation(row));
        margin = MIN(margin, indentation(row));
    }
    bool has_spaces = false;
    size_t width = 0;
    for (guint y = 0; y < rows->len; y++) {
        char *row = rows->pdata[y];
        size_t length = strlen(row);
        size_t count = 0;
        for (size_t x = separated ? indentation(row) : margin; x < length; x += separated ? 2 : 1) {
            has_spaces |= row[x] == ' ';
            row[count++] = (char)(row[x] == ' ' ? LETTER_FREE : row[x]);
        }
        row[count] = '\0';
        width = MAX(width, count);
    }
    for (guint y = 0; has_spaces && y < rows->len; y++) {
        char *full = g_strnfill(width, LETTER_FREE);
        memcpy(full, rows->pdata[y], strlen(rows->pdata[y]));
        g_free(rows->pdata[y]);
        rows->pdata[y] = full;
    }
    return strlen(rows->pdata[0]);
}

gb_status letter_file_read(const char *path, const bool known[256], letter_grid *map,
                           input_file *input, gb_error *error) {
    g_auto(line_reader) lines = {0};
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) line_numbers = g_array_new(FALSE, FALSE, sizeof(int));
    TRY(lines_open(&lines, path, error));
    while (lines.text) {
        g_ptr_array_add(rows, g_strdup(lines.copy));
        g_array_append_val(line_numbers, lines.where.line);
        TRY(map_check_size(1, rows->len, lines.where, error));
        TRY(lines_next(&lines, error));
    }
    size_t width = rows->len > 0 ? tidy_rows(rows) : 0;
    TRY(map_check_size(width, rows->len, (location){.file = path}, error));
    TRY(letter_grid_create((int32_t)width, (int32_t)rows->len, LETTER_FREE, map, error));
    unknown_letters unknown = {.seen = {['#'] = true}};
    for (guint y = 0; y < rows->len; y++) {
        location where = {path, g_array_index(line_numbers, int, y), 0};
        TRY(letter_row_check(rows->pdata[y], strlen(rows->pdata[y]), map->width, known, &unknown,
                             where, error));
        memcpy(map->letters + y * width, rows->pdata[y], width);
    }
    unknown.seen['#'] = false;
    *input = lines_input(&lines, "map");
    return unknown_letters_check(&unknown, "terrain", error);
}

/* A line of a keyword and a number. */
static gb_status read_numbered(line_reader *lines, const char *keyword, int32_t *number,
                               gb_error *error) {
    word words[2];
    if (lines_split(lines, words, 2) != 2 || !word_is(words[0], keyword)) {
        g_autofree char *expected = g_strdup_printf("'%s' and a number", keyword);
        return fail_line(lines, expected, error);
    }
    TRY(word_integer(words[1], keyword, 0, INT32_MAX, number, error));
    return lines_next(lines, error);
}

static gb_status read_patch(memory_arena *arena, line_reader *lines, const bool known[256],
                            GArray *patches, gb_error *error) {
    location where = lines->where;
    int32_t number = 0;
    TRY(read_numbered(lines, "patch", &number, error));
    if ((size_t)number != patches->len) {
        return fail_at(error, where, "expected patch %u, not patch %d; they count from 0",
                       patches->len, number);
    }
    letter_grid patch = {0};
    TRY(read_header(lines, &patch, error));
    gb_status status = read_rows(lines, known, &patch, error);
    arena_keep(arena, patch.letters);
    g_array_append_val(patches, patch);
    return status;
}

gb_status patch_file_read(memory_arena *arena, const char *path, const bool known[256],
                          const letter_grid **patches, size_t *count, input_file *input,
                          gb_error *error) {
    g_auto(line_reader) lines = {0};
    TRY(lines_open(&lines, path, error));
    word words[2];
    if (lines_split(&lines, words, 2) != 2 || !word_is(words[0], "type") ||
        !word_is(words[1], "patch")) {
        return fail_line(&lines, "'type patch'", error);
    }
    TRY(lines_next(&lines, error));
    int32_t declared = 0;
    TRY(read_numbered(&lines, "patches", &declared, error));
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(letter_grid));
    for (int32_t i = 0; i < declared; i++) {
        TRY(read_patch(arena, &lines, known, all, error));
    }
    if (lines.text) {
        return fail_line(&lines, "the end of the file after the last of its patches", error);
    }
    *patches = arena_keep_array(arena, all, count);
    *input = lines_input(&lines, "patch");
    return GB_OK;
}

gb_status map_file_write(const char *path, const gb_terrain *terrain, gb_error *error) {
    letter_costs standard = letter_costs_default();
    char written[256];
    for (int letter = 0; letter < 256; letter++) {
        bool passable = terrain->costs[letter] > 0;
        bool keeps = standard.known[letter] && passable == (standard.costs[letter] > 0);
        written[letter] = (char)(keeps ? letter : passable ? LETTER_FREE : LETTER_BLOCKED);
    }
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "type octile\nheight %d\nwidth %d\nmap\n", terrain->height,
                    terrain->width);
    const uint8_t *letter = terrain->letters;
    for (int32_t y = 0; y < terrain->height; y++) {
        for (int32_t x = 0; x < terrain->width; x++) {
            g_string_append_c(text, written[*letter++]);
        }
        g_string_append_c(text, '\n');
    }
    return file_replace(path, text->str, text->len, error);
}
