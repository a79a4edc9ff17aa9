#include "analysis/families.h"

#include "experiment/keys.h"

#include <string.h>

/* An algorithm's options: those that may vary within its family, and the others. */
typedef struct member {
    int32_t index;
    const algorithm_entry *entry;
    GPtrArray *varying, *fixed; /* of setting_entry */
    struct member *first;       /* of its family */
    size_t size;                /* of the family, in its first */
} member;

static void member_destroy(void *destroyed) {
    member *self = destroyed;
    g_ptr_array_unref(self->varying);
    g_ptr_array_unref(self->fixed);
    g_free(self);
}

static bool may_vary(family_rule rule, const setting_entry *setting) {
    double number = 0;
    return rule.option
               ? strcmp(setting->name, rule.option) == 0
               : setting->swept && (!rule.numbers_only || text_is_number(setting->value, &number));
}

/* Whether one of the options holds the other, as `heuristic` does `heuristic.count`. */
static bool is_nested_in(const char *inner, const char *outer) {
    return g_str_has_prefix(inner, outer) && inner[strlen(outer)] == '.';
}

static member *member_create(const catalog *contents, int32_t index, family_rule rule) {
    member *self = g_new(member, 1);
    *self = (member){
        index, catalog_algorithm(contents, index), g_ptr_array_new(), g_ptr_array_new(), self, 0};
    for (guint i = 0; i < contents->algorithm_settings->len; i++) {
        setting_entry *setting = &g_array_index(contents->algorithm_settings, setting_entry, i);
        if (setting->owner == index) {
            g_ptr_array_add(may_vary(rule, setting) ? self->varying : self->fixed, setting);
        }
    }
    for (guint v = 0; v < self->varying->len; v++) {
        const char *varying = ((setting_entry *)self->varying->pdata[v])->name;
        for (guint i = self->fixed->len; i-- > 0;) {
            const setting_entry *setting = self->fixed->pdata[i];
            /* A swept heuristic's value spells out its own options. */
            if (is_nested_in(setting->name, varying) ||
                (setting->swept && is_nested_in(varying, setting->name))) {
                g_ptr_array_remove_index(self->fixed, i);
            }
        }
    }
    return self;
}

static const char *value_among(const GPtrArray *settings, const char *name) {
    for (guint i = 0; i < settings->len; i++) {
        const setting_entry *setting = settings->pdata[i];
        if (strcmp(setting->name, name) == 0) {
            return setting->value;
        }
    }
    return NULL;
}

static bool same_settings(const GPtrArray *first, const GPtrArray *second) {
    bool same = first->len == second->len;
    for (guint i = 0; same && i < first->len; i++) {
        const setting_entry *setting = first->pdata[i];
        same = g_strcmp0(value_among(second, setting->name), setting->value) == 0;
    }
    return same;
}

/* A mere copy of a member, under another label, is no setting of it. */
static void join_family(member *self, const GPtrArray *earlier) {
    for (guint i = 0; i < earlier->len; i++) {
        member *other = earlier->pdata[i];
        if (strcmp(other->entry->search, self->entry->search) != 0 ||
            !same_settings(self->fixed, other->fixed)) {
            continue;
        }
        if (same_settings(self->varying, other->varying)) {
            self->first = self;
            break;
        }
        self->first = self->first == self ? other->first : self->first;
    }
    self->first->size++;
}

/* The search's name, with the options in which the family differs from the others of that search.
 */
static char *spelled_name(const member *self, const GPtrArray *members) {
    GString *name = g_string_new(self->entry->search);
    for (guint i = 0; i < self->fixed->len; i++) {
        const setting_entry *setting = self->fixed->pdata[i];
        bool differs = false;
        for (guint m = 0; m < members->len && !differs; m++) {
            const member *rival = members->pdata[m];
            const char *value = value_among(rival->fixed, setting->name);
            differs = strcmp(rival->entry->search, self->entry->search) == 0 && value &&
                      strcmp(value, setting->value) != 0;
        }
        if (differs) {
            g_string_append_printf(name, " %s=%s", setting->name, setting->value);
        }
    }
    return g_string_free(name, FALSE);
}

/* "WA* 1.5" without its weight is "WA*". NULL for a label that only lists the options. */
static char *label_without_values(const member *self) {
    g_autoptr(GString) rest = g_string_new(self->entry->label);
    for (guint i = self->varying->len; i-- > 0;) {
        const char *value = ((setting_entry *)self->varying->pdata[i])->value;
        const char *found = g_strrstr(rest->str, value);
        if (!found || strchr(rest->str, '=')) {
            return NULL;
        }
        g_string_erase(rest, found - rest->str, (gssize)strlen(value));
    }
    g_string_replace(rest, "()", "", 0);
    g_string_replace(rest, "  ", " ", 0);
    return *g_strstrip(rest->str) ? g_strdup(rest->str) : NULL;
}

/* The user's own words name a family, if all its members have them. */
static char *family_name(const member *first, const GPtrArray *members) {
    char *words = label_without_values(first);
    for (guint m = 0; words && m < members->len; m++) {
        const member *other = members->pdata[m];
        g_autofree char *own = other->first == first ? label_without_values(other) : NULL;
        if (other->first == first && g_strcmp0(own, words) != 0) {
            g_clear_pointer(&words, g_free);
        }
    }
    if (words) {
        return words;
    }
    return first->size == 1 ? g_strdup(first->entry->label) : spelled_name(first, members);
}

GPtrArray *family_names(const catalog *contents, const bool *takes_part, family_rule rule) {
    g_autoptr(GPtrArray) members = g_ptr_array_new_with_free_func(member_destroy);
    for (int32_t i = 0; i < (int32_t)contents->algorithms->len; i++) {
        if (takes_part[i]) {
            member *added = member_create(contents, i, rule);
            join_family(added, members);
            g_ptr_array_add(members, added);
        }
    }
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(names, (gint)contents->algorithms->len);
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint m = 0; m < members->len; m++) {
        const member *each = members->pdata[m];
        if (each->first != each) {
            names->pdata[each->index] = g_strdup(names->pdata[each->first->index]);
            continue;
        }
        char *name = family_name(each, members);
        while (g_hash_table_contains(taken, name)) {
            g_autofree char *clashing = name;
            name = g_strdup_printf("%s (%s)", clashing, each->entry->label);
        }
        names->pdata[each->index] = name;
        g_hash_table_add(taken, name);
    }
    return names;
}
