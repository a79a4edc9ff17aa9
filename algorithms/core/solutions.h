/* The solutions that a search has reported during one query. */
#ifndef GRIDBENCH_CORE_SOLUTIONS_H
#define GRIDBENCH_CORE_SOLUTIONS_H

#include <gridbench/anytime.h>

/* Zero it and set `points.allocator`. */
typedef struct gb_solutions {
    gb_solution *items;
    size_t count, capacity;
    gb_path points; /* of all solutions, one after the other */
    int64_t (*now)(void *user);
    void *user;
} gb_solutions;

void gb_solutions_destroy(gb_solutions *solutions);

static inline void gb_solutions_forget(gb_solutions *solutions) {
    solutions->count = solutions->points.count = 0;
}

/* False when memory is short. */
bool gb_solutions_add(gb_solutions *solutions, const gb_result *result, double bound);

/* Puts the best of them, if there is any, into a result whose path is empty. */
void gb_solutions_restore_best(const gb_solutions *solutions, gb_result *result);

#endif
