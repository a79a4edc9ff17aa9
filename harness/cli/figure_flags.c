#include "cli/figure_flags.h"

#include <math.h>
#include <string.h>

void figure_flags_init(figure_flags *flags) {
    *flags = (figure_flags){
        .table = {
            {"title", 0, POPT_ARG_STRING, &flags->title, 0, "a heading for the figure", "TEXT"},
            {"note", 0, POPT_ARG_STRING, &flags->note, 0, "the text under the figure; '' for none",
             "TEXT"},
            {"width", 0, POPT_ARG_STRING, &flags->width, 0,
             "the figure's width in print, such as 84mm; 6.5in by default", "LENGTH"},
            {"keep-script", 0, POPT_ARG_NONE, &flags->keep_script, 0,
             "keep the gnuplot script and its data beside the figure", NULL},
            POPT_TABLEEND,
        }};
}

static gb_status read_width(const char *text, double *width, gb_error *error) {
    static const struct {
        const char *name;
        double points;
    } units[] = {{"in", 72}, {"cm", 72 / 2.54}, {"mm", 72 / 25.4}, {"pt", 1}};
    char *unit = NULL;
    double number = g_ascii_strtod(text, &unit);
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        *width = floor(number * units[i].points + 1e-6);
        if (g_ascii_strcasecmp(unit + strspn(unit, " "), units[i].name) == 0 && *width >= 3 * 72 &&
            *width <= 20 * 72) {
            return GB_OK;
        }
    }
    return gb_fail(error, GB_BAD_INPUT,
                   "--width takes a length from 3in to 20in, with in, cm, mm or pt, not '%s'",
                   text);
}

gb_status figure_flags_read(const figure_flags *flags, const char *path, figure_page *page,
                            gb_error *error) {
    *page = (figure_page){.title = flags->title, .note = flags->note};
    figure_format format = FIGURE_PNG;
    TRY(figure_format_of(path, &format, error));
    return flags->width ? read_width(flags->width, &page->width, error) : GB_OK;
}
