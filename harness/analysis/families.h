/* Algorithms that are settings of one another, such as the weights of a sweep. */
#ifndef HARNESS_ANALYSIS_FAMILIES_H
#define HARNESS_ANALYSIS_FAMILIES_H

#include "store/catalog.h"

/* The options in which the members of a family may differ. A zeroed one allows all swept ones. */
typedef struct family_rule {
    const char *option; /* in full: only this one, swept or not */
    bool numbers_only;  /* only swept numbers */
} family_rule;

/* The name of each algorithm's family, and NULL where `takes_part` is false. */
GPtrArray *family_names(const catalog *contents, const bool *takes_part, family_rule rule);

#endif
