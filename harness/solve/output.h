/* What `solve` prints and draws. `answers` is an array of solve_answer. */
#ifndef HARNESS_SOLVE_OUTPUT_H
#define HARNESS_SOLVE_OUTPUT_H

#include "report/gnuplot.h"
#include "solve/answers.h"

void solve_print_text(const solve_request *request, const GArray *answers);
void solve_print_json(const solve_request *request, const GArray *answers);

/* One panel for each algorithm. */
typedef struct picture_file {
    const char *path;
    figure_page page;
    bool keep_script;
} picture_file;

gb_status solve_draw(const solve_request *request, const GArray *answers, const picture_file *file,
                     gb_error *error);
void solve_draw_in_text(const solve_request *request, const GArray *answers);

/* A cell's centre or a place on a curve, or under the any-angle rule a cell's corner or a waypoint,
 * in the frame of a map that has one. */
static inline metric_point position_in_metres(const problem *task, double x, double y) {
    double inward = gb_is_any_angle(task->movement) ? 0 : 0.5;
    return frame_to_metres(&task->frame, task->terrain.height, x + inward, y + inward);
}

#endif
