/* An arena owns parsed input: blocks and strings that last until it is destroyed. */
#ifndef HARNESS_BASE_ARENA_H
#define HARNESS_BASE_ARENA_H

#include "base/errors.h"

#include <glib.h>

typedef struct memory_arena memory_arena;

memory_arena *arena_create(void);
void arena_destroy(memory_arena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(memory_arena, arena_destroy)

/* Hands the arena a block from GLib's allocator, and returns it. */
void *arena_keep(memory_arena *arena, void *block);

/* Zeroed room, and a formatted string, that the arena owns. */
void *arena_allocate(memory_arena *arena, size_t count, size_t size);
const char *arena_format(memory_arena *arena, const char *format, ...) GB_PRINTF(2, 3);

/* Empties an array into the arena, and returns its items. */
void *arena_keep_array(memory_arena *arena, GArray *array, size_t *count);

#endif
