#include "view/page.h"

#include "report/table_escape.h"

/* scripts/embed-page makes them from page/ and Vega. */
extern const char page_style[], page_vega[], page_modules[];

/* The policy lets only our own scripts run, whatever a label holds. Vega compiles its formulas. */
static void append_head(const char *name, const char *nonce, bool is_report, GString *out) {
    g_string_append_printf(
        out,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
        "style-src 'unsafe-inline'; script-src 'nonce-%s' 'unsafe-eval'; connect-src '%s'\">\n"
        "<link rel=\"icon\" href=\"data:,\">\n<style>\n%s</style>\n<title>",
        nonce, is_report ? "none" : "self", page_style);
    append_html_text(out, name);
    g_string_append(out, " - gridbench</title>\n</head>\n");
}

static void append_header(const GPtrArray *sources, GString *out) {
    const catalog *contents = results_catalog(sources->pdata[sources->len - 1]);
    g_string_append(out, "<body>\n<header><div><h1>");
    append_html_text(out, contents->name);
    g_string_append_printf(out,
                           "</h1>\n<p>Algorithms: %u &middot; Problems: %u &middot; Rows: %zu</p>"
                           "</div><nav id=\"levels\"></nav></header>\n",
                           contents->algorithms->len, contents->problems->len,
                           results_row_count(sources->pdata[sources->len - 1], ROWS_RUNS));
    for (guint i = 0; i < sources->len; i++) {
        contents = results_catalog(sources->pdata[i]);
        if (catalog_lacks_rows(contents)) {
            g_string_append(out, "<p class=\"notice\">");
            append_html_text(out, results_path(sources->pdata[i]));
            g_string_append(out, contents->partial
                                     ? " is partial: some rows were not measured.</p>\n"
                                     : " is one shard of several.</p>\n");
        }
    }
}

static void append_provenance(const results *file, GString *out) {
    for (size_t i = 0; results_part(file, i); i++) {
        g_string_append(out, "<details class=\"card\"><summary>Provenance of ");
        append_html_text(out, results_path(results_part(file, i)));
        g_string_append(out, "</summary>\n");
        page_provenance(results_catalog(results_part(file, i)), out);
        g_string_append(out, "</details>\n");
    }
}

void page_write(const GPtrArray *sources, page_parts parts, GString *out) {
    g_autoptr(GString) body = g_string_new(NULL);
    append_header(sources, body);
    g_string_append_printf(body, "<main id=\"level\">\n%s</main>\n<footer>\n%s",
                           parts.tables ? parts.tables
                                        : "<noscript>This page needs JavaScript.</noscript>",
                           parts.plots ? parts.plots : "");
    for (guint i = 0; i < sources->len; i++) {
        append_provenance(sources->pdata[i], body);
    }
    g_string_append_printf(body, "</footer>\n%s", parts.packets ? parts.packets : "");

    /* No text in the body can hold the body's own hash. */
    g_autofree char *nonce = g_compute_checksum_for_string(G_CHECKSUM_SHA256, body->str, -1);
    append_head(results_catalog(sources->pdata[sources->len - 1])->name, nonce,
                parts.packets != NULL, out);
    g_string_append_printf(
        out,
        "%s<script nonce=\"%s\">\n%s</script>\n"
        "<script nonce=\"%s\" type=\"importmap\">\n%s</script>\n"
        "<script nonce=\"%s\" type=\"module\">import \"page/main.js\";</script>\n"
        "</body>\n</html>\n",
        body->str, nonce, page_vega, nonce, page_modules, nonce);
}
