/* Moving AI .map files, and the GPPC's .patch files, which hold many maps. */
#ifndef HARNESS_PROBLEMS_MAP_FILE_H
#define HARNESS_PROBLEMS_MAP_FILE_H

#include "problems/letters.h"

/* `path` outlives `input`. */
gb_status map_file_read(const char *path, const bool known[256], letter_grid *map,
                        input_file *input, gb_error *error);

/* Rows of letters with no header. A `#` needs no value, and a space is a free cell, unless spaces
 * or commas stand between all letters. */
gb_status letter_file_read(const char *path, const bool known[256], letter_grid *map,
                           input_file *input, gb_error *error);

/* The patches and their letters belong to the arena. */
gb_status patch_file_read(memory_arena *arena, const char *path, const bool known[256],
                          const letter_grid **patches, size_t *count, input_file *input,
                          gb_error *error);

/* A letter that the format does not have is written as . or @. */
gb_status map_file_write(const char *path, const gb_terrain *terrain, gb_error *error);

#endif
