#include "problems/map_format.h"

#include "base/files.h"
#include "base/paths.h"
#include "problems/image.h"
#include "problems/matrix.h"

enum { LOOKED_AT_BYTES = 4096 };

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

static bool begins_like(const char *pattern, const char *bytes, size_t size) {
    g_autoptr(GRegex) regex =
        g_regex_new(pattern, G_REGEX_RAW | G_REGEX_CASELESS | G_REGEX_ANCHORED, 0, NULL);
    return g_regex_match_full(regex, bytes, (gssize)size, 0, 0, NULL, NULL);
}

#define TEXT_START "(\\xef\\xbb\\xbf)?\\s*"

/* The reader of lines has better words for compressed, UTF-16 and empty files. */
#define EXPLAINED_LATER "\\x1f\\x8b|PK\\x03\\x04|\\xff\\xfe|\\xfe\\xff|\\s*\\z"

/* NULL where there is nothing particular to say. */
static const char *advice_for(const char *path, const char *bytes, size_t size) {
    if (path_has_ending(path, ".xlsx") || path_has_ending(path, ".ods")) {
        return ". Save the sheet as CSV";
    }
    if (begins_like(TEXT_START "[{]", bytes, size)) {
        return ". JSON must be only the array of rows";
    }
    return begins_like(TEXT_START "<", bytes, size) ? ". Export the XML's cells as CSV" : NULL;
}

static gb_status fail_format(const char *path, const char *advice, gb_error *error) {
    return fail_at(
        error, (location){.file = path},
        "not a map that gridbench reads: a Moving AI .map, which begins with 'height' "
        "and 'width' or 'type octile'; a ROS .yaml; a PNG, Netpbm, BMP or JPEG image; or "
        "a matrix of numbers as CSV, text, JSON, .npy, .npz or HDF5%s",
        advice);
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
    const char *advice = advice_for(path, bytes, size);
    if (image_has_signature(bytes, size)) {
        *format = FORMAT_IMAGE;
    } else if (begins_like(TEXT_START "(type|height|width|version)\\s", bytes, size)) {
        *format = FORMAT_MOVING_AI;
    } else if (advice) {
        return fail_format(path, advice, error);
    } else if (matrix_has_signature(bytes, size)) {
        *format = FORMAT_MATRIX;
    } else if (!is_named && !begins_like(EXPLAINED_LATER, bytes, size)) {
        return fail_format(path, "", error);
    }
    return GB_OK;
}
