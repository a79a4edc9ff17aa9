/* Reads typed values from nodes. A value that is not exactly of its type is an error. */
#include "base/yaml.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct unit {
    const char *name;
    double size;
} unit;

static gb_status fail_expected(const yaml_node *node, const char *what, const char *expected,
                               gb_error *error) {
    if (node->kind != YAML_SCALAR) {
        return fail_at(error, node->where, "'%s' must be %s, not a %s", what, expected,
                       node->kind == YAML_LIST ? "list" : "mapping");
    }
    if (!*node->text) {
        return fail_at(error, node->where, "'%s' has no value; it must be %s", what, expected);
    }
    g_autofree char *start = g_utf8_make_valid(node->text, (gssize)MIN(strlen(node->text), 80));
    return fail_at(error, node->where, "'%s' must be %s, not '%s'", what, expected,
                   g_strdelimit(start, "\r\n", ' '));
}

static gb_status fail_unknown(const yaml_node *node, const char *what, const char *const *known,
                              gb_error *error) {
    gb_fail_unknown(error, what, node->text, known, g_strv_length((char **)known));
    return locate(error, node->where);
}

gb_status yaml_check_kind(const yaml_node *node, const char *what, yaml_kind kind,
                          gb_error *error) {
    static const char *const names[] = {"a single value", "a list", "a mapping of keys to values"};
    return !node || node->kind == kind ? GB_OK : fail_expected(node, what, names[kind], error);
}

gb_status yaml_check_keys(const yaml_node *node, const char *what, const char *const *known,
                          gb_error *error) {
    TRY(yaml_check_kind(node, what, YAML_MAPPING, error));
    for (size_t i = 0; node && i < node->count; i++) {
        const yaml_node *key = node->keys[i];
        if (g_strv_contains(known, key->text)) {
            continue;
        }
        if (strchr(key->text, ':')) {
            return fail_at(error, key->where, "unknown key '%.200s'; put a space after the colon",
                           key->text);
        }
        return fail_unknown(key, "key", known, error);
    }
    return GB_OK;
}

gb_status yaml_refuse_keys(const yaml_node *node, const char *const *keys, const char *reason,
                           gb_error *error) {
    for (; *keys; keys++) {
        const yaml_node *value = yaml_get(node, *keys);
        if (value) {
            return fail_at(error, value->where, "'%s' %s", *keys, reason);
        }
    }
    return GB_OK;
}

gb_status yaml_require(const yaml_node *mapping, const char *key, const yaml_node **value,
                       gb_error *error) {
    *value = yaml_get(mapping, key);
    if (!*value) {
        fail_at(error, mapping->where, "the key '%s' is missing; add it", key);
        return GB_BAD_INPUT;
    }
    return GB_OK;
}

gb_status yaml_text(const yaml_node *node, const char *what, const char **value, gb_error *error) {
    if (!node) {
        return GB_OK;
    }
    bool is_line = node->kind == YAML_SCALAR && *node->text;
    for (const char *at = node->text; is_line && *at; at++) {
        is_line = !g_ascii_iscntrl(*at);
    }
    if (!is_line) {
        fail_expected(node, what, "one line of text", error);
        return GB_BAD_INPUT;
    }
    *value = node->text;
    return GB_OK;
}

static int find_name(const char *const *names, const char *text) {
    for (int i = 0; names[i]; i++) {
        if (g_ascii_strcasecmp(names[i], text) == 0) {
            return i;
        }
    }
    return -1;
}

gb_status yaml_flag(const yaml_node *node, const char *what, bool *value, gb_error *error) {
    static const char *const names[] = {"false", "true", "no", "yes", "off", "on", NULL};
    if (!node) {
        return GB_OK;
    }
    int found = node->kind == YAML_SCALAR ? find_name(names, node->text) : -1;
    if (found < 0) {
        return fail_expected(node, what, "true or false", error);
    }
    *value = found % 2 == 1;
    return GB_OK;
}

gb_status yaml_choice(const yaml_node *node, const char *what, const char *const *names, int *value,
                      gb_error *error) {
    const char *text = NULL;
    TRY(yaml_text(node, what, &text, error));
    if (!text) {
        return GB_OK;
    }
    int found = find_name(names, text);
    if (found < 0) {
        return fail_unknown(node, what, names, error);
    }
    *value = found;
    return GB_OK;
}

/* Reads the decimal number that `text` starts with, in which `_` may group digits. Returns what
 * follows it, or NULL if there is none. `digits` gets the number without the groups. */
static const char *scan_number(const char *text, char digits[static 64], double *value) {
    size_t length = strspn(text, G_CSET_DIGITS "+-._eE");
    size_t count = 0;
    for (size_t i = 0; i < length; i++) {
        if (count == 63) {
            return NULL;
        }
        if (text[i] != '_' || i == 0) {
            digits[count++] = text[i];
        }
    }
    digits[count] = '\0';
    char *end = NULL;
    *value = g_ascii_strtod(digits, &end);
    return count > 0 && !*end && isfinite(*value) ? text + length : NULL;
}

static bool is_number(const yaml_node *node, char digits[static 64], double *value) {
    const char *rest = node->kind == YAML_SCALAR ? scan_number(node->text, digits, value) : NULL;
    return rest && !*rest;
}

static bool is_integer(const yaml_node *node, int64_t *value) {
    char digits[64];
    double number = 0;
    if (!is_number(node, digits, &number)) {
        return false;
    }
    char *end = NULL;
    errno = 0;
    *value = g_ascii_strtoll(digits, &end, 10);
    if (!*end) {
        return errno == 0;
    }
    /* Such as 5e7, as long as a double holds it exactly. */
    if (number != floor(number) || fabs(number) > 0x1p53) {
        return false;
    }
    *value = (int64_t)number;
    return true;
}

gb_status yaml_integer(const yaml_node *node, const char *what, int64_t minimum, int64_t maximum,
                       int64_t *value, gb_error *error) {
    if (!node) {
        return GB_OK;
    }
    int64_t number = 0;
    if (is_integer(node, &number) && number >= minimum && number <= maximum) {
        *value = number;
        return GB_OK;
    }
    g_autofree char *expected =
        maximum == INT64_MAX
            ? g_strdup_printf("a whole number of at least %" PRId64, minimum)
            : g_strdup_printf("a whole number from %" PRId64 " to %" PRId64, minimum, maximum);
    return fail_expected(node, what, expected, error);
}

gb_status yaml_number(const yaml_node *node, const char *what, double minimum, double maximum,
                      double *value, gb_error *error) {
    if (!node) {
        return GB_OK;
    }
    char digits[64];
    double number = 0;
    if (is_number(node, digits, &number) && number >= minimum && number <= maximum) {
        *value = number;
        return GB_OK;
    }
    g_autoptr(GString) expected = g_string_new("a number");
    if (isfinite(minimum) && isfinite(maximum)) {
        g_string_append_printf(expected, " from %g to %g", minimum, maximum);
    } else if (isfinite(minimum)) {
        g_string_append_printf(expected, " of at least %g", minimum);
    } else if (isfinite(maximum)) {
        g_string_append_printf(expected, " of at most %g", maximum);
    }
    return fail_expected(node, what, expected->str, error);
}

gb_status yaml_point(const yaml_node *node, const char *what, gb_point *value, gb_error *error) {
    if (!node) {
        return GB_OK;
    }
    if (node->kind != YAML_LIST || node->count != 2) {
        return fail_at(error, node->where, "'%s' must be two whole numbers, as [x, y]", what);
    }
    int64_t both[2] = {0};
    for (size_t i = 0; i < 2; i++) {
        if (!is_integer(node->items[i], &both[i]) || both[i] < INT32_MIN || both[i] > INT32_MAX) {
            return fail_expected(node->items[i], what, "in whole cells", error);
        }
    }
    *value = (gb_point){(int32_t)both[0], (int32_t)both[1]};
    return GB_OK;
}

static gb_status read_quantity(const yaml_node *node, const char *what, const unit *units,
                               const char *expected, int64_t *value, gb_error *error) {
    if (!node) {
        return GB_OK;
    }
    char digits[64];
    double number = 0;
    const char *rest = node->kind == YAML_SCALAR ? scan_number(node->text, digits, &number) : NULL;
    for (; rest && units->name; units++) {
        double total = round(number * units->size);
        if (g_ascii_strcasecmp(rest + strspn(rest, " "), units->name) == 0 && total >= 1 &&
            total < 0x1p62) {
            *value = (int64_t)total;
            return GB_OK;
        }
    }
    return fail_expected(node, what, expected, error);
}

gb_status yaml_duration(const yaml_node *node, const char *what, int64_t *ns, gb_error *error) {
    static const unit units[] = {{"ns", 1},  {"us", 1e3},   {"µs", 1e3},   {"ms", 1e6},
                                 {"s", 1e9}, {"min", 60e9}, {"h", 3600e9}, {NULL, 0}};
    return read_quantity(node, what, units, "a positive time such as 250ms, 10s, 2min or 1h", ns,
                         error);
}

gb_status yaml_bytes(const yaml_node *node, const char *what, int64_t *bytes, gb_error *error) {
    static const unit units[] = {{"B", 1},        {"kB", 1e3},     {"MB", 1e6},     {"GB", 1e9},
                                 {"TB", 1e12},    {"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30},
                                 {"TiB", 0x1p40}, {NULL, 0}};
    return read_quantity(node, what, units, "a positive size such as 512MiB or 4GB", bytes, error);
}
