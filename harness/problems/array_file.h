/* The files that hold arrays of numbers: NumPy's .npy and .npz, and HDF5. */
#ifndef HARNESS_PROBLEMS_ARRAY_FILE_H
#define HARNESS_PROBLEMS_ARRAY_FILE_H

#include "base/arena.h"
#include "base/npy.h"

#include <stdio.h>

/* No compressed array is larger than this many times its stored bytes; deflate reaches 1032. */
enum { ARRAY_MOST_RATIO = 1100 };

typedef struct array_entry {
    const char *name; /* "" in a .npy file */
    npy_array form; /* without items; its `size` is the most bytes that the file can hold of them */
    uint64_t offset; /* of the items in a .npy file, or in its member of a .npz file */
} array_entry;

/* Messages have no location. */
typedef struct array_format {
    /* Appends an array_entry for each array. */
    gb_status (*list)(memory_arena *arena, const char *path, GArray *entries, gb_error *error);

    /* Writes an array's items, which are numbers, in the file's order. NULL where they can be read
     * in place. A failure to write is left in the stream. */
    gb_status (*unpack)(const char *path, const array_entry *entry, FILE *out, gb_error *error);
} array_format;

extern const array_format npy_format, npz_format, hdf_format;

/* By the file's first bytes. NULL for any other file. */
const array_format *array_format_of(const char *path);

#endif
