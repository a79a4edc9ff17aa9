#include "view/one_file.h"

#include "analysis/worst.h"
#include "base/files.h"
#include "report/plot.h"
#include "report/summary_columns.h"
#include "report/table_escape.h"
#include "store/privacy.h"

#include <string.h>
#include <zlib.h>

enum { MOST_ANSWERS = 200000, MOST_STEPS = 100000, PLOT_WIDTH = 440 };

#define PLOT_TAG "<img alt="

/* Under the name by which the page would ask a server for it. */
static void embed(one_file *self, const char *name, packet *content, const char *error) {
    g_autoptr(GBytes) bytes = packet_finish(content, error);
    uLongf size = compressBound(g_bytes_get_size(bytes));
    g_autofree Bytef *packed = g_new(Bytef, size);
    compress(packed, &size, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    g_autofree char *encoded = g_base64_encode(packed, size);
    g_string_append(self->packets, "<script type=\"text/plain\" data-packet=\"");
    append_html_text(self->packets, name);
    g_string_append_printf(self->packets, "\">%s</script>\n", encoded);
}

one_file one_file_begin(const GPtrArray *sources) {
    return (one_file){sources, .tables = g_string_new(NULL), .plots = g_string_new(NULL),
                      .packets = g_string_new(NULL)};
}

void one_file_clear(one_file *self) {
    g_string_free(self->tables, TRUE);
    g_string_free(self->plots, TRUE);
    g_string_free(self->packets, TRUE);
}

static void embed_tables(one_file *self, const char *kind, guint source, packet *content) {
    const json_t *tables = json_object_get(content->root, "tables");
    for (size_t i = 0; i < json_array_size(tables); i++) {
        const json_t *each = json_array_get(tables, i);
        const json_t *count = json_object_get(each, "count");
        if (!count || json_integer_value(count) > 0) {
            g_string_append_printf(self->tables, "<section class=\"card\">\n%s</section>\n",
                                   json_string_value(json_object_get(each, "html")));
        }
    }
    g_autofree char *name = g_strdup_printf("%s?source=%u", kind, source);
    embed(self, name, content, NULL);
}

/* The usual metrics, and those among the columns that were asked for. */
static gb_status embed_queries(one_file *self, guint source, const summary_options *options,
                               gb_error *error) {
    const results *file = self->sources->pdata[source];
    const catalog *contents = results_catalog(file);
    size_t answers = 0;
    for (guint i = 0; i < self->sources->len; i++) {
        const results *each = self->sources->pdata[i];
        answers = MAX(answers, results_row_count(each, ROWS_RUNS) /
                                   (size_t)MAX(results_catalog(each)->repetitions, 1));
    }
    g_autoptr(GPtrArray) metrics = g_ptr_array_new();
    const char *const *lists[] = {
        (const char *[]){"expanded", "time_ns", "instructions", "cost", NULL}, options->columns};
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++) {
        for (const char *const *name = lists[list]; name && *name; name++) {
            measure named;
            g_autofree char *plain = column_name(*name);
            if (measure_parse(contents, plain, options->statistic, &named, &(gb_error){0}) ==
                    GB_OK &&
                metric_is_of_queries(named.metric) &&
                !g_ptr_array_find(metrics, named.metric, NULL)) {
                g_ptr_array_add(metrics, (void *)named.metric);
            }
        }
    }
    for (guint i = 0; i < metrics->len; i++) {
        queries_request request = {((const metric_info *)metrics->pdata[i])->name, options,
                                   (uint32_t)((answers + MOST_ANSWERS - 1) / MOST_ANSWERS)};
        g_auto(packet) content = packet_begin();
        TRY(content_queries(file, request, &content, error));
        g_autofree char *name =
            g_strdup_printf("queries?source=%u&metric=%s", source, request.metric);
        embed(self, name, &content, NULL);
    }
    return GB_OK;
}

/* A replay that cannot be made says why, in the page and here. */
static void embed_replay(one_file *self, guint source, row_key key, bool is_ground) {
    replay_request request = {.key = key, .stored = self->stored, .most_steps = MOST_STEPS};
    const results *file = self->sources->pdata[source];
    g_auto(packet) content = packet_begin();
    gb_error error = {0};
    g_autofree char *refusal = NULL;
    if ((is_ground ? content_ground : content_replay)(file, request, &content, &error) != GB_OK) {
        warning("the report lacks a replay of '%s': %s",
                catalog_algorithm(results_catalog(file), key.algorithm)->label, error.message);
        refusal = private_text(results_catalog(file), error.message);
    }
    g_autofree char *search = g_strdup_printf("&search=%d", key.algorithm);
    g_autofree char *name =
        g_strdup_printf("%s?source=%u&problem=%d&query=%d%s", is_ground ? "ground" : "replay",
                        source, key.problem, key.query, is_ground ? "" : search);
    embed(self, name, &content, refusal);
}

static int compare_worst(const void *first, const void *second) {
    const worst_query *a = first;
    const worst_query *b = second;
    int faults = (b->kind >= ANSWER_CRASHED) - (a->kind >= ANSWER_CRASHED);
    return faults ? faults : (a->badness < b->badness) - (a->badness > b->badness);
}

/* Of all algorithms together, against the baseline or else the first of them. */
static gb_status find_worst(const one_file *self, const results *file,
                            const summary_options *options, GArray *worst, gb_error *error) {
    if (self->replays == 0) {
        return GB_OK;
    }
    const catalog *contents = results_catalog(file);
    const char *const *labels = options->algorithms;
    summary_request request = summary_request_of(options, &self->deciding, 1);
    if (!request.baseline && (labels ? labels[1] != NULL : contents->algorithms->len > 1)) {
        request.baseline = labels ? labels[0] : catalog_algorithm(contents, 0)->label;
    }
    TRY(worst_queries(file, &request, self->replays, worst, error));
    g_array_sort(worst, compare_worst);
    return GB_OK;
}

/* Each of the worst queries is replayed with every algorithm that the summary shows. */
static gb_status embed_replays(one_file *self, guint source, const summary_options *options,
                               packet *summed, gb_error *error) {
    const results *file = self->sources->pdata[source];
    const catalog *contents = results_catalog(file);
    g_autoptr(GArray) worst = g_array_new(FALSE, FALSE, sizeof(worst_query));
    TRY(find_worst(self, file, options, worst, error));
    json_t *places = json_array();
    packet_set(summed, "replays", places);
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < worst->len && json_array_size(places) < self->replays; i++) {
        worst_query found = g_array_index(worst, worst_query, i);
        row_key key = {found.problem, found.query, found.algorithm, 0};
        if (!g_hash_table_add(taken, g_strdup_printf("%d %d", key.problem, key.query))) {
            continue;
        }
        json_array_append_new(places, json_pack("[iii]", key.problem, key.query, key.algorithm));
        embed_replay(self, source, key, true);
        for (key.algorithm = 0; key.algorithm < (int32_t)contents->algorithms->len;
             key.algorithm++) {
            const char *label = catalog_algorithm(contents, key.algorithm)->label;
            if (results_part_with(file, key.problem, key.algorithm) &&
                (!options->algorithms || g_strv_contains(options->algorithms, label))) {
                embed_replay(self, source, key, false);
            }
        }
    }
    return GB_OK;
}

/* As an image and not inline, so that no label can become part of the page. */
static gb_status append_plot(const results *file, const plot_request *request, GString *out,
                             gb_error *error) {
    g_autoptr(figure) drawing = NULL;
    g_autoptr(GBytes) svg = NULL;
    TRY(plot_create(&file, 1, request, &drawing, error));
    TRY(figure_render(drawing, FIGURE_SVG, &svg, error));
    g_autofree char *encoded = g_base64_encode(g_bytes_get_data(svg, NULL), g_bytes_get_size(svg));
    g_string_append_printf(out, PLOT_TAG "\"%s plot\" src=\"data:image/svg+xml;base64,%s\">\n",
                           plot_kind_names[request->kind], encoded);
    return GB_OK;
}

static gb_status append_plots(one_file *self, const results *file, const summary_options *options,
                              gb_error *error) {
    plot_request request = {.scope = *options, .page = {.width = PLOT_WIDTH}};
    g_string_append(self->plots, "<section class=\"card\" id=\"plots\"><h2>Plots of ");
    append_html_text(self->plots, results_path(file));
    g_string_append(self->plots, "</h2>\n");
    gb_error reason = {0};
    bool can_draw = figure_can_draw(&reason) == GB_OK;
    for (request.kind = 0; can_draw && request.kind < PLOT_TREND; request.kind++) {
        request.scope.by = request.kind == PLOT_BARS ? options->by : NULL;
        /* Bad input means that this kind does not apply to these results. */
        gb_status status = append_plot(file, &request, self->plots, &reason);
        self->has_plots |= status == GB_OK;
        if (status != GB_OK && status != GB_BAD_INPUT) {
            *error = reason;
            return status;
        }
    }
    if (!self->has_plots) {
        warning("the report lacks plots: %s", reason.message);
        g_string_append(self->plots, "<p class=\"notice\">Plots are missing: ");
        append_html_text(self->plots, reason.message);
        g_string_append(self->plots, "</p>\n");
    }
    g_string_append(self->plots, "</section>\n");
    return GB_OK;
}

gb_status one_file_add(one_file *self, guint source, const summary_options *options,
                       const summary_tables *tables, gb_error *error) {
    const results *file = self->sources->pdata[source];
    if (self->sources->len > 1) {
        g_string_append(self->tables, "<h2>");
        append_html_text(self->tables, results_path(file));
        g_string_append(self->tables, "</h2>\n");
    }
    g_auto(packet) summed = packet_begin();
    content_summary(tables, options, &summed);
    TRY(embed_replays(self, source, options, &summed, error));
    embed_tables(self, "summary", source, &summed);
    g_auto(packet) failures = packet_begin();
    TRY(content_failures(file, &failures, error));
    embed_tables(self, "failures", source, &failures);
    TRY(embed_queries(self, source, options, error));
    return append_plots(self, file, options, error);
}

gb_status one_file_save(one_file *self, const char *path, gb_error *error) {
    g_autofree char *older = NULL;
    if (!self->has_plots && g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
        g_file_get_contents(path, &older, NULL, NULL) && strstr(older, PLOT_TAG)) {
        gb_fail(error, GB_ENVIRONMENT,
                "this page has plots, and is kept, since its replacement would have none; remove "
                "it, or name another");
        return locate(error, (location){.file = path});
    }
    g_auto(packet) content = packet_begin();
    content_sources(self->sources, &content);
    embed(self, "sources", &content, NULL);
    g_autoptr(GString) page = g_string_new(NULL);
    page_write(self->sources, (page_parts){self->tables->str, self->plots->str, self->packets->str},
               page);
    return file_replace(path, page->str, page->len, error);
}
