#include "experiment/formula.h"

#include "base/errors.h"

#include <math.h>
#include <muParserDLL.h>

static void formula_destroy(void *destroyed) {
    formula *self = destroyed;
    mupRelease(self->parser);
    g_free(self->inputs);
    g_free(self->values);
    g_free(self);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(formula, formula_destroy)

static gb_status check_name(const catalog *contents, const char *name, gb_error *error) {
    static const char *const columns[] = {"queries", "solved",  "unanswered", "longer",
                                          "maps",    "speedup", "payoff",     NULL};
    if (!g_ascii_isalpha(name[0]) || name[strspn(name, G_CSET_a_2_z G_CSET_DIGITS "_")]) {
        return gb_fail(error, GB_BAD_INPUT,
                       "a name begins with a letter, and has only letters, digits and _");
    }
    const metric_info *known = NULL;
    if (g_strv_contains(columns, name) ||
        (metric_find(contents, name, &known, NULL) == GB_OK && !known->formula)) {
        return gb_fail(error, GB_BAD_INPUT, "a column already has that name; choose another");
    }
    return GB_OK;
}

static bool skip_prefix(const char **name, const char *prefix) {
    bool has_it = g_ascii_strncasecmp(*name, prefix, strlen(prefix)) == 0;
    *name += has_it ? strlen(prefix) : 0;
    return has_it;
}

static gb_status add_input(formula *self, const catalog *contents, const char *name,
                           gb_error *error) {
    formula_input *input = &self->inputs[self->input_count];
    mupDefineVar(self->parser, name, &self->values[self->input_count]);
    input->of_baseline = skip_prefix(&name, "baseline.");
    bool is_mean = skip_prefix(&name, "map.");
    input->of_baseline |= skip_prefix(&name, "baseline.");
    TRY(metric_find(contents, name, &input->metric, error));
    if (metric_is_of_map_means(input->metric)) {
        return gb_fail(error, GB_BAD_INPUT,
                       "'%s' is made of maps' means; write its formula in its place", name);
    }
    if (self->input_count++ > 0 && is_mean != self->of_map_means) {
        return gb_fail(error, GB_BAD_INPUT, "write 'map.' before all of its metrics, or none");
    }
    self->of_map_means = is_mean;
    self->needs_baseline |= input->of_baseline || metric_needs_baseline(input->metric);
    self->is_timed |= metric_is_timed(input->metric);
    self->metric.varies |= input->metric->varies;
    self->metric.of_map &= input->metric->of_map;
    if (input->metric->source != ROWS_PREPARATIONS && !input->metric->of_map) {
        self->metric.source = ROWS_RUNS;
    }
    return GB_OK;
}

static gb_status check_parser(const formula *self, gb_error *error) {
    return mupError(self->parser) ? gb_fail(error, GB_BAD_INPUT, "%s", mupGetErrorMsg(self->parser))
                                  : GB_OK;
}

static gb_status parse(formula *self, const catalog *contents, const char *text, gb_error *error) {
    if (g_regex_match_simple("(?<![<>=!])=(?!=)", text, G_REGEX_RAW, 0)) {
        return gb_fail(error, GB_BAD_INPUT, "write == to compare two values");
    }
    mupDefineNameChars(self->parser, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.");
    mupSetExpr(self->parser, text);
    TRY(check_parser(self, error));
    int count = mupGetExprVarNum(self->parser);
    TRY(check_parser(self, error));
    self->inputs = g_new(formula_input, count);
    self->values = g_new0(double, count);
    for (int i = 0; i < count; i++) {
        const char *name = NULL;
        double *unused = NULL;
        mupGetExprVar(self->parser, (unsigned)i, &name, &unused);
        TRY(add_input(self, contents, name, error));
    }
    int results = 0;
    mupEvalMulti(self->parser, &results);
    TRY(check_parser(self, error));
    if (count == 0 || results != 1) {
        return gb_fail(
            error, GB_BAD_INPUT, "%s",
            count ? "a comma stands only between a function's arguments; write 0.5 for a half"
                  : "the formula uses no metric");
    }
    return GB_OK;
}

gb_status formula_define(catalog *contents, const char *name, const char *text, gb_error *error) {
    g_autofree char *lower = g_ascii_strdown(name, -1);
    g_autofree char *title = g_strdelimit(g_strdup(name), "_", ' ');
    title[0] = g_ascii_toupper(title[0]);
    g_autoptr(formula) self = g_new(formula, 1);
    *self = (formula){.metric = {.name = catalog_keep(contents, lower),
                                 .title = catalog_keep(contents, title),
                                 .source = ROWS_PREPARATIONS,
                                 .of_map = true,
                                 .formula = self},
                      .parser = mupCreate(muBASETYPE_FLOAT)};
    gb_error cause = {0};
    if (check_name(contents, lower, &cause) != GB_OK ||
        parse(self, contents, text, &cause) != GB_OK) {
        return gb_fail(error, GB_BAD_INPUT, "cannot define '%s': %s", name, cause.message);
    }
    if (!contents->defined_metrics) {
        contents->defined_metrics = g_ptr_array_new_with_free_func(formula_destroy);
    }
    g_ptr_array_insert(contents->defined_metrics, 0, g_steal_pointer(&self));
    return GB_OK;
}

gb_status formulas_read(catalog *contents, const yaml_node *root, gb_error *error) {
    const yaml_node *node = yaml_get(root, "define");
    TRY(node ? yaml_check_kind(node, "define", YAML_MAPPING, error) : GB_OK);
    for (size_t i = 0; node && i < node->count; i++) {
        const char *text = NULL;
        TRY(yaml_text(node->items[i], "a formula", &text, error));
        TRY_AT(formula_define(contents, node->keys[i]->text, text, error), error,
               node->items[i]->where);
    }
    return GB_OK;
}

double formula_evaluate(const formula *self) {
    for (size_t i = 0; i < self->input_count; i++) {
        if (isnan(self->values[i])) {
            return NAN;
        }
    }
    double result = mupEval(self->parser);
    return isfinite(result) ? result : NAN;
}
