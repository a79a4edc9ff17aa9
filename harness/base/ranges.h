/* Numbers and ranges of them, as users type them. */
#ifndef HARNESS_BASE_RANGES_H
#define HARNESS_BASE_RANGES_H

#include <stdbool.h>

bool text_is_number(const char *text, double *number);

typedef struct number_range {
    double least, most;
    bool below; /* `most` itself is outside */
} number_range;

/* Such as 10..20, 10.. or ..<20. */
bool text_is_range(const char *text, number_range *range);

static inline bool range_holds(number_range range, double number) {
    return number >= range.least && (range.below ? number < range.most : number <= range.most);
}

#endif
