/* The code that an experiment names under `plugins` and `programs`. */
#ifndef HARNESS_GATE_CODE_PATHS_H
#define HARNESS_GATE_CODE_PATHS_H

#include <glib.h>
#include <stdbool.h>

bool experiment_names_code(const char *text);

/* An absolute path into the project would make every checkout run the working tree's code. This
 * gives the text of the experiment in `folder` with such paths made relative, or NULL if it has
 * none. The project is the repository that holds `folder`, and at least `levels` folders above it.
 * The caller frees the text with g_free. */
char *experiment_with_relative_code(const char *text, const char *folder, int levels);

#endif
