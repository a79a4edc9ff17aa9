/* How much a line turns. Private to referee/. */
#ifndef HARNESS_REFEREE_COURSE_H
#define HARNESS_REFEREE_COURSE_H

#include <glib.h>
#include <math.h>
#include <stdint.h>

/* Start from a zeroed one. */
typedef struct course {
    double x, y; /* the last step */
    int64_t turns;
    double turning; /* in degrees, left or right */
} course;

/* A step or an angle that is only rounding does not count. */
static inline void course_follow(course *line, double x, double y) {
    const double rounding = 1e-9;
    if ((x == line->x && y == line->y) || hypot(x, y) < rounding) {
        return;
    }
    if (line->x != 0 || line->y != 0) {
        double angle = fabs(atan2(line->x * y - line->y * x, line->x * x + line->y * y));
        line->turns += angle > rounding;
        line->turning += angle * 180 / G_PI;
    }
    line->x = x;
    line->y = y;
}

#endif
