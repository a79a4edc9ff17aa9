/* Descriptors grow at their ends, and a plugin's may be of an earlier release. The library reads
 * one only through a copy in which the fields that it lacks are zero. */
#ifndef GRIDBENCH_CORE_DESCRIPTOR_H
#define GRIDBENCH_CORE_DESCRIPTOR_H

#include <gridbench/search.h>

#include <string.h>

typedef union gb_any_descriptor {
    gb_descriptor info;
    gb_search search;
    gb_heuristic heuristic;
    gb_cost_model cost_model;
} gb_any_descriptor;

/* Today's size; 0 for a value that is no kind. */
static inline size_t gb_descriptor_size(gb_kind kind) {
    static const size_t sizes[] = {sizeof(gb_search), sizeof(gb_heuristic), sizeof(gb_cost_model)};
    return (unsigned)kind <= GB_COST_MODEL ? sizes[kind] : 0;
}

static inline void gb_descriptor_pad(const gb_descriptor *descriptor, gb_any_descriptor *padded) {
    memset(padded, 0, sizeof *padded);
    memcpy(padded, descriptor,
           descriptor->size < sizeof *padded ? descriptor->size : sizeof *padded);
}

/* The config's descriptor at today's size. It lasts as long as `config`. */
const gb_descriptor *gb_config_padded(const gb_config *config);

#endif
