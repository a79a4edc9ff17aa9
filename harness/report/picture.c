#include "report/picture.h"

#include "report/picture_canvas.h"

#include <inttypes.h>
#include <math.h>

enum {
    COLOUR_OPEN = 0xF7A94F,
    COLOUR_BACKWARD_FIRST = 0xFBE3F0,
    COLOUR_BACKWARD_LAST = 0xC774CF,
    COLOUR_CHANGED = 0xE69F00,
    COLOUR_FAULT = 0xD7191C,
    COLOUR_UNSEEN = 0xC8C8D8
};

static const double pale = 0.3;

typedef struct sheet {
    figure *drawing;
    size_t columns;
    size_t panel; /* the current one, from 1 */
    double shift; /* from a cell's centre to the point that it stands for, on both axes */
} sheet;

/* Wide maps stand in fewer columns, so that the figure stays about as high as it is wide. */
static sheet sheet_create(const gb_terrain *terrain, size_t count, const char *title) {
    double shape = (double)terrain->height / terrain->width;
    size_t columns = (size_t)ceil(sqrt((double)count * shape));
    if (count == 3 && columns == 2) {
        columns = 3; /* and no empty corner */
    }
    sheet self = {figure_create("picture"), figure_even_columns(count, MIN(columns, 4)),
                  .panel = 0};
    figure_set_number(self.drawing, "columns", (double)self.columns);
    figure_set_page(self.drawing, (figure_page){.title = title});
    g_string_append(figure_data(self.drawing), "panel,x,y,mark\n");
    return self;
}

static void add_panel(sheet *self, const char *label, const char *note, const ground *map,
                      painter *paint_cell, const void *user) {
    const int32_t pixels_across = 2000;
    double share = 0.97 / (double)self->columns;
    figure_append_fitted(self->drawing, "panels", label, share);
    figure_append_fitted(self->drawing, "panel_notes", note ? note : "", share);
    canvas_append(self->drawing, map, pixels_across / (int32_t)self->columns, paint_cell, user);
    self->panel++;
}

static void add_mark(sheet *self, const char *mark, double x, double y) {
    g_string_append_printf(figure_data(self->drawing), "%zu,%.10g,%.10g,%s\n", self->panel,
                           x + self->shift, y + self->shift, mark);
}

static void add_cells(sheet *self, const char *mark, const gb_point *cells, size_t count) {
    for (size_t i = 0; i < count; i++) {
        add_mark(self, mark, cells[i].x, cells[i].y);
    }
}

static void add_key(sheet *self, const char *mark, const char *label) {
    figure_append_text(self->drawing, "key_marks", mark);
    figure_append_text(self->drawing, "key_labels", label);
}

static char *colour_name(uint32_t colour) {
    return g_strdup_printf("#%06" PRIX32, colour);
}

static void add_colour_key(sheet *self, uint32_t colour, const char *label) {
    g_autofree char *mark = colour_name(colour);
    add_key(self, mark, label);
}

static void add_ground_keys(sheet *self, const ground *map) {
    add_colour_key(self, COLOUR_BLOCKED, "blocked");
    if (map->dearest > map->cheapest) {
        g_autofree char *label = g_strdup_printf("%.3g× the cost", map->dearest / map->cheapest);
        add_colour_key(self, COLOUR_DEAREST, label);
    }
}

static void add_ramp(sheet *self, const char *name, const char *low, const char *high) {
    const int steps = 32;
    for (int i = 0; i <= steps; i++) {
        figure_append_number(self->drawing, "ramp", colour_ramp((double)i / steps));
    }
    figure_set_fitted(self->drawing, "ramp_name", name, 1);
    figure_set_text(self->drawing, "ramp_low", low);
    figure_set_text(self->drawing, "ramp_high", high);
}

typedef struct heat {
    const double *values;
    double highest;
} heat;

static paint paint_heat(const void *user, gb_cell cell, uint32_t bare) {
    const heat *map = user;
    double value = map->values[cell];
    if (isnan(value)) {
        return (paint){bare == COLOUR_BLOCKED ? bare : COLOUR_FREE, false};
    }
    return value < 0 ? (paint){COLOUR_FAULT, true}
                     : (paint){colour_ramp(value / map->highest), false};
}

/* A few red cells are easily missed, so each gets a ring. */
static size_t ring_faults(sheet *self, const gb_terrain *terrain, const double *values) {
    gb_point faults[20];
    size_t count = 0;
    for (int32_t y = 0; y < terrain->height; y++) {
        for (int32_t x = 0; x < terrain->width; x++) {
            if (*values++ < 0 && count++ < G_N_ELEMENTS(faults)) {
                faults[count - 1] = (gb_point){x, y};
            }
        }
    }
    add_cells(self, "fault", faults, count <= G_N_ELEMENTS(faults) ? count : 0);
    return count;
}

figure *picture_heat_map(const gb_terrain *terrain, const heat_panel *panels, size_t count,
                         const char *quantity, const char *title) {
    size_t cells = (size_t)terrain->width * (size_t)terrain->height;
    double highest = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t cell = 0; cell < cells; cell++) {
            double value = panels[i].values[cell];
            highest = isfinite(value) ? fmax(highest, value) : highest;
        }
    }
    highest = highest > 0 ? highest : 1;
    sheet self = sheet_create(terrain, count, title);
    ground map = ground_survey(terrain, NULL);
    size_t faults = 0;
    for (size_t i = 0; i < count; i++) {
        heat shown = {panels[i].values, highest};
        add_panel(&self, panels[i].label, panels[i].note, &map, paint_heat, &shown);
        faults += ring_faults(&self, terrain, panels[i].values);
        add_cells(&self, "goal", &panels[i].goal, 1);
    }
    add_key(&self, "goal", "goal");
    add_colour_key(&self, COLOUR_BLOCKED, "blocked");
    if (faults > 0) {
        add_colour_key(&self, COLOUR_FAULT, "overestimate");
    }
    g_autofree char *high = g_strdup_printf(highest < 1000 ? "%.3g" : "%.0f", highest);
    add_ramp(&self, quantity, "0", high);
    return self.drawing;
}

/* What moved must not pass for a wall that the walk crosses. */
static paint paint_journey(const void *user, gb_cell cell, uint32_t bare) {
    const journey_panel *panel = user;
    if (panel->original && panel->original[cell] != panel->terrain->letters[cell]) {
        bare = colour_mix(COLOUR_FREE, COLOUR_CHANGED, bare == COLOUR_BLOCKED ? 1 : pale);
    }
    bool unseen = panel->seen && !panel->seen[cell];
    return (paint){unseen ? colour_mix(bare, COLOUR_UNSEEN, 0.75) : bare, false};
}

static void add_change_keys(sheet *self, const journey_panel *panels, size_t count) {
    bool blocked = false;
    bool passable = false;
    for (const journey_panel *panel = panels; panel < panels + count; panel++) {
        const gb_terrain *terrain = panel->terrain;
        size_t cells = panel->original ? (size_t)terrain->width * (size_t)terrain->height : 0;
        for (size_t cell = 0; cell < cells; cell++) {
            if (panel->original[cell] != terrain->letters[cell]) {
                *(terrain->costs[terrain->letters[cell]] > 0 ? &passable : &blocked) = true;
            }
        }
    }
    if (blocked) {
        add_colour_key(self, COLOUR_CHANGED, "blocked at the end");
    }
    if (passable) {
        add_colour_key(self, colour_mix(COLOUR_FREE, COLOUR_CHANGED, pale), "changed, passable");
    }
}

figure *picture_journeys(const journey_panel *panels, size_t count, const char *title) {
    sheet self = sheet_create(panels[0].terrain, count, title);
    ground map = {0};
    for (const journey_panel *panel = panels; panel < panels + count; panel++) {
        map = ground_survey(panel->terrain, NULL);
        add_panel(&self, panel->label, panel->note, &map, paint_journey, panel);
        add_cells(&self, "plan", panel->first_plan, panel->first_plan_count);
        add_cells(&self, "path", panel->walk, panel->walk_count);
        add_cells(&self, "replan", panel->replans, panel->replan_count);
        add_cells(&self, "start", &panel->start, 1);
        add_cells(&self, "goal", &panel->goal, 1);
    }
    add_key(&self, "start", "start");
    add_key(&self, "goal", "goal");
    add_key(&self, "plan", "first plan");
    add_key(&self, "path", "walk");
    add_key(&self, "replan", "replanned here");
    add_ground_keys(&self, &map);
    add_change_keys(&self, panels, count);
    if (panels[0].seen) {
        add_colour_key(&self, colour_mix(COLOUR_FREE, COLOUR_UNSEEN, 0.75), "never seen");
    }
    return self.drawing;
}

static uint32_t backward_colour(double fraction) {
    return colour_mix(COLOUR_BACKWARD_FIRST, COLOUR_BACKWARD_LAST, fraction);
}

static uint32_t node_colour(const search_panel *panel, uint32_t order) {
    if (order == ORDER_OPEN) {
        return COLOUR_OPEN;
    }
    double fraction = (double)picture_place(order) / panel->expansions;
    return picture_is_backward(order) ? backward_colour(fraction) : colour_ramp(fraction);
}

bool picture_has_backward_side(const gb_terrain *terrain, const search_panel *panel) {
    size_t cells = panel->order ? (size_t)terrain->width * (size_t)terrain->height : 0;
    for (size_t cell = 0; cell < cells; cell++) {
        if (picture_is_backward(panel->order[cell])) {
            return true;
        }
    }
    return false;
}

typedef struct search_view {
    const search_panel *panel;
    const uint32_t *order; /* NULL to colour no cell */
    bool sparse;           /* its few cells would fade in a reduced map */
} search_view;

static paint paint_search(const void *user, gb_cell cell, uint32_t bare) {
    const search_view *view = user;
    uint32_t place = view->order ? view->order[cell] : 0;
    if (place == 0 || bare == COLOUR_BLOCKED) {
        return (paint){bare, false};
    }
    return (paint){colour_through(node_colour(view->panel, place), bare), view->sparse};
}

static void add_dots(sheet *self, const gb_grid *grid, const search_panel *panel) {
    for (gb_cell cell = 0; cell < grid->cell_count; cell++) {
        if (panel->order[cell]) {
            g_autofree char *mark = colour_name(node_colour(panel, panel->order[cell]));
            gb_point point = gb_grid_point(grid, cell);
            add_cells(self, mark, &point, 1);
        }
    }
}

figure *picture_searches(const gb_grid *grid, gb_point start, gb_point goal,
                         const search_panel *panels, size_t count) {
    const uint32_t most_dots = 1000;
    sheet self = sheet_create(grid->terrain, count, NULL);
    self.shift = gb_is_any_angle(grid->movement) ? -0.5 : 0;
    ground map = ground_survey(grid->terrain, grid);
    bool smoothed = false;
    bool backward = false;
    for (const search_panel *panel = panels; panel < panels + count; panel++) {
        backward |= picture_has_backward_side(grid->terrain, panel);
        bool dotted = panel->jumps && panel->order && panel->expansions <= most_dots &&
                      panel->expansions < grid->cell_count / 20;
        /* A corner has no cell of its own to colour, so a dot does better alone. */
        search_view view = {panel, dotted && self.shift != 0 ? NULL : panel->order,
                            panel->expansions < grid->cell_count / 100};
        add_panel(&self, panel->label, panel->note, &map, paint_search, &view);
        if (dotted) {
            add_dots(&self, grid, panel);
        }
        for (size_t i = 0; i < panel->path.count; i++) {
            add_mark(&self, "path", panel->path.points[i].x, panel->path.points[i].y);
        }
        add_cells(&self, "waypoint", panel->curve.waypoints, panel->curve.waypoint_count);
        for (size_t i = 0; i < panel->curve.count; i++) {
            add_mark(&self, "curve", panel->curve.points[i].x, panel->curve.points[i].y);
            smoothed = true;
        }
        add_cells(&self, "start", &start, 1);
        add_cells(&self, "goal", &goal, 1);
    }
    add_key(&self, "start", "start");
    add_key(&self, "goal", "goal");
    add_key(&self, "path", "path");
    if (smoothed) {
        add_key(&self, "waypoint", "waypoints");
        add_key(&self, "curve", "smoothed");
    }
    if (backward) {
        add_colour_key(&self, backward_colour(0.7), "from the goal");
    }
    add_colour_key(&self, COLOUR_OPEN, "left open");
    add_ground_keys(&self, &map);
    add_ramp(&self, "Order of expansion", "first", "last");
    return self.drawing;
}
