/* A small entry for the interface of the Grid-based Path Planning Competition. It walks along the
 * start's row and then the goal's column, one segment to a call, and says "no path" if that way is
 * blocked. It knows the map only from its preprocessing file and the patches, which it logs.
 * It aborts if it is called otherwise than by the start kit. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct point {
    uint16_t x, y;
} point;

typedef struct piece {
    const point *points;
    uint32_t count;
    uint8_t incomplete;
} piece;

typedef struct patch {
    const uint8_t *bits;
    uint16_t width, height;
    point corner;
} patch;

enum { SIDE = 16 };

typedef struct walker {
    uint8_t open[SIDE][SIDE];
    point points[2];
    int at_corner;
    char file[4096];
} walker;

static int has_preprocessed;

static void apply(walker *self, patch change) {
    for (int i = 0; i < change.width * change.height; i++) {
        self->open[change.corner.y + i / change.width][change.corner.x + i % change.width] =
            (change.bits[i / 8] >> (i % 8)) & 1;
    }
}

void gppc_preprocess_init_map(patch map, const char *path) {
    walker start = {0};
    has_preprocessed = 1;
    apply(&start, map);
    FILE *file = fopen(path, "wb");
    fwrite(&start, sizeof start, 1, file);
    fclose(file);
}

void *gppc_search_init(patch map, const char *path) {
    (void)map;
    walker *self = malloc(sizeof *self);
    FILE *file = fopen(path, "rb");
    if (has_preprocessed || fread(self, sizeof *self, 1, file) != 1) {
        abort();
    }
    fclose(file);
    snprintf(self->file, sizeof self->file, "%s", path);
    return self;
}

void gppc_map_change(void *data, const patch *changes, uint32_t count) {
    FILE *log = fopen("changes", "a");
    for (uint32_t i = 0; i < count; i++) {
        apply(data, changes[i]);
        fprintf(log, "%dx%d at %d,%d%s", changes[i].width, changes[i].height, changes[i].corner.x,
                changes[i].corner.y, i + 1 < count ? "; " : "\n");
    }
    fclose(log);
}

static int is_clear(const walker *self, point from, point to) {
    while (self->open[from.y][from.x] && (from.x != to.x || from.y != to.y)) {
        from.x += (to.x > from.x) - (to.x < from.x);
        from.y += (to.y > from.y) - (to.y < from.y);
    }
    return self->open[from.y][from.x];
}

piece gppc_get_path(void *data, point start, point goal) {
    walker *self = data;
    point corner = {goal.x, start.y};
    if (access(self->file, R_OK) != 0) {
        abort();
    }
    if (self->at_corner) {
        self->at_corner = 0;
        self->points[0] = goal;
        return (piece){self->points, 1, 0};
    }
    if (!is_clear(self, start, corner) || !is_clear(self, corner, goal)) {
        return (piece){0};
    }
#ifdef SLOW_ROW
    if (start.y == SLOW_ROW) {
        usleep(400000);
    }
#endif
    self->at_corner = 1;
    self->points[0] = start;
    self->points[1] = corner;
    return (piece){self->points, 2, 1};
}

#ifndef WITHOUT_FREE_DATA
void gppc_free_data(void *data) {
    free(data);
}
#endif

const char *gppc_get_name(void) {
    return "Row then column";
}
