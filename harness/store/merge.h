/* Making one results file from others. */
#ifndef HARNESS_STORE_MERGE_H
#define HARNESS_STORE_MERGE_H

#include "store/results.h"

/* Joins all the shards of one experiment, which may be given in any order. Refuses a missing,
 * doubled, foreign or unfinished one. */
gb_status merge_shards(const char *const *paths, const char *target, gb_error *error);

/* Writes the rows of `files`, which have no key in common, under the catalog `contents`. */
gb_status merge_rows(results *const *files, size_t count, const catalog *contents,
                     const char *target, gb_error *error);

#endif
