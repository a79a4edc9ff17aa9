/* Between cells, whose rows count downward, and metres, whose y axis points up. */
#include "problems/problem.h"

#include <math.h>

/* In cells. It puts 0.15 m at 0.05 m a cell into cell 3, where the bare quotient is 2.999... */
#define EDGE_ROUNDING 1e-9

gb_status frame_read(const yaml_node *mapping, metric_frame *frame, gb_error *error) {
    TRY(yaml_number(yaml_get(mapping, "resolution"), "resolution", 1e-6, 1e6, &frame->resolution,
                    error));
    const yaml_node *origin = yaml_get(mapping, "origin");
    if (!origin) {
        return GB_OK;
    }
    if (origin->kind != YAML_LIST || origin->count < 2 || origin->count > 3) {
        return fail_at(error, origin->where, "'origin' must be [x, y, yaw], in metres and radians");
    }
    double *parts[] = {&frame->origin_x, &frame->origin_y, &frame->yaw};
    for (size_t i = 0; i < origin->count; i++) {
        TRY(yaml_number(origin->items[i], "origin", -INFINITY, INFINITY, parts[i], error));
    }
    return GB_OK;
}

metric_point frame_to_metres(const metric_frame *frame, int32_t map_height, double x, double y) {
    double right = x * frame->resolution;
    double up = (map_height - y) * frame->resolution;
    return (metric_point){frame->origin_x + right * cos(frame->yaw) - up * sin(frame->yaw),
                          frame->origin_y + right * sin(frame->yaw) + up * cos(frame->yaw)};
}

bool frame_to_cell(const metric_frame *frame, const gb_terrain *terrain, metric_point point,
                   gb_point *cell) {
    double dx = (point.x - frame->origin_x) / frame->resolution;
    double dy = (point.y - frame->origin_y) / frame->resolution;
    double right = floor(dx * cos(frame->yaw) + dy * sin(frame->yaw) + EDGE_ROUNDING);
    double up = floor(dy * cos(frame->yaw) - dx * sin(frame->yaw) + EDGE_ROUNDING);
    if (!(right >= 0 && up >= 0 && right < terrain->width && up < terrain->height)) {
        return false;
    }
    *cell = (gb_point){(int32_t)right, terrain->height - 1 - (int32_t)up};
    return true;
}

static const char *metres_hint(const problem *self) {
    return self->frame.resolution > 0 && !self->in_metres ? "; for metres, add `units: metres`"
                                                          : "";
}

gb_status problem_place_point(const problem *self, metric_point point, bool in_metres,
                              location where, gb_point *cell, gb_error *error) {
    const gb_terrain *terrain = &self->terrain;
    if (in_metres) {
        metric_point far = frame_to_metres(&self->frame, terrain->height, terrain->width, 0);
        return frame_to_cell(&self->frame, terrain, point, cell)
                   ? GB_OK
                   : fail_at(error, where,
                             "the point %g,%g is off the map, whose opposite corners are at %g,%g "
                             "and %g,%g metres",
                             point.x, point.y, self->frame.origin_x, self->frame.origin_y, far.x,
                             far.y);
    }
    *cell = (gb_point){(int32_t)point.x, (int32_t)point.y};
    if (cell->x < 0 || cell->y < 0 || cell->x >= terrain->width || cell->y >= terrain->height) {
        return fail_at(error, where,
                       "the point %d,%d is off the map of %d x %d cells; x is the column, from 0%s",
                       cell->x, cell->y, terrain->width, terrain->height, metres_hint(self));
    }
    return GB_OK;
}

gb_status problem_read_point(const problem *self, const yaml_node *node, const char *what,
                             gb_point *cell, gb_error *error) {
    metric_point point = {0};
    if (!self->in_metres) {
        if (yaml_point(node, what, cell, error) != GB_OK) {
            g_strlcat(error->message, metres_hint(self), sizeof error->message);
            return error->status;
        }
        point = (metric_point){cell->x, cell->y};
    } else if (node->kind != YAML_LIST || node->count != 2) {
        return fail_at(error, node->where, "'%s' must be two numbers of metres, as [x, y]", what);
    } else {
        TRY(yaml_number(node->items[0], what, -INFINITY, INFINITY, &point.x, error));
        TRY(yaml_number(node->items[1], what, -INFINITY, INFINITY, &point.y, error));
    }
    return problem_place_point(self, point, self->in_metres, node->where, cell, error);
}
