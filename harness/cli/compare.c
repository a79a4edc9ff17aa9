#include "gate/compare.h"

#include "cli/arguments.h"
#include "cli/commands.h"

gb_status command_compare(int argc, const char **argv, gb_error *error) {
    const char *format_name = NULL;
    const char *const *overrides = NULL;
    int strict = 0;
    int worst = DEFAULT_WORST;
    struct poptOption options[] = {
        {"format", 0, POPT_ARG_STRING, &format_name, 0,
         "text (the default), markdown, json or junit", "FORMAT"},
        {"threshold", 0, POPT_ARG_ARGV, &overrides, 0,
         "how much a metric may rise, such as expanded=2%, time_ns:p99=50% or memory_bytes=off; "
         "may be repeated",
         "METRIC=VALUE"},
        {"strict", 0, POPT_ARG_NONE, &strict, 0, "exit 1 when the gate is undecided", NULL},
        {"worst", 0, POPT_ARG_INT | POPT_ARGFLAG_SHOW_DEFAULT, &worst, 0,
         "how many queries of each verdict to name", "N"},
        POPT_TABLEEND,
    };
    char **operands = NULL;
    command_syntax syntax = {"OLD.h5 NEW.h5", 2, 2, options};
    TRY(arguments_parse(argc, argv, &syntax, &operands, error));
    int format = 0;
    TRY(arguments_choose("format", format_name, gate_format_names, GATE_FORMAT_COUNT, &format,
                         error));
    if (worst < 0) {
        return gb_fail(error, GB_BAD_INPUT, "--worst takes a count, 0 or more");
    }

    g_autoptr(results) old = NULL;
    g_autoptr(results) new = NULL;
    TRY(results_open(operands[0], &old, error));
    TRY(results_open(operands[1], &new, error));
    g_autoptr(comparison) compared = NULL;
    comparison_request request = {old, new, overrides, (size_t)worst};
    TRY(comparison_create(&request, &compared, error));
    g_autoptr(gate_outcome) outcome = comparison_outcome(compared, strict);
    return gate_outcome_print(outcome, (gate_format)format);
}
