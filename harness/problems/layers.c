#include "problems/layers.h"

#include "base/paths.h"
#include "problems/image.h"
#include "problems/letters.h"
#include "problems/matrix.h"

#include <math.h>

typedef struct layer_reader {
    memory_arena *arena;
    const char *folder;
    const gb_terrain *terrain;
    size_t cell_count;
    GArray *inputs;
    gb_error *error;
} layer_reader;

static gb_status check_size(const layer_reader *self, int32_t width, int32_t height,
                            location where) {
    if (width != self->terrain->width || height != self->terrain->height) {
        return fail_at(self->error, where, "the layer has %d x %d cells, but the map has %d x %d",
                       width, height, self->terrain->width, self->terrain->height);
    }
    return GB_OK;
}

static gb_status read_image_layer(const layer_reader *self, const yaml_node *node, double *values) {
    static const char *const keys[] = {"image", "range", NULL};
    gb_error *error = self->error;
    TRY(yaml_check_keys(node, "layer", keys, error));
    const yaml_node *range = yaml_get(node, "range");
    if (!range || range->kind != YAML_LIST || range->count != 2) {
        return fail_at(error, (range ? range : node)->where,
                       "an image needs the values of white and of black, as in `range: [1, 5]`");
    }
    double white = 0;
    double black = 0;
    TRY(yaml_number(range->items[0], "range", -1e9, 1e9, &white, error));
    TRY(yaml_number(range->items[1], "range", -1e9, 1e9, &black, error));
    const yaml_node *file = yaml_get(node, "image");
    const char *path = NULL;
    g_auto(grey_image) image = {0};
    input_file input = {0};
    TRY(path_read(self->arena, self->folder, file, "image", &path, error));
    TRY(image_read(path, &image, &input, error));
    TRY(check_size(self, image.width, image.height, file->where));
    g_array_append_val(self->inputs, input);
    for (size_t i = 0; i < self->cell_count; i++) {
        double darkness = image_is_see_through(&image, i) ? 0 : 1 - image_shade(&image, i);
        /* Whole thousandths keep the costs that are made from them exact. */
        values[i] = round((white + (black - white) * darkness) * 1000) / 1000;
    }
    return GB_OK;
}

static gb_status read_matrix_layer(const layer_reader *self, const yaml_node *node,
                                   double *values) {
    gb_error *error = self->error;
    TRY(yaml_check_keys(node, "layer", (const char *[]){"matrix", NULL}, error));
    const yaml_node *file = yaml_get(node, "matrix");
    const char *path = NULL;
    matrix read = {0};
    g_autofree double *numbers = NULL;
    input_file input = {0};
    TRY(path_read(self->arena, self->folder, file, "matrix", &path, error));
    TRY(matrix_read_all(&(matrix_source){.path = path,
                                         .least_width = (size_t)self->terrain->width,
                                         .least_height = (size_t)self->terrain->height},
                        &read, &numbers, &input, error));
    TRY(check_size(self, read.width, read.height, file->where));
    g_array_append_val(self->inputs, input);
    for (size_t i = 0; i < self->cell_count; i++) {
        if (!isfinite(numbers[i]) && self->terrain->costs[self->terrain->letters[i]] > 0) {
            return fail_at(error, (location){.file = path},
                           "the cell %zu,%zu is passable, but its number is %g",
                           i % (size_t)read.width, i / (size_t)read.width, numbers[i]);
        }
        values[i] = isfinite(numbers[i]) ? numbers[i] : 0;
    }
    return GB_OK;
}

/* In rows a digit stands for itself, unless `values` says otherwise. */
static gb_status read_letter_values(const yaml_node *node, letter_costs *table, gb_error *error) {
    const yaml_node *otherwise = yaml_get(node, "default");
    const yaml_node *given = yaml_get(node, "values");
    double standard = 0;
    TRY(yaml_number(otherwise, "default", -1e9, 1e9, &standard, error));
    TRY(yaml_check_kind(given, "values", YAML_MAPPING, error));
    for (int letter = 0; letter < 256; letter++) {
        bool is_digit = yaml_get(node, "rows") && g_ascii_isdigit(letter);
        table->known[letter] = is_digit || (otherwise && g_ascii_isgraph(letter));
        table->costs[letter] = is_digit ? letter - '0' : standard;
    }
    for (size_t i = 0; given && i < given->count; i++) {
        uint8_t letter = 0;
        TRY(letter_read(given->keys[i], &letter, error));
        TRY(yaml_number(given->items[i], given->keys[i]->text, -1e9, 1e9, &table->costs[letter],
                        error));
        table->known[letter] = true;
    }
    return GB_OK;
}

static gb_status read_letter_layer(const layer_reader *self, const yaml_node *node,
                                   double *values) {
    static const char *const keys[] = {"rows", "values", "default", "image", "matrix", NULL};
    TRY(yaml_check_keys(node, "layer", keys, self->error));
    const yaml_node *rows = yaml_get(node, "rows");
    if (!rows && !(yaml_get(node, "values") && yaml_get(node, "default"))) {
        return fail_at(
            self->error, node->where,
            "a layer needs 'rows', 'image', 'matrix', or 'values' and 'default' for the map's own "
            "letters");
    }
    letter_costs table;
    TRY(read_letter_values(node, &table, self->error));
    const uint8_t *letters = self->terrain->letters;
    g_autofree uint8_t *own_letters = NULL;
    if (rows) {
        letter_grid grid = {0};
        TRY(letter_grid_from_rows(rows, table.known, "values", &grid, self->error));
        own_letters = grid.letters;
        letters = own_letters;
        TRY(check_size(self, grid.width, grid.height, rows->where));
    }
    for (size_t i = 0; i < self->cell_count; i++) {
        values[i] = table.costs[letters[i]];
    }
    return GB_OK;
}

gb_status layers_load(memory_arena *arena, const yaml_node *node, const char *folder,
                      gb_terrain *terrain, GArray *inputs, gb_error *error) {
    TRY(yaml_check_kind(node, "layers", YAML_MAPPING, error));
    if (!node) {
        return GB_OK;
    }
    size_t cell_count = (size_t)terrain->width * (size_t)terrain->height;
    layer_reader self = {arena, folder, terrain, cell_count, inputs, error};
    size_t own = terrain->layer_count;
    gb_layer *layers = arena_allocate(arena, own + node->count, sizeof *layers);
    for (size_t i = 0; i < own; i++) {
        layers[i] = terrain->layers[i];
    }
    for (size_t i = 0; i < node->count; i++) {
        double *values = arena_keep(arena, g_try_new(double, cell_count));
        if (!values) {
            return fail_map_memory(terrain->width, terrain->height, error);
        }
        const yaml_node *layer = node->items[i];
        TRY(yaml_get(layer, "image")    ? read_image_layer(&self, layer, values)
            : yaml_get(layer, "matrix") ? read_matrix_layer(&self, layer, values)
                                        : read_letter_layer(&self, layer, values));
        layers[own + i] = (gb_layer){node->keys[i]->text, values};
    }
    terrain->layers = layers;
    terrain->layer_count = own + node->count;
    return GB_OK;
}
