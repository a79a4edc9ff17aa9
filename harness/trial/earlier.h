/* Asking some of a problem's queries first, for a search whose answers depend on them. */
#ifndef HARNESS_TRIAL_EARLIER_H
#define HARNESS_TRIAL_EARLIER_H

#include "trial/service.h"

/* `list` has indices and ranges of them, such as "0-5,3", or is NULL. `task` is the loaded problem.
 * The answers are thrown away. */
gb_status ask_earlier(service *asked, const problem *task, const char *list, gb_error *error);

#endif
