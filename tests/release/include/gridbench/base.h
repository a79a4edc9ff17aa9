/* Costs, points, errors and memory: the vocabulary of every other header. */
#ifndef GRIDBENCH_BASE_H
#define GRIDBENCH_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define GB_BEGIN_C extern "C" {
#define GB_END_C }
#else
#define GB_BEGIN_C
#define GB_END_C
#endif

#define GB_PRINTF(format_index, first) __attribute__((format(printf, format_index, first)))

GB_BEGIN_C

/* An exact cost. `gb_grid.unit` of them make one straight step on terrain of cost 1. */
typedef int64_t gb_cost;

/* Above every path's cost, and small enough that three of them can be added. */
#define GB_COST_INFINITE ((gb_cost)1 << 61)

/* `x` is the column and `y` the row; (0,0) is the top-left cell. */
typedef struct gb_point {
    int32_t x, y;
} gb_point;

/* A cell's index: y * width + x. */
typedef uint32_t gb_cell;

/* The first four are also the program's exit codes. */
typedef enum gb_status {
    GB_OK = 0,
    GB_FINDING = 1,
    GB_BAD_INPUT = 2,
    GB_ENVIRONMENT = 3,
    GB_NO_MEMORY = 4
} gb_status;

typedef struct gb_error {
    gb_status status;
    char location[1024]; /* "file:line:column", "file", or empty */
    char message[1024];  /* the cause, then the likely fix */
} gb_error;

/* Fills `error`, which may be NULL, with no location. Returns `status`. */
gb_status gb_fail(gb_error *error, gb_status status, const char *format, ...) GB_PRINTF(3, 4);

/* The same with GB_BAD_INPUT, for a name that is none of `known`: "unknown WHAT 'NAME'", then the
 * nearest known name or else all of them. */
gb_status gb_fail_unknown(gb_error *error, const char *what, const char *name,
                          const char *const *known, size_t known_count);

/* Counts what it hands out. A zeroed one uses calloc and free, and has no limit. */
typedef struct gb_allocator {
    void *(*allocate)(void *user, size_t size); /* zeroed, aligned as by malloc; NULL on failure */
    void (*release)(void *user, void *block, size_t size);
    void *user;
    size_t limit; /* the most bytes that may be live; 0 for no limit */
    size_t live, peak;
} gb_allocator;

/* Zeroed room for `count` items, or NULL past the limit. */
void *gb_allocate(gb_allocator *allocator, size_t count, size_t size);

/* Like realloc, with the new part zeroed. On failure it returns NULL and `block` stays valid. */
void *gb_resize(gb_allocator *allocator, void *block, size_t count, size_t size);

/* `block` may be NULL. */
void gb_release(gb_allocator *allocator, void *block);

/* SplitMix64: the same numbers on every platform. Any value is a valid seed. */
typedef struct gb_random {
    uint64_t state;
} gb_random;

uint64_t gb_random_next(gb_random *random);

/* Uniform in [0, bound); `bound` is not 0. */
uint64_t gb_random_below(gb_random *random, uint64_t bound);

/* Uniform in [0, 1). */
double gb_random_fraction(gb_random *random);

/* The seed of an independent stream, named by `key` and `index`. */
uint64_t gb_seed_derive(uint64_t seed, const char *key, uint64_t index);

GB_END_C

#endif
