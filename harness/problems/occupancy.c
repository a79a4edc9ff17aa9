#include "problems/occupancy.h"

#include "base/files.h"
#include "base/paths.h"
#include "problems/image.h"

#include <math.h>

occupancy_map occupancy_map_default(const char *image) {
    return (occupancy_map){.image = image, .free_threshold = 0.196, .occupied_threshold = 0.65};
}

static gb_status read_negate(const yaml_node *node, bool *negate, gb_error *error) {
    int64_t number = 0;
    gb_error ignored;
    if (yaml_integer(node, "negate", INT64_MIN, INT64_MAX, &number, &ignored) == GB_OK) {
        *negate = number != 0;
        return GB_OK;
    }
    return yaml_flag(node, "negate", negate, error);
}

static gb_status read_keys(yaml_arena *arena, const yaml_node *node, const char *folder,
                           occupancy_map *map, gb_error *error) {
    static const char *const modes[] = {"trinary", "scale", "raw", NULL};
    *map = occupancy_map_default(NULL);
    int mode = MODE_TRINARY;
    TRY(yaml_choice(yaml_get(node, "mode"), "mode", modes, &mode, error));
    map->mode = (occupancy_mode)mode;
    TRY(read_negate(yaml_get(node, "negate"), &map->negate, error));
    TRY(yaml_number(yaml_get(node, "free_thresh"), "free_thresh", 0, 1, &map->free_threshold,
                    error));
    TRY(yaml_number(yaml_get(node, "occupied_thresh"), "occupied_thresh", 0, 1,
                    &map->occupied_threshold, error));
    TRY(frame_read(node, &map->frame, error));
    return path_read(arena, folder, yaml_get(node, "image"), "image", &map->image, error);
}

gb_status occupancy_map_read(yaml_arena *arena, const yaml_node *node, const char *folder,
                             occupancy_map *map, gb_error *error) {
    static const char *const keys[] = {"image",           "mode",       "negate", "free_thresh",
                                       "occupied_thresh", "resolution", "origin", NULL};
    TRY(yaml_check_keys(node, "map", keys, error));
    return read_keys(arena, node, folder, map, error);
}

gb_status occupancy_map_read_file(yaml_arena *arena, const char *path, occupancy_map *map,
                                  input_file *input, gb_error *error) {
    static const char *const required[] = {"image",  "resolution",  "origin",
                                           "negate", "free_thresh", "occupied_thresh"};
    g_autofree char *text = NULL;
    size_t size = 0;
    const yaml_node *root = NULL;
    TRY(yaml_read_text(path, &text, &size, error));
    TRY(yaml_parse(arena, text, size, path, &root, error));
    for (size_t i = 0; i < G_N_ELEMENTS(required); i++) {
        if (!yaml_get(root, required[i])) {
            return fail_at(error, root->where, "a ROS map must have the key '%s'; add it",
                           required[i]);
        }
    }
    *input = (input_file){path, "map", hash_bytes(text, size)};
    return read_keys(arena, root, path_folder(arena, path), map, error);
}

static uint8_t letter_of_value(double value) {
    if (value > 100) {
        return LETTER_UNKNOWN;
    }
    if (value == 0 || value == 100) {
        return value == 0 ? LETTER_FREE : LETTER_BLOCKED;
    }
    return (uint8_t)(LETTER_OCCUPANCY + value);
}

static uint8_t letter_of_level(const occupancy_map *map, uint32_t level, uint32_t white) {
    if (map->mode == MODE_RAW) {
        return letter_of_value(round(255.0 * level / white));
    }
    double occupancy = (double)(map->negate ? level : white - level) / white;
    if (occupancy <= map->free_threshold) {
        return LETTER_FREE;
    }
    if (occupancy >= map->occupied_threshold) {
        return LETTER_BLOCKED;
    }
    if (map->mode == MODE_TRINARY) {
        return LETTER_UNKNOWN;
    }
    double span = map->occupied_threshold - map->free_threshold;
    return letter_of_value(round((occupancy - map->free_threshold) / span * 100));
}

gb_status occupancy_map_load(const occupancy_map *map, letter_grid *grid, input_file *input,
                             gb_error *error) {
    g_auto(grey_image) image = {0};
    TRY(image_read(map->image, &image, input, error));
    TRY(letter_grid_create(image.width, image.height, LETTER_UNKNOWN, grid, error));
    uint8_t letters[UINT16_MAX + 1];
    for (uint32_t level = 0; level <= image.white; level++) {
        letters[level] = letter_of_level(map, level, image.white);
    }
    bool uses_alpha = image.see_through && map->mode != MODE_RAW;
    for (size_t i = 0; i < letter_grid_size(grid); i++) {
        if (!uses_alpha || !image.see_through[i]) {
            grid->letters[i] = letters[image.levels[i]];
        }
    }
    return GB_OK;
}

void occupancy_set_costs(double full_cost, double costs[256]) {
    for (int value = 1; value < 100; value++) {
        costs[LETTER_OCCUPANCY + value] = round(1000 + (full_cost - 1) * value * 10) / 1000;
    }
}
