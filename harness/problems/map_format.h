/* Which reader a map's file is for. */
#ifndef HARNESS_PROBLEMS_MAP_FORMAT_H
#define HARNESS_PROBLEMS_MAP_FORMAT_H

#include "base/errors.h"

typedef enum map_format {
    FORMAT_MOVING_AI,
    FORMAT_LETTERS,
    FORMAT_ROS,
    FORMAT_IMAGE,
    FORMAT_MATRIX
} map_format;

/* By its first bytes, and else by its ending. Refuses a format that is not read. */
gb_status map_format_of(const char *path, map_format *format, gb_error *error);

/* Says why a file is not read, and lists the formats that are. */
gb_status fail_map_format(const char *path, const char *reason, gb_error *error);

#endif
