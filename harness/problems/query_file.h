/* Queries from a CSV file that has the columns of our export. It is read once for all the maps of
 * an entry, and each row is given to its own. */
#ifndef HARNESS_PROBLEMS_QUERY_FILE_H
#define HARNESS_PROBLEMS_QUERY_FILE_H

#include "problems/problem.h"

typedef struct query_file query_file;

/* A map, or a stack whose maps are called NAME-0, NAME-1 and so on. */
typedef struct query_owner {
    const char *name;
    const char *path; /* NULL if it has none */
    uint64_t count;   /* of those maps; 0 for a single one */
} query_owner;

/* The arena owns the result, and `path` outlives it. */
gb_status query_file_read(memory_arena *arena, const char *path, const query_owner *owners,
                          size_t owner_count, const query_file **file, gb_error *error);

/* Gives a problem whose terrain is complete its queries. */
gb_status query_file_take(const query_file *file, problem *target, input_file *input,
                          gb_error *error);

#endif
