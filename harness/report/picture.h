/* Pictures of maps, with one panel for each algorithm or heuristic. Each function copies what it
 * needs; save or render the figure with report/gnuplot.h. `title` may be NULL. */
#ifndef HARNESS_REPORT_PICTURE_H
#define HARNESS_REPORT_PICTURE_H

#include "report/gnuplot.h"
#include "trial/recording.h"

#include <gridbench/any_angle.h>
#include <gridbench/smoothing.h>

typedef struct heat_panel {
    const char *label;
    const char *note;     /* a line under the label, or NULL */
    const double *values; /* by gb_cell; NaN where there is none */
    gb_point goal;
} heat_panel;

/* All panels share one colour scale from 0 up, which `quantity` names. Negative values are faults
 * (an estimate above the true cost): they are red, and stay visible however large the map is. */
figure *picture_heat_map(const gb_terrain *terrain, const heat_panel *panels, size_t count,
                         const char *quantity, const char *title);

typedef struct journey_panel {
    const char *label;
    const char *note;
    const gb_terrain *terrain; /* as it was at the end; all panels have one size */
    const uint8_t *original;   /* its letters before any change; NULL for none */
    const uint8_t *seen;       /* by gb_cell, 0 where the agent never looked; NULL for all seen */
    gb_point start, goal;
    const gb_point *walk; /* the cells where the agent stood, in order */
    size_t walk_count;
    const gb_point *replans; /* where it planned again */
    size_t replan_count;
    const gb_point *first_plan; /* may be empty */
    size_t first_plan_count;
} journey_panel;

figure *picture_journeys(const journey_panel *panels, size_t count, const char *title);

typedef struct search_panel {
    const char *label;
    const char *note;
    const uint32_t *order; /* as PART_ORDER */
    uint32_t expansions;   /* the largest place */
    bool jumps;            /* its few nodes are drawn as dots, since single cells would vanish */
    gb_waypoints path;     /* cells, or under the any-angle rule its waypoints */
    gb_curve curve;        /* of a smoothed path; else empty */
} search_panel;

/* The place of a cell's expansion, on either side; 0 for none. */
static inline uint32_t picture_place(uint32_t order) {
    return order == ORDER_OPEN ? 0 : order & ~ORDER_BACKWARD;
}

static inline bool picture_is_backward(uint32_t order) {
    return order != ORDER_OPEN && (order & ORDER_BACKWARD);
}

bool picture_has_backward_side(const gb_terrain *terrain, const search_panel *panel);

/* The ground is shaded by the grid's cost of entering each cell. */
figure *picture_searches(const gb_grid *grid, gb_point start, gb_point goal,
                         const search_panel *panels, size_t count);

/* One search with a character for each cell, appended to `out`. */
#define PICTURE_TEXT_KEY "S start  G goal  * path  o expanded  + left open  # blocked"
#define PICTURE_TEXT_KEY_BACKWARD "  x expanded from the goal"
void picture_in_text(const gb_terrain *terrain, gb_movement movement, gb_point start, gb_point goal,
                     const search_panel *panel, bool coloured, GString *out);

#endif
