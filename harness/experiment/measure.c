#include "experiment/measure.h"

#include "base/errors.h"

static const struct {
    const char *key, *title;
} endings[] = {[MEASURE_VALUE] = {"", ""},
               [MEASURE_RATIO] = {"_ratio", " ratio"},
               [MEASURE_SPEEDUP] = {"_speedup", " speed-up"},
               [MEASURE_SAVING] = {"_saving", " saving"},
               [MEASURE_WINS] = {"_wins", " wins"},
               [MEASURE_LOSSES] = {"_losses", " losses"},
               [MEASURE_P_VALUE] = {"_p", " p-value"}};

statistic statistic_for(const metric_info *metric, statistic general) {
    return metric->is_share ? (statistic){STATISTIC_MEAN, 0} : general;
}

/* Spoils `name`. */
static gb_status parse_name(const catalog *contents, char *name, measure *result, gb_error *error) {
    char *slash = strchr(name, '/');
    if (slash) {
        *slash = '\0';
        TRY(metric_find(contents, g_strstrip(slash + 1), &result->per, error));
        TRY(metric_find(contents, g_strstrip(name), &result->metric, error));
        return metric_is_of_map_means(result->metric) || metric_is_of_map_means(result->per)
                   ? gb_fail(error, GB_BAD_INPUT,
                             "divide maps' means inside the formula that defines them")
                   : GB_OK;
    }
    if (metric_find(contents, name, &result->metric, NULL) == GB_OK) {
        return GB_OK;
    }
    if (strcmp(name, "speedup") == 0 || strcmp(name, "payoff") == 0) {
        result->kind = strcmp(name, "speedup") == 0 ? MEASURE_SPEEDUP : MEASURE_PAYOFF;
        result->metric = metric_named("time_ns");
        return GB_OK;
    }
    for (measure_kind kind = MEASURE_RATIO; kind <= MEASURE_P_VALUE; kind++) {
        if (result->kind == MEASURE_VALUE && g_str_has_suffix(name, endings[kind].key)) {
            name[strlen(name) - strlen(endings[kind].key)] = '\0';
            result->kind = kind;
        }
    }
    return metric_find(contents, name, &result->metric, error);
}

gb_status measure_parse(const catalog *contents, const char *text, statistic general,
                        measure *result, gb_error *error) {
    const char *colon = strchr(text, ':');
    g_autofree char *name = g_ascii_strdown(text, colon ? colon - text : -1);
    *result = (measure){0};
    TRY(parse_name(contents, name, result, error));
    if (result->kind >= MEASURE_WINS) {
        return colon ? gb_fail(error, GB_BAD_INPUT, "'%.*s' takes no statistic",
                               (int)(colon - text), text)
                     : GB_OK;
    }
    result->statistic = statistic_for(result->metric, general);
    if (colon) {
        TRY(statistic_parse(colon + 1, &result->statistic, error));
    }
    /* A ratio of sums is that of the means, and a plain value has only one mean. */
    bool is_divided = measure_is_ratio(result) || result->per;
    if (result->statistic.kind == (is_divided ? STATISTIC_SUM : STATISTIC_MEAN_OF_RATIOS)) {
        result->statistic.kind = STATISTIC_MEAN;
    }
    return GB_OK;
}

quantity measure_quantity(const measure *self) {
    if (measure_is_ratio(self)) {
        return self->kind == MEASURE_SAVING ? QUANTITY_FRACTION : QUANTITY_RATIO;
    }
    quantity own = self->metric->quantity;
    bool loses_unit = self->per && (self->per->quantity == QUANTITY_TIME ||
                                    self->per->quantity == QUANTITY_BYTES);
    bool counts = self->metric->is_share && self->statistic.kind == STATISTIC_SUM;
    return self->kind != MEASURE_VALUE || loses_unit || counts ? QUANTITY_NUMBER : own;
}

bool measure_has_interval(const measure *self) {
    return self->kind < MEASURE_WINS && !statistic_is_extreme(self->statistic) &&
           !statistic_is_spread(self->statistic) && !self->metric->of_map;
}

int measure_direction(const measure *self) {
    if (measure_is_count(self)) {
        return self->kind == MEASURE_WINS ? BETTER_HIGHER : BETTER_LOWER;
    }
    if (self->kind >= MEASURE_P_VALUE || statistic_is_spread(self->statistic) ||
        (self->per && self->per->quantity == QUANTITY_TIME)) {
        return BETTER_NEITHER;
    }
    return self->kind >= MEASURE_SPEEDUP ? -self->metric->better : self->metric->better;
}

static bool is_plain_speedup(const measure *self) {
    return self->kind == MEASURE_SPEEDUP && metric_is(self->metric, "time_ns");
}

char *measure_key(const measure *self) {
    if (self->kind == MEASURE_PAYOFF) {
        return g_strdup("payoff");
    }
    GString *key = g_string_new("speedup");
    if (!is_plain_speedup(self)) {
        g_string_printf(key, "%s%s", self->metric->name, endings[self->kind].key);
    }
    if (self->per) {
        g_string_append_printf(key, "_per_%s", self->per->name);
    }
    if (self->statistic.kind != STATISTIC_MEAN) {
        g_autofree char *name = statistic_name(self->statistic);
        g_string_append_printf(key, "_%s", name);
    }
    return g_string_free(key, false);
}

char *measure_title(const measure *self) {
    if (self->kind == MEASURE_PAYOFF) {
        return g_strdup("Pays off after");
    }
    GString *title = g_string_new("Speed-up");
    if (!is_plain_speedup(self)) {
        g_string_printf(title, "%s%s", self->metric->title, endings[self->kind].title);
    }
    if (self->per) {
        g_string_append_printf(title, " per %c%s", g_ascii_tolower(self->per->title[0]),
                               self->per->title + 1);
    }
    statistic_kind kind = self->statistic.kind;
    if (kind == STATISTIC_MEAN_OF_RATIOS) {
        g_string_append(title, ", mean of ratios");
    } else if (kind != STATISTIC_MEAN) {
        g_autofree char *lower = statistic_name(self->statistic);
        g_autofree char *name =
            statistic_is_spread(self->statistic) ? g_ascii_strup(lower, -1) : g_strdup(lower);
        title->str[0] = g_ascii_tolower(title->str[0]);
        g_string_prepend(title, kind >= STATISTIC_SUM ? " of " : " ");
        g_string_prepend(title, name);
        title->str[0] = g_ascii_toupper(title->str[0]);
    }
    return g_string_free(title, false);
}
