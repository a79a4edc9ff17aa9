/* `queries: {starts: ..., goals: ...}`: the ends of each map's queries, from arrays or drawn. */
#ifndef HARNESS_PROBLEMS_ENDS_H
#define HARNESS_PROBLEMS_ENDS_H

#include "problems/problem.h"
#include "problems/stack.h"

typedef struct ends_plan ends_plan;

/* The maps that the ends are for. */
typedef struct ends_owner {
    memory_arena *arena;
    stack_store *stacks;
    const char *folder;
    const char *path; /* of the maps, for an array that names no file; NULL if they have none */
    plane_range maps;
} ends_owner;

/* Checks the mapping, and opens its arrays. The plan belongs to the arena. */
gb_status ends_plan_read(const yaml_node *node, const ends_owner *owner, const ends_plan **plan,
                         gb_error *error);

/* Gives the map of this index, whose terrain is complete, its queries. Appends to `inputs`. */
gb_status ends_make(const ends_plan *plan, uint64_t index, uint64_t seed, problem *target,
                    GArray *inputs, gb_error *error);

#endif
