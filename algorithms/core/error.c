/* Filling errors, and suggesting the name that was probably meant. */
#include <gridbench/base.h>

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_NAME = 64 };

gb_status gb_fail(gb_error *error, gb_status status, const char *format, ...) {
    if (error) {
        /* An argument may be the message that is being replaced. */
        char message[sizeof error->message];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(message, sizeof message, format, arguments);
        va_end(arguments);
        memcpy(error->message, message, strlen(message) + 1);
        error->location[0] = '\0';
        error->status = status;
    }
    return status;
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, replacements and swaps of neighbours, whatever the letter case. */
static size_t edit_distance(const char *a, const char *b) {
    size_t rows = smaller(strlen(a), LONGEST_NAME);
    size_t columns = smaller(strlen(b), LONGEST_NAME);
    size_t distance[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0) {
                best = smaller(smaller(distance[i - 1][j], distance[i][j - 1]) + 1,
                               distance[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            }
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1])) {
                best = smaller(best, distance[i - 2][j - 2] + 1);
            }
            distance[i][j] = best;
        }
    }
    return distance[rows][columns];
}

gb_status gb_fail_unknown(gb_error *error, const char *what, const char *name,
                          const char *const *known, size_t known_count) {
    const char *nearest = NULL;
    size_t least = strlen(name) / 3 + 2;
    char all[640] = "";
    char rest[40] = "";
    for (size_t i = 0; i < known_count; i++) {
        size_t distance = edit_distance(name, known[i]);
        if (distance < least && distance < strlen(known[i])) {
            least = distance;
            nearest = known[i];
        }
        size_t used = strlen(all);
        if (!rest[0] && used + strlen(", ") + strlen(known[i]) < sizeof all) {
            snprintf(all + used, sizeof all - used, "%s%s", i ? ", " : "", known[i]);
        } else if (!rest[0]) {
            snprintf(rest, sizeof rest, " and %zu more", known_count - i);
        }
    }
    /* The nearest spelling is not always what was meant: tex is latex, and jps+ is jps_plus. */
    for (size_t i = 0; nearest && i < known_count; i++) {
        if (known[i] != nearest &&
            (strstr(known[i], name) || strncmp(known[i], nearest, strlen(nearest)) == 0)) {
            return gb_fail(error, GB_BAD_INPUT, "unknown %s '%.200s'; did you mean '%s' or '%s'?",
                           what, name, nearest, known[i]);
        }
    }
    if (nearest) {
        return gb_fail(error, GB_BAD_INPUT, "unknown %s '%.200s'; did you mean '%s'?", what, name,
                       nearest);
    }
    return gb_fail(error, GB_BAD_INPUT, "unknown %s '%.200s'; %s%s%s", what, name,
                   known_count ? "use one of: " : "there are none", all, rest);
}
