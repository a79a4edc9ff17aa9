/* The mapping `terrain`, whose keys are letters, numbers and `other`. */
#include "problems/matrix_map.h"
#include "problems/sheet.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

int value_compare(double one, double other) {
    return isunordered(one, other) ? !!isnan(one) - !!isnan(other) : (one > other) - (one < other);
}

static int compare_named(const void *one, const void *other) {
    return value_compare(((const value_cost *)one)->value, ((const value_cost *)other)->value);
}

/* YAML writes .inf and .nan. */
static bool key_is_number(const char *key, double *value) {
    key += key[0] == '.' && g_ascii_isalpha(key[1]);
    return sheet_number(&(sheet){0}, (word){.text = key, .length = (int)strlen(key)}, value);
}

static gb_status read_other(const yaml_node *node, value_costs *values, gb_error *error) {
    if (node->text && g_ascii_strcasecmp(node->text, "cost") == 0) {
        values->other = OTHER_OWN_COST;
        return GB_OK;
    }
    values->other = OTHER_FIXED;
    if (letter_cost_read(node, "other", &values->other_cost, error) != GB_OK) {
        return fail_at(error, node->where,
                       "'other' must be a positive number, `free`, `blocked`, or `cost` for each "
                       "number's own");
    }
    return GB_OK;
}

gb_status terrain_read(memory_arena *arena, const yaml_node *node, letter_costs *letters,
                       value_costs *values, gb_error *error) {
    value_cost *named = node ? arena_allocate(arena, node->count, sizeof *named) : NULL;
    *values = (value_costs){.named = named};
    for (size_t i = 0; node && i < node->count; i++) {
        const yaml_node *key = node->keys[i];
        if (g_ascii_strcasecmp(key->text, "other") == 0) {
            TRY(read_other(node->items[i], values, error));
            continue;
        }
        value_cost entry = {0};
        uint8_t letter = 0;
        if (key_is_number(key->text, &entry.value)) {
            letter = value_digit(entry.value);
        } else {
            TRY(letter_read(key, &letter, error));
        }
        TRY(letter_cost_read(node->items[i], key->text, &entry.cost, error));
        if (letter) {
            letters->costs[letter] = entry.cost;
            letters->known[letter] = true;
        } else {
            named[values->count++] = entry;
        }
    }
    if (named) {
        qsort(named, values->count, sizeof *named, compare_named);
    }
    return GB_OK;
}

void cost_describe(double cost, GString *text) {
    if (cost > 0) {
        g_string_append_printf(text, ": %.15g", cost);
    } else {
        g_string_append(text, ": blocked");
    }
}

void value_costs_describe(const value_costs *values, GString *text) {
    for (size_t i = 0; i < values->count; i++) {
        g_string_append_printf(text, ", %.15g", values->named[i].value);
        cost_describe(values->named[i].cost, text);
    }
    if (values->other == OTHER_OWN_COST) {
        g_string_append(text, ", other: cost");
    } else if (values->other == OTHER_FIXED) {
        cost_describe(values->other_cost, g_string_append(text, ", other"));
    }
}
