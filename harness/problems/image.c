/* GraphicsMagick decodes, as it does for Nav2. */
#include "problems/image.h"

#include "base/files.h"
#include "problems/letters.h"
#include "problems/magick.h"
#include "problems/netpbm.h"

#include <math.h>
#include <string.h>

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
    return netpbm_has_signature(bytes, size) ? "PNM" : NULL;
}

bool image_has_signature(const char *bytes, size_t size) {
    return format_of(bytes, size) != NULL;
}

typedef struct decoder {
    const magick_library *magick;
    magick_wand *wand;
} decoder;

static gb_status decode(const decoder *self, const char *format, const GString *bytes,
                        location where, gb_error *error) {
    const magick_library *magick = self->magick;
    g_autofree char *name = g_strconcat(format, ":", NULL);
    magick->MagickSetFormat(self->wand, format);
    magick->MagickSetFilename(self->wand, name);
    bool is_read = magick->MagickReadImageBlob(self->wand, bytes->str, bytes->len);
    int severity = 0;
    char *said = magick->MagickGetException(self->wand, &severity);
    g_autofree char *reason = g_strndup(said, strcspn(said, "("));
    magick->MagickRelinquishMemory(said);
    /* A JPEG that is cut short gives only a warning, and grey in place of the rest. */
    if (is_read && severity < MAGICK_LEAST_ERROR && !strcasestr(reason, "premature end")) {
        return GB_OK;
    }
    return fail_at(error, where, "the %s image is damaged, truncated or over %d pixels a side: %s",
                   format, GB_MAX_SIDE, g_strchomp(reason));
}

static bool take_channel(const decoder *self, const grey_image *image, const char *channel,
                         int type, void *values) {
    return values &&
           self->magick->MagickGetImagePixels(self->wand, 0, 0, (unsigned)image->width,
                                              (unsigned)image->height, channel, type, values);
}

static gb_status take_pixels(const decoder *self, location where, grey_image *image,
                             gb_error *error) {
    const magick_library *magick = self->magick;
    size_t width = magick->MagickGetImageWidth(self->wand);
    size_t height = magick->MagickGetImageHeight(self->wand);
    TRY(map_check_size(width, height, where, error));
    image->width = (int32_t)width;
    image->height = (int32_t)height;
    if (!image->white) {
        image->white = magick->MagickGetImageDepth(self->wand) > 8 ? UINT16_MAX : UINT8_MAX;
    }
    bool taken = true;
    if (magick->MagickGetImageMatte(self->wand)) {
        image->alphas = g_try_new(uint8_t, width * height);
        taken = take_channel(self, image, "A", MAGICK_CHAR_PIXEL, image->alphas);
    }
    image->levels = g_try_new(uint16_t, width * height);
    taken = taken && magick->MagickSetImageType(self->wand, MAGICK_GRAYSCALE_TYPE) &&
            take_channel(self, image, "I", MAGICK_SHORT_PIXEL, image->levels);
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
    if (netpbm_has_signature(bytes->str, bytes->len)) {
        TRY(netpbm_check(bytes, where, &image->white, error));
    }
    decoder self = {0};
    TRY(magick_load(&self.magick, error));
    self.wand = self.magick->NewMagickWand();
    gb_status status = decode(&self, format, bytes, where, error);
    status = status == GB_OK ? take_pixels(&self, where, image, error) : status;
    self.magick->DestroyMagickWand(self.wand);
    return status;
}

double image_shade(const grey_image *image, size_t pixel) {
    double stored = image->white == UINT8_MAX
                        ? image_grey(image, pixel)
                        : round((double)image->levels[pixel] * image->white / UINT16_MAX);
    return stored / image->white;
}

void image_clear(grey_image *image) {
    g_free(image->levels);
    g_free(image->alphas);
}
