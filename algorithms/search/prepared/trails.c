#include "trails.h"

#include <string.h>

typedef struct builder {
    gb_run **runs;
    const gb_hierarchy *hierarchy;
    size_t used, room;
} builder;

static bool resize(builder *self, size_t room) {
    gb_run *runs =
        room < UINT32_MAX ? gb_resize(self->hierarchy->allocator, *self->runs, room, 1) : NULL;
    if (runs) {
        *self->runs = runs;
        self->room = room;
    }
    return runs != NULL;
}

static bool reserve(builder *self, size_t more) {
    return self->used + more <= self->room || resize(self, self->used + self->used / 2 + more);
}

/* Goes down one arc and up another. Two runs that meet in one direction become one, if they fit. */
static bool join(builder *self, const gb_arc *down, const gb_arc *up) {
    size_t down_count = gb_trail_length(down);
    size_t up_count = gb_trail_length(up);
    if (!reserve(self, down_count + up_count)) {
        return false;
    }
    const gb_run *runs = gb_trail(*self->runs, down);
    gb_run *next = *self->runs + self->used;
    for (size_t i = down_count; i-- > 0;) {
        *next++ = gb_run_reverse(runs[i]);
    }
    runs = gb_trail(*self->runs, up);
    unsigned merged = next[-1] + runs[0] % GB_LONGEST_RUN + 1U;
    unsigned direction = runs[0] / GB_LONGEST_RUN;
    if (next[-1] / GB_LONGEST_RUN == direction && merged / GB_LONGEST_RUN == direction) {
        next[-1] = (gb_run)merged;
        runs++;
        up_count--;
    }
    memcpy(next, runs, up_count);
    self->used += down_count + up_count;
    return true;
}

/* From the lowest node up, so that both halves of a shortcut are known. */
bool gb_trails_build(gb_run **runs, gb_hierarchy *hierarchy, const gb_point *points,
                     const gb_grid *grid) {
    gb_arc *arcs = hierarchy->arcs;
    uint32_t slots = gb_slot_count(hierarchy->directed, hierarchy->node_count);
    uint32_t left = hierarchy->first[slots];
    builder self = {runs, hierarchy, 0, 0};
    if (!resize(&self, 8 * (size_t)left)) {
        return false;
    }
    for (uint32_t slot = slots; slot-- > 0;) {
        uint32_t rank = slot >> hierarchy->directed;
        unsigned side = slot & hierarchy->directed;
        while (left > hierarchy->first[slot]) {
            gb_arc *arc = &arcs[--left];
            if (arc->via == GB_NO_NODE) {
                if (!reserve(&self, gb_most_dogleg_runs(grid))) {
                    return false;
                }
                self.used += gb_dogleg_runs(points[rank], points[arc->to], *runs + self.used);
            } else if (!join(&self, &arcs[gb_arc_between(hierarchy, !side, arc->via, rank)],
                             &arcs[gb_arc_between(hierarchy, side, arc->via, arc->to)])) {
                return false;
            }
            arc->trail = (uint32_t)self.used;
        }
    }
    return resize(&self, self.used);
}
