#include "problems/letters.h"

#include "problems/lines.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

letter_costs letter_costs_default(void) {
    letter_costs table = {0};
    for (const char *letter = ".GS@OTW"; *letter; letter++) {
        table.known[(uint8_t)*letter] = true;
        table.costs[(uint8_t)*letter] = strchr(".GS", *letter) ? 1 : 0;
    }
    return table;
}

gb_terrain terrain_without_weights(const gb_terrain *terrain) {
    gb_terrain plain = *terrain;
    for (size_t letter = 0; letter < 256; letter++) {
        plain.costs[letter] = plain.costs[letter] > 0;
    }
    return plain;
}

static gb_status read_cost_line(const line_reader *lines, letter_costs *table, bool seen[256],
                                gb_error *error) {
    word words[2];
    if (lines_split(lines, words, 2) != 2 || words[0].length != 1 ||
        !g_ascii_isgraph(*words[0].text)) {
        return fail_line(lines, "a letter, a space and its cost, such as 'S 3'", error);
    }
    uint8_t letter = (uint8_t)*words[0].text;
    double cost = 0;
    TRY(word_number(words[1], "the cost", &cost, error));
    if (cost < 0) {
        return fail_word(words[1], "a positive cost, or 0 to block", error);
    }
    if (seen[letter] && table->costs[letter] != cost) {
        return fail_at(error, lines->where, "'%c' already has another cost; keep one", letter);
    }
    seen[letter] = table->known[letter] = true;
    table->costs[letter] = cost;
    return GB_OK;
}

gb_status cost_file_read(const char *path, letter_costs *table, input_file *input,
                         gb_error *error) {
    g_auto(line_reader) lines = {0};
    bool seen[256] = {0};
    TRY(lines_open(&lines, path, error));
    do {
        TRY(read_cost_line(&lines, table, seen, error));
        TRY(lines_next(&lines, error));
    } while (lines.text);
    *input = lines_input(&lines, "costs");
    return GB_OK;
}

gb_status letter_read(const yaml_node *node, uint8_t *letter, gb_error *error) {
    if (!g_ascii_isgraph(node->text[0]) || node->text[1]) {
        return fail_at(error, node->where, "'%.80s' is not a map letter; give one ASCII character",
                       node->text);
    }
    *letter = (uint8_t)node->text[0];
    return GB_OK;
}

gb_status letter_cost_read(const yaml_node *node, const char *what, double *cost, gb_error *error) {
    const char *text = node->text ? node->text : "";
    bool is_free = g_ascii_strcasecmp(text, "free") == 0;
    if (is_free || g_ascii_strcasecmp(text, "blocked") == 0) {
        *cost = is_free ? 1 : 0;
        return GB_OK;
    }
    if (yaml_number(node, what, 0, INFINITY, cost, error) != GB_OK || *cost == 0) {
        return fail_at(error, node->where,
                       "the cost of '%s' must be a positive number, `free` or `blocked`", what);
    }
    return GB_OK;
}

gb_status map_check_size(uint64_t width, uint64_t height, location where, gb_error *error) {
    if (width < 1 || height < 1 || width > GB_MAX_SIDE || height > GB_MAX_SIDE) {
        fail_at(error, where,
                "it comes to %" PRIu64 " x %" PRIu64 " cells, but a map has from 1 to %d a side",
                width, height, GB_MAX_SIDE);
        return GB_BAD_INPUT;
    }
    return GB_OK;
}

gb_status fail_map_memory(int32_t width, int32_t height, gb_error *error) {
    gb_fail(error, GB_NO_MEMORY, "not enough memory for a map of %d x %d cells", width, height);
    return GB_NO_MEMORY;
}

gb_status letter_grid_create(int32_t width, int32_t height, uint8_t letter, letter_grid *grid,
                             gb_error *error) {
    *grid = (letter_grid){width, height, NULL};
    grid->letters = g_try_malloc(letter_grid_size(grid));
    if (!grid->letters) {
        return fail_map_memory(width, height, error);
    }
    memset(grid->letters, letter, letter_grid_size(grid));
    return GB_OK;
}

gb_status letter_row_check(const char *row, size_t length, int32_t width, const bool known[256],
                           unknown_letters *unknown, location where, gb_error *error) {
    for (size_t x = 0; x < length; x++) {
        uint8_t letter = (uint8_t)row[x];
        if (known[letter] || unknown->seen[letter]) {
            continue;
        }
        location at = {where.file, where.line, where.column ? where.column + (int)x : 0};
        if (!g_ascii_isgraph(letter)) {
            return fail_at(error, at, "%s is not a map letter; write one ASCII character per cell",
                           g_ascii_isspace(letter) ? "a space" : "this byte");
        }
        unknown->seen[letter] = true;
        unknown->first = unknown->count++ ? unknown->first : at;
    }
    if (length != (size_t)width) {
        where.column += where.column ? (int)MIN(length, (size_t)width) : 0;
        return fail_at(error, where, "the row has %zu cells, but the map is %d wide", length,
                       width);
    }
    return GB_OK;
}

gb_status unknown_letters_check(const unknown_letters *unknown, const char *table_key,
                                gb_error *error) {
    if (unknown->count == 0) {
        return GB_OK;
    }
    g_autoptr(GString) list = g_string_new(NULL);
    g_autoptr(GString) line = g_string_new(NULL);
    const char *value = strcmp(table_key, "terrain") == 0 ? "blocked" : "1";
    for (int letter = 0; letter < 256; letter++) {
        if (unknown->seen[letter]) {
            const yaml_node key = {.kind = YAML_SCALAR, .text = (char[]){(char)letter, '\0'}};
            g_autofree char *written = yaml_to_line(&key);
            g_string_append_printf(list, "%s'%c'", list->len ? ", " : "", letter);
            g_string_append_printf(line, "%s%s: %s", line->len ? ", " : "", written, value);
        }
    }
    bool several = unknown->count > 1;
    return fail_at(error, unknown->first, "the %s %s %s no value; add %s to `%s`, as in `%s: {%s}`",
                   several ? "letters" : "letter", list->str, several ? "have" : "has",
                   several ? "them" : "it", table_key, table_key, line->str);
}

typedef struct inline_row {
    const char *text;
    size_t length;
    location where;
} inline_row;

/* The lines of a block start below its `|`, at a column that the tree does not know. */
static void split_block(const yaml_node *block, GArray *rows) {
    location where = {block->where.file, block->where.line, 0};
    where.line += strchr(block->text, '\n') != NULL;
    for (const char *at = block->text; *at && rows->len <= GB_MAX_SIDE;) {
        size_t length = strcspn(at, "\n");
        inline_row row = {at, length, where};
        at += length + (at[length] != '\0');
        while (row.length > 0 && g_ascii_isspace(row.text[row.length - 1])) {
            row.length--;
        }
        where.line++;
        if (row.length > 0) {
            g_array_append_val(rows, row);
        }
    }
}

static gb_status collect_rows(const yaml_node *node, GArray *rows, gb_error *error) {
    if (node->kind == YAML_SCALAR) {
        split_block(node, rows);
        return GB_OK;
    }
    TRY(yaml_check_kind(node, "rows", YAML_LIST, error));
    for (size_t i = 0; i < node->count; i++) {
        inline_row row = {.where = node->items[i]->where};
        TRY(yaml_text(node->items[i], "row", &row.text, error));
        row.length = strlen(row.text);
        row.where.column += node->items[i]->quoted;
        g_array_append_val(rows, row);
    }
    return GB_OK;
}

gb_status letter_grid_from_rows(const yaml_node *rows, const bool known[256], const char *table_key,
                                letter_grid *grid, gb_error *error) {
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(inline_row));
    TRY(collect_rows(rows, all, error));
    const inline_row *row = (const inline_row *)all->data;
    if (all->len == 0 || all->len > GB_MAX_SIDE || row->length > GB_MAX_SIDE) {
        return fail_at(error, rows->where, "a map must have from 1 to %d cells a side",
                       GB_MAX_SIDE);
    }
    int32_t width = (int32_t)row->length;
    unknown_letters unknown = {0};
    for (size_t y = 0; y < all->len; y++) {
        TRY(letter_row_check(row[y].text, row[y].length, width, known, &unknown, row[y].where,
                             error));
    }
    TRY(unknown_letters_check(&unknown, table_key, error));
    TRY(letter_grid_create(width, (int32_t)all->len, LETTER_FREE, grid, error));
    for (size_t y = 0; y < all->len; y++) {
        memcpy(grid->letters + y * (size_t)width, row[y].text, (size_t)width);
    }
    return GB_OK;
}
