#include "experiment/claim_fields.h"

#include <math.h>

gb_status read_label(const claim_reader *reader, const yaml_node *node, const char **label,
                     gb_error *error) {
    if (!node) {
        return GB_OK;
    }
    TRY(yaml_text(node, "an algorithm's label", label, error));
    int32_t index = 0;
    TRY_AT(algorithm_find(reader->contents, *label, &index, error), error, node->where);
    return GB_OK;
}

gb_status read_measure(const claim_reader *reader, const yaml_node *fields, measure *result,
                       average_unit *average, gb_error *error) {
    const yaml_node *metric = NULL;
    const char *name = NULL;
    statistic general = {0};
    int unit = 0;
    TRY(yaml_require(fields, "metric", &metric, error));
    TRY(yaml_text(metric, "metric", &name, error));
    TRY(read_statistic(yaml_get(fields, "statistic"), &general, error));
    TRY(yaml_choice(yaml_get(fields, "average"), "average", average_names, &unit, error));
    *average = (average_unit)unit;
    bool may_lack = is_listed_as_not_run(reader, name);
    if (measure_parse(reader->contents, name, general, result, may_lack ? NULL : error) != GB_OK) {
        result->metric = NULL;
        return may_lack ? GB_OK : locate(error, metric->where);
    }
    if (uses_baseline(result) && !yaml_get(fields, "baseline")) {
        return fail_at(error, metric->where,
                       "'%s' is against another algorithm; name that as 'baseline'", name);
    }
    return GB_OK;
}

gb_status read_statistic(const yaml_node *node, statistic *result, gb_error *error) {
    const char *name = NULL;
    TRY(yaml_text(node, "statistic", &name, error));
    return !node || statistic_parse(name, result, error) == GB_OK ? GB_OK
                                                                  : locate(error, node->where);
}

bool is_listed_as_not_run(const claim_reader *reader, const char *name) {
    for (size_t i = 0; i < yaml_count(reader->not_run); i++) {
        if (g_strcmp0(yaml_item(reader->not_run, i)->text, name) == 0) {
            return true;
        }
    }
    return false;
}

static gb_status read_where(const claim_reader *reader, const yaml_node *node, claim_scope *scope,
                            gb_error *error) {
    TRY(yaml_check_kind(node, "where", YAML_MAPPING, error));
    size_t count = 0;
    for (size_t i = 0; i < node->count; i++) {
        count += yaml_count(node->items[i]);
    }
    condition *conditions = arena_keep(reader->set->arena, g_new0(condition, count + 1));
    scope->where = conditions;
    for (size_t i = 0; i < node->count; i++) {
        const char *key = node->keys[i]->text;
        if (yaml_count(node->items[i]) == 0) {
            return fail_at(error, node->items[i]->where, "'%s' needs at least one value", key);
        }
        for (size_t j = 0; j < yaml_count(node->items[i]); j++) {
            condition *added = &conditions[scope->where_count++];
            added->key = key;
            TRY(yaml_text(yaml_item(node->items[i], j), key, &added->value, error));
            group_key known;
            TRY_AT(is_listed_as_not_run(reader, added->value)
                       ? group_key_find(reader->contents, key, &known, error)
                       : condition_check(reader->contents, *added, error),
                   error, yaml_item(node->items[i], j)->where);
        }
    }
    return GB_OK;
}

gb_status read_scope(const claim_reader *reader, const yaml_node *mapping, claim_scope *scope,
                     gb_error *error) {
    const yaml_node *where = yaml_get(mapping, "where");
    const yaml_node *by = yaml_get(mapping, "by");
    if (by) {
        const char **names = arena_keep(reader->set->arena, g_new0(char *, yaml_count(by) + 1));
        scope->by = names;
        for (size_t i = 0; i < yaml_count(by); i++) {
            TRY(yaml_text(yaml_item(by, i), "by", &names[i], error));
            group_key key;
            if (!group_key_is_none(names[i]) &&
                group_key_find_binned(reader->contents, names[i], &key, error) != GB_OK) {
                return locate(error, by->where);
            }
        }
    }
    return where ? read_where(reader, where, scope, error) : GB_OK;
}

static bool parse_plain_amount(const char *text, double *amount) {
    char *end = NULL;
    *amount = g_ascii_strtod(text, &end);
    if (end == text) {
        return false;
    }
    const char *rest = end + strspn(end, " ");
    double divisor = 1;
    if (strcmp(rest, "%") == 0) {
        divisor = 100;
    } else if (*rest && g_ascii_strcasecmp(rest, "x") != 0 &&
               (*rest != '/' || !text_is_number(rest + 1, &divisor))) {
        return false;
    }
    *amount /= divisor;
    return isfinite(*amount) && *amount >= 0;
}

gb_status read_amount(const yaml_node *node, const char *what, quantity kind, double *amount,
                      gb_error *error) {
    if (!node) {
        return GB_OK;
    }
    const char *text = NULL;
    TRY(yaml_text(node, what, &text, error));
    bool is_bare = text_is_number(text, amount);
    if (kind == QUANTITY_TIME && is_bare) {
        return fail_at(error, node->where, "'%s' is a time and needs a unit, such as %sms", what,
                       text);
    }
    if (kind == QUANTITY_FRACTION && is_bare && *amount >= 1) {
        return fail_at(error, node->where, "'%s' is a percentage; write %s%% or %g%%", what, text,
                       100 * *amount);
    }
    if (kind == QUANTITY_TIME || (kind == QUANTITY_BYTES && !is_bare)) {
        int64_t whole = 0;
        TRY(kind == QUANTITY_TIME ? yaml_duration(node, what, &whole, error)
                                  : yaml_bytes(node, what, &whole, error));
        *amount = (double)whole;
        return GB_OK;
    }
    if (!parse_plain_amount(text, amount)) {
        return fail_at(error, node->where,
                       "'%s' must be a number that is not negative, such as 0.25, 25%% or 1/4, "
                       "not '%s'",
                       what, text);
    }
    return GB_OK;
}

gb_status read_tolerance(const yaml_node *node, quantity kind, double value, claimed_range *range,
                         gb_error *error) {
    if (!node) {
        return GB_OK;
    }
    bool is_relative = kind != QUANTITY_FRACTION && node->text && g_str_has_suffix(node->text, "%");
    double tolerance = 0;
    TRY(read_amount(node, "tolerance", is_relative ? QUANTITY_FRACTION : kind, &tolerance, error));
    tolerance *= is_relative ? value : 1;
    *range = (claimed_range){value - tolerance, value + tolerance, .value = value};
    return GB_OK;
}
