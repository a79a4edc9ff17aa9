/* The registry, and the checks that a descriptor must pass to enter it. */
#include <gridbench/registry.h>

#include "builtins.h"

#include <stdlib.h>
#include <string.h>

typedef union any_descriptor {
    gb_descriptor info;
    gb_search search;
    gb_heuristic heuristic;
    gb_cost_model cost_model;
} any_descriptor;

struct gb_registry {
    any_descriptor **entries;
    size_t count;
};

const char *gb_kind_name(gb_kind kind) {
    static const char *const names[] = {"search", "heuristic", "cost model"};
    return names[kind];
}

static bool is_name(const char *name) {
    return name && *name && !name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_")];
}

static const char *missing_function(const any_descriptor *entry) {
    const gb_heuristic *heuristic = &entry->heuristic;
    switch (entry->info.kind) {
    case GB_SEARCH:
        if (entry->search.guarantee == GB_WITHIN_FACTOR && !entry->search.bound) {
            return "bound, the factor that it guarantees";
        }
        return entry->search.find ? NULL : "find";
    case GB_HEURISTIC:
        if (heuristic->prepare_goal && heuristic->prepare_query) {
            return "only one of prepare_goal and prepare_query";
        }
        return !!heuristic->estimate + !!heuristic->exact + !!heuristic->formula == 1
                   ? NULL
                   : "exactly one of estimate, exact and formula";
    default:
        return entry->cost_model.bounds && entry->cost_model.price ? NULL : "bounds and price";
    }
}

static gb_status check_option(const gb_descriptor *descriptor, const gb_option *option,
                              gb_error *error) {
    if (!is_name(option->name) || strcmp(option->name, "name") == 0 ||
        strcmp(option->name, "label") == 0 ||
        gb_option_find(descriptor, option->name, NULL) != option) {
        return gb_fail(error, GB_BAD_INPUT,
                       "'%s' cannot have an option '%s': the name is reserved, repeated, or not "
                       "made of lower-case letters, digits and underscores",
                       descriptor->name, option->name);
    }
    if (!option->summary || (unsigned)option->type > GB_OPTION_HEURISTIC ||
        (option->type == GB_OPTION_CHOICE && !option->choices)) {
        return gb_fail(error, GB_BAD_INPUT,
                       "option '%s' of '%s' lacks its summary, type or choices", option->name,
                       descriptor->name);
    }
    if (!option->default_value) {
        return GB_OK;
    }
    gb_config *trial = gb_config_create(descriptor);
    gb_error cause = {.message = "out of memory"};
    gb_status status =
        trial ? gb_config_set(trial, option->name, option->default_value, &cause) : GB_NO_MEMORY;
    gb_config_destroy(trial);
    return status == GB_OK ? GB_OK
                           : gb_fail(error, status, "a default of '%s' is not valid: %s",
                                     descriptor->name, cause.message);
}

static gb_status check_counter(const gb_search *search, const gb_counter *counter,
                               gb_error *error) {
    const char *name = search->info.name;
    if (counter - search->counters == GB_MAX_COUNTERS) {
        return gb_fail(error, GB_BAD_INPUT, "'%s' can have at most %d counters", name,
                       GB_MAX_COUNTERS);
    }
    const gb_counter *first = search->counters;
    while (strcmp(first->name, counter->name) != 0) {
        first++;
    }
    if (!is_name(counter->name) || first != counter) {
        return gb_fail(error, GB_BAD_INPUT,
                       "'%s' cannot have a counter '%s': the name is repeated, or not made of "
                       "lower-case letters, digits and underscores",
                       name, counter->name);
    }
    if (!counter->summary || (unsigned)counter->fold > GB_FOLD_MAX ||
        (unsigned)counter->better > GB_NEITHER_IS_BETTER) {
        return gb_fail(error, GB_BAD_INPUT,
                       "counter '%s' of '%s' lacks its summary, or a valid fold or better",
                       counter->name, name);
    }
    if (!counter->only_with) {
        return GB_OK;
    }
    const gb_option *flag = gb_option_find(&search->info, counter->only_with, NULL);
    return flag && flag->type == GB_OPTION_FLAG
               ? GB_OK
               : gb_fail(error, GB_BAD_INPUT,
                         "counter '%s' of '%s' is only_with '%s', which is no flag of that search",
                         counter->name, name, counter->only_with);
}

static gb_status check(const gb_registry *registry, const any_descriptor *entry, gb_error *error) {
    const gb_descriptor *info = &entry->info;
    if (!is_name(info->name) || !info->summary || (unsigned)info->kind > GB_COST_MODEL) {
        return gb_fail(
            error, GB_BAD_INPUT,
            "'%s' needs a kind, a summary, and a name made of lower-case letters, digits "
            "and underscores",
            info->name ? info->name : "");
    }
    for (size_t i = 0; i < registry->count; i++) {
        const gb_descriptor *other = &registry->entries[i]->info;
        if (strcmp(other->name, info->name) == 0) {
            return gb_fail(error, GB_BAD_INPUT, "the name '%s' is taken by a %s; choose another",
                           info->name, gb_kind_name(other->kind));
        }
    }
    const char *missing = missing_function(entry);
    if (missing) {
        return gb_fail(error, GB_BAD_INPUT, "the %s '%s' must give %s", gb_kind_name(info->kind),
                       info->name, missing);
    }
    gb_status status = GB_OK;
    for (const gb_option *option = info->options; option && option->name && !status; option++) {
        status = check_option(info, option, error);
    }
    const gb_counter *counter = info->kind == GB_SEARCH ? entry->search.counters : NULL;
    for (; counter && counter->name && !status; counter++) {
        status = check_counter(&entry->search, counter, error);
    }
    return status;
}

gb_status gb_registry_add(gb_registry *registry, const gb_descriptor *descriptor, gb_error *error) {
    if (descriptor->abi_version != GB_ABI_VERSION) {
        return gb_fail(error, GB_BAD_INPUT,
                       "built for plugin ABI version %u, but this gridbench has version %d; "
                       "rebuild it with this gridbench's headers",
                       descriptor->abi_version, GB_ABI_VERSION);
    }
    any_descriptor copy = {.info = *descriptor};
    static const size_t sizes[] = {sizeof(gb_search), sizeof(gb_heuristic), sizeof(gb_cost_model)};
    if ((unsigned)descriptor->kind <= GB_COST_MODEL) {
        memcpy(&copy, descriptor, sizes[descriptor->kind]);
    }
    gb_status status = check(registry, &copy, error);
    if (status != GB_OK) {
        return status;
    }
    any_descriptor **entries = realloc(registry->entries, (registry->count + 1) * sizeof *entries);
    if (entries) {
        registry->entries = entries;
        entries[registry->count] = malloc(sizeof copy);
    }
    if (!entries || !entries[registry->count]) {
        return gb_fail(error, GB_NO_MEMORY, "out of memory");
    }
    *entries[registry->count++] = copy;
    return GB_OK;
}

gb_registry *gb_registry_create(void) {
    gb_registry *registry = calloc(1, sizeof *registry);
    for (size_t i = 0; registry && gb_builtins[i]; i++) {
        if (gb_registry_add(registry, gb_builtins[i], NULL) != GB_OK) {
            gb_registry_destroy(registry);
            return NULL;
        }
    }
    return registry;
}

void gb_registry_destroy(gb_registry *registry) {
    if (!registry) {
        return;
    }
    for (size_t i = 0; i < registry->count; i++) {
        free(registry->entries[i]);
    }
    free(registry->entries);
    free(registry);
}

size_t gb_registry_count(const gb_registry *registry) {
    return registry->count;
}

const gb_descriptor *gb_registry_at(const gb_registry *registry, size_t index) {
    return &registry->entries[index]->info;
}

const gb_descriptor *gb_registry_find(const gb_registry *registry, gb_kind kind, const char *name,
                                      gb_error *error) {
    const char *names[256];
    size_t count = 0;
    for (size_t i = 0; i < registry->count; i++) {
        const gb_descriptor *entry = &registry->entries[i]->info;
        if (strcmp(entry->name, name) == 0) {
            if (entry->kind == kind) {
                return entry;
            }
            gb_fail(error, GB_BAD_INPUT, "'%s' is a %s, not a %s", name, gb_kind_name(entry->kind),
                    gb_kind_name(kind));
            return NULL;
        }
        if (entry->kind == kind && count < sizeof names / sizeof *names) {
            names[count++] = entry->name;
        }
    }
    gb_fail_unknown(error, gb_kind_name(kind), name, names, count);
    return NULL;
}
