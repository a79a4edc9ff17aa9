/* A commit's files in a folder of their own, ready to be built and measured. */
#ifndef HARNESS_GATE_CHECKOUT_H
#define HARNESS_GATE_CHECKOUT_H

#include "base/errors.h"

#include <glib.h>

/* Makes `target`, which does not exist, a repository that shares the objects, the tags and the
 * remote of the one at `top`, and checks the commit out there. */
gb_status checkout_create(const char *top, const char *commit, const char *target, gb_error *error);

/* A commit from before the experiment was written gets that of the working tree, with the adapter
 * and the maps that it names. `borrowed` gets a line for each file; it stays empty for any other
 * commit. `experiment` is a path from the top. */
gb_status checkout_borrow(const char *top, const char *experiment, const char *target,
                          GString *borrowed, gb_error *error);

/* Whether the working tree still has the files as checkout_borrow found them. */
bool checkout_borrowed_is_current(const char *top, const char *borrowed);

/* Makes the experiment name the checkout's code where it names that of the working tree. */
gb_status checkout_use_own_code(const char *top, const char *experiment, const char *target,
                                gb_error *error);

#endif
