#include "experiment/keys.h"

#include "base/errors.h"

#include <math.h>
#include <string.h>

const char *const fixed_key_names[KEY_PROBLEM_SETTING] = {"problem", "variant", "map", "family",
                                                          "bucket"};

/* A setting such as movement.connectivity may be named by its last part. */
static bool setting_has_name(const char *full_name, const char *name) {
    size_t before = strlen(full_name) - MIN(strlen(name), strlen(full_name));
    return strcmp(full_name + before, name) == 0 && (before == 0 || full_name[before - 1] == '.');
}

static void list_settings(const GArray *settings, key_kind kind, bool swept, GArray *keys) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < settings->len; i++) {
        const setting_entry *entry = &g_array_index(settings, setting_entry, i);
        if ((entry->swept != 0) == swept && g_hash_table_add(seen, (void *)entry->name)) {
            group_key key = {.kind = kind, .name = entry->name};
            g_array_append_val(keys, key);
        }
    }
}

GPtrArray *swept_problem_settings(const catalog *contents) {
    g_autoptr(GArray) keys = g_array_new(false, false, sizeof(group_key));
    list_settings(contents->problem_settings, KEY_PROBLEM_SETTING, true, keys);
    GPtrArray *names = g_ptr_array_new();
    for (guint i = 0; i < keys->len; i++) {
        const char *name = g_array_index(keys, group_key, i).name;
        if (!g_str_equal(name, "seed")) {
            g_ptr_array_add(names, (void *)name);
        }
    }
    return names;
}

bool has_seeds(const catalog *contents) {
    return catalog_setting(contents->problem_settings, 0, "seed") != NULL;
}

/* In the order in which they win a name: what was swept comes before what was not. */
static GArray *list_keys(const catalog *contents) {
    GArray *keys = g_array_new(false, false, sizeof(group_key));
    for (key_kind kind = 0; kind < KEY_PROBLEM_SETTING; kind++) {
        group_key key = {.kind = kind, .name = fixed_key_names[kind]};
        g_array_append_val(keys, key);
    }
    list_settings(contents->problem_settings, KEY_PROBLEM_SETTING, true, keys);
    list_settings(contents->algorithm_settings, KEY_ALGORITHM_SETTING, true, keys);
    list_settings(contents->problem_settings, KEY_PROBLEM_SETTING, false, keys);
    list_settings(contents->algorithm_settings, KEY_ALGORITHM_SETTING, false, keys);
    return keys;
}

gb_status group_key_find(const catalog *contents, const char *name, group_key *key,
                         gb_error *error) {
    g_autoptr(GArray) keys = list_keys(contents);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    const group_key *found = NULL;
    const group_key *rival = NULL;
    for (size_t i = 0; i < keys->len; i++) {
        const group_key *known = &g_array_index(keys, group_key, i);
        if (g_ascii_strcasecmp(known->name, name) == 0) {
            *key = *known;
            return GB_OK;
        }
        if (g_ptr_array_find_with_equal_func(names, known->name, g_str_equal, NULL)) {
            continue;
        }
        g_ptr_array_add(names, (void *)known->name);
        if (setting_has_name(known->name, name)) {
            rival = found;
            found = known;
        }
    }
    const metric_info *metric = NULL;
    if (!found && metric_find(contents, name, &metric, NULL) == GB_OK) {
        *key = (group_key){.kind = KEY_METRIC, .name = metric->name, .metric = metric};
        return GB_OK;
    }
    if (!found) {
        return gb_fail_unknown(error, "key", name, (const char **)names->pdata, names->len);
    }
    if (rival) {
        return gb_fail(error, GB_BAD_INPUT, "'%s' may be %s or %s; write it in full", name,
                       rival->name, found->name);
    }
    *key = *found;
    return GB_OK;
}

const char *group_key_value(const catalog *contents, group_key key, int32_t problem,
                            int32_t algorithm) {
    const char *value = NULL;
    switch (key.kind) {
    case KEY_PROBLEM:
        return catalog_problem(contents, problem)->name;
    case KEY_VARIANT:
        return catalog_problem(contents, problem)->variant;
    case KEY_MAP:
        return catalog_problem(contents, problem)->map;
    case KEY_FAMILY:
        return catalog_problem(contents, problem)->family;
    case KEY_PROBLEM_SETTING:
        value = catalog_setting(contents->problem_settings, problem, key.name);
        break;
    case KEY_ALGORITHM_SETTING:
        value = catalog_setting(contents->algorithm_settings, algorithm, key.name);
        break;
    case KEY_BUCKET:
    case KEY_METRIC:
        break;
    }
    return value ? value : "";
}

static const GArray *owners_of(const catalog *contents, group_key key) {
    return key.kind == KEY_ALGORITHM_SETTING ? contents->algorithms : contents->problems;
}

gb_status group_key_find_binned(const catalog *contents, const char *name, group_key *key,
                                gb_error *error) {
    const char *colon = strchr(name, ':');
    g_autofree char *plain = g_strndup(name, strcspn(name, ":"));
    TRY(group_key_find(contents, plain, key, error));
    if (!colon) {
        return GB_OK;
    }
    if (!text_is_number(colon + 1, &key->bin_width) || key->bin_width <= 0 ||
        !isfinite(key->bin_width)) {
        return gb_fail(error, GB_BAD_INPUT,
                       "the bins of '%s' need a width above 0, as in bucket:100", name);
    }
    key->is_whole = !key->metric && key->bin_width == floor(key->bin_width);
    for (int32_t i = 0; i < (int32_t)owners_of(contents, *key)->len; i++) {
        const char *value = group_key_value(contents, *key, i, i);
        double number = 0;
        if (value[0] && !text_is_number(value, &number)) {
            return gb_fail(error, GB_BAD_INPUT, "%s cannot be binned, since '%s' is no number",
                           key->name, value);
        }
        key->is_whole &= number == floor(number);
    }
    return GB_OK;
}

char *group_key_bin(group_key key, const char *value) {
    const double rounding = 1e-9; /* 0.3 / 0.1 is just below 3 */
    double number = 0;
    if (key.bin_width == 0 || !text_is_number(value, &number)) {
        return g_strdup(value);
    }
    double least = floor(number / key.bin_width + rounding) * key.bin_width;
    return g_strdup_printf("%.12g..%s%.12g", least, key.is_whole ? "" : "<",
                           least + key.bin_width - key.is_whole);
}

double group_key_order(const char *value) {
    number_range range;
    if (text_is_range(value, &range) || text_is_number(value, &range.least)) {
        return range.least;
    }
    return INFINITY;
}

/* A generator names its problems NAME-0, NAME-1 and so on. */
static bool is_generated_from(const char *name, const char *value) {
    if (!g_str_has_prefix(value, name)) {
        return false;
    }
    const char *rest = value + strlen(name);
    return rest[0] == '-' && rest[1] && rest[1 + strspn(rest + 1, "0123456789")] == '\0';
}

static bool matches(key_kind kind, const char *wanted, const char *value) {
    double wanted_number = 0;
    double number = 0;
    if (text_is_number(wanted, &wanted_number) && text_is_number(value, &number)) {
        return wanted_number == number;
    }
    number_range range;
    if (text_is_range(wanted, &range) && text_is_number(value, &number)) {
        return range_holds(range, number);
    }
    return strcmp(wanted, value) == 0 || g_pattern_match_simple(wanted, value) ||
           (kind == KEY_PROBLEM && is_generated_from(wanted, value));
}

bool filters_pass(const filter *filters, size_t count) {
    for (const filter *each = filters; each < filters + count; each++) {
        bool passes = !each->value || matches(each->key.kind, each->wanted.value, each->value) !=
                                          each->wanted.excludes;
        for (const filter *other = filters;
             !passes && !each->wanted.excludes && other < filters + count; other++) {
            passes = !other->wanted.excludes && g_str_equal(other->key.name, each->key.name) &&
                     matches(each->key.kind, other->wanted.value, each->value);
        }
        if (!passes) {
            return false;
        }
    }
    return true;
}

bool problem_passes(const catalog *contents, const condition *where, size_t count,
                    int32_t problem) {
    g_autofree filter *filters = g_new0(filter, count + 1);
    for (size_t i = 0; i < count; i++) {
        filters[i].wanted = where[i];
        group_key_find(contents, where[i].key, &filters[i].key, NULL);
        if (filters[i].key.kind < KEY_BUCKET || filters[i].key.kind == KEY_PROBLEM_SETTING) {
            filters[i].value = group_key_value(contents, filters[i].key, problem, 0);
        }
    }
    return filters_pass(filters, count);
}

gb_status condition_check(const catalog *contents, condition wanted, gb_error *error) {
    group_key key = {0};
    TRY(group_key_find(contents, wanted.key, &key, error));
    if (key.kind == KEY_BUCKET || key.kind == KEY_METRIC) {
        return GB_OK;
    }
    const GArray *owners = owners_of(contents, key);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    for (int32_t i = 0; i < (int32_t)owners->len; i++) {
        const char *value = group_key_value(contents, key, i, i);
        if (matches(key.kind, wanted.value, value)) {
            return GB_OK;
        }
        if (g_hash_table_add(seen, (void *)value)) {
            g_ptr_array_add(values, (void *)value);
        }
    }
    return gb_fail_unknown(error, key.name, wanted.value, (const char **)values->pdata,
                           values->len);
}

gb_status algorithm_find(const catalog *contents, const char *label, int32_t *index,
                         gb_error *error) {
    *index = catalog_find_algorithm(contents, label);
    if (*index >= 0) {
        return GB_OK;
    }
    g_autofree const char **labels = g_new(const char *, contents->algorithms->len);
    for (int32_t i = 0; i < (int32_t)contents->algorithms->len; i++) {
        labels[i] = catalog_algorithm(contents, i)->label;
    }
    return gb_fail_unknown(error, "algorithm", label, labels, contents->algorithms->len);
}
