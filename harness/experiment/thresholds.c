#include "experiment/thresholds.h"

#include "experiment/keys.h"

#include <math.h>
#include <string.h>

static const char race_name[] = "race";
static const double default_for_race = 0.05;

bool gated_figures_equal(const gated_figure *one, const gated_figure *other) {
    return metric_is(one->metric, other->metric->name) &&
           one->has_statistic == other->has_statistic &&
           one->statistic.kind == other->statistic.kind &&
           one->statistic.fraction == other->statistic.fraction;
}

char *gated_figure_name(const gated_figure *figure) {
    g_autofree char *name = figure->has_statistic ? statistic_name(figure->statistic) : NULL;
    return g_strjoin(":", figure->metric->name, name, NULL);
}

/* A bare 5 or 0.05 is refused: each could mean 5%, and a gate that is wrong by 100x is useless. */
static gb_status parse_increase(const char *name, const char *text, double *increase,
                                gb_error *error) {
    if (g_ascii_strcasecmp(text, "off") == 0) {
        *increase = INFINITY;
        return GB_OK;
    }
    char *end = NULL;
    double percent = g_ascii_strtod(text, &end);
    const char *unit = end + strspn(end, " ");
    bool has_unit = strcmp(unit, "%") == 0 || (percent == 0 && *unit == '\0');
    if (end == text || !has_unit || !isfinite(percent) || percent < 0) {
        return gb_fail(error, GB_BAD_INPUT,
                       "the threshold of %s is '%s'; write a percentage such as 5%%, or off", name,
                       text);
    }
    *increase = percent / 100;
    return GB_OK;
}

static gb_status parse_figure(const catalog *contents, const char *name, gated_figure *figure,
                              gb_error *error) {
    g_auto(GStrv) parts = g_strsplit(name, ":", 2);
    *figure = (gated_figure){.has_statistic = parts[0] && parts[1]};
    TRY(metric_find(contents, parts[0] ? g_strstrip(parts[0]) : "", &figure->metric, error));
    if (figure->metric->source != ROWS_RUNS && figure->metric->source != ROWS_PREPARATIONS) {
        return gb_fail(error, GB_BAD_INPUT,
                       "%s takes no threshold; the gate judges the metrics of runs and of "
                       "preparations, and a journey's run has the sums of its plans",
                       figure->metric->name);
    }
    return figure->has_statistic ? statistic_parse(g_strstrip(parts[1]), &figure->statistic, error)
                                 : GB_OK;
}

typedef struct threshold_reader {
    const catalog *contents;
    GArray *list; /* NULL if only `race` is wanted */
    double race;
} threshold_reader;

static gb_status set_threshold(threshold_reader *reader, const char *name, const char *text,
                               threshold_origin origin, gb_error *error) {
    if (g_ascii_strcasecmp(name, race_name) == 0) {
        TRY(parse_increase(name, text, &reader->race, error));
        return reader->race > 0 ? GB_OK
                                : gb_fail(error, GB_BAD_INPUT,
                                          "no timing can rule out a slowdown of 0%%; give race "
                                          "more, such as 5%%");
    }
    if (!reader->list) {
        return GB_OK;
    }
    threshold added = {.origin = origin};
    TRY(parse_figure(reader->contents, name, &added.figure, error));
    TRY(parse_increase(name, text, &added.allowed, error));
    for (guint i = 0; i < reader->list->len; i++) {
        if (gated_figures_equal(&g_array_index(reader->list, threshold, i).figure, &added.figure)) {
            g_array_index(reader->list, threshold, i) = added;
            return GB_OK;
        }
    }
    g_array_append_val(reader->list, added);
    return GB_OK;
}

static gb_status read_mapping(threshold_reader *reader, const yaml_node *node,
                              threshold_origin origin, gb_error *error) {
    TRY(yaml_check_kind(node, "thresholds", YAML_MAPPING, error));
    for (size_t i = 0; node && i < node->count; i++) {
        const yaml_node *key = node->keys[i];
        if (origin == THRESHOLD_FOR_ALL && strcmp(key->text, "algorithms") == 0) {
            continue;
        }
        gated_figure figure;
        bool is_metric = reader->list && g_ascii_strcasecmp(key->text, race_name) != 0;
        if (is_metric && parse_figure(reader->contents, key->text, &figure, error) != GB_OK) {
            return locate(error, key->where);
        }
        const char *text = "";
        TRY(yaml_text(node->items[i], key->text, &text, error));
        TRY_AT(set_threshold(reader, key->text, text, origin, error), error, node->items[i]->where);
    }
    return GB_OK;
}

static gb_status read_sources(threshold_reader *reader, threshold_sources sources,
                              const char *label, gb_error *error) {
    TRY(read_mapping(reader, sources.node, THRESHOLD_FOR_ALL, error));
    TRY(read_mapping(reader, yaml_get(yaml_get(sources.node, "algorithms"), label),
                     THRESHOLD_FOR_ALGORITHM, error));
    for (const char *const *override = sources.overrides; override && *override; override++) {
        g_auto(GStrv) parts = g_strsplit(*override, "=", 2);
        if (g_strv_length(parts) != 2) {
            return gb_fail(error, GB_BAD_INPUT,
                           "--threshold takes METRIC=VALUE, such as expanded=2%%");
        }
        TRY(set_threshold(reader, g_strstrip(parts[0]), g_strstrip(parts[1]), THRESHOLD_FOR_ALL,
                          error));
    }
    return GB_OK;
}

gb_status thresholds_read(const catalog *contents, threshold_sources sources, const char *label,
                          GArray *list, gb_error *error) {
    threshold_reader reader = {contents, list, default_for_race};
    g_autoptr(GPtrArray) metrics = metrics_list(contents);
    for (guint i = 0; i < metrics->len; i++) {
        const metric_info *metric = metrics->pdata[i];
        if (metric->threshold) {
            TRY(set_threshold(&reader, metric->name, metric->threshold, THRESHOLD_DEFAULT, error));
        }
    }
    return read_sources(&reader, sources, label, error);
}

gb_status race_threshold_read(threshold_sources sources, const char *label, double *allowed,
                              gb_error *error) {
    threshold_reader reader = {.race = default_for_race};
    TRY(read_sources(&reader, sources, label, error));
    *allowed = reader.race;
    return GB_OK;
}

gb_status thresholds_check(const catalog *foreseen, const yaml_node *node, gb_error *error) {
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(threshold));
    threshold_reader reader = {foreseen, list, default_for_race};
    TRY(read_mapping(&reader, node, THRESHOLD_FOR_ALL, error));
    const yaml_node *by_label = yaml_get(node, "algorithms");
    TRY(yaml_check_kind(by_label, "algorithms", YAML_MAPPING, error));
    for (size_t i = 0; by_label && i < by_label->count; i++) {
        const yaml_node *key = by_label->keys[i];
        int32_t index = 0;
        TRY_AT(algorithm_find(foreseen, key->text, &index, error), error, key->where);
        TRY(read_mapping(&reader, by_label->items[i], THRESHOLD_FOR_ALGORITHM, error));
    }
    return GB_OK;
}
