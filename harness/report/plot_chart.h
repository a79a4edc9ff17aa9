/* The numbers of a plot, in panels and series, before they get their units, colours and layout. */
#ifndef HARNESS_REPORT_PLOT_CHART_H
#define HARNESS_REPORT_PLOT_CHART_H

#include "base/quantity.h"
#include "report/gnuplot.h"
#include "store/catalog.h"

/* Each is a script, and fixes the numbers of a point. */
typedef enum chart_shape {
    CHART_BARS,    /* value, low, high */
    CHART_BOX,     /* low, q1, median, q3, high */
    CHART_LINES,   /* x, y, low, high */
    CHART_POINTS,  /* x, x_low, x_high, y, low, high */
    CHART_SCATTER, /* x, y */
    CHART_PARETO   /* x, y, front, setting; a line joins the points in the order given */
} chart_shape;

typedef struct chart_axis {
    const char *title; /* without its unit; NULL for no axis */
    quantity quantity;
} chart_axis;

typedef struct chart_point {
    size_t panel, series;
    double numbers[6];
} chart_point;

typedef struct chart chart;

chart *chart_create(chart_shape shape);
void chart_destroy(chart *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(chart, chart_destroy)

/* For the settings that only one kind of plot has. */
figure *chart_figure(chart *self);

/* Takes text from GLib's allocator, and keeps it as long as the chart. */
const char *chart_keep(chart *self, char *text);

/* Gives each algorithm of a file its colour, whether or not it is drawn. */
void chart_choose_colours(chart *self, const catalog *contents);

/* These find a panel or a series, or add it. The strings outlive the chart, or are kept by it.
 * Panels with the same axes share their ranges. A series has the colour of `algorithm`, a label. */
size_t chart_panel(chart *self, const char *title, chart_axis x, chart_axis y);
size_t chart_series(chart *self, const char *label, const char *algorithm);

/* Its figures leave out queries that it did not answer: it is marked and comes last. */
void chart_set_incomplete(chart *self, size_t series);

/* Marks the series that have this algorithm's colour: their times are from a later file. */
void chart_set_other_run(chart *self, const char *algorithm);

void chart_add(chart *self, chart_point point);
bool chart_is_empty(const chart *self);

/* Replaces each y by its change since the first point of its line, without an interval. */
void chart_relate_to_first(chart *self);

/* A sentence under the plot. */
void chart_note(chart *self, const char *format, ...) GB_PRINTF(2, 3);

/* Makes the x axis a row of names, and returns this name's place on it. */
double chart_category(chart *self, const char *name);

/* Leaves out the lines between points, for categories that have no order. */
void chart_unjoin(chart *self);

/* Hands over the figure. Refuses a chart that is empty or too crowded to read. */
gb_status chart_finish(chart *self, figure_page page, figure **drawing, gb_error *error);

#endif
