#include "base/text.h"

#include "base/files.h"

#include <string.h>

static bool begins_with(const char *text, size_t size, const char *start) {
    return size >= strlen(start) && memcmp(text, start, strlen(start)) == 0;
}

size_t text_mark_length(const char *text, size_t size) {
    static const char mark[] = "\xef\xbb\xbf";
    return begins_with(text, size, mark) ? strlen(mark) : 0;
}

GBytes *text_decode(GBytes *bytes) {
    size_t size = 0;
    const char *text = g_bytes_get_data(bytes, &size);
    if (size == 0) {
        return g_bytes_new_static("", 0);
    }
    if (begins_with(text, size, "\xff\xfe") || begins_with(text, size, "\xfe\xff")) {
        size_t length = 0;
        char *converted = g_convert(text, (gssize)size, "UTF-8", "UTF-16", NULL, &length, NULL);
        if (converted) {
            return g_bytes_new_take(converted, length);
        }
    }
    size_t mark = text_mark_length(text, size);
    return g_bytes_new_from_bytes(bytes, mark, size - mark);
}

gb_status text_map(const char *path, GBytes **text, uint64_t *hash, gb_error *error) {
    g_autoptr(GBytes) bytes = NULL;
    TRY(file_map(path, &bytes, error));
    size_t size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    *hash = hash_bytes(data, size);
    *text = text_decode(bytes);
    if (begins_with(data, size, "\x1f\x8b") || begins_with(data, size, "PK\3\4")) {
        return fail_at(error, (location){path, 1, 1}, "the file is compressed; unpack it first");
    }
    return GB_OK;
}
