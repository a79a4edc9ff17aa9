#include "experiment/measure.h"

#include "base/errors.h"

static const char *const key_endings[] = {"", "_ratio", "_speedup"};

statistic statistic_for(const metric_info *metric, statistic general) {
    return metric->is_share ? (statistic){STATISTIC_MEAN, 0} : general;
}

gb_status measure_parse(const catalog *contents, const char *text, statistic general,
                        measure *result, gb_error *error) {
    const char *colon = strchr(text, ':');
    g_autofree char *name = g_ascii_strdown(text, colon ? colon - text : -1);
    *result = (measure){0};
    for (measure_kind kind = MEASURE_RATIO; kind <= MEASURE_SPEEDUP; kind++) {
        if (result->kind == MEASURE_VALUE && g_str_has_suffix(name, key_endings[kind])) {
            name[strlen(name) - strlen(key_endings[kind])] = '\0';
            result->kind = kind;
        }
    }
    if (strcmp(name, "speedup") == 0) {
        *result = (measure){.metric = metric_named("time_ns"), .kind = MEASURE_SPEEDUP};
    } else {
        TRY(metric_find(contents, name, &result->metric, error));
    }
    result->statistic = statistic_for(result->metric, general);
    return colon ? statistic_parse(colon + 1, &result->statistic, error) : GB_OK;
}

quantity measure_quantity(const measure *self) {
    return self->kind == MEASURE_VALUE ? self->metric->quantity : QUANTITY_RATIO;
}

static bool is_plain_speedup(const measure *self) {
    return self->kind == MEASURE_SPEEDUP && metric_is(self->metric, "time_ns");
}

char *measure_key(const measure *self) {
    GString *key = g_string_new("speedup");
    if (!is_plain_speedup(self)) {
        g_string_printf(key, "%s%s", self->metric->name, key_endings[self->kind]);
    }
    if (self->statistic.kind != STATISTIC_MEAN) {
        g_autofree char *name = statistic_name(self->statistic);
        g_string_append_printf(key, "_%s", name);
    }
    return g_string_free(key, false);
}

char *measure_title(const measure *self) {
    static const char *const endings[] = {"", " ratio", " speed-up"};
    GString *title = g_string_new("Speed-up");
    if (!is_plain_speedup(self)) {
        g_string_printf(title, "%s%s", self->metric->title, endings[self->kind]);
    }
    if (self->statistic.kind != STATISTIC_MEAN) {
        g_autofree char *name = statistic_name(self->statistic);
        title->str[0] = g_ascii_tolower(title->str[0]);
        g_string_prepend(g_string_prepend_c(title, ' '), name);
        title->str[0] = g_ascii_toupper(title->str[0]);
    }
    return g_string_free(title, false);
}
