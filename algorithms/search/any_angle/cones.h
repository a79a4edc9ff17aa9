/* What a corner sees, found one grid line at a time. A cone is the rays from a root that reach one
 * interval of a grid line. Pushing it across the next row of cells splits it around the obstacles
 * there, and shows the convex corners on the line. Rays along a grid line are followed apart.
 *
 * Slopes are in fixed point and are rounded outward. The error at the far side of the largest map
 * is below 2^-24, while a ray between whole points misses every other by at least 2^-15, so each
 * comparison with a whole number is exact. */
#ifndef GRIDBENCH_SEARCH_ANY_ANGLE_CONES_H
#define GRIDBENCH_SEARCH_ANY_ANGLE_CONES_H

#include "board.h"
#include "waypoints.h"

#define GB_CONE_ONE ((int64_t)1 << 40)
#define GB_CONE_ERROR ((int64_t)1 << 20)
#define GB_CONE_FLAT (GB_CONE_ONE * 2 * GB_MAX_SIDE) /* a slope beyond that of any ray */

typedef struct gb_cone {
    int64_t low, high; /* cells to the right for each row */
    int32_t depth;     /* rows from the root */
    int32_t forward;   /* 1 down the map, -1 up */
} gb_cone;

/* A point with exactly one blocked cell around it. */
typedef struct gb_corner {
    gb_point at;
    gb_point obstacle; /* toward that cell: 1 or -1 on each axis */
} gb_corner;

/* Whether a line in this direction touches the corner without entering its obstacle. A shortest
 * path arrives and leaves only along such lines. */
GB_INLINE bool gb_is_tangent(gb_point obstacle, gb_point direction) {
    return (int64_t)direction.x * obstacle.x * direction.y * obstacle.y <= 0;
}

GB_INLINE int64_t gb_slope(int32_t run, int32_t rows, int32_t outward) {
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a root lies between its first row's walls
    return run * GB_CONE_ONE / rows + outward;
}

GB_INLINE int32_t gb_cone_line(gb_point root, const gb_cone *cone) {
    return root.y + cone->forward * cone->depth;
}

/* The first and the last whole x in the interval. */
GB_INLINE int32_t gb_cone_left(gb_point root, const gb_cone *cone) {
    return (int32_t)((uint64_t)((root.x + 1) * GB_CONE_ONE - 1 + cone->low * cone->depth) >> 40U);
}

GB_INLINE int32_t gb_cone_right(gb_point root, const gb_cone *cone) {
    return (int32_t)((uint64_t)(root.x * GB_CONE_ONE + cone->high * cone->depth) >> 40U);
}

/* Whether a path may end at `goal` by a ray of this cone. */
GB_INLINE bool gb_cone_reaches(const gb_board *board, gb_point root, const gb_cone *cone,
                               gb_point goal) {
    return GB_RARELY(gb_cone_line(root, cone) == goal.y) && goal.x >= gb_cone_left(root, cone) &&
           goal.x <= gb_cone_right(root, cone) &&
           !(cone->forward > 0 && gb_is_pinched(board, goal));
}

/* Keeps the rays that cross the next row between two walls. False if there are none. */
GB_INLINE bool gb_cone_pass(gb_cone *cone, int32_t left, int32_t right) {
    int32_t left_rows = cone->depth + (left <= 0);
    int32_t right_rows = cone->depth + (right >= 0);
    if (cone->low * left_rows < left * GB_CONE_ONE - GB_CONE_ERROR) {
        cone->low = gb_slope(left, left_rows, -1);
    }
    if (cone->high * right_rows > right * GB_CONE_ONE + GB_CONE_ERROR) {
        cone->high = gb_slope(right, right_rows, 1);
    }
    cone->depth++;
    return cone->low <= cone->high;
}

/* Takes a cone of depth 0 across its first row. False if it gets nowhere. */
GB_INLINE bool gb_cone_open(const gb_board *board, gb_point root, gb_cone *cone) {
    const uint64_t *row = gb_board_row(board, root.y - (cone->forward < 0));
    int32_t left = gb_left_wall(row, root.x);
    int32_t right = gb_right_wall(row, root.x);
    return left < right && gb_cone_pass(cone, left - root.x, right - root.x);
}

/* Where gb_cone_push writes. Each array has room for gb_most_per_row() more. */
typedef struct gb_findings {
    gb_cone *cones;
    gb_corner *corners;
} gb_findings;

static inline size_t gb_most_per_row(const gb_grid *grid) {
    return (size_t)grid->width + 2;
}

/* Appends the corners in the cone's interval, and the cones into which the next row splits it. */
GB_INLINE void gb_cone_push(const gb_board *board, gb_point root, gb_cone cone,
                            gb_findings *found) {
    int32_t y = gb_cone_line(root, &cone);
    int32_t left = gb_cone_left(root, &cone);
    int32_t right = gb_cone_right(root, &cone);
    const uint64_t *behind = gb_board_row(board, y - (cone.forward > 0));
    const uint64_t *ahead = gb_board_row(board, y - (cone.forward < 0));
    /* The cells that touch the interval and are free behind it. No ray goes on between two
     * obstacles, since only runs of free cells that overlap these are followed. */
    int32_t first = left - 1 + gb_is_blocked(behind, left - 1);
    int32_t last = right - gb_is_blocked(behind, right);
    int32_t begin = gb_is_blocked(ahead, first) ? gb_scan_right(ahead, first, false, last)
                                                : gb_left_wall(ahead, first);
    if (begin < first && first == left) {
        *found->corners++ = (gb_corner){{left, y}, {-1, -cone.forward}};
    }
    while (begin <= last) {
        int32_t end = gb_right_wall(ahead, begin > first ? begin : first);
        if (begin > first) {
            *found->corners++ = (gb_corner){{begin, y}, {-1, cone.forward}};
        }
        gb_cone part = cone;
        if (gb_cone_pass(&part, begin - root.x, end - root.x)) {
            *found->cones++ = part;
        }
        if (end > last) {
            if (end > right && last < right) {
                *found->corners++ = (gb_corner){{right, y}, {1, -cone.forward}};
            }
            return;
        }
        *found->corners++ = (gb_corner){{end, y}, {1, cone.forward}};
        begin = gb_scan_right(ahead, end, false, last);
    }
}

/* A ray along a grid line, as far as the first corner at which a wall beside it ends. */
typedef struct gb_flat_ray {
    int32_t side;       /* 1 to the right, -1 to the left */
    int32_t wall_start; /* the x from which that wall is beside it */
    gb_corner end;      /* its obstacle is 0,0 if the ray is stopped instead */
} gb_flat_ray;

GB_INLINE gb_flat_ray gb_follow_line(const gb_board *board, gb_point root, int32_t side) {
    const uint64_t *above = gb_board_row(board, root.y - 1);
    const uint64_t *below = gb_board_row(board, root.y);
    int32_t upper = side > 0 ? gb_right_wall(above, root.x) : gb_left_wall(above, root.x);
    int32_t lower = side > 0 ? gb_right_wall(below, root.x) : gb_left_wall(below, root.x);
    bool wall_is_above = side * upper < side * lower;
    int32_t near = wall_is_above ? upper : lower;
    int32_t far = wall_is_above ? lower : upper;
    const uint64_t *wall = wall_is_above ? above : below;
    int32_t end = side > 0 ? gb_scan_right(wall, near, false, far)
                           : gb_scan_left(wall, near - 1, false, far) + 1;
    gb_flat_ray ray = {side, near, {.at = {far, root.y}}};
    if (side * end < side * far) {
        ray.end = (gb_corner){{end, root.y}, {-side, wall_is_above ? -1 : 1}};
    }
    return ray;
}

GB_INLINE bool gb_flat_ray_reaches(const gb_board *board, gb_point root, const gb_flat_ray *ray,
                                   gb_point goal) {
    return GB_RARELY(goal.y == root.y) && ray->side * (goal.x - root.x) >= 0 &&
           ray->side * (ray->end.at.x - goal.x) >= 0 &&
           !(ray->side > 0 && goal.x != root.x && gb_is_pinched(board, goal));
}

#endif
