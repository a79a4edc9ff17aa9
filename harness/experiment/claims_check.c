/* Finds a mistyped claim or threshold before the run, and not hours later. */
#include "experiment/claim_fields.h"
#include "experiment/reader.h"
#include "experiment/thresholds.h"

static void add_settings(GArray *settings, size_t owner, const setting *given, size_t count,
                         bool swept) {
    for (size_t i = 0; i < count; i++) {
        setting_entry entry = {(int32_t)owner, given[i].key, given[i].value, swept};
        g_array_append_val(settings, entry);
    }
}

/* The names that the results will have. It borrows the experiment's strings. */
static catalog *foresee_catalog(const experiment *checked) {
    catalog *contents = catalog_create();
    for (size_t i = 0; i < checked->algorithm_count; i++) {
        const algorithm *each = &checked->algorithms[i];
        algorithm_entry entry = {.label = each->label};
        g_array_append_val(contents->algorithms, entry);
        add_settings(contents->algorithm_settings, i, each->swept, each->swept_count, true);
    }
    for (size_t i = 0; i < checked->problem_count; i++) {
        const recipe *each = checked->recipes[i];
        problem_entry entry = {.name = each->name,
                               .variant = each->variant->text,
                               .map = each->map_name,
                               .family = each->family};
        g_array_append_val(contents->problems, entry);
        add_settings(contents->problem_settings, i, each->variant->swept,
                     each->variant->swept_count, true);
        add_settings(contents->problem_settings, i, each->entry->tags, each->entry->tag_count,
                     false);
    }
    experiment_list_counters(checked, contents);
    return contents;
}

gb_status claims_check(const experiment *checked, gb_error *error) {
    if (!checked->claims && !checked->published && !checked->thresholds &&
        !yaml_get(checked->root, "define")) {
        return GB_OK;
    }
    g_autoptr(catalog) contents = foresee_catalog(checked);
    g_autoptr(claim_set) set = claim_set_create();
    TRY(thresholds_check(contents, checked->thresholds, error));
    TRY(formulas_read(contents, checked->root, error));
    return claim_set_read(set, contents, checked->root, error);
}
