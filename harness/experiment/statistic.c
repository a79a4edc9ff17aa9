#include "experiment/statistic.h"

#include <glib.h>

static const struct {
    const char *name;
    statistic meaning;
} named_statistics[] = {
    {"mean", {STATISTIC_MEAN, 0}},         {"geomean", {STATISTIC_GEOMETRIC_MEAN, 0}},
    {"median", {STATISTIC_QUANTILE, 0.5}}, {"min", {STATISTIC_MINIMUM, 0}},
    {"max", {STATISTIC_MAXIMUM, 0}},       {"mean_of_ratios", {STATISTIC_MEAN_OF_RATIOS, 0}},
    {"sum", {STATISTIC_SUM, 0}},           {"sd", {STATISTIC_DEVIATION, 0}},
    {"se", {STATISTIC_STANDARD_ERROR, 0}}, {"iqr", {STATISTIC_INTERQUARTILE_RANGE, 0}}};

const char *const average_names[] = {"queries", "maps", "seeds", NULL};

gb_status statistic_parse(const char *text, statistic *result, gb_error *error) {
    for (size_t i = 0; i < G_N_ELEMENTS(named_statistics); i++) {
        if (g_ascii_strcasecmp(text, named_statistics[i].name) == 0) {
            *result = named_statistics[i].meaning;
            return GB_OK;
        }
    }
    if (g_ascii_tolower(text[0]) == 'p' && g_ascii_isdigit(text[1])) {
        char *end = NULL;
        double percent = g_ascii_strtod(text + 1, &end);
        if (*end == '\0' && percent > 0 && percent < 100) {
            *result = (statistic){STATISTIC_QUANTILE, percent / 100};
            return GB_OK;
        }
    }
    return gb_fail(error, GB_BAD_INPUT, "unknown statistic '%s'; use " STATISTIC_NAMES, text);
}

char *statistic_name(statistic named) {
    for (size_t i = 0; i < G_N_ELEMENTS(named_statistics); i++) {
        statistic meaning = named_statistics[i].meaning;
        if (meaning.kind == named.kind && meaning.fraction == named.fraction) {
            return g_strdup(named_statistics[i].name);
        }
    }
    return g_strdup_printf("p%g", named.fraction * 100);
}
