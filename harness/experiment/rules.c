#include "experiment/rules.h"

#include <string.h>

const char *const corner_cutting_names[] = {"never", "one_blocked", "always", NULL};

static void append_scalar(GString *text, const char *value) {
    g_autofree char *line = yaml_to_line(&(yaml_node){.kind = YAML_SCALAR, .text = value});
    g_string_append(text, line);
}

static void describe_movement(GString *text, gb_movement movement) {
    if (gb_is_any_angle(movement)) {
        g_string_append(text, "movement: {any_angle: true}");
        return;
    }
    g_string_append_printf(text, "movement: {connectivity: %d", movement.connectivity);
    if (movement.connectivity == 8) {
        if (movement.diagonal_cost == GB_SQRT2) {
            g_string_append(text, ", diagonal_cost: sqrt2");
        } else {
            g_string_append_printf(text, ", diagonal_cost: %.15g", movement.diagonal_cost);
        }
        g_string_append_printf(text, ", corner_cutting: %s",
                               corner_cutting_names[movement.corner_cutting]);
    }
    g_string_append_c(text, '}');
}

/* Only the letters that differ from the defaults. */
static void describe_terrain(GString *whole, const letter_costs *terrain,
                             const value_costs *values) {
    letter_costs standard = letter_costs_default();
    g_autoptr(GString) text = g_string_new(NULL);
    for (int letter = 0; letter < 256; letter++) {
        double cost = terrain->costs[letter];
        if (cost == standard.costs[letter]) {
            continue;
        }
        g_string_append(text, ", ");
        append_scalar(text, (char[]){(char)letter, '\0'});
        cost_describe(cost, text);
    }
    value_costs_describe(values, text);
    if (text->len > 0) {
        g_string_append_printf(whole, ", terrain: {%s}", text->str + strlen(", "));
    }
}

/* With every option that has a value, in the order of the option table. */
static void describe_cost_model(GString *text, const gb_config *config) {
    const gb_descriptor *descriptor = gb_config_descriptor(config);
    g_string_append_printf(text, ", cost_model: {name: %s", descriptor->name);
    for (const gb_option *option = descriptor->options; option && option->name; option++) {
        size_t count = gb_config_count(config, option->name);
        if (count == 0 || option->type == GB_OPTION_HEURISTIC) {
            continue;
        }
        g_string_append_printf(text, ", %s: %s", option->name, option->is_list ? "[" : "");
        for (size_t i = 0; i < count; i++) {
            g_string_append(text, i ? ", " : "");
            if (option->type == GB_OPTION_NUMBER) {
                g_string_append_printf(text, "%.15g", gb_config_number_at(config, option->name, i));
            } else {
                append_scalar(text, gb_config_text_at(config, option->name, i));
            }
        }
        g_string_append(text, option->is_list ? "]" : "");
    }
    g_string_append_c(text, '}');
}

char *rules_describe(const entry_variant *variant) {
    GString *text = g_string_new("{");
    describe_movement(text, variant->movement);
    describe_terrain(text, variant->terrain, &variant->values);
    describe_cost_model(text, variant->cost_model);
    if (variant->occupancy_cost != DEFAULT_OCCUPANCY_COST) {
        g_string_append_printf(text, ", occupancy_cost: %.15g", variant->occupancy_cost);
    }
    const robot_shape *robot = &variant->robot;
    if (!robot_is_point(robot)) {
        g_string_append_printf(text, ", robot: {radius: %.15g, falloff: %.15g, wall_cost: %.15g}",
                               robot->radius, robot->falloff, robot->wall_cost);
    }
    g_string_append_c(text, '}');
    return g_string_free(text, FALSE);
}

bool rules_are_standard(const entry_variant *variant) {
    letter_costs standard = letter_costs_default();
    for (int letter = 0; letter < 256; letter++) {
        if (variant->terrain->costs[letter] != standard.costs[letter]) {
            return false;
        }
    }
    gb_movement movement = variant->movement;
    return variant->values.count == 0 && variant->values.other == OTHER_REFUSED &&
           movement.connectivity == 8 && movement.diagonal_cost == GB_SQRT2 &&
           movement.corner_cutting == GB_CUT_NEVER && robot_is_point(&variant->robot) &&
           strcmp(gb_config_descriptor(variant->cost_model)->name, "enter") == 0;
}
