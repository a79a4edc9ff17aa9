/* A statistic of values that arrive one by one, with its 95% bootstrap interval.
 *
 * Queries on one map resemble each other, so the bootstrap resamples maps. Only when all values
 * come from one map does it resample queries. Either is called a unit. */
#ifndef HARNESS_ANALYSIS_SAMPLE_H
#define HARNESS_ANALYSIS_SAMPLE_H

#include "analysis/statistics.h"

#include <glib.h>

/* Fewer units give no interval. */
enum { LEAST_UNITS = 5 };

/* The same for one statistic: a quantile far from the median needs more. */
size_t least_units(statistic wanted);

/* More units are dealt at random into this many, which bounds time and memory. */
enum { MOST_UNITS = 512 };

/* Where a value comes from. Both are below MOST_UNITS. */
typedef struct sample_origin {
    uint16_t map, query;
} sample_origin;

/* Numbers a unit. `numbers` is a g_direct_hash table that starts empty. */
uint16_t unit_number(GHashTable *numbers, uint64_t identity);

typedef struct unit_sum {
    double values, divisors;
    size_t count;
} unit_sum;

/* Makes the array, which starts as NULL, and grows it as needed. */
void unit_sums_add(GArray **units, size_t number, unit_sum added);

/* Set the first four fields and zero the others. */
typedef struct sample {
    statistic wanted;
    bool with_interval;
    bool is_share;  /* every value is from 0 to 1 */
    bool is_paired; /* the divisors are a baseline's values */

    unit_sum total;
    size_t left_out;
    size_t further_calls;   /* of total.count, those that are not a query's first */
    double least, greatest; /* of the single queries */
    double squares;         /* of their distances from their mean */
    uint16_t first_map;
    bool several_maps;
    GArray *by_map, *by_query; /* of unit_sum, for intervals */
    GArray *values, *origins;  /* for quantiles */
} sample;

void sample_clear(sample *self);

/* `divisor` is the baseline's value on the same query, or 1. The mean is then the sum of the values
 * over the sum of the divisors. So is a paired sum. Every other statistic is that of the single
 * queries' ratios. */
void sample_add(sample *self, sample_origin origin, double value, double divisor);

/* 0 without `with_interval`. */
size_t sample_unit_count(const sample *self);

/* The least and the greatest value have no interval, nor has a spread. */
estimate sample_estimate(const sample *self, uint64_t seed);

#endif
