/* Whole files: reading, replacing, hashing, and finding the ones that gridbench ships. */
#ifndef HARNESS_BASE_FILES_H
#define HARNESS_BASE_FILES_H

#include "base/errors.h"

#include <glib.h>

/* The caller frees `*bytes`, which has a NUL after its `*size` bytes, with g_free. */
gb_status file_read(const char *path, char **bytes, size_t *size, gb_error *error);

/* The same without a copy, for a file that may be large. No NUL follows the bytes. */
gb_status file_map(const char *path, GBytes **bytes, gb_error *error);

/* Refuses the pointer that Git LFS leaves in place of a file that was never fetched. */
gb_status file_refuse_pointer(const char *path, gb_error *error);

/* The same, and marks the file as an input. Every reader calls it, as the functions above do. */
gb_status file_check_fetched(const char *path, gb_error *error);

/* Writes a new file, syncs it and renames it into place, so that none is ever half written.
 * Refuses to replace an input. */
gb_status file_replace(const char *path, const void *bytes, size_t size, gb_error *error);

/* XXH3, 64 bits: the one hash of contents. */
uint64_t hash_bytes(const void *bytes, size_t size);
gb_status file_hash(const char *path, uint64_t *hash, gb_error *error);

typedef enum shipped_folder {
    SHIPPED_DATA,   /* holds scripts/ and scenarios/ */
    SHIPPED_HEADERS /* holds gridbench/ */
} shipped_folder;

/* A path in the installation that this program belongs to, or in the source tree if it runs from
 * its build folder. The caller frees it with g_free. */
char *shipped_path(shipped_folder folder, const char *relative);

/* The running program's own path. The caller frees it with g_free. */
char *program_path(void);

#endif
