#include "report/solve_command.h"

#include "experiment/stored.h"
#include "store/results.h"

#include "base/paths.h"

#include <inttypes.h>

void append_shell_word(GString *command, const char *word) {
    g_autofree char *quoted = shell_word(word);
    g_string_append_printf(command, " %s", quoted);
}

static void append_flag(GString *command, const char *flag, const char *value) {
    if (value && value[0]) {
        append_shell_word(command, flag);
        append_shell_word(command, value);
    }
}

static bool needs_code(const solve_reference *reference) {
    g_autoptr(results) file = NULL;
    return results_open_quietly(reference->file, &file, &(gb_error){0}) == GB_OK &&
           (stored_needs_code(results_catalog(file), reference->label) ||
            (reference->beside && stored_needs_code(results_catalog(file), reference->beside)));
}

char *solve_command(const solve_reference *reference) {
    GString *command = g_string_new("gridbench solve");
    g_autofree char *file =
        g_strconcat(reference->file[0] == '-' ? "./" : "", reference->file, NULL);
    append_shell_word(command, file);
    append_flag(command, "--problem", reference->problem);
    append_flag(command, "--variant", reference->variant);
    if (reference->from && reference->to) {
        g_string_append_printf(command, " --from %d,%d --to %d,%d", reference->from->x,
                               reference->from->y, reference->to->x, reference->to->y);
    } else {
        g_string_append_printf(command, " --query %" PRId64, reference->query);
    }
    append_flag(command, "--after", reference->after);
    append_flag(command, "--label", reference->label);
    append_flag(command, "--label", reference->beside);
    append_flag(command, "-a", reference->spec);
    g_string_append(command, needs_code(reference) ? " --run-code" : "");
    return g_string_free(command, FALSE);
}
