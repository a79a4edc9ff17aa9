/* A tabular for booktabs, to be \input where the author wants it. The title and the notes are
 * comments, since captions are the author's. */
#include "report/table_cells.h"
#include "report/table_escape.h"

#include <string.h>

/* A legend names the marks of verdicts as the cells have them, since those are other symbols. */
static void append_comment(GString *out, const char *text) {
    static const char *const marks[] = {"✓", "✗"};
    g_autoptr(GString) line = g_string_new(NULL);
    append_terminal_text(line, text);
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        g_autoptr(GString) symbol = g_string_new(NULL);
        append_latex_text(symbol, marks[i]);
        g_string_replace(line, marks[i], symbol->str, 0);
    }
    g_string_append_printf(out, "%% %s\n", line->str);
}

/* An interval has a column of its own, so that the values line up. */
static size_t columns_taken(const shown_column *first, size_t count) {
    size_t taken = count;
    for (size_t i = 0; i < count; i++) {
        taken += first[i].has_intervals ? 1 : 0;
    }
    return taken;
}

static void append_groups(const shown_table *shown, GString *out) {
    g_autoptr(GString) rules = g_string_new(NULL);
    for (size_t i = 0; i < shown->column_count; i += shown->columns[i].span) {
        const shown_column *column = &shown->columns[i];
        size_t before = columns_taken(shown->columns, i);
        size_t taken = columns_taken(column, column->span);
        g_string_append_printf(out, "%s\\multicolumn{%zu}{c}{", i > 0 ? " & " : "", taken);
        if (column->group) {
            append_latex_text(out, column->group);
            g_string_append_printf(rules, "\\cmidrule(lr){%zu-%zu}", before + 1, before + taken);
        }
        g_string_append_c(out, '}');
    }
    g_string_append_printf(out, " \\\\\n%s\n", rules->str);
}

static void append_head(const shown_table *shown, GString *out) {
    g_string_append(out, "\\begin{tabular}{");
    for (size_t i = 0; i < shown->column_count; i++) {
        g_string_append(out, shown->columns[i].numeric ? "r" : "l");
        if (shown->columns[i].has_intervals) {
            g_string_append(out, "@{~}l");
        } else if (shown->columns[i].has_marks) {
            g_string_append(out, "@{\\hspace{1.7em}}");
        }
    }
    g_string_append(out, "}\n\\toprule\n");
    if (shown->has_groups) {
        append_groups(shown, out);
    }
    for (size_t i = 0; i < shown->column_count; i++) {
        const shown_column *column = &shown->columns[i];
        g_string_append(out, i > 0 ? " & " : "");
        g_string_append(out, column->has_intervals ? "\\multicolumn{2}{c}{" : "");
        append_latex_text(out, column->heading);
        g_string_append(out, column->has_intervals ? "}" : "");
    }
    g_string_append(out, " \\\\\n");
}

static void append_cell(const shown_column *column, size_t row, GString *out) {
    const shown_cell *cell = &column->cells[row];
    if (cell->best || column->code) {
        g_string_append(out, cell->best ? "\\textbf{" : "\\texttt{");
    }
    size_t start = out->len;
    append_latex_text(out, cell->value);
    for (size_t at = out->len; column->numeric && at-- > start + 1;) {
        if (out->str[at] == 'x' && g_ascii_isdigit(out->str[at - 1])) {
            g_string_insert(g_string_erase(out, (gssize)at, 1), (gssize)at, "$\\times$");
        }
    }
    if (cell->best || column->code) {
        g_string_append_c(out, '}');
    }
    if (cell->mark[0]) {
        /* It hangs into the gap, so that the digits stay in line. */
        g_string_append(out, column->has_intervals ? "{\\scriptsize " : "\\rlap{\\scriptsize ");
        append_latex_text(out, cell->mark);
        g_string_append_c(out, '}');
    }
    if (column->has_intervals) {
        g_string_append_printf(out, " & {\\scriptsize %s}", cell->interval);
    }
}

/* pdflatex stops at a character that no package has set up. Such a character is given its code
 * point as a stand-in. XeLaTeX and LuaLaTeX ignore these definitions, and print it. */
static void append_stand_ins(const char *body, GString *out) {
    g_autoptr(GString) definitions = g_string_new(NULL);
    for (const char *at = body; *at; at = g_utf8_next_char(at)) {
        char character[8] = {0};
        if (g_unichar_to_utf8(g_utf8_get_char(at), character) > 1 &&
            !strstr(definitions->str, character)) {
            g_string_append_printf(definitions,
                                   "\\expandafter\\providecommand\\csname u8:\\detokenize{%s}"
                                   "\\endcsname{[U+%04X]}%%\n",
                                   character, g_utf8_get_char(at));
        }
    }
    if (definitions->len > 0) {
        g_string_append_printf(out, "\\ifdefined\\CJKfamily\\else\n%s\\fi\n", definitions->str);
    }
}

void render_latex(const shown_table *shown, GString *out) {
    const table *source = shown->source;
    g_autoptr(GString) body = g_string_new(NULL);
    append_head(shown, body);
    for (size_t row = 0; row < shown->row_count; row++) {
        if (row == 0 || table_starts_section(source, row)) {
            g_string_append(body, "\\midrule\n");
        }
        for (size_t i = 0; i < shown->column_count; i++) {
            g_string_append(body, i > 0 ? " & " : "");
            append_cell(&shown->columns[i], row, body);
        }
        g_string_append(body, " \\\\\n");
    }
    g_string_append(body, "\\bottomrule\n\\end{tabular}\n");

    append_comment(out, "Needs \\usepackage{booktabs}.");
    if (source->title) {
        append_comment(out, source->title);
    }
    append_stand_ins(body->str, out);
    g_string_append(out, body->str);
    for (size_t i = 0; i < source->notes->len; i++) {
        append_comment(out, source->notes->pdata[i]);
    }
}
