/* Queries from a CSV file that has the columns of our export. */
#ifndef HARNESS_PROBLEMS_QUERY_FILE_H
#define HARNESS_PROBLEMS_QUERY_FILE_H

#include "problems/problem.h"

/* Gives a problem whose terrain is complete its queries. `path` outlives `input`. */
gb_status query_file_read(const char *path, problem *target, input_file *input, gb_error *error);

#endif
