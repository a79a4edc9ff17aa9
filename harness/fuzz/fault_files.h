/* A fault's two files: an experiment that repeats it, and its case as JSON. */
#ifndef HARNESS_FUZZ_FAULT_FILES_H
#define HARNESS_FUZZ_FAULT_FILES_H

#include "fuzz/fuzz.h"

/* FOLDER/LABEL-KIND.ENDING. The caller frees it with g_free. */
char *fault_path(const char *folder, const algorithm *search, size_t kind, const char *ending);

/* Those of the new faults. The folder is created if there are any. */
gb_status fault_files_write(const char *folder, const experiment *source, const fuzz_result *result,
                            gb_error *error);

/* Notes how often the algorithm's faults that are kept in this folder occurred. It runs nothing. */
gb_status fault_files_read(const char *folder, fuzz_result *result, gb_error *error);

#endif
