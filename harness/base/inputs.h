/* No output may replace a file that the command reads. Files are known by their inodes, so links
 * and other spellings of a path make no difference. The readers of base/ mark every file that they
 * touch, and its writers check every file that they replace. */
#ifndef HARNESS_BASE_INPUTS_H
#define HARNESS_BASE_INPUTS_H

#include "base/errors.h"

/* Marks a file as an input, for this process and those that it forks. */
void input_protect(const char *path);

/* Refuses an input, and anything that is not a regular file. Call it before long work, too. */
gb_status output_check(const char *path, gb_error *error);

#endif
