/* Makes one catalog of several, and refuses files that do not belong in one table. */
#include "store/join.h"

#include "base/errors.h"
#include "store/counters.h"

#include <string.h>

typedef struct joining {
    join *parts; /* those so far, with the one that is being added last */
    join_part *part;
    const catalog *own;
    catalog *contents;
    gb_error *error;
} joining;

static location place_of(const joining *self) {
    return (location){.file = results_path(self->part->file)};
}

const join_part *join_find(const join *self, int32_t problem, int32_t algorithm) {
    for (const join_part *part = self->parts; part < self->parts + self->count; part++) {
        const GArray *own = results_catalog(part->file)->algorithms;
        for (guint i = 0; join_own_problem(part, problem) >= 0 && i < own->len; i++) {
            if (part->algorithms[i] == algorithm) {
                return part;
            }
        }
    }
    return NULL;
}

static void copy_settings(const GArray *from, int32_t owner, GArray *to, int32_t new_owner) {
    size_t count = 0;
    const setting_entry *own = catalog_settings_of(from, owner, &count);
    for (size_t i = 0; i < count; i++) {
        setting_entry entry = own[i];
        entry.owner = new_owner;
        g_array_append_val(to, entry);
    }
}

static bool same_algorithm(const joining *self, int32_t own, int32_t joined) {
    const GArray *settings = self->own->algorithm_settings;
    bool same = strcmp(catalog_algorithm(self->own, own)->search,
                       catalog_algorithm(self->contents, joined)->search) == 0;
    for (guint i = 0; same && i < settings->len; i++) {
        const setting_entry *entry = &g_array_index(settings, setting_entry, i);
        const char *value =
            entry->owner == own
                ? catalog_setting(self->contents->algorithm_settings, joined, entry->name)
                : NULL;
        /* An older release lacks later options. */
        same = !value || strcmp(value, entry->value) == 0;
    }
    return same;
}

static gb_status add_algorithms(const joining *self) {
    for (int32_t i = 0; i < (int32_t)self->own->algorithms->len; i++) {
        const algorithm_entry *entry = catalog_algorithm(self->own, i);
        int32_t place = catalog_find_algorithm(self->contents, entry->label);
        if (place < 0) {
            place = (int32_t)self->contents->algorithms->len;
            g_array_append_vals(self->contents->algorithms, entry, 1);
            copy_settings(self->own->algorithm_settings, i, self->contents->algorithm_settings,
                          place);
        } else if (!same_algorithm(self, i, place)) {
            return fail_at(self->error, place_of(self),
                           "the label '%s' stands for %s here, but for %s in an earlier file; give "
                           "one another `label`",
                           entry->label, entry->spec,
                           catalog_algorithm(self->contents, place)->spec);
        }
        self->part->algorithms[i] = place;
    }
    return GB_OK;
}

static gb_status add_counters(const joining *self) {
    GArray *counters = self->contents->counters;
    for (guint i = 0; i < self->own->counters->len; i++) {
        const counter_entry *entry = &g_array_index(self->own->counters, counter_entry, i);
        guint place = 0;
        while (place < counters->len &&
               strcmp(g_array_index(counters, counter_entry, place).name, entry->name) != 0) {
            place++;
        }
        if (place == MOST_COUNTERS) {
            return fail_at(self->error, place_of(self),
                           "the files have more than %d counters between them; join fewer",
                           MOST_COUNTERS);
        }
        if (place == counters->len) {
            g_array_append_vals(counters, entry, 1);
        }
        self->part->counters[i] = place;
    }
    return GB_OK;
}

static bool same_name(const problem_entry *a, const problem_entry *b) {
    return strcmp(a->name, b->name) == 0 && strcmp(a->variant, b->variant) == 0 &&
           strcmp(a->map, b->map) == 0;
}

/* A problem's name is a path as one experiment wrote it, so another may call it otherwise. */
static bool same_map(const problem_entry *a, const problem_entry *b) {
    return a->map_hash == b->map_hash &&
           (strcmp(a->variant, b->variant) == 0 || !a->variant[0] || !b->variant[0]);
}

/* One of this file's algorithms that an earlier file has on the problem, or -1. */
static int32_t doubled_algorithm(const joining *self, int32_t problem) {
    const join earlier = {self->parts->parts, self->parts->count - 1};
    for (int32_t i = 0; i < (int32_t)self->own->algorithms->len; i++) {
        if (join_find(&earlier, problem, self->part->algorithms[i])) {
            return i;
        }
    }
    return -1;
}

/* The earlier problem that this is, or ought to be; else -1. */
static int32_t find_problem(const joining *self, const problem_entry *entry, GHashTable *by_map) {
    const GArray *namesakes = g_hash_table_lookup(by_map, entry->map);
    int32_t found = -1;
    int32_t under_other_rules = -1;
    for (guint i = 0; namesakes && i < namesakes->len; i++) {
        int32_t place = g_array_index(namesakes, int32_t, i);
        const problem_entry *known = catalog_problem(self->contents, place);
        if (join_own_problem(self->part, place) >= 0) {
            continue;
        }
        if (same_name(entry, known)) {
            return place;
        }
        if (found < 0 && same_map(entry, known) && doubled_algorithm(self, place) < 0) {
            found = problem_identity(entry) == problem_identity(known) ? place : -1;
            under_other_rules =
                strcmp(entry->variant, known->variant) == 0 ? place : under_other_rules;
        }
    }
    return found >= 0 ? found : under_other_rules;
}

static gb_status check_problem(const joining *self, const problem_entry *entry, int32_t place) {
    const problem_entry *known = catalog_problem(self->contents, place);
    if (entry->map_hash != known->map_hash) {
        return fail_at(self->error, place_of(self),
                       "the problem '%s' has another map than in an earlier file; run both on the "
                       "same, or give one another `name`",
                       entry->name);
    }
    if (problem_identity(entry) != problem_identity(known)) {
        return fail_at(
            self->error, place_of(self),
            "the problem '%s' has other rules than in an earlier file: %s %s against %s %s",
            entry->name, entry->rules, entry->journey, known->rules, known->journey);
    }
    int32_t doubled = doubled_algorithm(self, place);
    if (doubled >= 0) {
        return fail_at(
            self->error, place_of(self),
            "an earlier file also has '%s' on the problem '%s'; give one another "
            "`label`. For shards use 'merge', and for two builds 'compare' or a trend plot",
            catalog_algorithm(self->own, doubled)->label, entry->name);
    }
    return GB_OK;
}

/* Appends to `added` those that the earlier files lack. */
static gb_status add_tags(const joining *self, int32_t own, int32_t place, GArray *added) {
    size_t count = 0;
    const setting_entry *tags = catalog_settings_of(self->own->problem_settings, own, &count);
    for (size_t i = 0; i < count; i++) {
        setting_entry tag = tags[i];
        if (tag.swept) {
            continue;
        }
        const char *value = catalog_setting(self->contents->problem_settings, place, tag.name);
        if (value && strcmp(value, tag.value) != 0) {
            return fail_at(self->error, place_of(self),
                           "the problem '%s' has the tag %s: %s, but %s in an earlier file",
                           catalog_problem(self->own, own)->name, tag.name, tag.value, value);
        }
        tag.owner = place;
        g_array_append_vals(added, &tag, value ? 0 : 1);
    }
    return GB_OK;
}

/* From a map's name to a GArray of its problems. */
static GHashTable *index_by_map(const catalog *contents) {
    GHashTable *by_map =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
    for (int32_t i = 0; i < (int32_t)contents->problems->len; i++) {
        const char *map = catalog_problem(contents, i)->map;
        if (!g_hash_table_contains(by_map, map)) {
            g_hash_table_insert(by_map, (void *)map, g_array_new(FALSE, FALSE, sizeof(int32_t)));
        }
        g_array_append_val(g_hash_table_lookup(by_map, map), i);
    }
    return by_map;
}

static int compare_owners(const void *first, const void *second) {
    return ((const setting_entry *)first)->owner - ((const setting_entry *)second)->owner;
}

static gb_status add_problems(const joining *self) {
    g_autoptr(GArray) tags = g_array_new(FALSE, FALSE, sizeof(setting_entry));
    g_autoptr(GHashTable) by_map = index_by_map(self->contents);
    GArray *own_problems = self->part->own_problems;
    for (const int32_t none = -1; own_problems->len < self->contents->problems->len;) {
        g_array_append_val(own_problems, none);
    }
    for (int32_t i = 0; i < (int32_t)self->own->problems->len; i++) {
        const problem_entry *entry = catalog_problem(self->own, i);
        int32_t place = find_problem(self, entry, by_map);
        if (place >= 0) {
            TRY(check_problem(self, entry, place));
            TRY(add_tags(self, i, place, tags));
            g_array_index(own_problems, int32_t, place) = i;
        } else {
            copy_settings(self->own->problem_settings, i, self->contents->problem_settings,
                          (int32_t)self->contents->problems->len);
            g_array_append_vals(self->contents->problems, entry, 1);
            g_array_append_val(own_problems, i);
        }
    }
    g_array_append_vals(self->contents->problem_settings, tags->data, tags->len);
    g_array_sort(self->contents->problem_settings, compare_owners);
    return GB_OK;
}

/* The experiment, with its claims, and the seed are the first file's. */
static void copy_attributes(const catalog *first, catalog *contents) {
    for (size_t i = 0; i < catalog_attributes.column_count; i++) {
        const stored_column *column = &catalog_attributes.columns[i];
        memcpy((char *)contents + column->offset, (const char *)first + column->offset,
               column->size);
    }
    contents->experiment_text = first->experiment_text;
    g_array_append_vals(contents->shards, first->shards->data, first->shards->len);
}

gb_status join_open(join *self, const char *const *paths, catalog *contents, gb_error *error) {
    *self = (join){.parts = g_new0(join_part, g_strv_length((char **)paths))};
    for (; *paths; paths++) {
        join_part *part = &self->parts[self->count];
        TRY(results_open(*paths, &part->file, error));
        const catalog *own = results_catalog(part->file);
        part->own_problems = g_array_new(FALSE, FALSE, sizeof(int32_t));
        part->algorithms = g_new0(int32_t, own->algorithms->len);
        if (self->count++ == 0) {
            copy_attributes(own, contents);
        }
        contents->partial |= catalog_lacks_rows(own);
        contents->separate_processes = MIN(contents->separate_processes, own->separate_processes);
        contents->repetitions = own->repetitions == contents->repetitions ? own->repetitions : 0;
        const joining adding = {self, part, own, contents, error};
        TRY(add_algorithms(&adding));
        TRY(add_counters(&adding));
        TRY(add_problems(&adding));
    }
    catalog_restore_counters(contents);
    return GB_OK;
}

void join_clear(join *self) {
    for (size_t i = 0; i < self->count; i++) {
        results_close(self->parts[i].file);
        g_array_unref(self->parts[i].own_problems);
        g_free(self->parts[i].algorithms);
    }
    g_free(self->parts);
}
