#include "problems/occupancy.h"

#include "base/files.h"
#include "base/paths.h"
#include "problems/image.h"
#include "problems/map_format.h"

#include <math.h>
#include <string.h>

/* What the map savers of ROS write for a cell that no sensor has seen. */
enum { UNMAPPED_GREY = 205 };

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

static gb_status read_keys(memory_arena *arena, const yaml_node *node, const char *folder,
                           occupancy_map *map, gb_error *error) {
    static const char *const modes[] = {"trinary", "scale", "raw", NULL};
    *map = occupancy_map_default(NULL);
    int mode = MODE_TRINARY;
    TRY(yaml_choice(yaml_get(node, "mode"), "mode", modes, &mode, error));
    map->mode = (occupancy_mode)mode;
    TRY(read_negate(yaml_get(node, "negate"), &map->negate, error));
    TRY(yaml_number(yaml_get(node, "free_thresh"), "free_thresh", -1e9, 1e9, &map->free_threshold,
                    error));
    TRY(yaml_number(yaml_get(node, "occupied_thresh"), "occupied_thresh", -1e9, 1e9,
                    &map->occupied_threshold, error));
    TRY(frame_read(node, &map->frame, error));
    return path_read(arena, folder, yaml_get(node, "image"), "image", &map->image, error);
}

gb_status occupancy_map_read(memory_arena *arena, const yaml_node *node, const char *folder,
                             occupancy_map *map, gb_error *error) {
    static const char *const keys[] = {"image",           "mode",       "negate", "free_thresh",
                                       "occupied_thresh", "resolution", "origin", NULL};
    TRY(yaml_check_keys(node, "map", keys, error));
    return read_keys(arena, node, folder, map, error);
}

/* Savers write the image's path as it was on their machine, or from their working folder. */
static const yaml_node *find_image_beside(memory_arena *arena, const yaml_node *root,
                                          const char *path, GPtrArray *warnings) {
    const yaml_node *image = yaml_get(root, "image");
    const char *folder = path_folder(arena, path);
    if (!image->text || g_file_test(path_from(arena, folder, image->text), G_FILE_TEST_EXISTS)) {
        return root;
    }
    g_autofree char *with_slashes = g_strdelimit(g_strdup(image->text), "\\", '/');
    g_autofree char *name = g_path_get_basename(with_slashes);
    if (!g_file_test(path_from(arena, folder, name), G_FILE_TEST_IS_REGULAR)) {
        return root;
    }
    g_ptr_array_add(warnings, g_strdup_printf("%s: there is no image '%s', so the '%s' beside this "
                                              "file is used",
                                              path, image->text, name));
    return yaml_with(arena, root, "image", yaml_new_scalar(arena, name, image->where));
}

/* The saver of ROS 1 writes this for a map that has no orientation. */
static const yaml_node *zero_nan_yaw(memory_arena *arena, const yaml_node *root, const char *path,
                                     GPtrArray *warnings) {
    const yaml_node *origin = yaml_get(root, "origin");
    const yaml_node *yaw =
        origin->kind == YAML_LIST && origin->count == 3 ? origin->items[2] : NULL;
    if (!yaw || !yaw->text || g_ascii_strcasecmp(yaw->text + strspn(yaw->text, "-."), "nan") != 0) {
        return root;
    }
    g_ptr_array_add(warnings, g_strdup_printf("%s: the origin's yaw is %s, and is taken for 0",
                                              path, yaw->text));
    const yaml_node *parts[] = {origin->items[0], origin->items[1],
                                yaml_new_scalar(arena, "0", yaw->where)};
    return yaml_with(arena, root, "origin", yaml_new_list(arena, parts, 3, origin->where));
}

gb_status occupancy_map_read_file(memory_arena *arena, const char *path, occupancy_map *map,
                                  input_file *input, GPtrArray *warnings, gb_error *error) {
    static const char *const required[] = {"image",  "resolution",  "origin",
                                           "negate", "free_thresh", "occupied_thresh"};
    g_autofree char *text = NULL;
    size_t size = 0;
    const yaml_node *root = NULL;
    TRY(yaml_read_text(path, &text, &size, error));
    TRY(yaml_parse(arena, text, size, path, &root, error));
    if (!yaml_get(root, "image") && !yaml_get(root, "resolution")) {
        return fail_map_format(
            path, "YAML that is no ROS map, such as that of MAPF or POGEMA, is not read", error);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(required); i++) {
        if (!yaml_get(root, required[i])) {
            return fail_at(error, root->where, "a ROS map must have the key '%s'; add it",
                           required[i]);
        }
    }
    *input = (input_file){path, "map", hash_bytes(text, size)};
    root = zero_nan_yaw(arena, find_image_beside(arena, root, path, warnings), path, warnings);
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

/* In single precision, since Nav2's rounding decides the greys that lie on a threshold. */
static uint8_t letter_of_grey(const occupancy_map *map, uint8_t grey) {
    if (map->mode == MODE_RAW) {
        return letter_of_value(grey);
    }
    /* Nav2 takes these for free at the threshold that its own saver writes. */
    if (grey == UNMAPPED_GREY && map->mode == MODE_TRINARY && !map->negate &&
        map->frame.resolution > 0 && map->occupied_threshold > 1 - grey / 255.0) {
        return LETTER_UNKNOWN;
    }
    float shade = (float)grey / 255;
    float occupancy = map->negate ? shade : 1 - shade;
    if (occupancy <= (float)map->free_threshold) {
        return LETTER_FREE;
    }
    if (occupancy >= (float)map->occupied_threshold) {
        return LETTER_BLOCKED;
    }
    if (map->mode == MODE_TRINARY) {
        return LETTER_UNKNOWN;
    }
    float span = (float)(map->occupied_threshold - map->free_threshold);
    return letter_of_value(roundf((occupancy - (float)map->free_threshold) / span * 100));
}

static void note_doubts(const occupancy_map *map, GPtrArray *warnings) {
    if (map->mode != MODE_RAW && (fmin(map->free_threshold, map->occupied_threshold) < 0 ||
                                  fmax(map->free_threshold, map->occupied_threshold) > 1)) {
        g_ptr_array_add(warnings,
                        g_strdup_printf("%s: an occupancy is from 0 to 1, but its thresholds are "
                                        "%g and %g; they are applied as in Nav2",
                                        map->image, map->free_threshold, map->occupied_threshold));
    }
}

/* Opening the unknown cells would open grey walls too, so the advice is a threshold. */
static gb_status fail_all_grey(const occupancy_map *map, uint8_t darkest, uint8_t lightest,
                               gb_error *error) {
    double middle = (darkest + lightest) / 2.0 / UINT8_MAX;
    middle = map->negate ? middle : 1 - middle;
    return fail_at(error, (location){.file = map->image},
                   "no pixel is free, since its greys go from %d to %d; to part floor from walls, "
                   "give the map as {image: FILE, free_thresh: %.3f, occupied_thresh: %.3f}",
                   darkest, lightest, middle, middle);
}

gb_status occupancy_map_load(const occupancy_map *map, const double costs[256], letter_grid *grid,
                             input_file *input, GPtrArray *warnings, gb_error *error) {
    g_auto(grey_image) image = {0};
    TRY(image_read(map->image, &image, input, error));
    TRY(letter_grid_create(image.width, image.height, LETTER_UNKNOWN, grid, error));
    uint8_t letters[UINT8_MAX + 1];
    for (int grey = 0; grey <= UINT8_MAX; grey++) {
        letters[grey] = letter_of_grey(map, (uint8_t)grey);
    }
    uint8_t darkest = UINT8_MAX;
    uint8_t lightest = 0;
    bool has_passable = false;
    for (size_t i = 0; i < letter_grid_size(grid); i++) {
        if (map->mode == MODE_RAW || !image_is_see_through(&image, i)) {
            uint8_t grey = image_grey(&image, i);
            grid->letters[i] = letters[grey];
            darkest = MIN(darkest, grey);
            lightest = MAX(lightest, grey);
        }
        has_passable |= costs[grid->letters[i]] > 0;
    }
    if (!has_passable && darkest < lightest && map->mode == MODE_TRINARY &&
        map->frame.resolution == 0) {
        return fail_all_grey(map, darkest, lightest, error);
    }
    note_doubts(map, warnings);
    return GB_OK;
}

void occupancy_set_costs(double full_cost, double costs[256]) {
    for (int value = 1; value < 100; value++) {
        costs[LETTER_OCCUPANCY + value] = round(1000 + (full_cost - 1) * value * 10) / 1000;
    }
}
