/* The experiment that a results file holds. Such a file is data, and may come from anyone. */
#ifndef HARNESS_EXPERIMENT_STORED_H
#define HARNESS_EXPERIMENT_STORED_H

#include "experiment/experiment.h"

typedef struct stored_options {
    const char *inputs; /* the folder of the experiment; NULL to look for it */
    bool run_code;      /* without it, plugins and programs and their algorithms are left out */
} stored_options;

/* The help of the flags that set them. */
#define HELP_INPUTS "with a results file: the folder that its experiment's paths are relative to"
#define HELP_RUN_CODE "with a results file: run the plugins and programs that it names"

/* `*changed` gets a sentence for each input that is not as it was, even if this fails. The caller
 * frees it with g_strfreev. */
gb_status experiment_from_results(const catalog *contents, const char *path, stored_options options,
                                  experiment **result, char ***changed, gb_error *error);

/* Whether the algorithm with this label, or any for NULL, needs a plugin or a program. */
bool stored_needs_code(const catalog *contents, const char *label);

/* Keeps outputs from replacing the files of problems that are never loaded. */
void experiment_protect_inputs(const experiment *self);

#endif
