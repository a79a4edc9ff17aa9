/* Tables for a terminal. */
#include "report/table_cells.h"
#include "report/table_escape.h"

#include <string.h>

enum { COLUMN_GAP = 2, NARROWEST_PROSE = 24, NARROWEST_BLOCK = 50 };

typedef struct column_layout {
    size_t value, mark, interval, whole;
    char *heading[2]; /* its lines; the first is empty unless it is broken */
    bool wraps;
} column_layout;

/* With a gap after each column. */
static size_t total_width(const column_layout *layout, size_t first, size_t end) {
    size_t width = 0;
    for (size_t i = first; i < end; i++) {
        width += layout[i].whole + COLUMN_GAP;
    }
    return width;
}

static size_t shown_width(const char *text) {
    g_autoptr(GString) plain = g_string_new(NULL);
    append_terminal_text(plain, text);
    return text_width(plain->str);
}

/* A heading above numbers is broken at the space or hyphen that narrows the column most. */
static void break_heading(const shown_column *column, column_layout *layout) {
    const char *heading = column->heading;
    const char *second = heading;
    size_t narrowest = shown_width(heading);
    bool breaks = column->numeric && narrowest > layout->value + layout->interval;
    for (const char *at = heading; breaks && (at = strpbrk(at, " -"));) {
        at++;
        g_autofree char *first = g_strchomp(g_strndup(heading, (size_t)(at - heading)));
        size_t width = MAX(shown_width(first), shown_width(at));
        if (width <= narrowest) {
            narrowest = width;
            second = at;
        }
    }
    layout->heading[0] = g_strchomp(g_strndup(heading, (size_t)(second - heading)));
    layout->heading[1] = g_strdup(second);
}

static column_layout measure(const shown_column *column, size_t row_count) {
    column_layout layout = {.mark = column->has_best ? 1 : 0};
    for (size_t row = 0; row < row_count; row++) {
        size_t value = shown_width(column->cells[row].value);
        layout.value = MAX(layout.value, value);
        layout.mark =
            MAX(layout.mark, column->cells[row].best + shown_width(column->cells[row].mark));
        if (column->has_intervals) {
            layout.interval = MAX(layout.interval, 1 + strlen(column->cells[row].interval));
        }
    }
    break_heading(column, &layout);
    size_t heading = MAX(shown_width(layout.heading[0]), shown_width(layout.heading[1])) +
                     (column->has_intervals ? 0 : layout.mark);
    layout.whole = MAX(heading, layout.value + layout.mark + layout.interval);
    layout.value = layout.whole - layout.mark - layout.interval;
    return layout;
}

static void append_repeated(GString *out, char character, size_t count) {
    for (size_t i = 0; i < count; i++) {
        g_string_append_c(out, character);
    }
}

static void append_padded(GString *out, const char *text, size_t width, bool to_the_right) {
    size_t padding = width - MIN(width, shown_width(text));
    append_repeated(out, ' ', to_the_right ? padding : 0);
    append_terminal_text(out, text);
    append_repeated(out, ' ', to_the_right ? 0 : padding);
}

static void end_line(GString *out) {
    while (out->len > 0 && out->str[out->len - 1] == ' ') {
        g_string_truncate(out, out->len - 1);
    }
    g_string_append_c(out, '\n');
}

static void append_groups(const shown_table *shown, const column_layout *layout, GString *out) {
    for (size_t i = 0; i < shown->column_count; i += shown->columns[i].span) {
        const char *group = shown->columns[i].group;
        size_t width = total_width(layout, i, i + shown->columns[i].span) - COLUMN_GAP;
        g_autofree char *label = group ? g_strdup_printf(" %s ", group) : g_strdup("");
        size_t spare = width - MIN(width, shown_width(label));
        append_repeated(out, group ? '-' : ' ', spare / 2);
        append_terminal_text(out, label);
        append_repeated(out, group ? '-' : ' ', spare - spare / 2);
        append_repeated(out, ' ', COLUMN_GAP);
    }
    end_line(out);
}

static void append_headings(const shown_table *shown, const column_layout *layout, size_t line,
                            GString *out) {
    for (size_t i = 0; i < shown->column_count; i++) {
        const shown_column *column = &shown->columns[i];
        size_t after = column->has_intervals ? 0 : layout[i].mark;
        append_padded(out, layout[i].heading[line], layout[i].whole - after, column->numeric);
        append_repeated(out, ' ', after + COLUMN_GAP);
    }
    end_line(out);
}

static void append_rule(const shown_table *shown, const column_layout *layout, GString *out) {
    for (size_t i = 0; i < shown->column_count; i++) {
        append_repeated(out, '-', layout[i].whole);
        append_repeated(out, ' ', COLUMN_GAP);
    }
    end_line(out);
}

/* Takes from `*rest` as many words as fit, and at least one. */
static char *take_line(const char **rest, size_t width) {
    char *line = g_strdup(*rest);
    for (char *space; shown_width(line) > width && (space = strrchr(line, ' '));) {
        *space = '\0';
    }
    *rest += strlen(line);
    *rest += strspn(*rest, " ");
    return line;
}

static void append_row(const shown_table *shown, const column_layout *layout, size_t row,
                       GString *out) {
    const char *rest = "";
    size_t indent = 0;
    size_t prose_width = 0;
    for (size_t i = 0; i < shown->column_count; i++) {
        const shown_column *column = &shown->columns[i];
        const shown_cell *cell = &column->cells[row];
        g_autofree char *first_line = NULL;
        if (layout[i].wraps) {
            rest = cell->value;
            indent = total_width(layout, 0, i);
            prose_width = layout[i].value;
            first_line = take_line(&rest, prose_width);
        }
        append_padded(out, first_line ? first_line : cell->value, layout[i].value, column->numeric);
        g_autofree char *marks = g_strconcat(cell->best ? "*" : "", cell->mark, NULL);
        append_padded(out, marks, layout[i].mark, false);
        append_padded(out, cell->interval, layout[i].interval, true);
        append_repeated(out, ' ', COLUMN_GAP);
    }
    end_line(out);
    while (*rest) {
        g_autofree char *line = take_line(&rest, prose_width - COLUMN_GAP);
        append_repeated(out, ' ', indent + COLUMN_GAP);
        append_terminal_text(out, line);
        end_line(out);
    }
}

static void append_block(const shown_table *shown, const column_layout *layout, GString *out) {
    bool has_two_lines = false;
    for (size_t i = 0; i < shown->column_count; i++) {
        has_two_lines |= layout[i].heading[0][0] != '\0';
    }
    if (shown->has_groups) {
        append_groups(shown, layout, out);
    }
    for (size_t line = has_two_lines ? 0 : 1; line < 2; line++) {
        append_headings(shown, layout, line, out);
    }
    for (size_t row = 0; row < shown->row_count; row++) {
        if (row == 0 || table_starts_section(shown->source, row)) {
            append_rule(shown, layout, out);
        }
        append_row(shown, layout, row, out);
    }
}

/* A group's first column grows until the group's heading fits above them all. */
static void fit_groups(const shown_table *shown, column_layout *layout) {
    for (size_t i = 0; i < shown->column_count; i += shown->columns[i].span) {
        size_t needed = shown->columns[i].group ? shown_width(shown->columns[i].group) + 2 : 0;
        size_t width = total_width(layout, i, i + shown->columns[i].span) - COLUMN_GAP;
        size_t lacking = needed - MIN(needed, width);
        layout[i].value += lacking;
        layout[i].whole += lacking;
    }
}

static void narrow_prose(const shown_table *shown, column_layout *layout) {
    size_t width = total_width(layout, 0, shown->column_count);
    for (size_t i = 0; width > TEXT_WIDTH + COLUMN_GAP && i < shown->column_count; i++) {
        if (table_column_at(shown->source, i)->prose && layout[i].whole > NARROWEST_PROSE) {
            size_t cut = MIN(width - COLUMN_GAP - TEXT_WIDTH, layout[i].whole - NARROWEST_PROSE);
            layout[i].value = layout[i].whole -= cut;
            layout[i].wraps = true;
            return;
        }
    }
}

/* The end of the block that starts at column `first` and takes at most `room`, if it can. */
static size_t block_end(const shown_table *shown, const column_layout *layout, size_t first,
                        size_t room) {
    size_t chosen = first;
    for (size_t end = first + 1; end <= shown->column_count; end++) {
        bool may_end =
            end == shown->column_count ||
            (shown->columns[end - 1].span == 1 && !table_column_at(shown->source, end)->attached);
        if (may_end && (chosen == first || total_width(layout, first, end) <= room)) {
            chosen = end;
        }
    }
    return chosen;
}

/* Each block repeats the columns that name the rows. */
static void append_blocks(const shown_table *shown, const column_layout *layout, GString *out) {
    size_t count = shown->column_count;
    size_t names = 0;
    while (names < count && table_column_at(shown->source, names)->names_row) {
        names++;
    }
    if (names == 0 || names == count) {
        append_block(shown, layout, out);
        return;
    }
    size_t room =
        TEXT_WIDTH + COLUMN_GAP - MIN(total_width(layout, 0, names), TEXT_WIDTH - NARROWEST_BLOCK);
    g_autofree shown_column *columns = g_memdup2(shown->columns, count * sizeof *columns);
    g_autofree column_layout *widths = g_memdup2(layout, count * sizeof *layout);
    for (size_t first = names, end = 0; first < count; first = end) {
        end = block_end(shown, layout, first, room);
        memcpy(columns + names, shown->columns + first, (end - first) * sizeof *columns);
        memcpy(widths + names, layout + first, (end - first) * sizeof *widths);
        shown_table block = *shown;
        block.columns = columns;
        block.column_count = names + end - first;
        g_string_append(out, first > names ? "\n" : "");
        append_block(&block, widths, out);
    }
}

/* Appends one block without the spare columns that do not fit, and lists their keys in `omitted`.
 * False if the table has no spare column. */
static bool append_fitted(const shown_table *shown, const column_layout *layout, GString *omitted,
                          GString *out) {
    size_t count = shown->column_count;
    g_autofree bool *is_out = g_new0(bool, count);
    size_t width = total_width(layout, 0, count);
    int highest = 0;
    for (size_t i = 0; i < count; i++) {
        highest = MAX(highest, table_column_at(shown->source, i)->spare);
    }
    for (int rank = highest; rank > 0; rank--) {
        for (size_t i = count; i-- > 0 && width > TEXT_WIDTH + COLUMN_GAP;) {
            if (table_column_at(shown->source, i)->spare == rank) {
                is_out[i] = true;
                width -= layout[i].whole + COLUMN_GAP;
            }
        }
    }
    g_autofree shown_column *columns = g_new(shown_column, count);
    g_autofree column_layout *widths = g_new(column_layout, count);
    shown_table block = *shown;
    block.columns = columns;
    block.column_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (is_out[i]) {
            g_string_append_printf(omitted, "%s%s", omitted->len > 0 ? "," : "",
                                   table_column_at(shown->source, i)->key);
        } else {
            columns[block.column_count] = shown->columns[i];
            widths[block.column_count++] = layout[i];
        }
    }
    if (highest > 0) {
        append_block(&block, widths, out);
    }
    return highest > 0;
}

static void append_note(const char *note, GString *out) {
    for (size_t indent = 0; *note; indent = COLUMN_GAP) {
        g_autofree char *line = take_line(&note, TEXT_WIDTH - indent);
        append_repeated(out, ' ', indent);
        append_terminal_text(out, line);
        end_line(out);
    }
}

void render_text(const shown_table *shown, GString *out) {
    const table *source = shown->source;
    column_layout *layout = g_new0(column_layout, shown->column_count + 1);
    bool has_best = false;
    for (size_t i = 0; i < shown->column_count; i++) {
        layout[i] = measure(&shown->columns[i], shown->row_count);
        has_best |= shown->columns[i].has_best;
    }
    if (source->title) {
        append_terminal_text(out, source->title);
        g_string_append(out, "\n\n");
    }
    fit_groups(shown, layout);
    narrow_prose(shown, layout);
    g_autoptr(GString) omitted = g_string_new(NULL);
    if (!append_fitted(shown, layout, omitted, out)) {
        append_blocks(shown, layout, out);
    }
    g_string_append(out, has_best || omitted->len > 0 || source->notes->len > 0 ? "\n" : "");
    if (has_best) {
        append_note(shown->has_close_best
                        ? "* The best value, and any time that is within noise of it."
                        : "* The best value.",
                    out);
    }
    for (size_t i = 0; i < source->notes->len; i++) {
        append_note(source->notes->pdata[i], out);
    }
    if (omitted->len > 0) {
        append_note(
            g_string_prepend(
                omitted, "For the columns that did not fit, use gridbench table with --columns ")
                ->str,
            out);
    }
    for (size_t i = 0; i < shown->column_count; i++) {
        g_free(layout[i].heading[0]);
        g_free(layout[i].heading[1]);
    }
    g_free(layout);
}
