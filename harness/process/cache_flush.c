#include "process/cache_flush.h"

#include <glib.h>
#include <string.h>

enum { CACHE_LINE = 64, MOST_CACHES = 8, ASSUMED_CACHE_BYTES = 64 << 20 };

static const volatile char *block;
static size_t block_size;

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

void cache_flush_prepare(void) {
    if (!block) {
        block_size = 2 * cache_bytes();
        block = memset(g_malloc(block_size), 1, block_size);
    }
}

void cache_flush(void) {
    for (size_t offset = 0; offset < block_size; offset += CACHE_LINE) {
        (void)block[offset];
    }
}
