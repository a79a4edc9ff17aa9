#include "problems/magick.h"

#include <dlfcn.h>
#include <gridbench/terrain.h>
#include <signal.h>

/* It would catch the signals by which a crash and a stop are told. */
static void start_without_handlers(const magick_library *magick) {
    struct sigaction before[NSIG];
    bool known[NSIG];
    for (int number = 1; number < NSIG; number++) {
        known[number] = sigaction(number, NULL, &before[number]) == 0;
    }
    magick->InitializeMagick(NULL);
    for (int number = 1; number < NSIG; number++) {
        if (known[number]) {
            sigaction(number, &before[number], NULL);
        }
    }
}

/* Some builds, such as conda-forge's, put Gm before every name. */
static void *find_function(void *handle, const char *name, const char *prefixed) {
    void *function = dlsym(handle, name);
    return function ? function : dlsym(handle, prefixed);
}

gb_status magick_load(const magick_library **library, gb_error *error) {
    static magick_library magick;
    static bool is_ready;
    *library = &magick;
    if (is_ready) {
        return GB_OK;
    }
    /* Debian and Red Hat put the depth of its pixels into its name. */
    void *handle = dlopen("libGraphicsMagickWand.so.2", RTLD_NOW | RTLD_LOCAL);
    handle = handle ? handle : dlopen("libGraphicsMagickWand-Q16.so.2", RTLD_NOW | RTLD_LOCAL);
    bool whole = handle != NULL;
#define FIND(result, name, ...) \
    whole = whole && (magick.name = find_function(handle, #name, "Gm" #name));
    MAGICK_FUNCTIONS(FIND)
    if (!whole) {
        gb_fail(error, GB_ENVIRONMENT,
                "images need GraphicsMagick (%s); on Debian or Ubuntu: apt install graphicsmagick",
                dlerror());
        return GB_ENVIRONMENT;
    }
    start_without_handlers(&magick);
    /* A process that has started threads cannot safely fork. */
    magick.MagickSetResourceLimit(MAGICK_THREADS_RESOURCE, 1);
    magick.MagickSetResourceLimit(MAGICK_WIDTH_RESOURCE, GB_MAX_SIDE);
    magick.MagickSetResourceLimit(MAGICK_HEIGHT_RESOURCE, GB_MAX_SIDE);
    is_ready = true;
    return GB_OK;
}
