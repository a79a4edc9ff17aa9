#include "referee/curve.h"

#include "referee/course.h"

#include <glib.h>
#include <math.h>

/* Below this, a distance is rounding and the curve touches. */
#define TOUCHING 1e-9

typedef struct box {
    double left, top, right, bottom;
} box;

static box box_with(box around, gb_position point) {
    return (box){MIN(around.left, point.x), MIN(around.top, point.y), MAX(around.right, point.x),
                 MAX(around.bottom, point.y)};
}

static box box_at(gb_position point) {
    return (box){point.x, point.y, point.x, point.y};
}

static double gap_between(box a, box b) {
    double x = MAX(0, MAX(a.left - b.right, b.left - a.right));
    double y = MAX(0, MAX(a.top - b.bottom, b.top - a.bottom));
    return sqrt(x * x + y * y);
}

static double distance_to_segment(gb_position point, gb_position from, gb_position to) {
    double dx = to.x - from.x;
    double dy = to.y - from.y;
    double squared = dx * dx + dy * dy;
    double along = squared > 0 ? ((point.x - from.x) * dx + (point.y - from.y) * dy) / squared : 0;
    along = CLAMP(along, 0, 1);
    return hypot(from.x + along * dx - point.x, from.y + along * dy - point.y);
}

/* Two convex shapes overlap unless an axis of one of them separates them. Where they do not, the
 * nearest points include a corner of one of them. */
static double segment_to_square(gb_position from, gb_position to, box square) {
    const gb_position corners[4] = {{square.left, square.top},
                                    {square.right, square.top},
                                    {square.left, square.bottom},
                                    {square.right, square.bottom}};
    double nearest = MIN(gap_between(box_at(from), square), gap_between(box_at(to), square));
    int on_one_side = 0;
    for (int i = 0; i < 4; i++) {
        gb_position corner = corners[i];
        double side = (to.x - from.x) * (corner.y - from.y) - (to.y - from.y) * (corner.x - from.x);
        on_one_side += side > 0;
        nearest = fmin(nearest, distance_to_segment(corner, from, to));
    }
    bool straddles = on_one_side != 0 && on_one_side != 4;
    return straddles && gap_between(box_with(box_at(from), to), square) == 0 ? 0 : nearest;
}

/* A line that starts on free ground comes no nearer to any blocked cell than to these. */
static bool is_shore(const gb_terrain *terrain, int32_t x, int32_t y) {
    return gb_terrain_cost(terrain, x, y) == 0 &&
           (gb_terrain_cost(terrain, x - 1, y) > 0 || gb_terrain_cost(terrain, x + 1, y) > 0 ||
            gb_terrain_cost(terrain, x, y - 1) > 0 || gb_terrain_cost(terrain, x, y + 1) > 0);
}

/* The distance from a stretch of line to the nearest blocked cell, or `limit` if that is less. */
static double stretch_clearance(const gb_terrain *terrain, const gb_position *points, size_t count,
                                box around, double limit) {
    int32_t left = (int32_t)floor(around.left - limit);
    int32_t right = (int32_t)ceil(around.right + limit);
    int32_t bottom = (int32_t)ceil(around.bottom + limit);
    for (int32_t y = (int32_t)floor(around.top - limit); y <= bottom; y++) {
        for (int32_t x = left; x <= right; x++) {
            box square = {x - 0.5, y - 0.5, x + 0.5, y + 0.5};
            if (!is_shore(terrain, x, y) || gap_between(around, square) >= limit) {
                continue;
            }
            for (size_t i = 0; i < count; i++) {
                limit = fmin(limit, segment_to_square(points[i ? i - 1 : 0], points[i], square));
            }
        }
    }
    return limit;
}

/* Takes the line in stretches about as long as `limit`, so that few cells are read twice. */
static double clearance_within(const gb_terrain *terrain, const gb_position *points, size_t count,
                               double limit) {
    size_t first = 0;
    box around = box_at(points[0]);
    for (size_t last = 0; last < count; last++) {
        around = box_with(around, points[last]);
        if (last + 1 == count || around.right - around.left + around.bottom - around.top > limit) {
            limit = stretch_clearance(terrain, points + first, last - first + 1, around, limit);
            first = last;
            around = box_at(points[last]);
        }
    }
    return limit;
}

/* The same line with no segment above two cells, whose bounding boxes are then small. */
static GArray *subdivided(const gb_position *points, size_t count) {
    GArray *fine = g_array_new(FALSE, FALSE, sizeof(gb_position));
    g_array_append_val(fine, points[0]);
    for (size_t i = 1; i < count; i++) {
        double dx = points[i].x - points[i - 1].x;
        double dy = points[i].y - points[i - 1].y;
        int pieces = (int)ceil(hypot(dx, dy) / 2);
        for (int piece = 1; piece <= pieces; piece++) {
            gb_position point = {points[i - 1].x + dx * piece / pieces,
                                 points[i - 1].y + dy * piece / pieces};
            g_array_append_val(fine, point);
        }
    }
    return fine;
}

static double clearance(const gb_terrain *terrain, const gb_position *points, size_t count) {
    for (size_t i = 0; i < count; i++) {
        bool on_map = points[i].x > -0.5 && points[i].x < terrain->width - 0.5 &&
                      points[i].y > -0.5 && points[i].y < terrain->height - 0.5;
        if (!on_map) {
            return 0;
        }
    }
    if (gb_terrain_cost(terrain, (int32_t)lround(points[0].x), (int32_t)lround(points[0].y)) == 0) {
        return 0;
    }
    g_autoptr(GArray) fine = subdivided(points, count);
    /* Cells off the map count as blocked, so this ends. */
    for (int limit = 1;; limit *= 2) {
        double nearest =
            clearance_within(terrain, &g_array_index(fine, gb_position, 0), fine->len, limit);
        if (nearest < limit) {
            return nearest < TOUCHING ? 0 : nearest;
        }
    }
}

static route_shape shape_of(const gb_terrain *terrain, const gb_position *points, size_t count) {
    route_shape shape = {.clearance = clearance(terrain, points, count)};
    course line = {0};
    for (size_t i = 1; i < count; i++) {
        gb_position step = {points[i].x - points[i - 1].x, points[i].y - points[i - 1].y};
        shape.length += hypot(step.x, step.y);
        course_follow(&line, step.x, step.y);
    }
    shape.turning = line.turning;
    return shape;
}

static bool coincide(gb_position a, gb_position b) {
    return hypot(a.x - b.x, a.y - b.y) < TOUCHING;
}

curve_verdict curve_judge(const gb_terrain *terrain, const gb_path *path, const gb_curve *curve) {
    curve_verdict verdict = {0};
    if (path->count == 0 || curve->count == 0) {
        return verdict;
    }
    gb_position *centres = g_new(gb_position, path->count);
    for (size_t i = 0; i < path->count; i++) {
        centres[i] = (gb_position){path->points[i].x, path->points[i].y};
    }
    verdict.before = shape_of(terrain, centres, path->count);
    verdict.after = shape_of(terrain, curve->points, curve->count);
    verdict.valid = verdict.after.clearance > 0 && coincide(curve->points[0], centres[0]) &&
                    coincide(curve->points[curve->count - 1], centres[path->count - 1]);
    g_free(centres);
    return verdict;
}
