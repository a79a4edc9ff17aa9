/* The binary heap of the referee's searches. Private to referee/. */
#ifndef HARNESS_REFEREE_HEAP_H
#define HARNESS_REFEREE_HEAP_H

#include <gridbench/base.h>

#include <stdlib.h>

typedef struct heap_entry {
    double distance;
    union {
        gb_point point;
        struct corner *corner;
    };
} heap_entry;

/* Start from a zeroed one, and free `entries`. */
typedef struct binary_heap {
    heap_entry *entries;
    size_t count, capacity;
} binary_heap;

/* False when memory is short. */
static inline bool heap_push(binary_heap *open, heap_entry entry) {
    if (open->count == open->capacity) {
        size_t capacity = 2 * open->capacity + 256;
        heap_entry *grown = realloc(open->entries, capacity * sizeof *grown);
        if (!grown) {
            return false;
        }
        open->entries = grown;
        open->capacity = capacity;
    }
    size_t place = open->count++;
    while (place > 0 && entry.distance < open->entries[(place - 1) / 2].distance) {
        open->entries[place] = open->entries[(place - 1) / 2];
        place = (place - 1) / 2;
    }
    open->entries[place] = entry;
    return true;
}

static inline heap_entry heap_pop(binary_heap *open) {
    heap_entry *heap = open->entries;
    heap_entry top = heap[0];
    size_t count = --open->count;
    heap_entry last = heap[count];
    size_t place = 0;
    for (size_t child = 1; child < count; child = 2 * place + 1) {
        /* heap[count] still holds `last`, so the second child can always be read. */
        child += heap[child + 1].distance < heap[child].distance;
        if (heap[child].distance >= last.distance) {
            break;
        }
        heap[place] = heap[child];
        place = child;
    }
    heap[place] = last;
    return top;
}

#endif
