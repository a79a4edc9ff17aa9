#include "base/ranges.h"

#include <glib.h>
#include <math.h>
#include <string.h>

bool text_is_number(const char *text, double *number) {
    char *end = NULL;
    *number = g_ascii_strtod(text, &end);
    return end != text && *end == '\0' && !g_ascii_isalpha(text[0]);
}

bool text_is_range(const char *text, number_range *range) {
    const char *dots = strstr(text, "..");
    if (!dots) {
        return false;
    }
    *range = (number_range){-INFINITY, INFINITY, dots[2] == '<'};
    g_autofree char *first = g_strchomp(g_strndup(text, (size_t)(dots - text)));
    const char *last = dots + (range->below ? 3 : 2);
    return (first[0] || last[0]) && (!first[0] || text_is_number(first, &range->least)) &&
           (!last[0] || text_is_number(last, &range->most));
}
