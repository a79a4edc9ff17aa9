/* What a search did, step by step: the order of its expansions, and a trace for Posthoc. */
#ifndef HARNESS_REPORT_TRACE_H
#define HARNESS_REPORT_TRACE_H

#include "report/picture.h"

/* Zero it, then give `grid`, `query` and whichever of `order` and `events` are wanted. */
typedef struct trace {
    const gb_grid *grid;
    const gb_query *query;
    uint32_t *order; /* as in a search_panel; a cell that is expanded again keeps its first place */
    uint32_t expansions;
    GString *events;
    size_t event_count; /* with those that were left out */
    bool from_goal;     /* the search works from the goal alone, and tells of no sides */
} trace;

/* No viewer opens a longer trace. */
enum { TRACE_MAX_EVENTS = 1000000 };

/* For gb_query.trace, with the trace as its `user`. */
void trace_record(void *user, const gb_event *event);

/* Writes the events as a Posthoc trace, version 1.4.0, with the map's obstacles and the path. */
gb_status trace_save(const trace *self, const gb_query *query, gb_waypoints path, const char *file,
                     gb_error *error);

#endif
