#include "base/paths.h"
#include "cli/commands.h"
#include "cli/summary_flags.h"
#include "view/one_file.h"

static gb_status check_output(const char *path, gb_error *error) {
    if (!path) {
        return gb_fail(error, GB_BAD_INPUT, "name the page with -o FILE.html");
    }
    /* This also keeps a slip of the hand from replacing the results. */
    if (!path_has_ending(path, ".html") && !path_has_ending(path, ".htm")) {
        return fail_at(error, (location){.file = path}, "a report's name must end in .html");
    }
    return GB_OK;
}

/* Leaves the source's tables in `tables`. */
static gb_status add_source(one_file *page, guint source, summary_flags *flags,
                            summary_options options, summary_tables *tables, gb_error *error) {
    const results *file = page->sources->pdata[source];
    results_protect_inputs(file);
    summary_tables_clear(tables);
    setting_choice_clear(&flags->choice);
    TRY(summary_flags_choose(flags, file, options.columns, &options, error));
    TRY(first_measure(file, options.columns, options.statistic, &page->deciding, error));
    TRY(summary_tables_create(file, &options, tables, error));
    return one_file_add(page, source, &options, tables, error);
}

gb_status command_report(int argc, const char **argv, gb_error *error) {
    g_auto(summary_flags) flags;
    summary_flags_init(&flags);
    const char *output = NULL;
    const char *inputs = NULL;
    int replays = 0;
    int run_code = 0;
    struct poptOption own[] = {
        {"output", 'o', POPT_ARG_STRING, &output, 0, "the page to write", "FILE.html"},
        {"replays", 0, POPT_ARG_INT, &replays, 0,
         "add replays of the N worst queries, and with them their maps", "N"},
        {"run-code", 0, POPT_ARG_NONE, &run_code, 0, HELP_RUN_CODE, NULL},
        {"inputs", 0, POPT_ARG_STRING, &inputs, 0, HELP_INPUTS, "FOLDER"},
        {NULL, 0, POPT_ARG_INCLUDE_TABLE, flags.table, 0, NULL, NULL},
        POPT_TABLEEND,
    };
    char **operands = NULL;
    summary_options options = {.format = TABLE_HTML, .intervals = INTERVALS_OF_ALL};
    TRY(arguments_parse(argc, argv, &(command_syntax){"FILE.h5...", 1, SIZE_MAX, own}, &operands,
                        error));
    TRY(check_output(output, error));
    if (replays < 0) {
        return gb_fail(error, GB_BAD_INPUT, "--replays takes a number from 0");
    }
    TRY(summary_flags_read(&flags, &options, error));

    g_autoptr(GPtrArray) sources = NULL;
    TRY(sources_open((const char *const *)operands, &sources, error));
    g_auto(one_file) page = one_file_begin(sources);
    page.replays = (size_t)replays;
    page.stored = (stored_options){inputs, run_code};
    g_auto(summary_tables) tables = {0};
    for (guint source = 0; source < sources->len; source++) {
        TRY(add_source(&page, source, &flags, options, &tables, error));
    }
    TRY(one_file_save(&page, output, error));
    return flags.strict ? summary_tables_enforce(&tables, error) : GB_OK;
}
