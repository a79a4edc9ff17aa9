/* The memory of a search under measurement. */
#ifndef HARNESS_PROCESS_MEMORY_H
#define HARNESS_PROCESS_MEMORY_H

#include "process/machine.h"

#include <gridbench/base.h>

/* A counting allocator whose blocks are mapped before they are handed out, so that no query pays
 * for being the first to touch a page. Large blocks lie on huge pages. */
typedef struct search_memory {
    gb_allocator allocator;
    size_t held, most_held;
    size_t largest_touched; /* a larger block is mapped only as the search gets to it */
    int64_t allocations;
    int64_t heap_bytes, mapped_bytes, most_bytes; /* what its blocks really take, and their peak */
    int64_t growth_ns; /* spent on blocks that took it beyond anything it had held before */
} search_memory;

/* `memory` must not move afterwards. A `limit` of 0 is none. */
void search_memory_init(search_memory *memory, size_t limit);

/* This process's memory that does not come from `memory`. Only differences mean anything. */
typedef struct other_memory {
    int64_t heap_bytes, resident_bytes;
} other_memory;

other_memory search_memory_others(const search_memory *memory);

/* Whether so much has been taken in other ways that the allocator's figures would mislead. */
bool search_memory_was_bypassed(const search_memory *memory, other_memory before);

/* A clock that stands still while `memory` grows. New pages are paid for once, by whatever happens
 * to need them first, and on a virtual machine their price varies twentyfold. */
int64_t search_clock_ns(const search_memory *memory);

#endif
