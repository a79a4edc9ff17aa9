/* The rules of a problem, in every combination of their sweeps. */
#include "base/paths.h"
#include "experiment/reader.h"
#include "experiment/rules.h"

#include <gridbench/smoothing.h>

#include <math.h>
#include <string.h>

const char *const movement_keys[] = {"connectivity", "diagonal_cost", "corner_cutting", "any_angle",
                                     NULL};

typedef struct variant_reader {
    experiment *owner;
    sweep *swept;
    const yaml_node *entry;
    gb_error *error;
} variant_reader;

/* An entry's key replaces the experiment's. A list of alternatives is a sweep too. */
static gb_status pick_key(const variant_reader *self, const char *key, const yaml_node **node) {
    *node = yaml_get(self->entry, key);
    if (!*node) {
        *node = yaml_get(self->owner->root, key);
    }
    return sweep_pick(self->swept, key, node, self->error);
}

static gb_status read_diagonal_cost(const yaml_node *node, double *cost, gb_error *error) {
    if (!node || (node->text && g_ascii_strcasecmp(node->text, "sqrt2") == 0)) {
        return GB_OK;
    }
    if (yaml_number(node, "diagonal_cost", 1, 2, cost, error) != GB_OK ||
        fabs(*cost * 1e6 - round(*cost * 1e6)) > 1e-6) {
        return fail_at(error, node->where,
                       "'diagonal_cost' must be sqrt2, or a number from 1 to 2 with at most six "
                       "decimals");
    }
    return GB_OK;
}

static gb_status read_any_angle(const yaml_node *node, gb_movement *movement, gb_error *error) {
    bool any_angle = false;
    TRY(yaml_flag(node, "any_angle", &any_angle, error));
    if (!any_angle) {
        return GB_OK;
    }
    if (movement->connectivity != 8 || movement->diagonal_cost != GB_SQRT2 ||
        movement->corner_cutting != GB_CUT_NEVER) {
        return fail_at(error, node->where,
                       "'any_angle' is a rule of its own; leave out 'connectivity', "
                       "'diagonal_cost' and 'corner_cutting', or list the rules as alternatives");
    }
    movement->connectivity = GB_ANY_ANGLE;
    return GB_OK;
}

static gb_status read_movement(const variant_reader *self, gb_movement *movement) {
    static const char *const connectivities[] = {"4", "8", NULL};
    gb_error *error = self->error;
    const yaml_node *node = NULL;
    TRY(pick_key(self, "movement", &node));
    TRY(yaml_check_keys(node, "movement", movement_keys, error));
    TRY(sweep_pick_all(self->swept, "", NULL, &node, error));
    int has_diagonals = 1;
    int corners = GB_CUT_NEVER;
    TRY(yaml_choice(yaml_get(node, "connectivity"), "connectivity", connectivities, &has_diagonals,
                    error));
    TRY(yaml_choice(yaml_get(node, "corner_cutting"), "corner_cutting", corner_cutting_names,
                    &corners, error));
    *movement = (gb_movement){has_diagonals ? 8 : 4, GB_SQRT2, (gb_corner_cutting)corners};
    TRY(read_diagonal_cost(yaml_get(node, "diagonal_cost"), &movement->diagonal_cost, error));
    return read_any_angle(yaml_get(node, "any_angle"), movement, error);
}

static gb_status read_letters(const variant_reader *self, letter_costs *table,
                              entry_variant *variant) {
    gb_error *error = self->error;
    const yaml_node *node = NULL;
    TRY(pick_key(self, "terrain", &node));
    if (node && node->kind == YAML_SCALAR) {
        const char *path = NULL;
        TRY(path_read(self->owner->arena, self->owner->folder, node, "cost file", &path, error));
        return cost_file_read(path, table, &variant->cost_file, error);
    }
    TRY(yaml_check_kind(node, "terrain", YAML_MAPPING, error));
    TRY(sweep_pick_all(self->swept, "terrain.", NULL, &node, error));
    return terrain_read(self->owner->arena, node, table, &variant->values, error);
}

/* A table is most of a variant's memory, and most variants have the same. */
static const letter_costs *share_table(experiment *owner, const letter_costs *table) {
    GBytes *bytes = g_bytes_new(table, sizeof *table);
    GBytes *known = g_hash_table_lookup(owner->storage->letter_tables, bytes);
    if (known) {
        g_bytes_unref(bytes);
        return g_bytes_get_data(known, NULL);
    }
    g_hash_table_add(owner->storage->letter_tables, bytes);
    return g_bytes_get_data(bytes, NULL);
}

static gb_status read_terrain(const variant_reader *self, entry_variant *variant) {
    letter_costs table = letter_costs_default();
    TRY(read_letters(self, &table, variant));
    const yaml_node *node = NULL;
    TRY(pick_key(self, "unknown", &node));
    if (node) {
        TRY(letter_cost_read(node, "unknown", &table.costs[LETTER_UNKNOWN], self->error));
        table.known[LETTER_UNKNOWN] = true;
    }
    variant->terrain = share_table(self->owner, &table);
    TRY(pick_key(self, "occupancy_cost", &node));
    variant->occupancy_cost = DEFAULT_OCCUPANCY_COST;
    return yaml_number(node, "occupancy_cost", 1, 1e6, &variant->occupancy_cost, self->error);
}

static gb_status read_robot(const variant_reader *self, robot_shape *robot) {
    const yaml_node *node = NULL;
    TRY(pick_key(self, "robot", &node));
    TRY(sweep_pick_all(self->swept, "robot.", NULL, &node, self->error));
    return robot_shape_read(node, robot, self->error);
}

static gb_status read_cost_model(const variant_reader *self, const gb_config **config) {
    const yaml_node *node = NULL;
    TRY(pick_key(self, "cost_model", &node));
    if (!node) {
        node = yaml_new_scalar(self->owner->arena, "enter", self->entry->where);
    }
    configured read = {0};
    const char *label = NULL;
    TRY(read_config(self->owner, self->swept, "cost_model.", GB_COST_MODEL, node, &read,
                    self->error));
    TRY(fill_label(self->owner, node, &read, &label, self->error));
    sweep_describe(self->swept, "cost_model", label);
    *config = read.config;
    return GB_OK;
}

static gb_status read_smoothing(const variant_reader *self, entry_variant *variant) {
    const yaml_node *node = NULL;
    TRY(pick_key(self, "smoothing", &node));
    if (!node) {
        return GB_OK;
    }
    bool has_options = node->kind == YAML_MAPPING;
    bool wanted = has_options;
    if (!has_options) {
        TRY(yaml_flag(node, "smoothing", &wanted, self->error));
    }
    if (!wanted) {
        return GB_OK;
    }
    configured read = {0};
    TRY(read_options(self->owner, self->swept, "smoothing.", gb_smoothing_descriptor(),
                     has_options ? node : NULL, &read, self->error));
    variant->smoothing = read.config;
    TRY_AT(gb_smoothing_accepts(variant->movement, self->error), self->error, node->where);
    return GB_OK;
}

static bool journey_key_sweeps(const char *key) {
    return !g_strv_contains(journey_list_keys, key);
}

static gb_status read_journey(const variant_reader *self, const yaml_node **journey) {
    TRY(pick_key(self, "journey", journey));
    return sweep_pick_all(self->swept, "", journey_key_sweeps, journey, self->error);
}

static bool generator_key_sweeps(const char *key) {
    return strcmp(key, "count") != 0;
}

static void name_variant(const variant_reader *self, entry_variant *variant) {
    variant->swept = sweep_settings(self->swept, &variant->swept_count);
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < variant->swept_count; i++) {
        g_string_append_printf(text, "%s%s=%s", i ? ", " : "", variant->swept[i].key,
                               variant->swept[i].value);
    }
    variant->text = arena_format(self->owner->arena, "%s", text->str);
}

static gb_status read_seed(const variant_reader *self, const yaml_node *generated, uint64_t *seed) {
    const yaml_node *node = yaml_get(self->owner->root, "seed");
    const yaml_node *of_maps = yaml_get(generated, "seed");
    if (node && node->kind == YAML_LIST && of_maps && of_maps->kind == YAML_LIST) {
        return fail_at(self->error, of_maps->where,
                       "the experiment's seed is swept already; give the generator one, or none");
    }
    int64_t number = (int64_t)self->owner->seed;
    TRY(sweep_pick(self->swept, "seed", &node, self->error));
    TRY(yaml_integer(node, "seed", 0, INT64_MAX, &number, self->error));
    *seed = (uint64_t)number;
    return GB_OK;
}

static gb_status read_variant(const variant_reader *self, const yaml_node *generated,
                              entry_variant *variant) {
    TRY(read_seed(self, generated, &variant->seed));
    if (generated) {
        TRY(sweep_pick_all(self->swept, "", generator_key_sweeps, &generated, self->error));
        TRY(generator_read(generated, variant->seed, &variant->generator, self->error));
    }
    TRY(read_movement(self, &variant->movement));
    TRY(read_terrain(self, variant));
    TRY(read_robot(self, &variant->robot));
    TRY(read_cost_model(self, &variant->cost_model));
    TRY(read_smoothing(self, variant));
    TRY(read_journey(self, &variant->journey));
    if (variant->journey && gb_is_any_angle(variant->movement)) {
        return fail_at(self->error, variant->journey->where,
                       "a journey's agent walks from cell to cell, so it cannot have "
                       "any-angle movement; leave out 'any_angle'");
    }
    TRY(read_query_limits(yaml_get(self->owner->root, "limits"), self->swept, &variant->limits,
                          self->error));
    variant->limits.preparation_ns = self->owner->limits.preparation_ns;
    variant->rules = arena_keep(self->owner->arena, rules_describe(variant));
    name_variant(self, variant);
    return GB_OK;
}

gb_status read_variants(experiment *self, const yaml_node *entry, const yaml_node *generated,
                        const entry_variant **variants, size_t *count, gb_error *error) {
    g_autoptr(sweep) swept = sweep_create(self->arena);
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(entry_variant));
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    variant_reader reader = {self, swept, entry, error};
    do {
        entry_variant variant = {0};
        TRY(read_variant(&reader, generated, &variant));
        if (all->len == MOST_VARIANTS || sweep_least_size(swept) > MOST_VARIANTS) {
            return fail_at(error, entry->where,
                           "the sweeps give this problem more than %d variants; sweep fewer values",
                           MOST_VARIANTS);
        }
        if (++self->storage->variant_count > MOST_VARIANTS_IN_ALL) {
            return fail_at(error, entry->where,
                           "the entries have more than %d variants in all; split the experiment",
                           MOST_VARIANTS_IN_ALL);
        }
        if (!g_hash_table_add(seen, (void *)variant.text)) {
            return fail_at(error, entry->where,
                           "the sweeps give the variant '%s' twice; sweep each value once",
                           variant.text);
        }
        g_array_append_val(all, variant);
    } while (sweep_next(swept));
    *variants = arena_keep_array(self->arena, all, count);
    return GB_OK;
}
