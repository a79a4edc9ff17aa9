/* A shortest path bends only at the convex corners of obstacles, and passes each on a tangent. So
 * this is textbook A* over the corners, with the straight-line distance. The segment check decides
 * whether two of them are joined. Shadows only spare it the pairs that are plainly not, and it
 * is asked only about a pair that would shorten a way. */
#include "referee/corners.h"

#include "referee/heap.h"
#include "referee/segments.h"

#include <glib.h>
#include <math.h>

/* Keeps the light a little wider than rounding could make it. */
#define LEEWAY 1e-6

enum { MOST_EDGES_KEPT = 1 << 24 };

typedef struct corner {
    gb_point at;
    int32_t leaning; /* 1 if its obstacle is north-west or south-east, else -1; 0 at an end */
    bool closed;
    uint64_t query;     /* that `closed` and `distance` belong to */
    uint64_t sees_goal; /* the last query whose goal it may see */
    double distance;
    GArray *edges; /* NULL until they are needed */
} corner;

typedef struct edge {
    corner *to;
    enum { UNCHECKED, JOINED, APART } state;
} edge;

struct corner_search {
    const rules *game;
    GHashTable *corners; /* by cell, as they turn up */
    size_t edges_kept;
    uint64_t query;
    GArray *beams;
    binary_heap open;
};

/* The rays of one octant with slopes in a range, `depth` cells from their source. */
typedef struct beam {
    double low, high;
    int32_t depth;
} beam;

/* Who is looking, and the two axes of the octant. */
typedef struct view {
    corner_search *search;
    const corner *from;
    gb_point ahead, aside;
    GArray *seen;
} view;

static void corner_free(void *data) {
    corner *place = data;
    g_clear_pointer(&place->edges, g_array_unref);
    g_free(place);
}

corner_search *corner_search_create(const rules *game) {
    corner_search *search = g_new0(corner_search, 1);
    search->game = game;
    search->corners = g_hash_table_new_full(NULL, NULL, NULL, corner_free);
    search->beams = g_array_new(FALSE, FALSE, sizeof(beam));
    return search;
}

void corner_search_destroy(corner_search *search) {
    if (search) {
        g_hash_table_destroy(search->corners);
        g_array_unref(search->beams);
        free(search->open.entries);
        g_free(search);
    }
}

/* 0 for a point that is no convex corner. */
static int32_t leaning_at(const rules *game, gb_point at) {
    int falling = !rules_passable(game, at.x - 1, at.y - 1) + !rules_passable(game, at.x, at.y);
    int rising = !rules_passable(game, at.x, at.y - 1) + !rules_passable(game, at.x - 1, at.y);
    return falling + rising == 1 ? falling - rising : 0;
}

/* A free cell at a corner, or at an end of the query, where it is the end's own. */
static gb_point cell_at(const rules *game, gb_point at) {
    return (gb_point){at.x - !rules_passable(game, at.x, at.y), at.y};
}

static bool are_joined(const rules *game, gb_point from, gb_point to) {
    follower path = {game, cell_at(game, from), PATH_SOUND};
    return follower_go(&path, (gb_waypoint){from.x, from.y}, (gb_waypoint){to.x, to.y}) &&
           follower_enter(&path, cell_at(game, to));
}

static gb_point point_in(const view *look, int32_t depth, int32_t side) {
    return (gb_point){look->from->at.x + depth * look->ahead.x + side * look->aside.x,
                      look->from->at.y + depth * look->ahead.y + side * look->aside.y};
}

/* The cell between that point and the one a step further on both axes. */
static bool is_free_in(const view *look, int32_t depth, int32_t side) {
    gb_point near = point_in(look, depth, side);
    gb_point far = point_in(look, depth + 1, side + 1);
    return rules_passable(look->search->game, MIN(near.x, far.x), MIN(near.y, far.y));
}

/* Returns whether it is a corner that a shortest path could go to from there. */
static bool consider(const view *look, gb_point at) {
    const rules *game = look->search->game;
    gb_point from = look->from->at;
    int64_t slant = (int64_t)(at.x - from.x) * (at.y - from.y);
    int32_t leaning = leaning_at(game, at);
    if (leaning == 0 || slant * leaning > 0 || slant * look->from->leaning > 0) {
        return false;
    }
    void *key = GINT_TO_POINTER(at.y * game->terrain->width + at.x);
    corner *place = g_hash_table_lookup(look->search->corners, key);
    if (!place) {
        place = g_new(corner, 1);
        *place = (corner){.at = at, .leaning = leaning};
        g_hash_table_insert(look->search->corners, key, place);
    }
    g_array_append_val(look->seen, ((edge){place, UNCHECKED}));
    return true;
}

static void keep_beam(GArray *beams, beam light) {
    if (light.low <= light.high && light.high > 0) {
        g_array_append_val(beams, light);
    }
}

/* The slopes above 0 and up to 1. A blocked cell hides those strictly between its two corners. */
static void look_into_octant(const view *look) {
    GArray *beams = look->search->beams;
    keep_beam(beams, (beam){0, 1, 0});
    while (beams->len > 0) {
        beam light = g_array_index(beams, beam, beams->len - 1);
        g_array_set_size(beams, beams->len - 1);
        int32_t depth = light.depth++;
        int32_t first = (int32_t)(light.low * depth);
        int32_t last = (int32_t)(light.high * depth + LEEWAY);
        for (int32_t side = MAX(first, 1); side <= last; side++) {
            if (side >= light.low * depth - LEEWAY) {
                consider(look, point_in(look, depth, side));
            }
        }
        for (int32_t side = first; side <= MIN(last + 1, depth); side++) {
            if (!is_free_in(look, depth, side)) {
                double shadow = (double)side / (depth + 1);
                keep_beam(beams, (beam){light.low, MIN(light.high, shadow), depth + 1});
                light.low = MAX(light.low, depth > 0 ? (double)(side + 1) / depth : INFINITY);
            }
        }
        keep_beam(beams, light);
    }
}

static GArray *corners_seen_from(corner_search *search, const corner *from) {
    static const gb_point axes[4] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    GArray *seen = g_array_new(FALSE, FALSE, sizeof(edge));
    for (int i = 0; i < 4; i++) {
        view left = {search, from, axes[i], axes[(i + 1) % 4], seen};
        view right = {search, from, axes[i], axes[(i + 3) % 4], seen};
        /* On an axis, the way to any later corner leads through the first. */
        int32_t depth = 0;
        while ((is_free_in(&left, depth, 0) || is_free_in(&right, depth, 0)) &&
               !consider(&left, point_in(&left, depth + 1, 0))) {
            depth++;
        }
        look_into_octant(&left);
        look_into_octant(&right);
    }
    return seen;
}

static double distance(gb_point from, gb_point to) {
    double dx = to.x - from.x;
    double dy = to.y - from.y;
    return sqrt(dx * dx + dy * dy);
}

static bool relax(corner_search *search, corner *here, gb_point goal) {
    if (!here->edges) {
        here->edges = corners_seen_from(search, here);
        search->edges_kept += here->edges->len;
    }
    for (unsigned i = 0; i < here->edges->len; i++) {
        edge *way = &g_array_index(here->edges, edge, i);
        corner *next = way->to;
        if (next->query != search->query) {
            next->query = search->query;
            next->closed = false;
            next->distance = INFINITY;
        }
        double through = next->closed ? INFINITY : here->distance + distance(here->at, next->at);
        if (through < next->distance && way->state == UNCHECKED) {
            way->state = are_joined(search->game, here->at, next->at) ? JOINED : APART;
        }
        if (through < next->distance && way->state == JOINED) {
            next->distance = through;
            heap_entry entry = {through + distance(next->at, goal), .corner = next};
            if (!heap_push(&search->open, entry)) {
                return false;
            }
        }
    }
    return true;
}

static void mark_goal(corner_search *search, gb_point goal) {
    g_autoptr(GArray) last = corners_seen_from(search, &(corner){.at = goal});
    for (unsigned i = 0; i < last->len; i++) {
        g_array_index(last, edge, i).to->sees_goal = search->query;
    }
}

bool corner_search_optimum(corner_search *search, gb_point start, gb_point goal, double *optimum) {
    *optimum = are_joined(search->game, start, goal) ? distance(start, goal) : INFINITY;
    if (search->edges_kept > MOST_EDGES_KEPT) {
        g_hash_table_remove_all(search->corners);
        search->edges_kept = 0;
    }
    if (isfinite(*optimum)) {
        return true;
    }
    search->query++;
    search->open.count = 0;
    mark_goal(search, goal);
    g_autoptr(GArray) first = corners_seen_from(search, &(corner){.at = start});
    bool has_memory = relax(search, &(corner){.at = start, .edges = first}, goal);
    while (has_memory && search->open.count > 0) {
        corner *here = heap_pop(&search->open).corner;
        if (here->sees_goal == search->query && are_joined(search->game, goal, here->at)) {
            *optimum = here->distance + distance(here->at, goal);
            break;
        }
        has_memory = here->closed || relax(search, here, goal);
        here->closed = true;
    }
    return has_memory;
}
