#include "trails.h"

#include <string.h>

typedef struct builder {
    gb_trails *trails;
    const gb_hierarchy *hierarchy;
    size_t used, room;
} builder;

static bool resize(builder *self, size_t room) {
    gb_run *runs = room < UINT32_MAX
                       ? gb_resize(self->hierarchy->allocator, self->trails->runs, room, 1)
                       : NULL;
    if (runs) {
        self->trails->runs = runs;
        self->room = room;
    }
    return runs != NULL;
}

static bool reserve(builder *self, size_t more) {
    return self->used + more <= self->room || resize(self, self->used + self->used / 2 + more);
}

/* Goes down one arc and up another. Two runs that meet in one direction become one, if they fit. */
static bool join(builder *self, uint32_t down, uint32_t up) {
    const gb_trails *trails = self->trails;
    size_t down_count = gb_trail_length(trails, down);
    size_t up_count = gb_trail_length(trails, up);
    if (!reserve(self, down_count + up_count)) {
        return false;
    }
    const gb_run *runs = gb_trail(trails, down);
    gb_run *next = trails->runs + self->used;
    for (size_t i = down_count; i-- > 0;) {
        *next++ = gb_run_reverse(runs[i]);
    }
    runs = gb_trail(trails, up);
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
bool gb_trails_build(gb_trails *trails, const gb_hierarchy *hierarchy, const gb_point *points,
                     const gb_grid *grid) {
    uint32_t arc = hierarchy->first[hierarchy->node_count];
    builder self = {trails, hierarchy, 0, 0};
    trails->ends = gb_allocate(hierarchy->allocator, (size_t)arc + 1, sizeof *trails->ends);
    bool fits = trails->ends && resize(&self, 4 * (size_t)arc);
    for (uint32_t rank = hierarchy->node_count; fits && rank-- > 0;) {
        while (fits && arc > hierarchy->first[rank]) {
            gb_arc one = hierarchy->arcs[--arc];
            if (one.via != GB_NO_NODE) {
                fits = join(&self, gb_arc_between(hierarchy, one.via, rank),
                            gb_arc_between(hierarchy, one.via, one.to));
            } else if ((fits = reserve(&self, gb_most_dogleg_runs(grid)))) {
                self.used += gb_dogleg_runs(points[rank], points[one.to], trails->runs + self.used);
            }
            trails->ends[arc] = (uint32_t)self.used;
        }
    }
    return fits && resize(&self, self.used);
}

bool gb_trails_transfer(gb_trails *trails, const gb_hierarchy *hierarchy, gb_archive *archive) {
    size_t arcs = hierarchy->first[hierarchy->node_count];
    return gb_archive_array(archive, &trails->ends, arcs + 1, sizeof *trails->ends) &&
           gb_archive_array(archive, &trails->runs, trails->ends[0], sizeof *trails->runs);
}
