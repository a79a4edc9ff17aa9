#include "problems/netpbm.h"

#include "problems/letters.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef struct header {
    bool is_text, is_bitmap;
    uint64_t width, height, white;
    size_t channels;
    size_t end; /* of its last number */
} header;

static size_t mark_length(const char *bytes, size_t size) {
    size_t length = strlen(BYTE_ORDER_MARK);
    return size >= length && memcmp(bytes, BYTE_ORDER_MARK, length) == 0 ? length : 0;
}

bool netpbm_has_signature(const char *bytes, size_t size) {
    size_t at = mark_length(bytes, size);
    return size >= at + 3 && bytes[at] == 'P' && bytes[at + 1] >= '1' && bytes[at + 1] <= '7' &&
           (g_ascii_isspace(bytes[at + 2]) || bytes[at + 2] == '#');
}

/* The next number after spaces and comments; false if something else comes. Comments are blanked,
 * since GraphicsMagick prints a complaint about a second one. */
static bool scan_number(char **at, bool is_one_digit, uint64_t *number) {
    while (g_ascii_isspace(**at) || **at == '#') {
        size_t length = **at == '#' ? strcspn(*at, "\r\n") : 1;
        memset(*at, ' ', length);
        *at += length;
    }
    const char *start = *at;
    for (*number = 0; g_ascii_isdigit(**at) && !(is_one_digit && *at > start); ++*at) {
        *number = MIN(*number * 10 + (uint64_t)(**at - '0'), UINT32_MAX);
    }
    return *at > start;
}

static gb_status fail_count(const header *read, bool too_few, const char *what, location where,
                            gb_error *error) {
    int width = (int)read->width;
    int height = (int)read->height;
    if (too_few) {
        return fail_at(error, where,
                       "the image is truncated: the file ends before its %d x %d pixels do", width,
                       height);
    }
    return fail_at(error, where, "the file has more %s than the %d x %d pixels of its header%s",
                   what, width, height, read->is_text ? "" : "; was it copied as text?");
}

static gb_status check_text(GString *file, const header *read, location where, gb_error *error) {
    char *at = file->str + read->end;
    size_t count = 0;
    for (uint64_t level = 0; scan_number(&at, read->is_bitmap, &level); count++) {
        if (level > read->white) {
            return fail_at(error, where, "pixel %zu is above the header's maximum of %d",
                           count / read->channels, (int)read->white);
        }
    }
    size_t needed = read->width * read->height * read->channels;
    if (count < needed && at < file->str + file->len) {
        return fail_at(error, where, "pixel %zu is not a number", count / read->channels);
    }
    g_string_append_c(file, '\n');
    return count == needed ? GB_OK : fail_count(read, count < needed, "pixels", where, error);
}

static gb_status check_bytes(GString *file, const header *read, location where, gb_error *error) {
    size_t row = read->is_bitmap ? (read->width + 7) / 8
                                 : read->width * read->channels * (read->white > UINT8_MAX ? 2 : 1);
    size_t end = read->end + 1 + row * read->height;
    const char *gap = file->str + read->end;
    size_t comment = *gap == '#' ? strcspn(gap, "\r\n") : 0;
    /* One byte ends the header. A second could be a pixel, unless the size says that it is not. */
    bool crlf = file->len > end + comment && g_str_has_prefix(gap + comment, "\r\n");
    g_string_erase(file, (gssize)read->end, (gssize)(comment + crlf));
    if (file->len < end) {
        return fail_count(read, true, NULL, where, error);
    }
    if (!g_ascii_isspace(file->str[read->end])) {
        return fail_at(error, where, "the header must end with a new line");
    }
    /* Two bytes of any kind are let pass, as an editor's end of a line or of a file. */
    size_t surplus = file->len - end;
    if (surplus > 2 && strspn(file->str + end, " \t\r\n") < surplus) {
        return fail_count(read, false, "bytes", where, error);
    }
    g_string_truncate(file, end);
    return GB_OK;
}

gb_status netpbm_check(GString *file, location where, uint32_t *white, gb_error *error) {
    g_string_erase(file, 0, (gssize)mark_length(file->str, file->len));
    char kind = file->str[1];
    if (kind == '7') {
        return GB_OK; /* its header has named fields and an end mark */
    }
    header read = {.is_text = kind <= '3',
                   .is_bitmap = kind == '1' || kind == '4',
                   .channels = kind == '3' || kind == '6' ? 3 : 1,
                   .white = 1};
    char *at = file->str + 2;
    if (!scan_number(&at, false, &read.width) || !scan_number(&at, false, &read.height) ||
        (!read.is_bitmap && !scan_number(&at, false, &read.white)) || read.white < 1 ||
        read.white > UINT16_MAX) {
        return fail_at(error, where,
                       "the header must give a width, a height and a maximum up to 65535");
    }
    TRY(map_check_size(read.width, read.height, where, error));
    read.end = (size_t)(at - file->str);
    *white = (uint32_t)read.white;
    return (read.is_text ? check_text : check_bytes)(file, &read, where, error);
}
