/* The `algorithms` list. */
#include "experiment/reader.h"

static gb_status expand(experiment *self, const yaml_node *entry, GArray *all, gb_error *error) {
    g_autoptr(sweep) swept = sweep_create(self->arena);
    size_t before = all->len;
    do {
        configured read = {0};
        TRY(read_config(self, swept, "", GB_SEARCH, entry, &read, error));
        if (all->len == EXPERIMENT_MAX_ALGORITHMS ||
            (double)before + sweep_least_size(swept) > EXPERIMENT_MAX_ALGORITHMS) {
            return fail_at(error, entry->where,
                           "the sweeps give more than %d algorithm configurations; sweep fewer "
                           "values, or split the experiment",
                           EXPERIMENT_MAX_ALGORITHMS);
        }
        algorithm made = {.config = read.config, .where = entry->where};
        TRY(fill_label(self, entry, &read, &made.label, error));
        made.spec = arena_keep(self->arena, yaml_to_line(read.node));
        made.swept = sweep_settings(swept, &made.swept_count);
        TRY(stored_estimates_open(self->storage->estimates, &made, error));
        TRY(place_counters(self, &made, error));
        g_array_append_val(all, made);
    } while (sweep_next(swept));
    return GB_OK;
}

static gb_status check_labels(const algorithm *algorithms, size_t count, gb_error *error) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (const algorithm *next = algorithms; next < algorithms + count; next++) {
        if (g_hash_table_add(seen, (void *)next->label)) {
            continue;
        }
        if (next->swept_count > 0) {
            return fail_at(error, next->where,
                           "two algorithms have the label '%s'; sweep each value once, and name "
                           "the swept options in the label, as in \"{%s}\"",
                           next->label, next->swept[next->swept_count - 1].key);
        }
        return fail_at(error, next->where,
                       "two algorithms have the label '%s'; remove one, or give it another `label`",
                       next->label);
    }
    return GB_OK;
}

gb_status read_algorithms(experiment *self, const yaml_node *list, const algorithm **algorithms,
                          size_t *count, gb_error *error) {
    if (yaml_count(list) == 0) {
        return fail_at(error, list->where, "'algorithms' is empty; name one, such as astar");
    }
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(algorithm));
    for (size_t i = 0; i < yaml_count(list); i++) {
        TRY(expand(self, yaml_item(list, i), all, error));
    }
    *algorithms = arena_keep_array(self->arena, all, count);
    return check_labels(*algorithms, *count, error);
}
