/* Looks for the smallest cases that an algorithm gets wrong. */
#ifndef HARNESS_FUZZ_FUZZ_H
#define HARNESS_FUZZ_FUZZ_H

#include "fuzz/rule_hint.h"
#include "fuzz/shrink.h"

#include <signal.h>

typedef struct fuzz_options {
    uint64_t seed;
    int64_t maps;      /* for each algorithm; 0 to go by the budget */
    int64_t budget_ns; /* for all algorithms, apart from shrinking */
    const char *known; /* a folder of faults that the user has kept; or NULL */
    const volatile sig_atomic_t *interrupted;
} fuzz_options;

/* All faults of one kind. */
typedef struct found_fault {
    int64_t maps; /* on which it occurred; 0 if it did not */
    faulty_case smallest;
    shown_path best; /* for the ends of its sighting */
    bool recurs;     /* in a new process */
    int64_t effort;  /* spent on shrinking */

    int64_t known_maps, known_faulty_maps; /* when it was kept; 0 if it was not */
    bool is_known;                         /* it was kept, and has not become more frequent */
} found_fault;

typedef struct fuzz_result {
    const algorithm *search;
    int64_t maps, answers, elapsed_ns;
    int64_t refused_maps; /* besides those */
    char refusal[200];    /* of the first */
    bool starts_program;
    found_fault faults[FAULT_KIND_COUNT];
    int new_faults;
    rule_hint hint;
} fuzz_result;

/* `result` is zeroed, and borrows from the other arguments.
 */
gb_status fuzz(const experiment *source, const algorithm *search, const GPtrArray *grounds,
               const fuzz_options *options, fuzz_result *result, gb_error *error);

static inline bool fuzz_checked_nothing(const fuzz_result *result) {
    return result->answers == 0 && result->new_faults == 0;
}

static inline bool fault_is_new(const found_fault *found) {
    return found->maps > 0 && !found->is_known;
}

#endif
