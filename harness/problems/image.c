/* GraphicsMagick decodes, as it does for Nav2. */
#include "problems/image.h"

#include "base/files.h"
#include "base/text.h"
#include "problems/letters.h"

#include <dlfcn.h>
#include <signal.h>
#include <string.h>
#include <wand/wand_api.h>

/* The library is loaded with the first image. Linked, it would bring dozens of others into the
 * start of every command and into every fork. */
/* clang-format off */
#define MAGICK_FUNCTIONS(EACH)                                                          \
    EACH(InitializeMagick) EACH(MagickSetResourceLimit) EACH(NewMagickWand)             \
    EACH(DestroyMagickWand) EACH(MagickSetFilename) EACH(MagickSetFormat)               \
    EACH(MagickReadImageBlob) EACH(MagickGetException) EACH(MagickRelinquishMemory)     \
    EACH(MagickGetImageWidth) EACH(MagickGetImageHeight) EACH(MagickGetImageMatte)      \
    EACH(MagickSetImageType) EACH(MagickGetImagePixels)
/* clang-format on */
#define DECLARE(name) __typeof__(name) *(name);
#define FIND(name) whole = whole && (magick.name = dlsym(handle, G_STRINGIFY(name)));

static struct { MAGICK_FUNCTIONS(DECLARE) } magick;

/* It would catch the signals by which a crash and a stop are told. */
static void start_without_handlers(void) {
    struct sigaction before[NSIG];
    bool known[NSIG];
    for (int number = 1; number < NSIG; number++) {
        known[number] = sigaction(number, NULL, &before[number]) == 0;
    }
    magick.InitializeMagick(NULL);
    for (int number = 1; number < NSIG; number++) {
        if (known[number]) {
            sigaction(number, &before[number], NULL);
        }
    }
}

static gb_status load_library(gb_error *error) {
    static bool whole;
    if (whole) {
        return GB_OK;
    }
    /* Debian and Red Hat put the depth of its pixels into its name. */
    void *handle = dlopen("libGraphicsMagickWand.so.2", RTLD_NOW | RTLD_LOCAL);
    handle = handle ? handle : dlopen("libGraphicsMagickWand-Q16.so.2", RTLD_NOW | RTLD_LOCAL);
    whole = handle != NULL;
    MAGICK_FUNCTIONS(FIND)
    if (!whole) {
        gb_fail(error, GB_ENVIRONMENT,
                "images need GraphicsMagick (%s); on Debian or Ubuntu: apt install graphicsmagick",
                dlerror());
        return GB_ENVIRONMENT;
    }
    start_without_handlers();
    /* A process that has started threads cannot safely fork. */
    magick.MagickSetResourceLimit(ThreadsResource, 1);
    magick.MagickSetResourceLimit(WidthResource, GB_MAX_SIDE);
    magick.MagickSetResourceLimit(HeightResource, GB_MAX_SIDE);
    return GB_OK;
}

/* The library's name of the format, or NULL. It is always told which, since some of its other
 * decoders read further files or start programs. */
static const char *format_of(const char *bytes, size_t size) {
    static const char *const signatures[][2] = {
        {"\x89PNG", "PNG"}, {"\xff\xd8\xff", "JPEG"}, {"BM", "BMP"}};
    for (size_t i = 0; i < G_N_ELEMENTS(signatures); i++) {
        size_t length = strlen(signatures[i][0]);
        if (size >= length && memcmp(bytes, signatures[i][0], length) == 0) {
            return signatures[i][1];
        }
    }
    size_t at = text_mark_length(bytes, size);
    bool is_netpbm = size >= at + 3 && bytes[at] == 'P' && bytes[at + 1] >= '1' &&
                     bytes[at + 1] <= '7' &&
                     (g_ascii_isspace(bytes[at + 2]) || bytes[at + 2] == '#');
    return is_netpbm ? "PNM" : NULL;
}

bool image_has_signature(const char *bytes, size_t size) {
    return format_of(bytes, size) != NULL;
}

/* Comments are blanked, since the library prints a complaint about a second one. */
static size_t count_pixels(char *text, bool is_bitmap) {
    size_t count = 0;
    for (char *at = text; *at; at++) {
        memset(at, ' ', *at == '#' ? strcspn(at, "\r\n") : 0);
        count += g_ascii_isdigit(*at) && (is_bitmap || !g_ascii_isdigit(at[1]));
    }
    return count;
}

/* Netpbm has no checksum and no end mark, so a decoder takes a header that an editor has saved with
 * CRLF, or one with the wrong size, for a shifted picture. This holds the file to its header. */
static gb_status tidy_netpbm(GString *file, location where, gb_error *error) {
    g_string_erase(file, 0, (gssize)text_mark_length(file->str, file->len));
    char kind = file->str[1];
    if (kind == '7') {
        return GB_OK; /* its header has named fields and an end mark */
    }
    bool is_bitmap = kind == '1' || kind == '4';
#define NUMBER "(?:\\s|#[^\\r\\n]*+)++(\\d++)"
#define LAST "(?:#[^\\r\\n]*+)?(\\r\\n|\\s)"
    g_autoptr(GRegex) regex =
        g_regex_new(is_bitmap ? "P." NUMBER NUMBER "()" LAST : "P." NUMBER NUMBER NUMBER LAST,
                    G_REGEX_RAW | G_REGEX_ANCHORED, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, file->str, 0, &match)) {
        return fail_at(error, where, "the header must give a width, a height and a maximum");
    }
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    uint64_t width = g_ascii_strtoull(parts[1], NULL, 10);
    uint64_t height = g_ascii_strtoull(parts[2], NULL, 10);
    TRY(map_check_size(width, height, where, error));
    bool is_text = kind <= '3';
    size_t row = width * (kind == '3' || kind == '6' ? 3 : 1);
    size_t depth = !is_text && g_ascii_strtoull(parts[3], NULL, 10) > UINT8_MAX ? 2 : 1;
    size_t wanted = (kind == '4' ? (width + 7) / 8 : row * depth) * height;
    /* The LF after a CR is a pixel if the size says so. */
    size_t start = strlen(parts[0]);
    start -= !is_text && parts[4][1] && file->len - start < wanted;
    size_t found = is_text ? count_pixels(file->str + start, is_bitmap) : file->len - start;
    /* Two bytes of any kind are let pass, as an editor's end of a line or of a file. */
    if (found < wanted || (found > wanted && (is_text || (found > wanted + 2 &&
                                                          strspn(file->str + start + wanted,
                                                                 " \t\r\n") < found - wanted)))) {
        return fail_at(error, where, "the image %s the %d x %d pixels of its header",
                       found < wanted ? "is truncated: it has fewer than" : "has more than",
                       (int)width, (int)height);
    }
    g_autofree char *header = g_strdup_printf("P%c %s %s%s%s\n", kind, parts[1], parts[2],
                                              is_bitmap ? "" : " ", parts[3]);
    g_string_truncate(file, is_text ? file->len : start + wanted);
    g_string_append(g_string_prepend(g_string_erase(file, 0, (gssize)start), header),
                    is_text ? "\n" : "");
    return GB_OK;
}

static gb_status decode(MagickWand *wand, const char *format, const GString *bytes, location where,
                        gb_error *error) {
    g_autofree char *name = g_strconcat(format, ":", NULL);
    magick.MagickSetFormat(wand, format);
    magick.MagickSetFilename(wand, name);
    bool is_read = magick.MagickReadImageBlob(wand, (const uint8_t *)bytes->str, bytes->len);
    ExceptionType severity = UndefinedException;
    char *said = magick.MagickGetException(wand, &severity);
    g_autofree char *reason = g_strndup(said, strcspn(said, "("));
    magick.MagickRelinquishMemory(said);
    /* A JPEG that is cut short gives only a warning, and grey in place of the rest. */
    if (is_read && severity < ErrorException && !strcasestr(reason, "premature end")) {
        return GB_OK;
    }
    return fail_at(error, where, "the %s image is damaged, truncated or over %d pixels a side: %s",
                   format, GB_MAX_SIDE, g_strchomp(reason));
}

static bool take_channel(MagickWand *wand, const grey_image *image, const char *channel,
                         StorageType type, void *values) {
    return values && magick.MagickGetImagePixels(wand, 0, 0, (unsigned)image->width,
                                                 (unsigned)image->height, channel, type, values);
}

static gb_status take_pixels(MagickWand *wand, location where, grey_image *image, gb_error *error) {
    size_t width = magick.MagickGetImageWidth(wand);
    size_t height = magick.MagickGetImageHeight(wand);
    TRY(map_check_size(width, height, where, error));
    image->width = (int32_t)width;
    image->height = (int32_t)height;
    bool taken = true;
    if (magick.MagickGetImageMatte(wand)) {
        image->alphas = g_try_new(uint8_t, width * height);
        taken = take_channel(wand, image, "A", CharPixel, image->alphas);
    }
    image->levels = g_try_new(uint16_t, width * height);
    taken = taken && magick.MagickSetImageType(wand, GrayscaleType) &&
            take_channel(wand, image, "I", ShortPixel, image->levels);
    return taken ? GB_OK : fail_map_memory(image->width, image->height, error);
}

gb_status image_read(const char *path, grey_image *image, input_file *input, gb_error *error) {
    g_autofree char *read = NULL;
    size_t size = 0;
    TRY(file_read(path, &read, &size, error));
    *input = (input_file){path, "image", hash_bytes(read, size)};
    location where = {.file = path};
    const char *format = format_of(read, size);
    if (!format) {
        return fail_at(error, where,
                       "not a PNG, Netpbm (PGM, PBM, PPM), BMP or JPEG image; convert it to one");
    }
    g_autoptr(GString) bytes = g_string_new_len(read, (gssize)size);
    g_clear_pointer(&read, g_free);
    TRY(strcmp(format, "PNM") == 0 ? tidy_netpbm(bytes, where, error) : GB_OK);
    TRY(load_library(error));
    MagickWand *wand = magick.NewMagickWand();
    gb_status status = decode(wand, format, bytes, where, error);
    status = status == GB_OK ? take_pixels(wand, where, image, error) : status;
    magick.DestroyMagickWand(wand);
    return status;
}

void image_clear(grey_image *image) {
    g_free(image->levels);
    g_free(image->alphas);
}
