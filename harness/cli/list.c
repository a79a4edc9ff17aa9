#include "cli/arguments.h"
#include "cli/commands.h"
#include "experiment/experiment.h"
#include "plugins/plugins.h"
#include "report/reference.h"

#include <stdio.h>
#include <string.h>

typedef struct flags {
    char *format;
    char **plugins;
    int all;
} flags;

static gb_status describe(const gb_registry *registry, const char *name, table_format format,
                          GString *out, gb_error *error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < gb_registry_count(registry); i++) {
        const gb_descriptor *entry = gb_registry_at(registry, i);
        if (strcmp(entry->name, name) == 0) {
            reference_append_entry(entry, format, out);
            return GB_OK;
        }
        g_ptr_array_add(names, (void *)entry->name);
    }
    return gb_fail_unknown(error, "name", name, (const char **)names->pdata, names->len);
}

static gb_status list(gb_registry *registry, const flags *given, const char *name,
                      gb_error *error) {
    int format = TABLE_TEXT;
    TRY(arguments_choose("format", given->format, table_format_names, TABLE_MARKDOWN + 1, &format,
                         error));
    for (char **path = given->plugins; path && *path; path++) {
        TRY(plugin_load(registry, *path, NULL, error));
    }
    g_autoptr(GString) out = g_string_new(NULL);
    if (name) {
        TRY(describe(registry, name, format, out, error));
    } else if (given->all) {
        reference_append_all(registry, format, out);
    } else {
        reference_append_overview(registry, format, out);
    }
    fputs(out->str, stdout);
    return GB_OK;
}

gb_status command_list(int argc, const char **argv, gb_error *error) {
    flags given = {0};
    struct poptOption options[] = {
        {"all", 0, POPT_ARG_NONE, &given.all, 0, "show every entry in full", NULL},
        {"format", 0, POPT_ARG_STRING, &given.format, 0, "text (the default) or markdown",
         "FORMAT"},
        {"plugin", 0, POPT_ARG_ARGV, &given.plugins, 0, "load this plugin first; may be repeated",
         "FILE"},
        POPT_TABLEEND,
    };
    char **operands = NULL;
    command_syntax syntax = {"[NAME]", 0, 1, options};
    TRY(arguments_parse(argc, argv, &syntax, &operands, error));
    gb_registry *registry = arguments_keep(built_in_registry());
    return registry ? list(registry, &given, operands[0], error)
                    : gb_fail(error, GB_NO_MEMORY, "out of memory");
}
