#include "base/inputs.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/figure_flags.h"
#include "report/trace.h"
#include "solve/output.h"

/* Flags whose value is that of the experiment's key. */
static const char *const keys[] = {"movement", "terrain", "cost_model", "smoothing",
                                   "limits",   "verify",  "seed"};

typedef struct solve_flags {
    solve_arguments given;
    char *after, *format, *draw, *trace;
    char *values[G_N_ELEMENTS(keys)];
    char **settings;
    int metres, run_code;
    figure_flags figure;
} solve_flags;

static gb_status parse(int argc, const char **argv, solve_flags *flags, char ***operands,
                       gb_error *error) {
    figure_flags_init(&flags->figure);
    struct poptOption options[] = {
        {"from", 0, POPT_ARG_STRING, &flags->given.from, 0,
         "the start: column and row, from the top left", "X,Y"},
        {"to", 0, POPT_ARG_STRING, &flags->given.to, 0, "the goal", "X,Y"},
        {"metres", 0, POPT_ARG_NONE, &flags->metres, 0,
         "points and lengths are in metres, in the map's frame", NULL},
        {"meters", 0, POPT_ARG_NONE | POPT_ARGFLAG_DOC_HIDDEN, &flags->metres, 0, NULL, NULL},
        {"algorithm", 'a', POPT_ARG_ARGV, &flags->given.specs, 0,
         "an algorithm, astar by default; may be repeated", "SPEC"},
        {"format", 0, POPT_ARG_STRING, &flags->format, 0, "text (the default) or json", "FORMAT"},
        {"draw", 0, POPT_ARG_STRING, &flags->draw, 0,
         "draw the searches in a .png, .svg or .pdf file, or with - in the terminal", "FILE"},
        {"trace", 0, POPT_ARG_STRING, &flags->trace, 0, "write one search's steps for Posthoc",
         "FILE"},
        {"problem", 0, POPT_ARG_STRING, &flags->given.problem, 0, "a problem of the experiment",
         "NAME"},
        {"variant", 0, POPT_ARG_STRING, &flags->given.variant, 0, "its variant, as in the results",
         "TEXT"},
        {"query", 0, POPT_ARG_STRING, &flags->given.query, 0,
         "its query, by index; by default the first", "N"},
        {"after", 0, POPT_ARG_STRING, &flags->after, 0,
         "run these queries of the problem first, such as 3 or 0-5,8", "LIST"},
        {"label", 0, POPT_ARG_ARGV, &flags->given.labels, 0,
         "an algorithm of the experiment; may be repeated", "LABEL"},
        {"run-code", 0, POPT_ARG_NONE, &flags->run_code, 0, HELP_RUN_CODE, NULL},
        {"inputs", 0, POPT_ARG_STRING, &flags->given.stored.inputs, 0, HELP_INPUTS, "FOLDER"},
        {"movement", 0, POPT_ARG_STRING, &flags->values[0], 0,
         "the movement rule, such as '{connectivity: 4}'", "YAML"},
        {"terrain", 0, POPT_ARG_STRING, &flags->values[1], 0,
         "costs of map letters, such as '{S: 3}'", "YAML"},
        {"cost-model", 0, POPT_ARG_STRING, &flags->values[2], 0, "the cost model, such as mean",
         "SPEC"},
        {"smoothing", 0, POPT_ARG_STRING, &flags->values[3], 0,
         "smooth each path: true, or the options", "YAML"},
        {"limits", 0, POPT_ARG_STRING, &flags->values[4], 0, "limits, such as '{time: 1s}'",
         "YAML"},
        {"verify", 0, POPT_ARG_STRING, &flags->values[5], 0,
         "path, to check legality and not look for the optimum", "MODE"},
        {"seed", 0, POPT_ARG_STRING, &flags->values[6], 0, "the seed of all randomness", "N"},
        {"set", 0, POPT_ARG_ARGV, &flags->settings, 0,
         "any other key of an experiment or a problem; may be repeated", "'KEY: VALUE'"},
        {"plugin", 0, POPT_ARG_ARGV, &flags->given.plugins, 0, "load a plugin; may be repeated",
         "FILE"},
        {NULL, 0, POPT_ARG_INCLUDE_TABLE, flags->figure.table, 0, NULL, NULL},
        POPT_TABLEEND,
    };
    command_syntax syntax = {"MAP|FILE.scen|EXPERIMENT.yaml|FILE.h5", 1, 1, options};
    return arguments_parse(argc, argv, &syntax, operands, error);
}

static gb_status read_request(const solve_flags *flags, const char *source, solve_request *request,
                              gb_error *error) {
    g_autoptr(GPtrArray) settings = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (flags->values[i]) {
            g_ptr_array_add(settings, g_strdup_printf("%s: %s", keys[i], flags->values[i]));
        }
    }
    for (char **text = flags->settings; text && *text; text++) {
        g_ptr_array_add(settings, g_strdup(*text));
    }
    g_ptr_array_add(settings, NULL);
    solve_arguments arguments = flags->given;
    arguments.source = source;
    arguments.in_metres = flags->metres;
    arguments.stored.run_code = flags->run_code;
    arguments.settings = (const char *const *)settings->pdata;
    return solve_request_read(&arguments, request, error);
}

static bool draws_in_text(const solve_flags *flags) {
    return g_strcmp0(flags->draw, "-") == 0;
}

static gb_status check_outputs(const solve_flags *flags, const solve_request *request, bool json,
                               figure_page *page, gb_error *error) {
    const int32_t widest_in_text = 200;
    const guint most_panels = 48;
    const gb_terrain *terrain = &request->task->terrain;
    const figure_flags *look = &flags->figure;
    bool in_file = flags->draw && !draws_in_text(flags);
    const char *refusal = NULL;
    if (flags->trace && request->algorithms->len > 1) {
        refusal = "--trace follows one search; choose it with -a or --label";
    } else if (request->task->journey && (flags->trace || draws_in_text(flags))) {
        refusal = "a journey has many searches; draw it in a file with --draw FILE.png";
    } else if (draws_in_text(flags) && json) {
        refusal = "--draw - would spoil the JSON; draw in a file";
    } else if (draws_in_text(flags) && MAX(terrain->width, terrain->height) > widest_in_text) {
        refusal = "this map is too large for a terminal; draw in a file with --draw FILE.png";
    } else if (flags->draw && request->algorithms->len > most_panels) {
        refusal = "too many algorithms for one picture; choose some with -a or --label";
    } else if ((look->title || look->note || look->width || look->keep_script) && !in_file) {
        refusal = "--title, --note, --width and --keep-script need --draw FILE";
    }
    if (refusal) {
        return gb_fail(error, GB_BAD_INPUT, "%s", refusal);
    }
    if (in_file || flags->trace) {
        experiment_protect_inputs(request->source);
    }
    TRY(flags->trace ? output_check(flags->trace, error) : GB_OK);
    TRY(in_file ? output_check(flags->draw, error) : GB_OK);
    return in_file ? figure_flags_read(look, flags->draw, page, error) : GB_OK;
}

gb_status command_solve(int argc, const char **argv, gb_error *error) {
    static const char *const formats[] = {"text", "json"};
    solve_flags flags = {0};
    char **operands = NULL;
    TRY(parse(argc, argv, &flags, &operands, error));
    int json = 0;
    TRY(arguments_choose("format", flags.format, formats, G_N_ELEMENTS(formats), &json, error));
    g_auto(solve_request) request = {0};
    TRY(read_request(&flags, operands[0], &request, error));
    figure_page page = {0};
    TRY(check_outputs(&flags, &request, json, &page, error));

    g_autoptr(GArray) answers = NULL;
    recording_request shown = {flags.draw != NULL, flags.trace ? TRACE_MAX_EVENTS : 0};
    TRY(solve_ask_all(&request, flags.after, shown, &answers, error));
    (json ? solve_print_json : solve_print_text)(&request, answers);
    if (flags.trace) {
        TRY(trace_save(&g_array_index(answers, solve_answer, 0).reply.shown, request.task,
                       &request.query, flags.trace, error));
    }
    if (draws_in_text(&flags)) {
        solve_draw_in_text(&request, answers);
    } else if (flags.draw) {
        picture_file file = {flags.draw, page, flags.figure.keep_script};
        TRY(solve_draw(&request, answers, &file, error));
    }
    for (guint i = 0; i < answers->len; i++) {
        if (run_row_is_finding(reply_row(&g_array_index(answers, solve_answer, i).reply))) {
            return GB_FINDING;
        }
    }
    return GB_OK;
}
