#include "base/arena.h"

#include <stdalign.h>

enum { CHUNK_BYTES = 16384 };

struct memory_arena {
    GPtrArray *blocks;
    char *unused;
    size_t unused_bytes;
};

memory_arena *arena_create(void) {
    memory_arena *arena = g_new0(memory_arena, 1);
    arena->blocks = g_ptr_array_new_with_free_func(g_free);
    return arena;
}

void arena_destroy(memory_arena *arena) {
    if (arena) {
        g_ptr_array_unref(arena->blocks);
        g_free(arena);
    }
}

void *arena_keep(memory_arena *arena, void *block) {
    g_ptr_array_add(arena->blocks, block);
    return block;
}

void *arena_allocate(memory_arena *arena, size_t count, size_t size) {
    if (count > CHUNK_BYTES / 8 / size) {
        return arena_keep(arena, g_malloc0_n(count, size));
    }
    size_t bytes = (count * size + alignof(int64_t) - 1) / alignof(int64_t) * alignof(int64_t);
    if (bytes >= arena->unused_bytes) {
        arena->unused = arena_keep(arena, g_malloc0(CHUNK_BYTES));
        arena->unused_bytes = CHUNK_BYTES;
    }
    void *room = arena->unused;
    arena->unused += bytes;
    arena->unused_bytes -= bytes;
    return room;
}

const char *arena_format(memory_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_keep(arena, text);
}

void *arena_keep_array(memory_arena *arena, GArray *array, size_t *count) {
    return arena_keep(arena, g_array_steal(array, count));
}
