#include "cli/commands.h"
#include "cli/summary_flags.h"
#include "view/page.h"
#include "view/server.h"

enum { MOST_STEPS = 4000000 };

typedef struct site {
    const GPtrArray *sources;
    stored_options stored;
} site;

/* A request is read like a command line, so its parameters are those of `table` and a few more. */
typedef struct request {
    const char *name;
    summary_flags flags;
    int source, intervals;
    char *metric, *format, *show, *from, *to;
    row_key key;
} request;

static gb_status read_request(int argc, const char **argv, request *asked, gb_error *error) {
    summary_flags_init(&asked->flags);
    struct poptOption options[] = {
        {"source", 0, POPT_ARG_INT, &asked->source, 0, NULL, NULL},
        {"intervals", 0, POPT_ARG_NONE, &asked->intervals, 0, NULL, NULL},
        {"metric", 0, POPT_ARG_STRING, &asked->metric, 0, NULL, NULL},
        {"format", 0, POPT_ARG_STRING, &asked->format, 0, NULL, NULL},
        {"show", 0, POPT_ARG_STRING, &asked->show, 0, NULL, NULL},
        {"problem", 0, POPT_ARG_INT, &asked->key.problem, 0, NULL, NULL},
        {"query", 0, POPT_ARG_INT, &asked->key.query, 0, NULL, NULL},
        {"search", 0, POPT_ARG_INT, &asked->key.algorithm, 0, NULL, NULL},
        {"from", 0, POPT_ARG_STRING, &asked->from, 0, NULL, NULL},
        {"to", 0, POPT_ARG_STRING, &asked->to, 0, NULL, NULL},
        {NULL, 0, POPT_ARG_INCLUDE_TABLE, asked->flags.table, 0, NULL, NULL},
        POPT_TABLEEND,
    };
    char **operands = NULL;
    TRY(arguments_parse(argc, argv, &(command_syntax){"", 0, 0, options}, &operands, error));
    return asked->flags.claims ? gb_fail(error, GB_BAD_INPUT, "a request cannot name a file")
                               : GB_OK;
}

/* With a format, it is the text of one table, to be copied. */
static gb_status answer_summary(const results *file, const request *asked, summary_options *options,
                                packet *out, gb_error *error) {
    int format = 0;
    int part = 0;
    TRY(arguments_choose("format", asked->format, table_format_names, TABLE_FORMAT_COUNT, &format,
                         error));
    TRY(arguments_choose("table", asked->show, summary_part_names, PART_COUNT, &part, error));
    options->format = asked->format ? (table_format)format : TABLE_HTML;
    g_auto(summary_tables) tables = {0};
    TRY(summary_tables_create(file, options, &tables, error));
    if (!asked->format) {
        content_summary(&tables, options, out);
        return GB_OK;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < tables.parts[part]->len; i++) {
        table_render(tables.parts[part]->pdata[i], options->format, text);
    }
    packet_set(out, "text", text_json(text->str));
    return GB_OK;
}

static gb_status answer_request(const site *self, request *asked, packet *out, gb_error *error) {
    if (g_str_equal(asked->name, "sources")) {
        content_sources(self->sources, out);
        return GB_OK;
    }
    if ((guint)asked->source >= self->sources->len) {
        return gb_fail(error, GB_BAD_INPUT, "there is no such file");
    }
    const results *file = self->sources->pdata[asked->source];
    summary_options options = {.intervals =
                                   asked->intervals ? INTERVALS_OF_ALL : INTERVALS_OF_RATIOS};
    TRY(summary_flags_read(&asked->flags, &options, error));
    TRY(summary_flags_choose(&asked->flags, file, options.columns, &options, error));
    replay_request replay = {asked->key, asked->from, asked->to, self->stored, MOST_STEPS};
    if (g_str_equal(asked->name, "summary")) {
        return answer_summary(file, asked, &options, out, error);
    }
    if (g_str_equal(asked->name, "failures")) {
        return content_failures(file, out, error);
    }
    if (g_str_equal(asked->name, "queries") && asked->metric) {
        return content_queries(file, (queries_request){asked->metric, &options, 1}, out, error);
    }
    if (g_str_equal(asked->name, "ground")) {
        return content_ground(file, replay, out, error);
    }
    return g_str_equal(asked->name, "replay")
               ? content_replay(file, replay, out, error)
               : gb_fail(error, GB_BAD_INPUT, "there is no such page");
}

/* Its process ends after this answer, and the request with it. */
static GBytes *answer(void *user, int argc, const char **argv) {
    const site *self = user;
    if (!argv[0][0]) {
        GString *page = g_string_new(NULL);
        page_write(self->sources, (page_parts){0}, page);
        return g_string_free_to_bytes(page);
    }
    request asked = {.name = argv[0]};
    g_auto(packet) out = packet_begin();
    gb_error error = {0};
    bool is_answered = read_request(argc, argv, &asked, &error) == GB_OK &&
                       answer_request(self, &asked, &out, &error) == GB_OK;
    return packet_finish(&out, is_answered ? NULL : error.message);
}

gb_status command_view(int argc, const char **argv, gb_error *error) {
    int port = 0;
    int no_browser = 0;
    int run_code = 0;
    const char *inputs = NULL;
    struct poptOption options[] = {
        {"port", 0, POPT_ARG_INT, &port, 0, "the port on 127.0.0.1; by default a free one", "N"},
        {"no-browser", 0, POPT_ARG_NONE, &no_browser, 0, "only print the address", NULL},
        {"run-code", 0, POPT_ARG_NONE, &run_code, 0, HELP_RUN_CODE, NULL},
        {"inputs", 0, POPT_ARG_STRING, &inputs, 0, HELP_INPUTS, "FOLDER"},
        POPT_TABLEEND,
    };
    char **operands = NULL;
    TRY(arguments_parse(argc, argv, &(command_syntax){"FILE.h5...", 1, SIZE_MAX, options},
                        &operands, error));
    if (port < 0 || port > UINT16_MAX) {
        return gb_fail(error, GB_BAD_INPUT, "--port takes a number up to %d", UINT16_MAX);
    }
    g_autoptr(GPtrArray) sources = NULL;
    TRY(sources_open((const char *const *)operands, &sources, error));
    for (guint i = 0; i < sources->len; i++) {
        TRY(definitions_load(results_catalog(sources->pdata[i]), NULL, error));
    }
    site self = {sources, {inputs, run_code}};
    return server_run(port, !no_browser, answer, &self, error);
}
