#include "report/html.h"

#include "report/plot.h"
#include "report/table_escape.h"

#define NARROW_SCREEN "42rem"

/* A plot is laid out twice, in points, so that its text keeps its size on either kind of screen. */
enum { NARROW_PLOT = 276, WIDE_PLOT = 630 };

/* The policy makes the browser hold the page to its promise of loading and running nothing. */
static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" "
    "content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n"
    "<link rel=\"icon\" href=\"data:,\">\n"
    "<style>\n"
    "body { font: 15px/1.45 system-ui, sans-serif; color: #1a1a1a; background: #fff;\n"
    "  max-width: 66rem; margin: 0 auto; padding: 1rem; }\n"
    "h1, h2, p { overflow-wrap: anywhere; }\n"
    "h2 { font-size: 1.15rem; margin: 2.2rem 0 .6rem; }\n"
    "h2.file { border-bottom: 2px solid; font-family: monospace; }\n"
    "nav a { display: inline-block; margin-right: 1rem; color: #0060a0; }\n"
    ".table, pre { overflow-x: auto; }\n"
    /* A shadow shows at the edge where a table goes on. */
    ".table { background: linear-gradient(to left, #fff, #fff) right / 1rem 100% local no-repeat,\n"
    "  linear-gradient(to left, #0005, #0000) right / .7rem 100% scroll no-repeat; }\n"
    "table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; }\n"
    "thead { border-top: 2px solid; border-bottom: 1px solid; }\n"
    "tbody { border-bottom: 1px solid; }\n"
    "tbody tr:nth-child(even) { background: #0000000a; }\n"
    "th, td { padding: .25rem .7rem; text-align: left; vertical-align: top; }\n"
    "td { white-space: nowrap; }\n"
    "th { vertical-align: bottom; }\n"
    "td.prose { white-space: normal; min-width: 16rem; overflow-wrap: anywhere; }\n"
    ".number { text-align: right; }\n"
    ".group span { display: block; text-align: center; border-bottom: 1px solid #888; }\n"
    "small { display: block; color: #595959; font-size: 11px; }\n"
    "sup { display: inline-block; width: 0; line-height: 0; }\n"
    ".note { color: #595959; font-size: 14px; margin: .4rem 0; }\n"
    ".warning { background: #fdf0d5; border-left: 4px solid #e69f00; padding: .5rem .8rem; }\n"
    "#claims td:first-child { font-weight: 600; }\n"
    ".holds { color: #0060a0; }\n"
    ".fails { color: #fff; background: #b84500; }\n"
    ".undecided { background: #fdf0d5; }\n"
    "img { display: block; width: 100%; margin: 1.5rem 0; }\n"
    "pre { background: #f5f5f5; padding: .8rem; font-size: 13px; }\n"
    "@media (max-width: " NARROW_SCREEN ") {\n"
    "  body { padding: .6rem; }\n"
    "  table { font-size: 13px; }\n"
    "  th, td { padding: .25rem .6rem .25rem .3rem; }\n"
    "  td.prose { min-width: 11rem; }\n"
    /* The cell that names a row stays in view while its figures scroll. */
    "  section:not(#claims) tr > :not(.number):has(+ .number) {\n"
    "    position: sticky; left: 0; background: #fff; white-space: normal; box-shadow: 1px 0 #ddd; "
    "}\n"
    "}\n"
    "</style>\n";

static const summary_part part_order[] = {PART_CLAIMS, PART_PUBLISHED, PART_SUMMARY, PART_JOURNEYS,
                                          PART_SMOOTHING};

static void append_link(GString *out, const char *id) {
    g_string_append_printf(out, "<a href=\"#%s\">%c%s</a>\n", id, g_ascii_toupper(id[0]), id + 1);
}

static void append_top(const results *file, const summary_tables *tables, GString *out) {
    const catalog *contents = results_catalog(file);
    g_string_append(out, head);
    g_string_append(out, "<title>");
    append_html_text(out, contents->name);
    g_string_append(out, " - gridbench report</title>\n</head>\n<body>\n<h1>");
    append_html_text(out, contents->name);
    g_string_append_printf(out, "</h1>\n<p>Algorithms: %u. Problems: %u. Rows: %zu.</p>\n",
                           contents->algorithms->len, contents->problems->len,
                           results_row_count(file, ROWS_RUNS));
    if (contents->partial) {
        g_string_append(out, "<p class=\"warning\">These results are partial: the run stopped "
                             "before all its rows were measured.</p>\n");
    }
    if (catalog_is_one_shard(contents)) {
        g_string_append(out, "<p class=\"warning\">These results are one shard of several.</p>\n");
    }
    g_string_append(out, "<nav>\n");
    for (size_t i = 0; i < G_N_ELEMENTS(part_order); i++) {
        if (tables->parts[part_order[i]]->len > 0) {
            append_link(out, summary_part_names[part_order[i]]);
        }
    }
    append_link(out, "plots");
    append_link(out, "failures");
    append_link(out, "provenance");
    g_string_append(out, "</nav>\n");
}

/* As an image and not inline, so that no label can become part of the page. */
static gb_status encode_plot(const results *file, plot_request request, double width,
                             char **encoded, gb_error *error) {
    g_autoptr(figure) drawing = NULL;
    g_autoptr(GBytes) svg = NULL;
    request.page = (figure_page){.width = width, .is_copy = width == NARROW_PLOT};
    TRY(plot_create(&file, 1, &request, &drawing, error));
    TRY(figure_render(drawing, FIGURE_SVG, &svg, error));
    *encoded = g_base64_encode(g_bytes_get_data(svg, NULL), g_bytes_get_size(svg));
    return GB_OK;
}

static gb_status append_plot(const results *file, plot_request request, GString *out,
                             gb_error *error) {
    g_autofree char *wide = NULL;
    g_autofree char *narrow = NULL;
    TRY(encode_plot(file, request, WIDE_PLOT, &wide, error));
    TRY(encode_plot(file, request, NARROW_PLOT, &narrow, error));
    g_string_append_printf(out,
                           "<picture><source media=\"(max-width: " NARROW_SCREEN ")\" "
                           "srcset=\"data:image/svg+xml;base64,%s\">\n"
                           "<img alt=\"%s plot\" src=\"data:image/svg+xml;base64,%s\"></picture>\n",
                           narrow, plot_kind_names[request.kind], wide);
    return GB_OK;
}

static gb_status append_plots(const results *file, const summary_options *options, GString *out,
                              gb_error *error) {
    g_string_append(out, "<h2>Plots</h2>\n");
    plot_request request = {.statistic = options->statistic,
                            .average = options->average,
                            .algorithms = options->algorithms,
                            .choice = options->choice,
                            .baseline = options->baseline,
                            .where = options->where,
                            .where_count = options->where_count};
    size_t drawn = 0;
    gb_error reason = {0};
    bool can_draw = figure_can_draw(&reason) == GB_OK;
    for (request.kind = 0; can_draw && request.kind < PLOT_TREND; request.kind++) {
        request.by = request.kind == PLOT_BARS ? options->by : NULL;
        /* Bad input means that this kind does not apply to these results. */
        gb_status status = append_plot(file, request, out, &reason);
        drawn += status == GB_OK ? 1 : 0;
        if (status != GB_OK && status != GB_BAD_INPUT) {
            *error = reason;
            return status;
        }
    }
    if (drawn == 0) {
        warning("the report lacks plots: %s", reason.message);
        g_string_append(out, "<p class=\"warning\">Plots are missing: ");
        append_html_text(out, reason.message);
        g_string_append(out, "</p>\n");
    }
    return GB_OK;
}

/* Every `<` of a user's text is escaped, so this finds only the first cell of a row. */
static void colour_verdicts(GString *html) {
    for (size_t i = 0; i < CLAIM_OUTCOME_COUNT; i++) {
        const char *name = claim_outcome_names[i];
        g_autofree char *plain = g_strdup_printf("<tr><td>%s<", name);
        g_autofree char *coloured = g_strdup_printf("<tr><td class=\"%s\">%s<", name, name);
        g_string_replace(html, plain, coloured, 0);
    }
}

static void append_part_name(const results *file, size_t part, GString *out) {
    if (results_part(file, 1)) {
        g_string_append(out, "<h2 class=\"file\">");
        append_html_text(out, results_path(results_part(file, part)));
        g_string_append(out, "</h2>\n");
    }
}

gb_status html_page(const results *file, const summary_options *options,
                    const summary_tables *tables, GString *out, gb_error *error) {
    append_top(file, tables, out);
    for (size_t i = 0; i < G_N_ELEMENTS(part_order); i++) {
        summary_part part = part_order[i];
        if (tables->parts[part]->len > 0) {
            g_string_append_printf(out, "<section id=\"%s\">\n", summary_part_names[part]);
            for (guint t = 0; t < tables->parts[part]->len; t++) {
                table_render(tables->parts[part]->pdata[t], TABLE_HTML, out);
            }
            if (part == PART_CLAIMS) {
                colour_verdicts(out);
            }
            g_string_append(out, "</section>\n");
        }
    }
    g_string_append(out, "<section id=\"plots\">\n");
    TRY(append_plots(file, options, out, error));
    g_string_append(out, "</section>\n<section id=\"failures\">\n");
    for (size_t i = 0; results_part(file, i); i++) {
        append_part_name(file, i, out);
        TRY(html_failures(results_part(file, i), out, error));
    }
    g_string_append(out, "</section>\n<section id=\"provenance\">\n");
    for (size_t i = 0; results_part(file, i); i++) {
        append_part_name(file, i, out);
        html_provenance(results_catalog(results_part(file, i)), out);
    }
    g_string_append(out, "</section>\n</body>\n</html>\n");
    return GB_OK;
}

bool html_has_plots(const char *page) {
    return strstr(page, "<img alt=") != NULL;
}
