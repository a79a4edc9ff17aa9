/* Anya: A* over intervals of grid lines. A node is a cone: an interval, and the root from which all
 * of it is seen. Its f is the length of the shortest way from the root through the interval to the
 * goal on an empty map. Where a path can bend tautly around a corner, that corner becomes the root
 * of the cone that the old root cannot see. Optimal, and it prepares nothing. Harabor, Grastien,
 * Öz and Aksakalli, "Optimal Any-Angle Pathfinding In Practice", 2016.
 *
 * It has the paper's pruning: of roots reached again at no lower g, and of intermediate cones,
 * which are pushed on at once. Unlike there, a corner waits on the open list as one node, and its
 * cone and flat ray are made only when it is expanded. */
#include "cones.h"

/* Two sums of the same lengths differ by less than this. */
#define ROUNDING 1e-9

enum { NO_CONE = -1 };

typedef struct root {
    gb_corner corner;
    double g;
    uint32_t parent; /* the start is root 0, and its own parent */
    bool outdone;    /* a shorter way to its corner has been found */
} root;

typedef struct anya {
    const gb_grid *grid;
    gb_allocator *allocator;
    gb_board board;
    uint32_t *root_at; /* by cell: the best root at its corner, unless that root lies elsewhere */
    gb_findings row;   /* room for what one push finds */
    gb_list roots, cones;
    gb_heap open; /* an entry's `link` is its root, and its `g` its cone or NO_CONE */

    const gb_query *query;
    double best;        /* the length of the shortest path so far */
    uint32_t last_root; /* of that path */
    gb_counters counters;
    bool short_of_memory;
} anya;

GB_INLINE root *root_of(const anya *self, uint32_t index) {
    return (root *)self->roots.items + index;
}

/* The rest of a cone's f. A goal on the root's side of the interval is mirrored in it. */
GB_INLINE double length_through(gb_point from, const gb_cone *cone, gb_point goal) {
    double depth = cone->depth;
    double beyond = abs(goal.y - gb_cone_line(from, cone));
    double across = goal.x - from.x;
    double straight = across * depth / (depth + beyond);
    double left = (double)(cone->low * cone->depth) / GB_CONE_ONE;
    double right = (double)(cone->high * cone->depth) / GB_CONE_ONE;
    double x = straight < left ? left : straight;
    x = x > right ? right : x;
    return sqrt(x * x + depth * depth) + sqrt((across - x) * (across - x) + beyond * beyond);
}

/* A cone is shown by the middle of its interval, and has the g of its root. */
static void trace(const anya *self, gb_event_type type, const gb_entry *entry) {
    const root *from = root_of(self, entry->link);
    gb_event event = {type, from->corner.at, .parent = root_of(self, from->parent)->corner.at};
    if (entry->g != NO_CONE) {
        const gb_cone *cone = (const gb_cone *)self->cones.items + entry->g;
        event.parent = from->corner.at;
        int32_t x = (gb_cone_left(event.parent, cone) + gb_cone_right(event.parent, cone)) / 2;
        int32_t y = gb_cone_line(event.parent, cone);
        event.point = (gb_point){x - (x == self->grid->width), y - (y == self->grid->height)};
    }
    double h = fmax(0, (double)entry->key / GB_LENGTH_UNIT - from->g);
    gb_trace_lengths(self->query, self->grid, event, from->g, h);
}

GB_INLINE void generate(anya *self, double f, uint32_t index, int64_t cone) {
    if (f >= self->best) {
        return;
    }
    if (!gb_heap_reserve(&self->open, 1)) {
        self->short_of_memory = true;
        return;
    }
    gb_entry entry = {(gb_cost)(f * GB_LENGTH_UNIT), cone,
                      gb_entry_order(GB_LIFO, self->counters.generated++), .link = index};
    gb_heap_push(&self->open, entry, GB_LIFO);
    if (GB_RARELY(self->query->trace)) {
        trace(self, GB_EVENT_GENERATE, &entry);
    }
}

static void generate_cone(anya *self, uint32_t index, const gb_cone *cone) {
    if (!gb_list_reserve(&self->cones, 1, sizeof *cone, self->allocator)) {
        self->short_of_memory = true;
        return;
    }
    const root *from = root_of(self, index);
    ((gb_cone *)self->cones.items)[self->cones.count] = *cone;
    generate(self, from->g + length_through(from->corner.at, cone, self->query->goal), index,
             (int64_t)self->cones.count++);
}

/* A corner at which the path cannot bend is noted too, since it rules out longer ways there. */
static void reach_corner(anya *self, uint32_t parent, const gb_corner *corner) {
    const root *from = root_of(self, parent);
    gb_point in = gb_vector(from->corner.at, corner->at);
    double g = from->g + gb_length(from->corner.at, corner->at);
    uint32_t *best = &self->root_at[gb_grid_cell(self->grid, corner->at)];
    if (*best < self->roots.count && gb_same_point(root_of(self, *best)->corner.at, corner->at)) {
        if (root_of(self, *best)->g <= g + ROUNDING) {
            return;
        }
        root_of(self, *best)->outdone = true;
    }
    if (!gb_list_reserve(&self->roots, 1, sizeof(root), self->allocator)) {
        self->short_of_memory = true;
        return;
    }
    *best = (uint32_t)self->roots.count++;
    *root_of(self, *best) = (root){*corner, g, parent, false};
    /* A ray that only starts to run beside a wall has nothing to bend around. */
    if (in.x * corner->obstacle.x < 0 || in.y * corner->obstacle.y < 0) {
        generate(self, g + gb_length(corner->at, self->query->goal), *best, NO_CONE);
    }
}

static void reach_goal(anya *self, uint32_t index) {
    const root *from = root_of(self, index);
    double length = from->g + gb_length(from->corner.at, self->query->goal);
    if (length < self->best) {
        self->best = length;
        self->last_root = index;
    }
}

static void expand_cone(anya *self, uint32_t index, gb_cone cone) {
    gb_point from = root_of(self, index)->corner.at;
    gb_findings found;
    do {
        if (gb_cone_reaches(&self->board, from, &cone, self->query->goal)) {
            reach_goal(self, index);
            return;
        }
        found = self->row;
        gb_cone_push(&self->board, from, cone, &found);
        self->counters.scanned++;
        for (const gb_corner *corner = self->row.corners; corner < found.corners; corner++) {
            reach_corner(self, index, corner);
        }
        cone = self->row.cones[0];
    } while (found.cones == self->row.cones + 1);
    for (const gb_cone *part = self->row.cones; part < found.cones; part++) {
        generate_cone(self, index, part);
    }
}

static void look_across(anya *self, uint32_t index, gb_cone cone) {
    if (gb_cone_open(&self->board, root_of(self, index)->corner.at, &cone)) {
        expand_cone(self, index, cone);
    }
}

static void look_along(anya *self, uint32_t index, int32_t side) {
    gb_point from = root_of(self, index)->corner.at;
    gb_flat_ray ray = gb_follow_line(&self->board, from, side);
    if (gb_flat_ray_reaches(&self->board, from, &ray, self->query->goal)) {
        reach_goal(self, index);
    } else if (ray.end.obstacle.x) {
        reach_corner(self, index, &ray.end);
    }
}

static void expand_start(anya *self) {
    int32_t last = gb_is_pinched(&self->board, self->query->start) ? 1 : -1;
    for (int32_t way = 1; way >= last; way -= 2) {
        look_along(self, 0, way);
        look_across(self, 0, (gb_cone){-GB_CONE_FLAT, GB_CONE_FLAT, .forward = way});
    }
}

/* Looks between the ray that came to the corner and the obstacle's far side. */
static void expand_corner(anya *self, uint32_t index) {
    const root *here = root_of(self, index);
    gb_point obstacle = here->corner.obstacle;
    gb_point in = gb_vector(root_of(self, here->parent)->corner.at, here->corner.at);
    gb_cone cone = {.forward = in.y == 0 ? obstacle.y : in.y > 0 ? 1 : -1};
    int64_t ray = in.y == 0 ? -obstacle.x * GB_CONE_FLAT : gb_slope(in.x, abs(in.y), -obstacle.x);
    int64_t wall = cone.forward == obstacle.y ? 0 : obstacle.x * GB_CONE_FLAT;
    cone.low = obstacle.x < 0 ? wall : ray;
    cone.high = obstacle.x < 0 ? ray : wall;
    if (in.y == 0 || wall != 0) {
        look_along(self, index, in.y == 0 ? -obstacle.x : obstacle.x);
    }
    look_across(self, index, cone);
}

static gb_outcome search(anya *self) {
    gb_counters *counters = &self->counters;
    while (self->open.count > 0 && !self->short_of_memory) {
        if (self->open.count > counters->peak_open) {
            counters->peak_open = self->open.count;
        }
        gb_entry entry = gb_heap_remove(&self->open, 0, GB_LIFO);
        if ((double)entry.key >= (self->best - ROUNDING) * GB_LENGTH_UNIT) {
            break;
        }
        if (root_of(self, entry.link)->outdone) {
            continue;
        }
        if (gb_limit_reached(self->query, counters->expanded)) {
            return gb_limit_outcome(self->query, counters->expanded);
        }
        counters->expanded++;
        if (GB_RARELY(self->query->trace)) {
            trace(self, GB_EVENT_EXPAND, &entry);
        }
        if (entry.g != NO_CONE) {
            expand_cone(self, entry.link, ((const gb_cone *)self->cones.items)[entry.g]);
        } else if (entry.link == 0) {
            expand_start(self);
        } else {
            expand_corner(self, entry.link);
        }
    }
    return self->short_of_memory ? GB_MEMORY_LIMIT : isinf(self->best) ? GB_NO_PATH : GB_SOLVED;
}

static gb_outcome extract_path(const anya *self, gb_result *result) {
    bool has_room = gb_path_append(&result->path, self->query->goal);
    for (uint32_t index = self->last_root; has_room; index = root_of(self, index)->parent) {
        has_room = gb_path_append(&result->path, root_of(self, index)->corner.at);
        if (has_room && index == 0) {
            gb_path_reverse(&result->path);
            return gb_finish_waypoints(self->grid, result);
        }
    }
    return GB_MEMORY_LIMIT;
}

static gb_outcome find(void *state, const gb_query *query, gb_result *result) {
    anya *self = state;
    self->query = query;
    self->best = INFINITY;
    self->counters = (gb_counters){0};
    self->short_of_memory = false;
    self->cones.count = self->open.count = 0;
    self->roots.count = 1;
    *root_of(self, 0) = (root){.corner.at = query->start};
    self->root_at[gb_grid_cell(self->grid, query->start)] = 0;
    generate(self, gb_length(query->start, query->goal), 0, NO_CONE);
    if (gb_same_point(query->start, query->goal)) {
        reach_goal(self, 0);
    }
    gb_outcome outcome = search(self);
    result->counters = self->counters;
    result->counters.memory_bytes =
        (int64_t)(self->roots.count * (sizeof(root) + sizeof *self->root_at) +
                  self->cones.count * sizeof(gb_cone) +
                  (size_t)self->counters.peak_open * sizeof(gb_entry));
    return outcome == GB_SOLVED ? extract_path(self, result) : outcome;
}

static void destroy(void *state) {
    anya *self = state;
    void *blocks[] = {self->board.words, self->root_at,     self->row.cones,   self->row.corners,
                      self->roots.items, self->cones.items, self->open.entries};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) {
        gb_release(self->allocator, blocks[i]);
    }
    gb_release(self->allocator, self);
}

static gb_status create(const gb_setup *setup, void **state, gb_error *error) {
    const gb_grid *grid = setup->grid;
    gb_allocator *allocator = setup->allocator;
    anya *self = *state = gb_allocate(allocator, 1, sizeof *self);
    if (self) {
        *self = (anya){.grid = grid, .allocator = allocator, .open.allocator = allocator};
        self->root_at = gb_allocate(allocator, grid->cell_count, sizeof *self->root_at);
        self->row.cones = gb_allocate(allocator, gb_most_per_row(grid), sizeof(gb_cone));
        self->row.corners = gb_allocate(allocator, gb_most_per_row(grid), sizeof(gb_corner));
        if (self->root_at && self->row.cones && self->row.corners &&
            gb_list_reserve(&self->roots, 32, sizeof(root), allocator) &&
            gb_board_create(&self->board, grid, false, allocator)) {
            return GB_OK;
        }
        destroy(self);
    }
    return gb_fail(error, GB_NO_MEMORY, "out of memory for the nodes");
}

const gb_search gb_anya = {
    .info = GB_SEARCH_INFO("anya", "Anya: A* over intervals of grid lines; prepares nothing", NULL),
    .guarantee = GB_OPTIMAL,
    .find = find,
    .create = create,
    .destroy = destroy,
    .family = GB_FAMILY_ANY_ANGLE,
    .angles = GB_ANY_ANGLE_ONLY,
};
