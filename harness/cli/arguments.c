#include "cli/arguments.h"

#include <stdio.h>
#include <stdlib.h>

/* What the flags and operands point to. A process runs one command, so nothing is ever freed. */
static GSList *kept;

void *arguments_keep(void *block) {
    kept = g_slist_prepend(kept, block);
    return block;
}

static void keep_values(const struct poptOption *option) {
    for (; option->longName || option->arg; option++) {
        unsigned kind = option->argInfo & POPT_ARG_MASK;
        if (kind == POPT_ARG_INCLUDE_TABLE) {
            keep_values(option->arg);
        } else if (kind == POPT_ARG_STRING || kind == POPT_ARG_ARGV) {
            arguments_keep(*(void **)option->arg);
        }
    }
}

gb_status arguments_parse(int argc, const char **argv, const command_syntax *syntax,
                          char ***operands, gb_error *error) {
    int help = 0;
    struct poptOption table[] = {
        {NULL, 0, POPT_ARG_INCLUDE_TABLE, syntax->options, 0, NULL, NULL},
        {"help", 'h', POPT_ARG_NONE, &help, 0, "show this help", NULL},
        POPT_TABLEEND,
    };
    g_autofree char *usage =
        g_strdup_printf("gridbench %s %s [OPTION...]", argv[0], syntax->operands);
    poptContext context = poptGetContext(NULL, argc - 1, argv + 1, table,
                                         POPT_CONTEXT_KEEP_FIRST | POPT_CONTEXT_NO_EXEC);
    poptSetOtherOptionHelp(context, usage);
    int code = poptGetNextOpt(context);
    if (help) {
        poptPrintHelp(context, stdout, 0);
        exit(EXIT_SUCCESS);
    }
    const char **rest = poptGetArgs(context);
    keep_values(syntax->options);
    *operands = arguments_keep(rest ? g_strdupv((char **)rest) : g_new0(char *, 1));
    size_t count = g_strv_length(*operands);
    gb_status status = GB_OK;
    if (code < -1) {
        status = gb_fail(error, GB_BAD_INPUT, "%s: %s; see 'gridbench %s --help'",
                         poptBadOption(context, 0), poptStrerror(code), argv[0]);
    } else if (count < syntax->least || count > syntax->most) {
        status = gb_fail(error, GB_BAD_INPUT, "too %s arguments; usage: %s",
                         count < syntax->least ? "few" : "many", usage);
    }
    poptFreeContext(context);
    return status;
}

gb_status arguments_choose(const char *what, const char *value, const char *const *names,
                           size_t count, int *choice, gb_error *error) {
    for (size_t i = 0; i < count; i++) {
        if (!value || g_ascii_strcasecmp(value, names[i]) == 0) {
            *choice = (int)i;
            return GB_OK;
        }
    }
    return gb_fail_unknown(error, what, value, names, count);
}

gb_status arguments_number(const char *flag, const char *value, int least, int most, int *number,
                           gb_error *error) {
    gint64 read = *number;
    if (value && !g_ascii_string_to_signed(value, 10, least, most, &read, NULL)) {
        return gb_fail(error, GB_BAD_INPUT, "%s takes a number from %d to %d, not '%s'", flag,
                       least, most, value);
    }
    *number = (int)read;
    return GB_OK;
}
