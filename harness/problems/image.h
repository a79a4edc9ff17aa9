/* PGM and PNG files, as the grey levels that they store: no gamma is applied. */
#ifndef HARNESS_PROBLEMS_IMAGE_H
#define HARNESS_PROBLEMS_IMAGE_H

#include "problems/input.h"

typedef struct grey_image {
    int32_t width, height;
    uint32_t white;    /* the highest level; black is 0 */
    uint16_t *levels;  /* row by row from the top; a colour's is its luma */
    bool *see_through; /* where the alpha is not full; NULL for an image without alpha */
} grey_image;

/* The content tells the format. `path` outlives `input`. Clear the image after a failure too. */
gb_status image_read(const char *path, grey_image *image, input_file *input, gb_error *error);

void image_clear(grey_image *image);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(grey_image, image_clear)

#endif
