/* Dijkstra's algorithm on a copy of the terrain, with one bug or one other rule at a time, and a
 * heuristic that breaks one promise. It assumes eight moves that cut no corner. */
#include <gridbench/gridbench.h>
#include <math.h>
#include <stdlib.h>

enum { SIDE = 72 };

static const char bugs[] = "none|last_column|swapped_sides|stays|closed_goal|no_path_crash|"
                           "row_hang|no_weights|no_updates|drops_goal|earlier_map|"
                           "cuts_corners|diagonal_1_4|ends|no_obstacles";

enum {
    NONE,
    LAST_COLUMN,
    SWAPPED_SIDES,
    STAYS,
    CLOSED_GOAL,
    NO_PATH_CRASH,
    ROW_HANG,
    NO_WEIGHTS,
    NO_UPDATES,
    DROPS_GOAL,
    EARLIER_MAP,
    CUTS_CORNERS,
    DIAGONAL_1_4,
    ENDS,
    NO_OBSTACLES
};

typedef struct search {
    const gb_terrain *terrain;
    gb_cost unit;
    int bug, width, height;
    double costs[SIDE][SIDE], distances[SIDE][SIDE];
    gb_point parents[SIDE][SIDE];
} search;

static int maps_seen;

static double cost_at(const search *self, int x, int y) {
    return x >= 0 && y >= 0 && x < self->width && y < self->height ? self->costs[y][x] : 0;
}

static double move_cost(const search *self, gb_point from, gb_point to) {
    double rate = cost_at(self, to.x, to.y);
    bool is_diagonal = from.x != to.x && from.y != to.y;
    bool cuts = cost_at(self, from.x, to.y) == 0 || cost_at(self, to.x, from.y) == 0;
    if (rate == 0 || (is_diagonal && cuts && self->bug != CUTS_CORNERS)) {
        return INFINITY;
    }
    rate = self->bug == NO_WEIGHTS ? 1 : rate;
    rate = self->bug == ENDS ? (rate + cost_at(self, from.x, from.y)) / 2 : rate;
    return rate * (!is_diagonal ? 1 : self->bug == DIAGONAL_1_4 ? 1.4 : GB_SQRT2);
}

static void spread(search *self, gb_point start) {
    static gb_point queue[SIDE * SIDE * 64];
    for (int cell = 0; cell < self->terrain->width * self->terrain->height; cell++) {
        self->distances[cell / self->terrain->width][cell % self->terrain->width] = INFINITY;
    }
    self->distances[start.y][start.x] = 0;
    queue[0] = start;
    for (size_t next = 0, count = 1; next < count; next++) {
        gb_point from = queue[next];
        for (int around = 0; around < 9; around++) {
            gb_point to = {from.x + around % 3 - 1, from.y + around / 3 - 1};
            double distance = self->distances[from.y][from.x] + move_cost(self, from, to);
            if (isfinite(distance) && distance < self->distances[to.y][to.x] - 1e-9) {
                self->distances[to.y][to.x] = distance;
                self->parents[to.y][to.x] = from;
                queue[count++] = to;
            }
        }
    }
}

static gb_outcome find(void *state, const gb_query *query, gb_result *result) {
    search *self = state;
    gb_point at = query->goal;
    bool stays = at.x == query->start.x && at.y == query->start.y;
    for (volatile bool hangs = self->bug == ROW_HANG && self->height == 1 && self->width > 2;
         hangs;) {
    }
    spread(self, query->start);
    if (self->bug == CLOSED_GOAL) {
        self->costs[at.y][at.x] = 0;
    }
    if (isinf(self->distances[at.y][at.x]) && self->bug == NO_PATH_CRASH) {
        abort();
    }
    if (isinf(self->distances[at.y][at.x]) || (self->bug == STAYS && stays) ||
        (self->bug == EARLIER_MAP && maps_seen > 1 && !stays)) {
        return GB_NO_PATH;
    }
    double distance = self->distances[at.y][at.x];
    for (; at.x != query->start.x || at.y != query->start.y; at = self->parents[at.y][at.x]) {
        gb_path_append(&result->path, at);
    }
    gb_path_append(&result->path, at);
    gb_path_reverse(&result->path);
    result->cost = self->bug == DIAGONAL_1_4 ? llround(distance * (double)self->unit) : -1;
    result->path.count -= self->bug == DROPS_GOAL && distance > 3.9;
    return GB_SOLVED;
}

static void copy_terrain(search *self) {
    for (int y = 0; y < self->terrain->height; y++) {
        for (int x = 0; x < self->terrain->width; x++) {
            self->costs[y][x] =
                self->bug == NO_OBSTACLES ? 1 : gb_terrain_cost(self->terrain, x, y);
        }
    }
}

static gb_status update(void *state, const gb_cell *cells, size_t count) {
    (void)cells, (void)count;
    search *self = state;
    if (self->bug != NO_UPDATES) {
        copy_terrain(self);
    }
    return GB_OK;
}

static gb_status create(const gb_setup *setup, void **state, gb_error *error) {
    (void)error;
    static search only;
    search *self = *state = &only;
    self->terrain = setup->grid->terrain;
    self->unit = setup->grid->unit;
    self->bug = gb_config_choice(setup->config, "bug");
    self->width = setup->grid->width - (self->bug == LAST_COLUMN && setup->grid->width > 4);
    self->height = setup->grid->height;
    if (self->bug == SWAPPED_SIDES && self->height > self->width) {
        self->height = self->width;
    }
    copy_terrain(self);
    maps_seen++;
    return GB_OK;
}

static void destroy(void *state) {
    (void)state;
}

static const gb_option options[] = {
    {"bug", GB_OPTION_CHOICE, "what is wrong", "none", .choices = bugs}, {0}};

static const gb_search planted = {.info = GB_SEARCH_INFO("planted", "a search with a bug", options),
                                  .guarantee = GB_OPTIMAL,
                                  .supports = GB_SUPPORTS_ALL,
                                  .find = find,
                                  .create = create,
                                  .destroy = destroy,
                                  .update = update};

static double manhattan(void *state, gb_point from, gb_point to) {
    (void)state;
    return abs(from.x - to.x) + abs(from.y - to.y);
}

static double every_other_column(void *state, gb_point from, gb_point to) {
    (void)state;
    return from.x % 2 ? 0 : abs(from.x - to.x);
}

static const gb_heuristic too_high = {.info = GB_HEURISTIC_INFO("too_high", "overestimates", NULL),
                                      .promises = GB_ADMISSIBLE | GB_CONSISTENT,
                                      .estimate = manhattan};

static const gb_heuristic uneven = {.info = GB_HEURISTIC_INFO("uneven", "is not consistent", NULL),
                                    .promises = GB_ADMISSIBLE | GB_CONSISTENT,
                                    .estimate = every_other_column};

GB_PLUGIN(&planted.info, &too_high.info, &uneven.info);
