#include "cli/arguments.h"
#include "cli/commands.h"
#include "gate/baseline.h"
#include "gate/compare.h"

#include <stdio.h>

/* What the baseline gives up is shown, since a binary file's diff will not show it. */
static gb_status show_changes(const char *baseline, const results *file, bool force,
                              gb_error *error) {
    g_autoptr(results) old = NULL;
    gb_error cause = {0};
    if (results_open_quietly(baseline, &old, &cause) != GB_OK) {
        return force ? GB_OK
                     : fail_at(error, (location){.file = baseline},
                               "it exists, and is no baseline that can be read; choose another "
                               "name, or replace it with --force");
    }
    g_autoptr(comparison) compared = NULL;
    if (comparison_create(&(comparison_request){.old = old, .new = file}, &compared, &cause) !=
        GB_OK) {
        puts("The old baseline has other problems or rules, or was measured in another way,\n"
             "so no changes are listed.");
        return GB_OK;
    }
    g_autoptr(gate_outcome) outcome = comparison_outcome(compared, false);
    table_print(outcome->rows, TABLE_TEXT);
    return GB_OK;
}

gb_status command_accept(int argc, const char **argv, gb_error *error) {
    const char *output = NULL;
    int force = 0;
    struct poptOption options[] = {
        {"output", 'o', POPT_ARG_STRING, &output, 0, "the baseline to write or replace",
         "BASELINE.h5"},
        {"force", 0, POPT_ARG_NONE, &force, 0,
         "accept a partial file, crashes and wrong answers too", NULL},
        POPT_TABLEEND,
    };
    char **operands = NULL;
    command_syntax syntax = {"NEW.h5 -o BASELINE.h5", 1, 1, options};
    TRY(arguments_parse(argc, argv, &syntax, &operands, error));
    if (!output) {
        return gb_fail(error, GB_BAD_INPUT, "name the baseline with -o BASELINE.h5");
    }
    g_autoptr(results) file = NULL;
    TRY(results_open(operands[0], &file, error));
    if (!force) {
        TRY(baseline_check(file, error));
    }
    if (g_file_test(output, G_FILE_TEST_EXISTS)) {
        TRY(show_changes(output, file, force, error));
    }
    TRY(baseline_write(file, output, error));
    printf("%s is now the baseline, with %zu rows.\n", output, results_row_count(file, ROWS_RUNS));
    return GB_OK;
}
