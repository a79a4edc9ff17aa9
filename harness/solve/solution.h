/* Each algorithm's answer to one query, judged. A search runs in a process of its own, as in a run,
 * so one that crashes or hangs still gets its line. */
#ifndef HARNESS_SOLVE_SOLUTION_H
#define HARNESS_SOLVE_SOLUTION_H

#include "process/supervise.h"
#include "referee/referee.h"
#include "solve/request.h"
#include "store/rows.h"
#include "trial/answer.h"

/* It holds no pointers, and crosses a pipe. */
typedef struct solution_figures {
    run_row row;
    int64_t prepare_ns;
    char reason[240]; /* of a finding or a killed search; else empty */

    bool has_journey, has_curve;
    journey_row journey;
    smoothed_path smoothing;
} solution_figures;

typedef enum solution_part {
    PART_PATH,      /* of gb_waypoint: cells, or under the any-angle rule any points */
    PART_WAYPOINTS, /* of gb_point */
    PART_CURVE,     /* of gb_position */
    PART_ORDER,   /* as in a search_panel; empty unless the search was watched and told its steps */
    PART_DETAILS, /* of its trial_answer, packed */
    PART_ANYTIME, /* of solution_row, judged */
    PART_COUNT
} solution_part;

typedef struct solution {
    const algorithm *search;
    solution_figures figures;
    GByteArray *parts[PART_COUNT];
} solution;

/* Watching happens in a further pass, so that it costs the measured one no time. */
typedef struct watching {
    bool order;
    const char *trace_file; /* or NULL */
} watching;

/* An array of solution, by algorithm. Leaves the problem's terrain as it is at the query. */
gb_status solutions_find(solve_request *request, watching watched, GArray **solutions,
                         gb_error *error);

/* Whatever needs `request->map` runs the cost model, and so happens in a child, which opens it. */
gb_status solve_supervise(const solve_request *request, supervised *child, gb_error *error);
gb_status solve_open_map(solve_request *request, gb_error *error);

/* Borrowed from the solution. */
gb_waypoints solution_path(const solution *answer);
gb_curve solution_curve(const solution *answer);
const solution_row *solution_anytime_rows(const solution *answer, size_t *count);

#endif
