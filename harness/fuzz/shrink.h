#ifndef HARNESS_FUZZ_SHRINK_H
#define HARNESS_FUZZ_SHRINK_H

#include "fuzz/examiner.h"

/* A case, with the fault that it shows. */
typedef struct faulty_case {
    fuzz_case asked;
    sighting seen;
} faulty_case;

/* Takes from the case until the fault would go with any one query, change, row, column, obstacle or
 * weight. Adds to `*effort` a rough measure of the time that it took, which is the same each time.
 */
gb_status shrink(examiner *judge, examiner_care care, faulty_case *found, int64_t *effort,
                 gb_error *error);

bool case_is_smaller(const fuzz_case *one, const fuzz_case *other);

#endif
