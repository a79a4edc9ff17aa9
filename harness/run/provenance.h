/* What a results file says about the experiment that made it, and what must not change between
 * the parts of one run. */
#ifndef HARNESS_RUN_PROVENANCE_H
#define HARNESS_RUN_PROVENANCE_H

#include "run/vetting.h"
#include "store/catalog.h"

/* A catalog with the experiment and its algorithms, every option resolved. */
catalog *provenance_describe(const experiment *source);

/* Problems are added in the experiment's order. */
void provenance_add_problem(catalog *contents, const experiment *source, const problem *task,
                            const vetting *vetted);

/* `listed` is the set of paths that the catalog already has. */
void provenance_add_inputs(catalog *contents, const input_file *inputs, size_t count,
                           GHashTable *listed);

/* Sets the catalog's fingerprint, and gives the identity that journal_open takes. Call it after
 * catalog_describe_run. The caller frees `*identity` with g_free. */
gb_status provenance_seal(catalog *contents, bool instructions, char **identity, gb_error *error);

/* A run may be resumed under other conditions. This gives the present -j, host and CPU as
 * text, which the caller frees with g_free. */
char *provenance_conditions(const catalog *contents);

/* Makes the catalog cover earlier conditions too: it keeps the most workers, and lists every host
 * and CPU. */
void provenance_add_conditions(catalog *contents, const char *conditions);

#endif
