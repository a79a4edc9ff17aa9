/* The `journey:` mapping of a problem: what the agent knows, how the map changes, when it plans. */
#ifndef HARNESS_PROBLEMS_JOURNEY_SPEC_H
#define HARNESS_PROBLEMS_JOURNEY_SPEC_H

#include "base/yaml.h"

#include <gridbench/terrain.h>

struct problem;

typedef enum replan_policy { REPLAN_ON_CHANGE, REPLAN_WHEN_AFFECTED } replan_policy;

typedef enum world_change {
    CHANGES_NONE,
    CHANGES_OBSTACLES,
    CHANGES_DOORS,
    CHANGES_COSTS
} world_change;

typedef enum change_place { PLACE_ANYWHERE, PLACE_NEAR_AGENT, PLACE_NEAR_GOAL } change_place;

/* The cells from `first`, at the top left, to `last`. */
typedef struct rectangle {
    gb_point first, last;
} rectangle;

typedef struct scripted_change {
    int64_t step;
    rectangle area;
    uint8_t letter;
} scripted_change;

/* Lengths are in cells. */
typedef struct journey_spec {
    double known;         /* the share of the map that the agent starts with */
    uint8_t assumed;      /* the letter that it expects everywhere else */
    int32_t sensor_range; /* 0 sees the whole map */
    replan_policy replan;
    bool replay;

    world_change changes;
    change_place place;
    double rate; /* changes per step */
    int32_t radius, count, size;
    uint8_t letters[256]; /* that random changes write */
    size_t letter_count;
    int64_t until;    /* the last step with random changes */
    int64_t patience; /* the most steps in a row that a cut-off agent waits for them */

    const rectangle *doors;
    size_t door_count;
    const scripted_change *script; /* in the order of their steps */
    size_t script_count;
} journey_spec;

/* The keys whose lists are not sweeps. Ends with NULL. */
extern const char *const journey_list_keys[];

/* Reads one variant's mapping, in which no sweep is left, for a problem that is otherwise loaded.
 * Sets its `journey`, which its arena owns, and the `may_appear` of its terrain. */
gb_status journey_spec_load(const yaml_node *node, struct problem *task, gb_error *error);

#endif
