/* The files of a cache of prepared tables.
 *
 * An entry is a header, the tables, and a checksum of both. It is written as NAME.part, whose lock
 * makes other processes wait for it, and is renamed when it is whole. */
#ifndef HARNESS_MEASURE_CACHE_H
#define HARNESS_MEASURE_CACHE_H

#include "measure/cache_key.h"

#include <stdio.h>

/* What it took to build an entry's tables. */
typedef struct build_cost {
    int64_t wall_ns, cpu_ns;
    int64_t threads;
    int64_t disturbed;  /* 1 if other work took the core */
    int64_t peak_bytes; /* above what the allocator had handed out before */
} build_cost;

typedef struct cache_entry {
    cache_key key;
    char *path, *part_path;
    FILE *whole; /* once it has been found */
    int64_t table_bytes;
    build_cost cost;
    FILE *part; /* once it has been claimed */
} cache_entry;

/* Makes the folder if it is missing. */
gb_status cache_create_folder(const char *folder, gb_error *error);

cache_entry cache_entry_named(const char *folder, const char *algorithm_name, cache_key key);

/* Gives up any claim. */
void cache_entry_clear(cache_entry *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cache_entry, cache_entry_clear)

/* Whether the file is there, has this key and is whole. If so, `cost` is filled in. */
bool cache_entry_find(cache_entry *self);

/* After cache_entry_find. */
gb_status cache_entry_load(cache_entry *self, gb_allocator *allocator, const gb_tables *tables,
                           void *state, gb_error *error);

/* Takes the right to write it. GB_FINDING while another process has that. */
gb_status cache_entry_claim(cache_entry *self, gb_error *error);

/* After cache_entry_claim, with `cost` filled in. */
gb_status cache_entry_save(cache_entry *self, gb_allocator *allocator, const gb_tables *tables,
                           void *state, gb_error *error);

#endif
