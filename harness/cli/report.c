#include "base/files.h"
#include "base/paths.h"
#include "cli/commands.h"
#include "cli/summary_flags.h"
#include "report/html.h"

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

static gb_status check_replacement(const char *path, const char *page, gb_error *error) {
    g_autofree char *older = NULL;
    if (html_has_plots(page) || !g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(path, &older, NULL, NULL) || !html_has_plots(older)) {
        return GB_OK;
    }
    gb_fail(error, GB_ENVIRONMENT,
            "this page has plots, and is kept, since its replacement would have none; remove it, "
            "or name another");
    return locate(error, (location){.file = path});
}

gb_status command_report(int argc, const char **argv, gb_error *error) {
    g_auto(summary_flags) flags;
    summary_flags_init(&flags);
    g_autofree char *output = NULL;
    struct poptOption own[] = {
        {"output", 'o', POPT_ARG_STRING, &output, 0, "the page to write", "FILE.html"},
        {NULL, 0, POPT_ARG_INCLUDE_TABLE, flags.table, 0, NULL, NULL},
        POPT_TABLEEND,
    };
    g_auto(GStrv) operands = NULL;
    summary_options options = {.format = TABLE_HTML, .intervals = INTERVALS_OF_ALL};
    TRY(arguments_parse(argc, argv, &(command_syntax){"FILE.h5...", 1, SIZE_MAX, own}, &operands,
                        error));
    TRY(check_output(output, error));
    TRY(summary_flags_read(&flags, &options, error));

    g_autoptr(results) file = NULL;
    g_auto(summary_tables) tables = {0};
    g_autoptr(GString) page = g_string_new(NULL);
    TRY(results_open_joined((const char *const *)operands, &file, error));
    results_protect_inputs(file);
    TRY(summary_flags_choose(&flags, file, options.columns, &options, error));
    TRY(summary_tables_create(file, &options, &tables, error));
    TRY(html_page(file, &options, &tables, page, error));
    TRY(check_replacement(output, page->str, error));
    TRY(file_replace(output, page->str, page->len, error));
    return flags.strict ? summary_tables_enforce(&tables, error) : GB_OK;
}
