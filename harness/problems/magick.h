/* GraphicsMagick's Wand library, which is loaded with the first image. Linked, it would bring
 * dozens of libraries into the start of every command and every fork, and its headers would add 200
 * MB of packages to every build. What is used of its stable, opaque interface is declared here. */
#ifndef HARNESS_PROBLEMS_MAGICK_H
#define HARNESS_PROBLEMS_MAGICK_H

#include "base/errors.h"

typedef struct magick_wand magick_wand;

enum { MAGICK_CHAR_PIXEL = 0, MAGICK_SHORT_PIXEL = 1 };
enum { MAGICK_LEAST_ERROR = 400 };
enum { MAGICK_GRAYSCALE_TYPE = 2 };
enum { MAGICK_THREADS_RESOURCE = 6, MAGICK_WIDTH_RESOURCE = 7, MAGICK_HEIGHT_RESOURCE = 8 };

/* The result, name and parameters of each function. An unsigned result is 0 for failure. */
/* clang-format off */
#define MAGICK_FUNCTIONS(EACH)                                                         \
    EACH(void, InitializeMagick, const char *)                                         \
    EACH(unsigned, MagickSetResourceLimit, int, unsigned long)                         \
    EACH(magick_wand *, NewMagickWand, void)                                           \
    EACH(void, DestroyMagickWand, magick_wand *)                                       \
    EACH(unsigned, MagickSetFilename, magick_wand *, const char *)                     \
    EACH(unsigned, MagickSetFormat, magick_wand *, const char *)                       \
    EACH(unsigned, MagickReadImageBlob, magick_wand *, const void *, size_t)           \
    EACH(char *, MagickGetException, const magick_wand *, int *)                       \
    EACH(unsigned, MagickRelinquishMemory, void *)                                     \
    EACH(unsigned long, MagickGetImageWidth, magick_wand *)                            \
    EACH(unsigned long, MagickGetImageHeight, magick_wand *)                           \
    EACH(unsigned long, MagickGetImageDepth, magick_wand *)                            \
    EACH(unsigned, MagickGetImageMatte, magick_wand *)                                 \
    EACH(unsigned, MagickSetImageType, magick_wand *, int)                             \
    EACH(unsigned, MagickGetImagePixels, magick_wand *, long, long, unsigned long,     \
         unsigned long, const char *, int, void *)
/* clang-format on */

#define MAGICK_DECLARE(result, name, ...) result (*(name))(__VA_ARGS__);
typedef struct magick_library {
    MAGICK_FUNCTIONS(MAGICK_DECLARE)
} magick_library;

/* It then starts no threads, and refuses an image that is larger than a map can be. */
gb_status magick_load(const magick_library **library, gb_error *error);

#endif
