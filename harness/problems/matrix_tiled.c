/* A layer of tiles from the JSON of the map editor Tiled. */
#include "problems/letters.h"
#include "problems/map_format.h"
#include "problems/matrix.h"

#include <jansson.h>
#include <string.h>

static const char *text_of(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static void list_tile_layers(const json_t *group, GPtrArray *found) {
    const json_t *layers = json_object_get(group, "layers");
    for (size_t i = 0; i < json_array_size(layers); i++) {
        json_t *layer = json_array_get(layers, i);
        if (json_object_get(layer, "data") || json_object_get(layer, "chunks")) {
            g_ptr_array_add(found, layer);
        }
        list_tile_layers(layer, found);
    }
}

static gb_status choose_layer(const GPtrArray *layers, const char *wanted, const json_t **chosen,
                              gb_error *error) {
    g_autoptr(GString) names = g_string_new(NULL);
    size_t count = 0;
    for (guint i = 0; i < layers->len; i++) {
        const char *name = text_of(layers->pdata[i], "name");
        g_string_append_printf(names, "%s'%.40s'", i ? ", " : "", name);
        if (!wanted || strcmp(wanted, name) == 0) {
            *chosen = layers->pdata[i];
            count++;
        }
    }
    if (count != 1) {
        return gb_fail(error, GB_BAD_INPUT,
                       "choose one of its layers, as in {file: FILE, layer: NAME}; it has %s",
                       names->str);
    }
    return GB_OK;
}

/* The ids are a list of numbers, or base64 of four bytes each. */
static gb_status read_ids(const json_t *data, GArray *ids, gb_error *error) {
    size_t size = 0;
    g_autofree uint8_t *bytes =
        json_is_string(data) ? g_base64_decode(json_string_value(data), &size) : NULL;
    for (size_t i = 0; i < (bytes ? size / sizeof(uint32_t) : json_array_size(data)); i++) {
        uint32_t bits = (uint32_t)json_integer_value(json_array_get(data, i));
        if (bytes) {
            memcpy(&bits, bytes + i * sizeof bits, sizeof bits);
            bits = GUINT32_FROM_LE(bits);
        } else if (!json_is_integer(json_array_get(data, i))) {
            return gb_fail(error, GB_BAD_INPUT, "tile %zu of the layer is no whole number", i);
        }
        double id = bits & ((1U << TILE_ID_BITS) - 1);
        g_array_append_val(ids, id);
    }
    return GB_OK;
}

static gb_status read_layer(const json_t *root, const json_t *layer, matrix *read,
                            gb_error *error) {
    const char *orientation = text_of(root, "orientation");
    if (strcmp(orientation, "hexagonal") == 0 || strcmp(orientation, "staggered") == 0) {
        return gb_fail(error, GB_BAD_INPUT, "a %s map is no square grid", orientation);
    }
    if (json_object_get(layer, "chunks") || *text_of(layer, "compression")) {
        return gb_fail(error, GB_BAD_INPUT,
                       "the map is infinite or compressed; in Tiled's map properties, turn off "
                       "Infinite and set the tile layer format to CSV");
    }
    uint64_t width = (uint64_t)json_integer_value(json_object_get(layer, "width"));
    uint64_t height = (uint64_t)json_integer_value(json_object_get(layer, "height"));
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(double));
    TRY(map_check_size(width, height, (location){0}, error));
    TRY(read_ids(json_object_get(layer, "data"), ids, error));
    if (ids->len != width * height) {
        return gb_fail(error, GB_BAD_INPUT, "the layer has %u tiles, but its size is %d x %d",
                       ids->len, (int)width, (int)height);
    }
    for (size_t y = 0; y < height; y++) {
        TRY(matrix_add_row(read, &g_array_index(ids, double, y *width), width, (location){0},
                           error));
    }
    return GB_OK;
}

gb_status matrix_read_tiled(const matrix_source *source, GBytes *text, matrix *read,
                            gb_error *error) {
    const char *wanted = NULL;
    TRY(yaml_text(yaml_get(source->keys, "layer"), "layer", &wanted, error));
    json_error_t cause;
    json_auto_t *root = json_loadb(g_bytes_get_data(text, NULL), g_bytes_get_size(text), 0, &cause);
    if (!root) {
        g_autofree char *reason = g_utf8_make_valid(cause.text, -1);
        return fail_at(error, (location){source->path, MAX(cause.line, 0), MAX(cause.column, 0)},
                       "the JSON is damaged: %s", reason);
    }
    g_autoptr(GPtrArray) layers = g_ptr_array_new();
    list_tile_layers(root, layers);
    if (layers->len == 0) {
        return fail_map_format(source->path, "JSON must be an array of rows, or come from Tiled",
                               error);
    }
    const json_t *layer = NULL;
    if (choose_layer(layers, wanted, &layer, error) != GB_OK ||
        read_layer(root, layer, read, error) != GB_OK) {
        return locate(error, (location){.file = source->path});
    }
    return GB_OK;
}
