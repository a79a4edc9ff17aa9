/* Where the inputs of a results file are now. It holds their paths as they were typed, so they are
 * looked for from the file and from the current folder, and their hashes decide. */
#ifndef HARNESS_STORE_INPUT_FILES_H
#define HARNESS_STORE_INPUT_FILES_H

#include "store/catalog.h"

/* The folder that the experiment's paths are relative to. The caller frees it with g_free. */
char *inputs_find(const catalog *contents, const char *results_path);

/* A sentence for each input that is gone or has changed. The caller frees them with g_strfreev. */
char **inputs_changed(const catalog *contents, const char *folder);

/* Keeps outputs from replacing them. */
void inputs_protect(const catalog *contents, const char *results_path);

#endif
