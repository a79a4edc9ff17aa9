#include "problems/map_format.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/text.h"
#include "problems/image.h"
#include "problems/matrix.h"

#include <string.h>

enum { LOOKED_AT_BYTES = 4 * GB_MAX_SIDE };

static const struct {
    const char *ending;
    map_format format;
} endings[] = {
    {".yaml", FORMAT_ROS},   {".yml", FORMAT_ROS},     {".png", FORMAT_IMAGE},
    {".pgm", FORMAT_IMAGE},  {".pbm", FORMAT_IMAGE},   {".ppm", FORMAT_IMAGE},
    {".pnm", FORMAT_IMAGE},  {".bmp", FORMAT_IMAGE},   {".jpg", FORMAT_IMAGE},
    {".jpeg", FORMAT_IMAGE}, {".csv", FORMAT_MATRIX},  {".tsv", FORMAT_MATRIX},
    {".npy", FORMAT_MATRIX}, {".json", FORMAT_MATRIX},
};

static bool begins_like(const char *pattern, GBytes *text) {
    g_autoptr(GRegex) regex =
        g_regex_new(pattern, G_REGEX_RAW | G_REGEX_CASELESS | G_REGEX_ANCHORED, 0, NULL);
    return g_regex_match_full(regex, g_bytes_get_data(text, NULL), (gssize)g_bytes_get_size(text),
                              0, 0, NULL, NULL);
}

/* Formats that people bring, and that would otherwise get a message about another. */
static const char *const unread_formats[][2] = {
    {"\\s*<", "XML is not read; from Tiled, export JSON or CSV"},
    {"\\s*ncols\\s", "an ESRI grid is not read; leave out its header"},
    {"MATLAB", "a .mat file is not read; save it with -v7.3, which is HDF5"},
    {"PK.*(xl/|Content_Types|opendocument)", "a spreadsheet is not read; save it as CSV"},
    {"\\s*\\d++[ ,x]++\\d++ *+\\R(?!\\s*+([^\\s,]*+[ \\t,]++[^\\s,]*+[ \\t]*+(\\R|\\z)|\\z))",
     "a first line with the width and the height is not read; leave it out"}};

/* Rows of letters begin with two that are equally long, or with a wall. No digit is among them. */
static bool has_letter_rows(GBytes *text, bool is_named) {
    if (!begins_like("\\s*+[^\\d\\r\\n]++(\\R++[^\\d\\r\\n]++){0,2}+(\\R|\\z)", text)) {
        return false;
    }
    if (begins_like("\\s*+[#.@*+X][-#.@*+|_XTOWSGE ,;\\t]*+(\\R|\\z)", text)) {
        return true;
    }
    g_autofree char *start = g_strndup(g_bytes_get_data(text, NULL), g_bytes_get_size(text));
    g_auto(GStrv) lines = g_regex_split_simple("\\s*\\R\\s*", g_strstrip(start), G_REGEX_RAW, 0);
    return !is_named && lines[0] && lines[1] && strlen(lines[0]) == strlen(lines[1]);
}

gb_status fail_map_format(const char *path, const char *reason, gb_error *error) {
    return fail_at(error, (location){.file = path},
                   "%s. The formats that are read: a Moving AI .map; rows of letters; a ROS .yaml; "
                   "a PNG, Netpbm, BMP or JPEG image; and numbers as CSV, text, JSON, .npy, .npz "
                   "or HDF5",
                   reason);
}

gb_status map_format_of(const char *path, map_format *format, gb_error *error) {
    *format = FORMAT_MOVING_AI;
    bool is_named = false;
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        if (path_has_ending(path, endings[i].ending)) {
            *format = endings[i].format;
            is_named = true;
        }
    }
    /* A pipe can be read only once. */
    if (*format == FORMAT_ROS || !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        return GB_OK;
    }
    g_autoptr(GBytes) file = NULL;
    TRY(file_map(path, &file, error));
    size_t size = MIN(g_bytes_get_size(file), LOOKED_AT_BYTES);
    const char *bytes = size > 0 ? g_bytes_get_data(file, NULL) : "";
    if (image_has_signature(bytes, size) || npy_has_signature(bytes, size)) {
        *format = npy_has_signature(bytes, size) ? FORMAT_MATRIX : FORMAT_IMAGE;
        return GB_OK;
    }
    g_autoptr(GBytes) start = g_bytes_new_static(bytes, size);
    g_autoptr(GBytes) text = text_decode(start);
    if (begins_like("\\s*(type|height|width|version)\\s", text)) {
        *format = FORMAT_MOVING_AI;
        return GB_OK;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(unread_formats); i++) {
        if (begins_like(unread_formats[i][0], text)) {
            return fail_map_format(path, unread_formats[i][1], error);
        }
    }
    if (begins_like("\\s*[{]", text) || matrix_has_signature(text)) {
        *format = FORMAT_MATRIX;
    } else if (has_letter_rows(text, is_named)) {
        *format = FORMAT_LETTERS;
    } else if (!is_named && !begins_like("\\x1f\\x8b|PK|\\s*\\z", text)) {
        /* The reader of lines has better words for compressed and empty files. */
        return fail_map_format(path, "this is no map", error);
    }
    return GB_OK;
}
