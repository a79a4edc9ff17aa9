#include "corner_graph.h"

#include "../../core/fraction.h"

static const gb_point nowhere = {-2, -2};

static bool is_convex(const gb_board *board, gb_point at, gb_point *obstacle) {
    int32_t blocked = 0;
    for (int32_t i = 0; i < 4; i++) {
        if (gb_is_blocked(gb_board_row(board, at.y - i / 2), at.x - i % 2)) {
            *obstacle = (gb_point){1 - i % 2 * 2, 1 - i / 2 * 2};
            blocked++;
        }
    }
    return blocked == 1;
}

bool gb_corner_graph_create(gb_corner_graph *self, const gb_grid *grid, gb_allocator *allocator) {
    *self = (gb_corner_graph){.grid = grid, .allocator = allocator};
    self->node_at = gb_allocate(allocator, grid->cell_count, sizeof *self->node_at);
    if (!self->node_at || !gb_board_create(&self->board, grid, false, allocator)) {
        return false;
    }
    for (gb_cell cell = 0; cell < grid->cell_count; cell++) {
        gb_point obstacle;
        bool convex = is_convex(&self->board, gb_grid_point(grid, cell), &obstacle);
        self->node_at[cell] = convex ? self->graph.node_count++ : GB_NO_NODE;
    }
    self->corners = gb_allocate(allocator, self->graph.node_count, sizeof *self->corners);
    for (gb_cell cell = 0; self->corners && cell < grid->cell_count; cell++) {
        if (self->node_at[cell] != GB_NO_NODE) {
            gb_corner *corner = &self->corners[self->node_at[cell]];
            corner->at = gb_grid_point(grid, cell);
            is_convex(&self->board, corner->at, &corner->obstacle);
        }
    }
    return self->corners != NULL;
}

/* The cones on one line lie at least a cell apart, so one row's room holds them all. */
bool gb_survey_create(gb_survey *survey, const gb_corner_graph *corners) {
    size_t row = gb_most_per_row(corners->grid);
    size_t bytes = row * (2 * sizeof(gb_cone) + sizeof(gb_corner)) +
                   ((size_t)corners->graph.node_count + 1) * sizeof(uint32_t);
    gb_cone *block = gb_allocate(corners->allocator, 1, bytes);
    if (block) {
        *survey = (gb_survey){block, {block, block + row}, .corners = (void *)(block + 2 * row)};
        survey->nodes = (uint32_t *)(survey->corners + row);
    }
    return block != NULL;
}

GB_INLINE uint32_t node_of(const gb_corner_graph *self, gb_point at) {
    return self->node_at[gb_grid_cell(self->grid, at)];
}

/* Adds the corners that a cone of depth 0 sees on a tangent. True as soon as it sees `other`. */
static bool look_across(gb_survey *survey, const gb_corner_graph *self, gb_point root, gb_cone cone,
                        gb_point other) {
    gb_cone *cones = survey->cones[0];
    gb_cone *next = survey->cones[1];
    cones[0] = cone;
    uint32_t count = survey->count;
    for (const gb_cone *end = cones + gb_cone_open(&self->board, root, cones); end > cones;) {
        gb_findings found = {next, survey->corners};
        for (const gb_cone *part = cones; part < end; part++) {
            if (gb_cone_reaches(&self->board, root, part, other)) {
                return true;
            }
            gb_cone_push(&self->board, root, *part, &found);
        }
        for (const gb_corner *corner = survey->corners; corner < found.corners; corner++) {
            survey->nodes[count] = node_of(self, corner->at);
            count += gb_is_tangent(corner->obstacle, gb_vector(root, corner->at));
        }
        survey->rows += end - cones;
        gb_cone *spent = cones;
        cones = next;
        next = spent;
        end = found.cones;
    }
    survey->count = count;
    return false;
}

/* Adds the first corner on a ray along a grid line: where its wall begins, or else ends. */
static void add_first_corner(gb_survey *survey, const gb_corner_graph *self, gb_point root,
                             const gb_flat_ray *ray) {
    if (ray->wall_start != root.x && ray->wall_start != ray->end.at.x) {
        survey->nodes[survey->count++] = node_of(self, (gb_point){ray->wall_start, root.y});
    } else if (ray->end.obstacle.x) {
        survey->nodes[survey->count++] = node_of(self, ray->end.at);
    }
}

bool gb_survey_from(gb_survey *survey, const gb_corner_graph *corners, gb_point end,
                    gb_point other) {
    survey->count = 0;
    survey->rows = 0;
    int32_t last = gb_is_pinched(&corners->board, end) ? 1 : -1;
    for (int32_t way = 1; way >= last; way -= 2) {
        gb_flat_ray ray = gb_follow_line(&corners->board, end, way);
        add_first_corner(survey, corners, end, &ray);
        if (gb_flat_ray_reaches(&corners->board, end, &ray, other) ||
            look_across(survey, corners, end,
                        (gb_cone){-GB_CONE_FLAT, GB_CONE_FLAT, .forward = way}, other)) {
            return true;
        }
    }
    return false;
}

static bool touches_third_corner(const gb_corner_graph *self, gb_point from, gb_point to) {
    gb_point vector = gb_vector(from, to);
    int32_t parts = (int32_t)gb_common_divisor(abs(vector.x), abs(vector.y));
    for (int32_t part = 1; part < parts; part++) {
        gb_point at = {from.x + vector.x / parts * part, from.y + vector.y / parts * part};
        if (node_of(self, at) != GB_NO_NODE) {
            return true;
        }
    }
    return false;
}

/* Adds the other ends of a corner's edges in the quadrant that leads down, or up. */
static void find_edges(gb_survey *survey, const gb_corner_graph *self, gb_corner from,
                       int32_t forward) {
    int32_t side = -forward * from.obstacle.x * from.obstacle.y;
    gb_cone cone = {side < 0 ? -GB_CONE_FLAT : 0, side < 0 ? 0 : GB_CONE_FLAT, .forward = forward};
    uint32_t kept = survey->count;
    look_across(survey, self, from.at, cone, nowhere);
    for (uint32_t i = kept; i < survey->count; i++) {
        if (!touches_third_corner(self, from.at, self->corners[survey->nodes[i]].at)) {
            survey->nodes[kept++] = survey->nodes[i];
        }
    }
    survey->count = kept;
    gb_flat_ray ray = gb_follow_line(&self->board, from.at, side);
    add_first_corner(survey, self, from.at, &ray);
}

typedef struct joining {
    gb_corner_graph *corners;
    gb_survey *surveys; /* by worker */
    uint32_t first_node;
} joining;

/* A task cannot allocate, so the first pass only counts, and leaves the counts in `upward`. */
static void join_node(void *user, size_t index, unsigned worker) {
    const joining *job = user;
    gb_corner_graph *self = job->corners;
    gb_graph *graph = &self->graph;
    gb_survey *survey = &job->surveys[worker];
    size_t node = job->first_node + index;
    gb_corner from = self->corners[node];
    survey->count = 0;
    find_edges(survey, self, from, 1);
    uint32_t downward = survey->count;
    find_edges(survey, self, from, -1);
    self->upward[node] = graph->targets ? graph->first[node] + downward : survey->count;
    for (uint32_t i = 0; graph->targets && i < survey->count; i++) {
        uint32_t edge = graph->first[node] + i;
        graph->targets[edge] = survey->nodes[i];
        graph->costs[edge] = gb_edge_cost(from.at, self->corners[survey->nodes[i]].at);
    }
}

static void join_all(joining *job, const gb_setup *setup, const char *stage) {
    enum { NODES_AT_ONCE = 4096 };
    uint32_t count = job->corners->graph.node_count;
    for (job->first_node = 0; job->first_node < count; job->first_node += NODES_AT_ONCE) {
        uint32_t left = count - job->first_node;
        gb_report_progress(setup, stage, job->first_node, count);
        gb_run_tasks(setup, left < NODES_AT_ONCE ? left : NODES_AT_ONCE, join_node, job);
    }
}

static bool make_room_for_edges(gb_corner_graph *self) {
    gb_graph *graph = &self->graph;
    uint64_t edges = 0;
    for (uint32_t node = 0; node < graph->node_count; node++) {
        edges += self->upward[node];
        graph->first[node + 1] = (uint32_t)edges;
    }
    if (edges < UINT32_MAX) {
        graph->targets = gb_allocate(self->allocator, edges, sizeof *graph->targets);
        graph->costs = gb_allocate(self->allocator, edges, sizeof *graph->costs);
    }
    return graph->targets && graph->costs;
}

bool gb_corner_graph_join(gb_corner_graph *self, const gb_setup *setup) {
    size_t count = self->graph.node_count;
    unsigned workers = gb_worker_count(setup);
    joining job = {self, .surveys = gb_allocate(self->allocator, workers, sizeof(gb_survey))};
    self->graph.first = gb_allocate(self->allocator, count + 1, sizeof(uint32_t));
    self->upward = gb_allocate(self->allocator, count, sizeof(uint32_t));
    bool fits = job.surveys && self->graph.first && self->upward;
    for (unsigned worker = 0; fits && worker < workers; worker++) {
        fits = gb_survey_create(&job.surveys[worker], self);
    }
    if (fits) {
        join_all(&job, setup, "counting edges");
        fits = make_room_for_edges(self);
    }
    if (fits) {
        join_all(&job, setup, "joining corners");
    }
    for (unsigned worker = 0; job.surveys && worker < workers; worker++) {
        gb_release(self->allocator, job.surveys[worker].block);
    }
    gb_release(self->allocator, job.surveys);
    return fits;
}

bool gb_corner_graph_transfer(gb_corner_graph *self, gb_archive *archive) {
    gb_graph *graph = &self->graph;
    size_t count = graph->node_count;
    return gb_archive_array(archive, &graph->first, count + 1, sizeof(uint32_t)) &&
           gb_archive_array(archive, &self->upward, count, sizeof(uint32_t)) &&
           gb_archive_array(archive, &graph->targets, graph->first[count], sizeof(uint32_t)) &&
           gb_archive_array(archive, &graph->costs, graph->first[count], sizeof(gb_cost));
}

void gb_corner_graph_drop_edges(gb_corner_graph *self) {
    gb_release(self->allocator, self->graph.first);
    gb_release(self->allocator, self->graph.targets);
    gb_release(self->allocator, self->graph.costs);
    gb_release(self->allocator, self->upward);
    self->graph = (gb_graph){.node_count = self->graph.node_count};
    self->upward = NULL;
}

void gb_corner_graph_destroy(gb_corner_graph *self) {
    gb_corner_graph_drop_edges(self);
    gb_release(self->allocator, self->board.words);
    gb_release(self->allocator, self->corners);
    gb_release(self->allocator, self->node_at);
}
