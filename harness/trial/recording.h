/* What there is to see of an answer, for pictures, traces and replays. */
#ifndef HARNESS_TRIAL_RECORDING_H
#define HARNESS_TRIAL_RECORDING_H

#include "problems/problem.h"

#include <gridbench/any_angle.h>
#include <gridbench/smoothing.h>

/* A gb_event, with its costs in straight steps. */
typedef struct search_step {
    gb_event_type type;
    gb_point point, parent;
    double g, h;
} search_step;

/* When a journey's plan was made. */
typedef struct plan_moment {
    int64_t moves, edits; /* how many of each came before it */
} plan_moment;

/* A cell of PART_ORDER is 0, or its first place among the expansions, from 1, or this: */
#define ORDER_OPEN UINT32_MAX
#define ORDER_BACKWARD (1U << 31U) /* added to the place of an expansion on the goal's side */

/* A part that the answer does not have is empty. */
typedef enum recording_part {
    PART_PATH, /* gb_waypoint: cells, or under the any-angle rule any points; it may be wrong */
    PART_WAYPOINTS, /* gb_point, of a smoothed path */
    PART_CURVE,     /* gb_position, likewise */
    PART_ORDER,     /* uint32_t by gb_cell */
    PART_STEPS,     /* search_step */

    /* Of a journey. */
    PART_WALK,       /* gb_point: the start, and where each move led */
    PART_FIRST_PLAN, /* gb_point */
    PART_LAST_MAP,   /* the true map's letters at the end */
    PART_EDITS,      /* edit: the changes of the agent's map, which began as sensor_prior_map */
    PART_PLANS,      /* plan_moment */
    RECORDING_PARTS
} recording_part;

typedef struct trace_summary {
    int64_t steps;      /* with those that were left out */
    gb_outcome outcome; /* tracing takes time, so it may end at a limit that the answer did not */
    bool from_goal;     /* the search works from the goal alone, and tells of no sides */
} trace_summary;

typedef struct recording {
    GArray *parts[RECORDING_PARTS];
    trace_summary traced;
} recording;

/* The path comes with any request. The order and the steps need a search that calls `trace`. */
typedef struct recording_request {
    bool order;
    size_t most_steps;
} recording_request;

void recording_init(recording *self);
void recording_clear(recording *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(recording, recording_clear)

/* They borrow from the recording. */
gb_waypoints recording_path(const recording *self);
gb_curve recording_curve(const recording *self);

/* For a pipe. Unpacking adds to an empty recording. */
void recording_pack(const recording *self, GByteArray *bytes);
void recording_unpack(recording *self, const guint8 *bytes);

/* Fills a recording from one search's events. */
typedef struct recorder {
    const gb_grid *grid;
    const gb_query *query;
    recording_request wanted;
    recording *made;
    uint32_t expansions;
} recorder;

recorder recorder_begin(const gb_grid *grid, const gb_query *query, recording_request wanted,
                        recording *made);
void recorder_add(void *user, const gb_event *event); /* for gb_query.trace */
void recorder_end(const recorder *self, gb_outcome outcome);

#endif
