#include "plugins/program_messages.h"

#include "plugins/conversation.h"
#include "plugins/program.h"

#include <math.h>

json_t *point_json(gb_point point) {
    return json_pack("[ii]", point.x, point.y);
}

json_t *number_json(double number) {
    bool whole = number == floor(number) && fabs(number) < 0x1p53;
    return whole ? json_integer((json_int_t)number) : json_real(number);
}

static json_t *option_json(const gb_config *config, const gb_option *option) {
    const char *text = gb_config_text(config, option->name);
    if (option->type == GB_OPTION_NUMBER) {
        return number_json(gb_config_number(config, option->name));
    }
    if (option->type == GB_OPTION_FLAG) {
        return json_boolean(gb_config_flag(config, option->name));
    }
    g_autoptr(json_t) spelled =
        option->default_value ? NULL : json_loads(text, JSON_DECODE_ANY, NULL);
    return json_is_number(spelled) || json_is_boolean(spelled) ? json_incref(spelled)
                                                               : json_string(text);
}

json_t *options_json(const gb_config *config) {
    json_t *options = json_object();
    for (const gb_option *option = program_of(config)->options; option->name; option++) {
        if (gb_config_count(config, option->name) > 0) {
            json_object_set_new(options, option->name, option_json(config, option));
        }
    }
    return options;
}

json_t *movement_json(gb_movement movement) {
    static const char *const corners[] = {
        [GB_CUT_NEVER] = "never", [GB_CUT_ONE_BLOCKED] = "one_blocked", [GB_CUT_ALWAYS] = "always"};
    bool any_angle = gb_is_any_angle(movement);
    return json_pack("{si sf ss sb}", "connectivity", any_angle ? 8 : movement.connectivity,
                     "diagonal_cost", movement.diagonal_cost, "corner_cutting",
                     corners[movement.corner_cutting], "any_angle", any_angle);
}

json_t *map_json(const gb_grid *grid, const char *name, uint64_t seed) {
    /* Every language can seed its generator with 31 bits. */
    int short_seed = (int)(seed & INT32_MAX);
    g_autofree char *valid_name = name ? g_utf8_make_valid(name, -1) : NULL;
    return json_pack("{ss? si si so sf sf sb si}", "map", valid_name, "width", grid->width,
                     "height", grid->height, "movement", movement_json(grid->movement),
                     "cheapest_straight", grid->cheapest_straight, "cheapest_diagonal",
                     grid->cheapest_diagonal, "changing", grid->changing, "seed", short_seed);
}
