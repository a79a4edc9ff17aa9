#include "problems/generator.h"

#include <gridbench/grid.h>

#include <math.h>

typedef struct canvas {
    const generator *settings;
    letter_grid *map;
    gb_random random;
} canvas;

static int32_t draw(canvas *self, int32_t bound) {
    return (int32_t)gb_random_below(&self->random, (uint64_t)bound);
}

/* Fills the part of a rectangle that lies on the map. Returns how many cells changed. */
static size_t fill(letter_grid *map, int32_t left, int32_t top, int32_t width, int32_t height,
                   uint8_t letter) {
    size_t changed = 0;
    for (int32_t y = MAX(top, 0); y < MIN(top + height, map->height); y++) {
        uint8_t *row = map->letters + (size_t)y * (size_t)map->width;
        for (int32_t x = MAX(left, 0); x < MIN(left + width, map->width); x++) {
            changed += row[x] != letter;
            row[x] = letter;
        }
    }
    return changed;
}

/* Selection sampling: every set of `wanted` cells is equally likely. */
static void scatter_cells(canvas *self, size_t wanted) {
    size_t cells = letter_grid_size(self->map);
    for (size_t cell = 0; wanted > 0; cell++) {
        if (gb_random_fraction(&self->random) * (double)(cells - cell) < (double)wanted) {
            self->map->letters[cell] = LETTER_BLOCKED;
            wanted--;
        }
    }
}

/* The cells whose centres lie within the circle that fills a square. */
static size_t fill_disc(letter_grid *map, int32_t left, int32_t top, int32_t size) {
    size_t changed = 0;
    for (int32_t y = MAX(top, 0); y < MIN(top + size, map->height); y++) {
        /* In half cells from the centre. An exact double's root is rounded alike everywhere. */
        int64_t down = 2 * (int64_t)(y - top) + 1 - size;
        int32_t across = (int32_t)sqrt((double)((int64_t)size * size - down * down));
        int32_t inset = (size - across) / 2;
        changed += fill(map, left + inset, y, size - 2 * inset, 1, LETTER_BLOCKED);
    }
    return changed;
}

/* Obstacles may reach over the edge, so that the edge is as crowded as the middle. */
static size_t drop_obstacle(canvas *self) {
    int32_t width = self->settings->obstacle_size;
    int32_t height = width;
    if (self->settings->shape == SHAPE_WALL) {
        *(draw(self, 2) ? &width : &height) = 1;
    }
    int32_t left = draw(self, self->map->width + width - 1) - (width - 1);
    int32_t top = draw(self, self->map->height + height - 1) - (height - 1);
    if (self->settings->shape == SHAPE_DISC) {
        return fill_disc(self->map, left, top, width);
    }
    return fill(self->map, left, top, width, height, LETTER_BLOCKED);
}

static void make_random(canvas *self) {
    size_t wanted = (size_t)round(self->settings->density * (double)letter_grid_size(self->map));
    if (self->settings->obstacle_size == 1) {
        scatter_cells(self, wanted);
        return;
    }
    for (size_t blocked = 0; blocked < wanted;) {
        blocked += drop_obstacle(self);
    }
}

/* Rooms in rows and columns, between walls one cell thick. The last row and column reach to the
 * edge of the map. A maze is the same with doors as wide as its rooms. */
typedef struct lattice {
    int32_t columns, rows, pitch;
    uint8_t *rooms; /* the ROOM_ bits, and in the lowest two the direction back to its parent */
} lattice;

enum { ROOM_BACK = 3, ROOM_VISITED = 4, ROOM_DOOR_EAST = 8, ROOM_DOOR_SOUTH = 16 };

static uint8_t *room_at(const lattice *plan, gb_point room) {
    return &plan->rooms[(size_t)room.y * (size_t)plan->columns + (size_t)room.x];
}

static gb_point room_beside(gb_point room, unsigned direction) {
    return (gb_point){room.x + gb_direction_x(direction), room.y + gb_direction_y(direction)};
}

/* Returns how many of the four directions lead to a room that is not yet visited. */
static int32_t list_ways(const lattice *plan, gb_point room, unsigned ways[4]) {
    int32_t count = 0;
    for (unsigned direction = GB_NORTH; direction <= GB_WEST; direction++) {
        gb_point next = room_beside(room, direction);
        if (next.x >= 0 && next.y >= 0 && next.x < plan->columns && next.y < plan->rows &&
            !(*room_at(plan, next) & ROOM_VISITED)) {
            ways[count++] = direction;
        }
    }
    return count;
}

/* A random depth-first walk, which opens exactly one route between any two rooms. */
static void connect_rooms(canvas *self, const lattice *plan) {
    gb_point room = {draw(self, plan->columns), 0};
    room.y = draw(self, plan->rows);
    *room_at(plan, room) = ROOM_VISITED;
    for (size_t left = (size_t)plan->columns * (size_t)plan->rows - 1; left > 0;) {
        unsigned ways[4];
        int32_t count = list_ways(plan, room, ways);
        if (count == 0) {
            room = room_beside(room, *room_at(plan, room) & ROOM_BACK);
            continue;
        }
        unsigned way = ways[draw(self, count)];
        gb_point next = room_beside(room, way);
        *room_at(plan, next) = (uint8_t)(ROOM_VISITED | gb_direction_reverse(way));
        *room_at(plan, way == GB_EAST || way == GB_SOUTH ? room : next) |=
            way == GB_EAST || way == GB_WEST ? ROOM_DOOR_EAST : ROOM_DOOR_SOUTH;
        room = next;
        left--;
    }
}

static void open_door(canvas *self, const lattice *plan, gb_point room, bool east) {
    const generator *settings = self->settings;
    if (!(*room_at(plan, room) & (east ? ROOM_DOOR_EAST : ROOM_DOOR_SOUTH)) &&
        gb_random_fraction(&self->random) >= settings->loops) {
        return;
    }
    gb_point corner = {room.x * plan->pitch, room.y * plan->pitch};
    bool at_edge = east ? room.y == plan->rows - 1 : room.x == plan->columns - 1;
    int32_t to_edge = east ? self->map->height - corner.y : self->map->width - corner.x;
    int32_t wall = at_edge ? to_edge : settings->room;
    int32_t door = settings->door == settings->room ? wall : MIN(settings->door, wall);
    int32_t along = draw(self, wall - door + 1);
    if (east) {
        fill(self->map, corner.x + settings->room, corner.y + along, 1, door, LETTER_FREE);
    } else {
        fill(self->map, corner.x + along, corner.y + settings->room, door, 1, LETTER_FREE);
    }
}

static gb_status make_rooms(canvas *self, gb_error *error) {
    letter_grid *map = self->map;
    int32_t pitch = self->settings->room + 1;
    lattice plan = {MAX((map->width + 1) / pitch, 1), MAX((map->height + 1) / pitch, 1), pitch,
                    NULL};
    plan.rooms = g_try_malloc0_n((size_t)plan.columns, (size_t)plan.rows);
    if (!plan.rooms) {
        return fail_map_memory(map->width, map->height, error);
    }
    for (int32_t column = 1; column < plan.columns; column++) {
        fill(map, column * pitch - 1, 0, 1, map->height, LETTER_BLOCKED);
    }
    for (int32_t row = 1; row < plan.rows; row++) {
        fill(map, 0, row * pitch - 1, map->width, 1, LETTER_BLOCKED);
    }
    connect_rooms(self, &plan);
    for (gb_point room = {0, 0}; room.y < plan.rows; room.y++) {
        for (room.x = 0; room.x < plan.columns; room.x++) {
            if (room.x + 1 < plan.columns) {
                open_door(self, &plan, room, true);
            }
            if (room.y + 1 < plan.rows) {
                open_door(self, &plan, room, false);
            }
        }
    }
    g_free(plan.rooms);
    return GB_OK;
}

/* Where the first shelf starts when as many as fit are centred on a side. */
static int32_t first_shelf(const generator *settings, int32_t side, int32_t shelf) {
    int32_t inside = side - 2 * settings->margin + settings->aisle;
    return settings->margin + inside % (shelf + settings->aisle) / 2;
}

static void make_warehouse(const generator *settings, letter_grid *map) {
    int32_t length = settings->shelf_length;
    int32_t depth = settings->shelf_depth;
    for (int32_t y = first_shelf(settings, map->height, depth);
         y + depth + settings->margin <= map->height; y += depth + settings->aisle) {
        for (int32_t x = first_shelf(settings, map->width, length);
             x + length + settings->margin <= map->width; x += length + settings->aisle) {
            fill(map, x, y, length, depth, LETTER_BLOCKED);
        }
    }
}

gb_status generator_make(const generator *settings, uint64_t index, letter_grid *map,
                         gb_error *error) {
    TRY(letter_grid_create(settings->width, settings->height, LETTER_FREE, map, error));
    canvas self = {settings, map, {gb_seed_derive(settings->seed, settings->name, index)}};
    switch (settings->kind) {
    case GENERATE_OPEN:
        break;
    case GENERATE_RANDOM:
        make_random(&self);
        break;
    case GENERATE_MAZE:
    case GENERATE_ROOMS:
        return make_rooms(&self, error);
    case GENERATE_WAREHOUSE:
        make_warehouse(settings, map);
        break;
    }
    return GB_OK;
}
