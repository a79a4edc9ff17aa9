/* The referee's view of smoothing. It shares no geometry with the smoother. */
#ifndef HARNESS_REFEREE_CURVE_H
#define HARNESS_REFEREE_CURVE_H

#include <gridbench/smoothing.h>

/* Lengths are in cells. */
typedef struct route_shape {
    double length;
    double turning;   /* the sum of all changes of heading, left or right, in degrees */
    double clearance; /* the least distance to a blocked cell's square or the map's edge */
} route_shape;

typedef struct curve_verdict {
    route_shape before, after;
    bool valid; /* the curve joins the path's ends and touches no obstacle */
} curve_verdict;

/* `path` is the legal path that `curve` was made from. */
curve_verdict curve_judge(const gb_terrain *terrain, const gb_path *path, const gb_curve *curve);

#endif
