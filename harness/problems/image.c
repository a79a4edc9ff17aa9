/* GraphicsMagick decodes, as it does for Nav2. It is loaded with the first image: it brings dozens
 * of libraries, which would slow down the start of every command and every fork. */
#include "problems/image.h"

#include "base/files.h"
#include "build_config.h"
#include "problems/letters.h"
#include "problems/netpbm.h"

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include <magick/api.h>

#define MAGICK_FUNCTIONS(EACH) \
    EACH(BlobToImage)          \
    EACH(CloneImageInfo)       \
    EACH(DestroyExceptionInfo) \
    EACH(DestroyImageInfo)     \
    EACH(DestroyImageList)     \
    EACH(DispatchImage)        \
    EACH(GetExceptionInfo)     \
    EACH(InitializeMagickEx)   \
    EACH(PingBlob)             \
    EACH(SetImageType)         \
    EACH(SetMagickResourceLimit)

#define DECLARE(name) __typeof__(name) *(name);
static struct {
    bool is_ready;
    MAGICK_FUNCTIONS(DECLARE)
} magick;

static gb_status load_magick(gb_error *error) {
    if (magick.is_ready) {
        return GB_OK;
    }
    void *library = dlopen(BUILD_MAGICK_LIBRARY, RTLD_NOW | RTLD_LOCAL);
    bool whole = library != NULL;
#define FIND(name) whole = whole && (magick.name = dlsym(library, #name));
    MAGICK_FUNCTIONS(FIND)
    if (!whole) {
        gb_fail(error, GB_ENVIRONMENT, "images need GraphicsMagick: %s; install it", dlerror());
        return GB_ENVIRONMENT;
    }
    ExceptionInfo problem;
    magick.GetExceptionInfo(&problem);
    magick.InitializeMagickEx(NULL, MAGICK_OPT_NO_SIGNAL_HANDER, &problem);
    magick.DestroyExceptionInfo(&problem);
    /* A process that has started threads cannot safely fork. */
    magick.SetMagickResourceLimit(ThreadsResource, 1);
    magick.is_ready = true;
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
    return netpbm_has_signature(bytes, size) ? "PNM" : NULL;
}

bool image_has_signature(const char *bytes, size_t size) {
    return format_of(bytes, size) != NULL;
}

typedef struct decoding {
    location where;
    const char *format;
    ImageInfo *settings;
    ExceptionInfo problem;
    Image *decoded;
} decoding;

static void decoding_clear(decoding *job) {
    g_clear_pointer(&job->decoded, magick.DestroyImageList);
    magick.DestroyExceptionInfo(&job->problem);
    magick.DestroyImageInfo(job->settings);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(decoding, decoding_clear)

/* A JPEG that is cut short gives only a warning, and grey in place of the rest. */
static gb_status check_decoded(const decoding *job, gb_error *error) {
    const char *reason = job->problem.reason ? job->problem.reason : "it has no pixels";
    if (job->decoded && job->problem.severity < ErrorException &&
        !strcasestr(reason, "premature end")) {
        return GB_OK;
    }
    fail_at(error, job->where, "the %s image is damaged or truncated: %s", job->format, reason);
    return GB_BAD_INPUT;
}

static gb_status decode(decoding *job, const GString *bytes, gb_error *error) {
    g_strlcpy(job->settings->magick, job->format, MaxTextExtent);
    g_snprintf(job->settings->filename, MaxTextExtent, "%s:", job->format);
    job->settings->subrange = 1;
    job->decoded = magick.PingBlob(job->settings, bytes->str, bytes->len, &job->problem);
    TRY(check_decoded(job, error));
    TRY(map_check_size(job->decoded->columns, job->decoded->rows, job->where, error));
    magick.DestroyImageList(job->decoded);
    job->decoded = magick.BlobToImage(job->settings, bytes->str, bytes->len, &job->problem);
    return check_decoded(job, error);
}

static bool take_channel(decoding *job, const char *channel, StorageType type, void *values) {
    const Image *decoded = job->decoded;
    return values && magick.DispatchImage(decoded, 0, 0, decoded->columns, decoded->rows, channel,
                                          type, values, &job->problem);
}

static gb_status take_pixels(decoding *job, grey_image *image, gb_error *error) {
    image->width = (int32_t)job->decoded->columns;
    image->height = (int32_t)job->decoded->rows;
    if (!image->white) {
        image->white = job->decoded->depth > 8 ? UINT16_MAX : UINT8_MAX;
    }
    size_t count = (size_t)image->width * (size_t)image->height;
    bool taken = true;
    if (job->decoded->matte) {
        image->alphas = g_try_new(uint8_t, count);
        taken = take_channel(job, "A", CharPixel, image->alphas);
    }
    image->levels = g_try_new(uint16_t, count);
    taken = taken && magick.SetImageType(job->decoded, GrayscaleType) &&
            take_channel(job, "I", ShortPixel, image->levels);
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
    TRY(load_magick(error));
    g_auto(decoding) job = {where, format, .settings = magick.CloneImageInfo(NULL)};
    magick.GetExceptionInfo(&job.problem);
    TRY(decode(&job, bytes, error));
    return take_pixels(&job, image, error);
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
