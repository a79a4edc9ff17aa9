#include "report/picture_canvas.h"

#include <math.h>
#include <png.h>

static uint32_t channel_of(uint32_t colour, unsigned channel) {
    return (colour >> (16 - 8 * channel)) & 0xFFU;
}

uint32_t colour_mix(uint32_t from, uint32_t to, double fraction) {
    uint32_t mixed = 0;
    for (unsigned channel = 0; channel < 3; channel++) {
        double level =
            channel_of(from, channel) * (1 - fraction) + channel_of(to, channel) * fraction;
        mixed = mixed << 8U | (uint32_t)lrint(level);
    }
    return mixed;
}

uint32_t colour_through(uint32_t colour, uint32_t bare) {
    uint32_t shaded = 0;
    for (unsigned channel = 0; channel < 3; channel++) {
        shaded = shaded << 8U | channel_of(colour, channel) * channel_of(bare, channel) / 0xFFU;
    }
    return shaded;
}

uint32_t colour_ramp(double fraction) {
    static const uint32_t stops[] = {0xE9F29A, 0xBBE4A8, 0x7FCDBB, 0x41B6C4, 0x2C7FB8};
    size_t last = G_N_ELEMENTS(stops) - 1;
    double place = CLAMP(fraction, 0, 1) * (double)last;
    size_t below = MIN((size_t)place, last - 1);
    return colour_mix(stops[below], stops[below + 1], place - (double)below);
}

double ground_cost(const ground *map, gb_cell cell) {
    double cost = gb_terrain_cell_cost(map->terrain, cell);
    if (cost <= 0 || !map->prices) {
        return cost;
    }
    const unsigned straight = (1U << GB_NORTH_EAST) - 1;
    cost = NAN;
    for (unsigned moves = gb_grid_moves(map->prices, cell) & straight; moves;) {
        gb_cost arrival = gb_arrival_cost(map->prices, cell, gb_take_direction(&moves));
        cost = fmin(cost, gb_cost_in_steps(map->prices, arrival));
    }
    return cost;
}

ground ground_survey(const gb_terrain *terrain, const gb_grid *prices) {
    ground map = {terrain, prices && !prices->uniform ? prices : NULL, INFINITY, 0};
    size_t cells = (size_t)terrain->width * (size_t)terrain->height;
    for (gb_cell cell = 0; cell < cells; cell++) {
        double cost = ground_cost(&map, cell);
        map.cheapest = cost > 0 && cost < map.cheapest ? cost : map.cheapest;
        map.dearest = cost > map.dearest ? cost : map.dearest;
    }
    return map;
}

static uint32_t ground_colour(const ground *map, gb_cell cell) {
    double cost = ground_cost(map, cell);
    if (cost > map->cheapest) {
        return colour_mix(COLOUR_FREE, COLOUR_DEAREST,
                          log(cost / map->cheapest) / log(map->dearest / map->cheapest));
    }
    return cost <= 0 ? COLOUR_BLOCKED : COLOUR_FREE;
}

typedef struct canvas {
    const ground *map;
    painter *paint_cell;
    const void *user;
    int32_t width, height;
} canvas;

/* The mean of the cells that the pixel covers. */
static uint32_t pixel_colour(const canvas *self, int64_t column, int64_t row) {
    const gb_terrain *terrain = self->map->terrain;
    int64_t left = column * terrain->width / self->width;
    int64_t right = MAX(left + 1, (column + 1) * terrain->width / self->width);
    int64_t top = row * terrain->height / self->height;
    int64_t bottom = MAX(top + 1, (row + 1) * terrain->height / self->height);
    int64_t sums[3] = {0};
    for (int64_t y = top; y < bottom; y++) {
        for (int64_t x = left; x < right; x++) {
            gb_cell cell = (gb_cell)(y * terrain->width + x);
            paint shown = self->paint_cell(self->user, cell, ground_colour(self->map, cell));
            if (shown.prominent) {
                return shown.colour;
            }
            for (unsigned channel = 0; channel < 3; channel++) {
                sums[channel] += channel_of(shown.colour, channel);
            }
        }
    }
    int64_t count = (right - left) * (bottom - top);
    return (uint32_t)(sums[0] / count << 16U | sums[1] / count << 8U | sums[2] / count);
}

static GBytes *encode_png(const canvas *self) {
    g_autofree uint8_t *levels = g_malloc_n((size_t)self->width * (size_t)self->height, 3);
    uint8_t *level = levels;
    for (int32_t row = 0; row < self->height; row++) {
        for (int32_t column = 0; column < self->width; column++) {
            uint32_t colour = pixel_colour(self, column, row);
            for (unsigned channel = 0; channel < 3; channel++) {
                *level++ = (uint8_t)channel_of(colour, channel);
            }
        }
    }
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)self->width,
                       .height = (png_uint_32)self->height,
                       .format = PNG_FORMAT_RGB,
                       .flags = PNG_IMAGE_FLAG_FAST};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    void *bytes = g_malloc(size);
    png_image_write_to_memory(&image, bytes, &size, 0, levels, 0, NULL);
    return g_bytes_new_take(g_realloc(bytes, size), size);
}

void canvas_append(figure *drawing, const ground *map, int32_t pixels, painter *paint_cell,
                   const void *user) {
    const gb_terrain *terrain = map->terrain;
    canvas self = {.map = map, .paint_cell = paint_cell, .user = user};
    double zoom = (double)pixels / MAX(terrain->width, terrain->height);
    zoom = zoom >= 1 ? floor(zoom) : zoom;
    /* gnuplot takes the size of a pixel from the distance between two. */
    self.width = MAX(2, (int32_t)lrint(terrain->width * zoom));
    self.height = MAX(2, (int32_t)lrint(terrain->height * zoom));
    figure_set_number(drawing, "map_width", terrain->width);
    figure_set_number(drawing, "map_height", terrain->height);
    figure_set_number(drawing, "pixel_width", (double)terrain->width / self.width);
    figure_set_number(drawing, "pixel_height", (double)terrain->height / self.height);
    figure_append_image(drawing, encode_png(&self));
}
