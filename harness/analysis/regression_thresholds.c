#include "analysis/regression_thresholds.h"

#include "store/metrics.h"

#include <math.h>
#include <string.h>

const char *const gated_metric_names[GATED_METRIC_COUNT + 1] = {
    "cost",         "expanded",     "generated", "reopened", "scanned", "peak_open",
    "memory_bytes", "instructions", "time_ns",   "race",     NULL,
};

static const thresholds defaults = {{
    [GATED_COST] = 0,
    [GATED_EXPANDED] = 0,
    [GATED_GENERATED] = INFINITY,
    [GATED_REOPENED] = INFINITY,
    [GATED_SCANNED] = INFINITY,
    [GATED_PEAK_OPEN] = INFINITY,
    [GATED_MEMORY] = 0,
    [GATED_INSTRUCTIONS] = 0.01,
    [GATED_TIME] = INFINITY,
    [GATED_RACE] = 0.05,
}};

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

static gb_status set_threshold(const char *name, const char *text, thresholds *allowed,
                               gb_error *error) {
    for (gated_metric which = 0; which < GATED_METRIC_COUNT; which++) {
        if (strcmp(name, gated_metric_names[which]) == 0) {
            TRY(parse_increase(name, text, &allowed->of[which], error));
            if (which == GATED_RACE && allowed->of[which] == 0) {
                return gb_fail(
                    error, GB_BAD_INPUT,
                    "no timing can rule out a slowdown of 0%%; give race more, such as 5%%");
            }
            return GB_OK;
        }
    }
    return gb_fail_unknown(error, "threshold", name, gated_metric_names, GATED_METRIC_COUNT);
}

static gb_status read_mapping(const yaml_node *node, bool outermost, thresholds *allowed,
                              gb_error *error) {
    const char *known[GATED_METRIC_COUNT + 2] = {NULL};
    memcpy(known, gated_metric_names, sizeof gated_metric_names);
    known[GATED_METRIC_COUNT] = outermost ? "algorithms" : NULL;
    TRY(yaml_check_keys(node, "thresholds", known, error));
    for (const char *const *name = gated_metric_names; *name; name++) {
        const yaml_node *value = yaml_get(node, *name);
        const char *text = NULL;
        TRY(yaml_text(value, *name, &text, error));
        if (value && set_threshold(*name, text, allowed, error) != GB_OK) {
            return locate(error, value->where);
        }
    }
    return GB_OK;
}

gb_status thresholds_read(const yaml_node *node, const char *label, const char *const *overrides,
                          thresholds *allowed, gb_error *error) {
    *allowed = defaults;
    TRY(read_mapping(node, true, allowed, error));
    TRY(read_mapping(yaml_get(yaml_get(node, "algorithms"), label), false, allowed, error));
    for (; overrides && *overrides; overrides++) {
        g_auto(GStrv) parts = g_strsplit(*overrides, "=", 2);
        if (g_strv_length(parts) != 2) {
            return gb_fail(error, GB_BAD_INPUT,
                           "--threshold takes METRIC=VALUE, such as expanded=2%%");
        }
        /* As on every command line, `time` stands for time_ns. */
        const char *name = g_strstrip(parts[0]);
        const metric_info *metric = NULL;
        if (metric_find(NULL, name, &metric, &(gb_error){0}) == GB_OK) {
            name = metric->name;
        }
        TRY(set_threshold(name, g_strstrip(parts[1]), allowed, error));
    }
    return GB_OK;
}

gb_status thresholds_check(const experiment *checked, gb_error *error) {
    thresholds allowed = defaults;
    TRY(read_mapping(checked->thresholds, true, &allowed, error));
    const yaml_node *by_label = yaml_get(checked->thresholds, "algorithms");
    TRY(yaml_check_kind(by_label, "algorithms", YAML_MAPPING, error));
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (size_t i = 0; i < checked->algorithm_count; i++) {
        g_ptr_array_add(known, (void *)checked->algorithms[i].label);
    }
    g_ptr_array_add(known, NULL);
    const char *const *labels = (const char *const *)known->pdata;
    for (size_t i = 0; by_label && i < by_label->count; i++) {
        const yaml_node *key = by_label->keys[i];
        if (!g_strv_contains(labels, key->text)) {
            gb_fail_unknown(error, "label", key->text, labels, checked->algorithm_count);
            return locate(error, key->where);
        }
        TRY(read_mapping(by_label->items[i], false, &allowed, error));
    }
    return GB_OK;
}
