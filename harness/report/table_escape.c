#include "report/table_escape.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

static bool is_printable(gunichar character) {
    GUnicodeType type = g_unichar_type(character);
    bool is_illegal_in_xml = character == 0xFFFE || character == 0xFFFF;
    return type != G_UNICODE_CONTROL && type != G_UNICODE_LINE_SEPARATOR &&
           type != G_UNICODE_PARAGRAPH_SEPARATOR && !is_illegal_in_xml;
}

void append_terminal_text(GString *out, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        g_string_append_unichar(out, is_printable(character) ? character : ' ');
    }
}

static char *printable(const char *text) {
    GString *plain = g_string_new(NULL);
    append_terminal_text(plain, text);
    return g_string_free(plain, false);
}

void append_html_text(GString *out, const char *text) {
    g_autofree char *plain = printable(text);
    g_autofree char *escaped = g_markup_escape_text(plain, -1);
    g_string_append(out, escaped);
}

void append_markdown_text(GString *out, const char *text) {
    g_autofree char *plain = printable(text);
    for (const char *at = plain; *at; at++) {
        bool joins_words =
            *at == '_' && at > plain && g_ascii_isalnum(at[-1]) && g_ascii_isalnum(at[1]);
        if (strchr("&<>", *at)) {
            append_html_text(out, (char[]){*at, '\0'});
        } else if (strchr("\\`*_[]|~$#", *at) && !joins_words) {
            g_string_append_printf(out, "\\%c", *at);
        } else {
            g_string_append_c(out, *at);
        }
    }
}

/* Braces keep `*` and `[` from being read as arguments of the `\\` that ends the row above. */
static const char *latex_replacement(gunichar character) {
    static const struct {
        gunichar character;
        const char *replacement;
    } replacements[] = {{'\\', "\\textbackslash{}"},
                        {'~', "\\textasciitilde{}"},
                        {'^', "\\textasciicircum{}"},
                        {'<', "\\textless{}"},
                        {'>', "\\textgreater{}"},
                        {'|', "\\textbar{}"},
                        {'`', "\\textasciigrave{}"},
                        {'\'', "\\textquotesingle{}"},
                        {'"', "\\texttt{\\char34}"},
                        {'*', "{*}"},
                        {'[', "{[}"},
                        {']', "{]}"},
                        {0xB5, "$\\mu$"},
                        {0x2020, "$\\dagger$"},
                        {0x2021, "$\\ddagger$"},
                        {0x2713, "$\\surd$"},
                        {0x2717, "$\\neq$"}};
    for (size_t i = 0; i < G_N_ELEMENTS(replacements); i++) {
        if (replacements[i].character == character) {
            return replacements[i].replacement;
        }
    }
    return NULL;
}

void append_latex_text(GString *out, const char *text) {
    /* LaTeX knows these, but stops at them in its default font encoding. */
    static const char *const needs_t1 = "«»‹›‚„˛ÐðÞþĐđŊŋĄąĘęĮįŲųǪǫ";
    g_autofree char *plain = printable(text);
    for (const char *at = plain; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        const char *replacement = latex_replacement(character);
        if (replacement) {
            g_string_append(out, replacement);
        } else if (strchr("&%$#_{}", *at)) {
            g_string_append_printf(out, "\\%c", *at);
        } else if (strchr("-,", *at) && at[1] == *at) {
            g_string_append_printf(out, "%c{}", *at);
        } else if (g_utf8_strchr(needs_t1, -1, character)) {
            g_string_append(out, "{\\fontencoding{T1}\\selectfont ");
            g_string_append_unichar(out, character);
            g_string_append_c(out, '}');
        } else {
            g_string_append_unichar(out, character);
        }
    }
}

static bool looks_like_formula(const char *text) {
    const char *first = text + strspn(text, " \t\r\n");
    if (*first == '\0' || !strchr("=+-@", *first)) {
        return false;
    }
    bool is_negative_number =
        *first == '-' && first[1] && first[1 + strspn(first + 1, "0123456789.")] == '\0';
    return !is_negative_number;
}

void append_csv_text(GString *out, const char *text) {
    g_autofree char *repaired =
        g_utf8_validate(text, -1, NULL) ? NULL : g_utf8_make_valid(text, -1);
    const char *valid = repaired ? repaired : text;
    /* Some spreadsheets also split at semicolons and tabs. */
    const char *quote = strpbrk(valid, ",;\t\"\r\n") ? "\"" : "";
    g_string_append(out, quote);
    g_string_append(out, looks_like_formula(valid) ? "'" : "");
    for (const char *at = valid; *at; at++) {
        if (*at == '"') {
            g_string_append_c(out, '"');
        }
        g_string_append_c(out, *at);
    }
    g_string_append(out, quote);
}

void append_csv_number(GString *out, double value) {
    if (isfinite(value)) {
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        g_string_append(out, g_ascii_formatd(digits, sizeof digits, "%.15g", value));
    }
}

size_t text_width(const char *text) {
    size_t width = 0;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (!g_unichar_iszerowidth(character)) {
            width += g_unichar_iswide(character) ? 2 : 1;
        }
    }
    return width;
}
