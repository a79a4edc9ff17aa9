/* A map as pixels. A large map is reduced, and a small one enlarged so that no viewer blurs it. */
#ifndef HARNESS_REPORT_PICTURE_CANVAS_H
#define HARNESS_REPORT_PICTURE_CANVAS_H

#include "report/gnuplot.h"

#include <gridbench/grid.h>

/* Colours are 0xRRGGBB. */
enum { COLOUR_FREE = 0xFFFFFF, COLOUR_DEAREST = 0xA08868, COLOUR_BLOCKED = 0x404040 };

uint32_t colour_mix(uint32_t from, uint32_t to, double fraction);

/* A colour on ground that darkens it, as ink on tinted paper. */
uint32_t colour_through(uint32_t colour, uint32_t bare);

/* The scale of all pictures, from light at 0 to dark at 1. */
uint32_t colour_ramp(double fraction);

/* What a map costs to cross, and so how it is shaded. */
typedef struct ground {
    const gb_terrain *terrain;
    const gb_grid *prices;    /* on that terrain; NULL to go by the letters' costs */
    double cheapest, dearest; /* of its passable cells */
} ground;

ground ground_survey(const gb_terrain *terrain, const gb_grid *prices);

/* Of the cheapest straight move into the cell: 0 for a blocked one, and NaN without a move. */
double ground_cost(const ground *map, gb_cell cell);

typedef struct paint {
    uint32_t colour;
    bool prominent; /* it wins a pixel that several cells share */
} paint;

typedef paint painter(const void *user, gb_cell cell, uint32_t bare);

/* Appends the map to the figure's images, about `pixels` wide, in the colours of `paint_cell`. */
void canvas_append(figure *drawing, const ground *map, int32_t pixels, painter *paint_cell,
                   const void *user);

#endif
