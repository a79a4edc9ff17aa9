/* PNG, Netpbm, BMP and JPEG files, as the grey levels that Nav2 sees in them. */
#ifndef HARNESS_PROBLEMS_IMAGE_H
#define HARNESS_PROBLEMS_IMAGE_H

#include "problems/input.h"

typedef struct grey_image {
    int32_t width, height;
    uint16_t *levels; /* row by row from the top, from 0 to 65535; a colour's is its luma */
    uint8_t *alphas;  /* NULL for an image without */
} grey_image;

/* Whether these first bytes of a file are those of an image that can be read. */
bool image_has_signature(const char *bytes, size_t size);

/* The content tells the format. `path` outlives `input`. Clear the image after a failure too. */
gb_status image_read(const char *path, grey_image *image, input_file *input, gb_error *error);

void image_clear(grey_image *image);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(grey_image, image_clear)

/* A level cut to 8 bits, as Nav2 does before it looks at it. */
static inline uint8_t image_grey(const grey_image *image, size_t pixel) {
    return (uint8_t)(image->levels[pixel] / 257);
}

/* From 0 for black to 1 for white, as finely as the file stores it. */
static inline double image_shade(const grey_image *image, size_t pixel) {
    return (double)image->levels[pixel] / UINT16_MAX;
}

static inline bool image_is_see_through(const grey_image *image, size_t pixel) {
    return image->alphas && image->alphas[pixel] < UINT8_MAX;
}

#endif
