/* A figure is one of the scripts in scripts/plots/ with its settings and its data. This is the only
 * caller of gnuplot, and no text that is given here can become a command. */
#ifndef HARNESS_REPORT_GNUPLOT_H
#define HARNESS_REPORT_GNUPLOT_H

#include "base/errors.h"

#include <glib.h>

typedef enum figure_format { FIGURE_PNG, FIGURE_SVG, FIGURE_PDF } figure_format;

typedef struct figure figure;

/* What the user chooses about any figure. A zeroed one leaves it as it is. */
typedef struct figure_page {
    const char *title, *note; /* above and below it */
    double width;             /* in points */
} figure_page;

/* In points, as in scripts/plots/style.gp. */
enum { FIGURE_DEFAULT_WIDTH = 468, FIGURE_FONT_SIZE = 8, FIGURE_PAD = 6 };

/* `script` is a name such as "bars". */
figure *figure_create(const char *script);
void figure_destroy(figure *drawing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(figure, figure_destroy)

/* Variables of the script. `name` is the program's own; `text` may be anybody's. */
void figure_set_number(figure *drawing, const char *name, double value);
void figure_set_text(figure *drawing, const char *name, const char *text);

/* The same for arrays, which grow by one item. */
void figure_append_number(figure *drawing, const char *name, double value);
void figure_append_text(figure *drawing, const char *name, const char *text);

/* The same for text that is broken into lines to fit this share of the figure's final width. */
void figure_set_fitted(figure *drawing, const char *name, const char *text, double share);
void figure_append_fitted(figure *drawing, const char *name, const char *text, double share);

void figure_set_page(figure *drawing, figure_page page);

/* Its width between the margins, in ems. */
double figure_room(const figure *drawing);

/* The fewest columns that hold `count` panels in as few rows as `most` columns do. */
size_t figure_even_columns(size_t count, size_t most);

/* The script's CSV, which belongs to the figure. */
GString *figure_data(figure *drawing);

/* Appends a PNG file to the script's array `images`. Takes ownership of `png`. */
void figure_append_image(figure *drawing, GBytes *png);

/* The format that a file's extension names. Call it early, to refuse a bad name. */
gb_status figure_format_of(const char *path, figure_format *format, gb_error *error);

/* GB_ENVIRONMENT, saying what to install, without gnuplot. */
gb_status figure_can_draw(gb_error *error);

/* The caller unrefs `*bytes`. */
gb_status figure_render(const figure *drawing, figure_format format, GBytes **bytes,
                        gb_error *error);

/* Renders in the format that the extension names. With `keep_script`, FILE.gp and its data are
 * written beside FILE.png, and draw the same figure without gridbench. */
gb_status figure_save(const figure *drawing, const char *path, bool keep_script, gb_error *error);

#endif
