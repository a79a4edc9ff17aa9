#include "process/chill.h"

#include "process/process.h"

#include <string.h>

enum { CACHE_LINE = 64, MOST_CACHES = 8, ASSUMED_CACHE_BYTES = 64 << 20 };

static size_t cache_bytes(void) {
    size_t total = 0;
    for (int index = 0; index < MOST_CACHES; index++) {
        g_autofree char *path =
            g_strdup_printf("/sys/devices/system/cpu/cpu0/cache/index%d/size", index);
        g_autofree char *kibibytes = NULL;
        if (g_file_get_contents(path, &kibibytes, NULL, NULL)) {
            total += g_ascii_strtoull(kibibytes, NULL, 10) * 1024;
        }
    }
    return total ? total : ASSUMED_CACHE_BYTES;
}

chiller chiller_create(void) {
    size_t size = 2 * cache_bytes();
    return (chiller){memset(shared_create(size), 1, size), size};
}

void chiller_destroy(chiller *self) {
    if (self->block) {
        shared_destroy(self->block, self->size);
    }
}

void chill(const chiller *self) {
    const volatile char *block = self->block;
    for (size_t offset = 0; offset < self->size; offset += CACHE_LINE) {
        (void)block[offset];
    }
}
