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
    g_autofree char *title =
        measure_title(&(measure){.metric = described->metric, .statistic = described->statistic});
    title[0] = g_ascii_tolower(title[0]);
    return g_strdup_printf("%s%s%s: %s", described->algorithm,
                           described->divided_by ? " over " : "",
                           described->divided_by ? described->divided_by : "", title);
}

quantity claim_quantity(const claim *self) {
    return self->divided_by ? QUANTITY_RATIO : self->metric->quantity;
}

static gb_status read_claim(const claim_reader *reader, const yaml_node *node, gb_error *error) {
    static const char *const keys[] = {
        "text",  "metric", "statistic", "algorithm", "divided_by", "at_least", "at_most",
        "above", "below",  "value",     "tolerance", "where",      "by",       NULL};
    claim added = {0};
    const yaml_node *required = NULL;
    TRY(yaml_check_keys(node, "a claim", keys, error));
    TRY(yaml_require(node, "metric", &required, error));
    TRY(read_metric(reader, required, &added.metric, error));
    TRY(yaml_require(node, "algorithm", &required, error));
    TRY(read_label(reader, required, &added.algorithm, error));
    TRY(read_label(reader, yaml_get(node, "divided_by"), &added.divided_by, error));
    TRY(read_statistic(yaml_get(node, "statistic"), &added.statistic, error));
    if (added.metric->is_share && added.statistic.kind != STATISTIC_MEAN) {
        return fail_at(error, yaml_get(node, "statistic")->where,
                       "'%s' is a share of the queries, and takes no statistic",
                       added.metric->name);
    }
    TRY(read_range(node, claim_quantity(&added), &added.range, error));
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

static gb_status parse_file(memory_arena *arena, const char *path, const yaml_node **root,
                            gb_error *error) {
    TRY(yaml_parse_file(arena, path, root, error));
    if (!yaml_get(*root, "published") && !yaml_get(*root, "claims")) {
        return fail_at(error, (*root)->where, "there is neither 'claims' nor 'published'");
    }
    return GB_OK;
}

static gb_status load(claim_set *self, const catalog *contents, const char *path, gb_error *error) {
    const yaml_node *root = NULL;
    const char *text = contents->experiment_text;
    if (path) {
        TRY(parse_file(self->arena, path, &root, error));
    } else if (text[0]) {
        TRY(yaml_parse(self->arena, text, strlen(text), contents->experiment_path, &root, error));
    }
    return claim_set_read(self, contents, root, error);
}

gb_status claim_set_load(const catalog *contents, const char *path, claim_set **result,
                         gb_error *error) {
    claim_set *self = claim_set_create();
    gb_status status = load(self, contents, path, error);
    if (status != GB_OK) {
        claim_set_destroy(self);
        return status;
    }
    *result = self;
    return GB_OK;
}
