/* The keys of each generator, with their ranges and defaults. */
#include "problems/generator.h"

static const char *const generator_names[] = {"open", "random", "maze", "rooms", "warehouse", NULL};

#define COMMON_KEYS "generate", "width", "height", "count", "seed"

static const char *const keys[][10] = {
    [GENERATE_OPEN] = {COMMON_KEYS},
    [GENERATE_RANDOM] = {COMMON_KEYS, "density", "shape", "obstacle_size"},
    [GENERATE_MAZE] = {COMMON_KEYS, "corridor", "loops"},
    [GENERATE_ROOMS] = {COMMON_KEYS, "room", "door", "loops"},
    [GENERATE_WAREHOUSE] = {COMMON_KEYS, "shelf_length", "shelf_depth", "aisle", "margin"},
};

typedef struct whole_key {
    const char *name;
    int32_t *value;
    int64_t standard, minimum, maximum;
} whole_key;

static gb_status read_whole_keys(const yaml_node *node, generator *settings, gb_error *error) {
    bool is_maze = settings->kind == GENERATE_MAZE;
    const whole_key table[] = {
        {"width", &settings->width, 100, 1, GB_MAX_SIDE},
        {"height", &settings->height, 100, 1, GB_MAX_SIDE},
        {"count", &settings->count, 1, 1, EXPERIMENT_MAX_PROBLEMS},
        {"obstacle_size", &settings->obstacle_size, 1, 1, GB_MAX_SIDE},
        {is_maze ? "corridor" : "room", &settings->room, is_maze ? 1 : 9, 1, GB_MAX_SIDE},
        {"door", &settings->door, 1, 1, GB_MAX_SIDE},
        {"shelf_length", &settings->shelf_length, 10, 1, GB_MAX_SIDE},
        {"shelf_depth", &settings->shelf_depth, 2, 1, GB_MAX_SIDE},
        {"aisle", &settings->aisle, 2, 1, GB_MAX_SIDE},
        {"margin", &settings->margin, 4, 1, GB_MAX_SIDE},
    };
    for (const whole_key *key = table; key < table + G_N_ELEMENTS(table); key++) {
        int64_t value = key->standard;
        TRY(yaml_integer(yaml_get(node, key->name), key->name, key->minimum, key->maximum, &value,
                         error));
        *key->value = (int32_t)value;
    }
    if (is_maze) {
        settings->door = settings->room;
    }
    return GB_OK;
}

static gb_status check_fit(const yaml_node *node, const generator *settings, gb_error *error) {
    if (settings->door > settings->room) {
        return fail_at(error, yaml_get(node, "door")->where,
                       "a door cannot be wider than the room's %d cells", settings->room);
    }
    if (settings->kind == GENERATE_WAREHOUSE &&
        (settings->width < settings->shelf_length + 2 * settings->margin ||
         settings->height < settings->shelf_depth + 2 * settings->margin)) {
        return fail_at(error, node->where,
                       "no shelf fits inside the margin; make the map larger, or the shelves or "
                       "the margin smaller");
    }
    return GB_OK;
}

gb_status generator_read(const yaml_node *node, uint64_t seed, generator *settings,
                         gb_error *error) {
    static const char *const shapes[] = {"square", "disc", "wall", NULL};
    int kind = 0;
    int shape = SHAPE_SQUARE;
    int64_t own_seed = (int64_t)seed;
    TRY(yaml_choice(yaml_get(node, "generate"), "generator", generator_names, &kind, error));
    TRY(yaml_check_keys(node, "map", keys[kind], error));
    TRY(yaml_choice(yaml_get(node, "shape"), "shape", shapes, &shape, error));
    TRY(yaml_integer(yaml_get(node, "seed"), "seed", 0, INT64_MAX, &own_seed, error));
    *settings = (generator){.kind = (generator_kind)kind,
                            .name = generator_names[kind],
                            .seed = (uint64_t)own_seed,
                            .density = 0.2,
                            .shape = (obstacle_shape)shape,
                            .loops = kind == GENERATE_ROOMS ? 0.6 : 0};
    TRY(yaml_number(yaml_get(node, "density"), "density", 0, 0.95, &settings->density, error));
    TRY(yaml_number(yaml_get(node, "loops"), "loops", 0, 1, &settings->loops, error));
    TRY(read_whole_keys(node, settings, error));
    return check_fit(node, settings, error);
}
