/* What names an entry of the cache: everything that prepared tables can depend on. */
#ifndef HARNESS_MEASURE_CACHE_KEY_H
#define HARNESS_MEASURE_CACHE_KEY_H

#include "experiment/experiment.h"

#include <gridbench/preparation.h>

typedef struct cache_key {
    uint64_t high, low;
} cache_key;

gb_status cache_key_make(const experiment *source, const gb_setup *setup, const gb_tables *tables,
                         cache_key *key, gb_error *error);

#endif
