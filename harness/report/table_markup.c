/* Tables in Markdown and HTML. */
#include "report/table_cells.h"
#include "report/table_escape.h"

#include <string.h>

/* A code span's fence must be longer than any run of backticks inside it. */
static void append_markdown_code(GString *out, const char *text) {
    g_autoptr(GString) code = g_string_new(NULL);
    append_terminal_text(code, text);
    g_string_replace(code, "|", "\\|", 0);
    g_autoptr(GString) fence = g_string_new("`");
    while (strstr(code->str, fence->str)) {
        g_string_append_c(fence, '`');
    }
    const char *space = fence->len > 1 ? " " : "";
    g_string_append_printf(out, "%s%s%s%s%s", fence->str, space, code->str, space, fence->str);
}

static void append_markdown_cell(GString *out, const shown_column *column, size_t row) {
    const shown_cell *cell = &column->cells[row];
    const char *emphasis = cell->best ? "**" : "";
    g_string_append_printf(out, "| %s", emphasis);
    if (column->code && cell->value[0]) {
        append_markdown_code(out, cell->value);
    } else {
        append_markdown_text(out, cell->value);
    }
    g_string_append_printf(out, "%s%s %s%s", emphasis, cell->mark, cell->interval,
                           cell->interval[0] ? " " : "");
}

void render_markdown(const shown_table *shown, GString *out) {
    const table *source = shown->source;
    if (source->title) {
        g_string_append(out, "### ");
        append_markdown_text(out, source->title);
        g_string_append(out, "\n\n");
    }
    for (size_t i = 0; i < shown->column_count; i++) {
        g_string_append(out, "| ");
        bool starts_group = i == 0 || shown->columns[i - 1].span == 1;
        if (shown->columns[i].group && starts_group) {
            append_markdown_text(out, shown->columns[i].group);
            g_string_append(out, ": ");
        }
        append_markdown_text(out, shown->columns[i].heading);
        g_string_append_c(out, ' ');
    }
    g_string_append(out, "|\n");
    for (size_t i = 0; i < shown->column_count; i++) {
        g_string_append(out, shown->columns[i].numeric ? "|---:" : "|---");
    }
    g_string_append(out, "|\n");
    for (size_t row = 0; row < shown->row_count; row++) {
        for (size_t i = 0; i < shown->column_count; i++) {
            append_markdown_cell(out, &shown->columns[i], row);
        }
        g_string_append(out, "|\n");
    }
    for (size_t i = 0; i < source->notes->len; i++) {
        g_string_append_c(out, '\n');
        append_markdown_text(out, source->notes->pdata[i]);
        g_string_append_c(out, '\n');
    }
}

enum { LONGEST_UNWRAPPED = 32 };

static const char *html_class(const shown_column *column) {
    return column->numeric ? " class=\"number\"" : "";
}

static void append_html_element(GString *out, const char *tag, const char *text) {
    g_string_append_printf(out, "<%s>", tag);
    append_html_text(out, text);
    g_string_append_printf(out, "</%s>", tag);
}

static void append_html_cell(GString *out, const shown_column *column, size_t row,
                             const char *style) {
    const shown_cell *cell = &column->cells[row];
    bool may_wrap = g_utf8_strlen(cell->value, -1) > LONGEST_UNWRAPPED;
    if (style) {
        g_string_append_printf(out, "<td class=\"%s%s\">", column->numeric ? "number " : "", style);
    } else {
        g_string_append_printf(out, "<td%s>", may_wrap ? " class=\"prose\"" : html_class(column));
    }
    if (cell->best || column->code) {
        append_html_element(out, cell->best ? "strong" : "code", cell->value);
    } else {
        append_html_text(out, cell->value);
    }
    if (cell->mark[0]) {
        append_html_element(out, "sup", cell->mark);
    }
    if (cell->interval[0]) {
        g_string_append_c(out, ' ');
        append_html_element(out, "small", cell->interval);
    }
    g_string_append(out, "</td>");
}

static void append_html_groups(const shown_table *shown, GString *out) {
    g_string_append(out, "<tr>");
    for (size_t i = 0; i < shown->column_count; i += shown->columns[i].span) {
        const shown_column *column = &shown->columns[i];
        if (column->group) {
            g_string_append_printf(out, "<th class=\"group\" colspan=\"%zu\">", column->span);
            append_html_element(out, "span", column->group);
        } else {
            g_string_append(out, "<th>");
        }
        g_string_append(out, "</th>");
    }
    g_string_append(out, "</tr>\n");
}

void render_html(const shown_table *shown, GString *out) {
    const table *source = shown->source;
    if (source->title) {
        append_html_element(out, "h2", source->title);
        g_string_append_c(out, '\n');
    }
    g_string_append(out, "<div class=\"table\"><table>\n<thead>");
    if (shown->has_groups) {
        append_html_groups(shown, out);
    }
    g_string_append(out, "<tr>");
    for (size_t i = 0; i < shown->column_count; i++) {
        g_string_append_printf(out, "<th%s>", html_class(&shown->columns[i]));
        append_html_text(out, shown->columns[i].heading);
        g_string_append(out, "</th>");
    }
    g_string_append(out, "</tr></thead>\n<tbody>\n");
    for (size_t row = 0; row < shown->row_count; row++) {
        if (table_starts_section(source, row)) {
            g_string_append(out, "</tbody>\n<tbody>\n");
        }
        g_string_append(out, "<tr>");
        for (size_t i = 0; i < shown->column_count; i++) {
            append_html_cell(out, &shown->columns[i], row, table_cell_at(source, row, i)->style);
        }
        g_string_append(out, "</tr>\n");
    }
    g_string_append(out, "</tbody>\n</table></div>\n");
    for (size_t i = 0; i < source->notes->len; i++) {
        g_string_append(out, "<p class=\"note\">");
        append_html_text(out, source->notes->pdata[i]);
        g_string_append(out, "</p>\n");
    }
}
