#include "experiment/published_reader.h"

#include <math.h>

/* One end of a range, from either of its two keys. */
static gb_status read_end(const yaml_node *node, const char *closed_key, const char *open_key,
                          quantity kind, double *end, bool *is_open, gb_error *error) {
    const yaml_node *closed = yaml_get(node, closed_key);
    const yaml_node *open = yaml_get(node, open_key);
    if (closed && open) {
        return fail_at(error, open->where, "give either '%s' or '%s'", closed_key, open_key);
    }
    *is_open = open != NULL;
    return read_amount(open ? open : closed, open ? open_key : closed_key, kind, end, error);
}

static gb_status read_range(const yaml_node *node, quantity kind, claimed_range *range,
                            gb_error *error) {
    *range = (claimed_range){-INFINITY, INFINITY, .value = NAN};
    TRY(read_end(node, "at_least", "above", kind, &range->minimum, &range->above, error));
    TRY(read_end(node, "at_most", "below", kind, &range->maximum, &range->below, error));
    const yaml_node *value = yaml_get(node, "value");
    const yaml_node *tolerance = yaml_get(node, "tolerance");
    bool has_bound = isfinite(range->minimum) || isfinite(range->maximum);
    if (has_bound ? value || tolerance : !value || !tolerance) {
        return fail_at(error, node->where,
                       "a claim needs either a bound (at_least, at_most, above, below) or a value "
                       "with a tolerance");
    }
    if (range->minimum > range->maximum ||
        (range->minimum == range->maximum && (range->above || range->below))) {
        return fail_at(error, node->where, "no value lies between this claim's bounds");
    }
    double amount = 0;
    TRY(read_amount(value, "value", kind, &amount, error));
    return read_tolerance(tolerance, kind, amount, range, error);
}

static char *describe(const claim *described) {
    measure shown = described->measure;
    shown.kind = shown.kind == MEASURE_RATIO ? MEASURE_VALUE : shown.kind;
    g_autofree char *title = measure_title(&shown);
    title[0] = g_ascii_tolower(title[0]);
    const char *baseline = described->baseline;
    return g_strdup_printf("%s%s%s: %s", described->algorithm, baseline ? " over " : "",
                           baseline ? baseline : "", title);
}

static gb_status read_claim(const claim_reader *reader, const yaml_node *node, gb_error *error) {
    static const char *const keys[] = {
        "text",  "metric", "statistic", "algorithm", "divided_by", "at_least", "at_most", "above",
        "below", "value",  "tolerance", "where",     "by",         "baseline", "average", NULL};
    claim added = {0};
    const yaml_node *required = NULL;
    TRY(yaml_check_keys(node, "a claim", keys, error));
    TRY(read_measure(reader, node, &added.measure, &added.average, error));
    TRY(yaml_require(node, "algorithm", &required, error));
    TRY(read_label(reader, required, &added.algorithm, error));
    TRY(read_label(reader, yaml_get(node, "baseline"), &added.baseline, error));
    const yaml_node *divisor = yaml_get(node, "divided_by");
    if (divisor && (added.baseline || added.measure.per)) {
        return fail_at(error, divisor->where,
                       "'divided_by' takes a plain metric, and no 'baseline'");
    }
    TRY(read_label(reader, divisor, &added.baseline, error));
    added.measure.kind = divisor ? MEASURE_RATIO : added.measure.kind;
    statistic named = {0};
    TRY(read_statistic(yaml_get(node, "statistic"), &named, error));
    if (added.measure.metric->is_share && named.kind != STATISTIC_MEAN) {
        return fail_at(error, yaml_get(node, "statistic")->where,
                       "'%s' is a share of the queries, and takes no statistic",
                       added.measure.metric->name);
    }
    added.measure.statistic =
        divisor && named.kind == STATISTIC_MEAN_OF_RATIOS ? named : added.measure.statistic;
    TRY(read_range(node, measure_quantity(&added.measure), &added.range, error));
    TRY(read_scope(reader, node, &added.scope, error));
    added.text = arena_keep(reader->set->arena, describe(&added));
    TRY(yaml_text(yaml_get(node, "text"), "text", &added.text, error));
    g_array_append_val(reader->set->claims, added);
    return GB_OK;
}

claim_set *claim_set_create(void) {
    claim_set *self = g_new0(claim_set, 1);
    self->claims = g_array_new(false, false, sizeof(claim));
    self->published = g_array_new(false, false, sizeof(published_table));
    self->arena = arena_create();
    return self;
}

void claim_set_destroy(claim_set *self) {
    if (self) {
        g_array_unref(self->claims);
        g_array_unref(self->published);
        arena_destroy(self->arena);
        g_free(self);
    }
}

gb_status claim_set_read(claim_set *self, const catalog *contents, const yaml_node *root,
                         gb_error *error) {
    const claim_reader *reader = &(claim_reader){.set = self, .contents = contents};
    TRY(read_published(reader, yaml_get(root, "published"), error));
    const yaml_node *claims = yaml_get(root, "claims");
    for (size_t i = 0; i < yaml_count(claims); i++) {
        TRY(read_claim(reader, yaml_item(claims, i), error));
    }
    return GB_OK;
}

static gb_status parse_source(memory_arena *arena, const catalog *contents, const char *path,
                              const yaml_node **root, gb_error *error) {
    const char *text = contents->experiment_text;
    if (!path) {
        return text[0]
                   ? yaml_parse(arena, text, strlen(text), contents->experiment_path, root, error)
                   : GB_OK;
    }
    TRY(yaml_parse_file(arena, path, root, error));
    if (!yaml_get(*root, "published") && !yaml_get(*root, "claims") && !yaml_get(*root, "define")) {
        return fail_at(error, (*root)->where,
                       "there is neither 'claims' nor 'published' nor 'define'");
    }
    return GB_OK;
}

gb_status definitions_load(const catalog *contents, const char *path, gb_error *error) {
    g_autoptr(memory_arena) arena = arena_create();
    int sources = contents->defined_metrics ? 0 : 1 + (path != NULL);
    for (int i = 0; i < sources; i++) {
        const yaml_node *root = NULL;
        TRY(parse_source(arena, contents, i > 0 ? path : NULL, &root, error));
        TRY(formulas_read((catalog *)contents, root, error));
    }
    return GB_OK;
}

gb_status claim_set_load(const catalog *contents, const char *path, claim_set **result,
                         gb_error *error) {
    g_autoptr(claim_set) self = claim_set_create();
    const yaml_node *root = NULL;
    TRY(definitions_load(contents, path, error));
    TRY(parse_source(self->arena, contents, path, &root, error));
    TRY(claim_set_read(self, contents, root, error));
    *result = g_steal_pointer(&self);
    return GB_OK;
}
