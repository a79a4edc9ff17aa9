/* Picks the command, prints its error and turns its status into the exit code. */
#include "base/drafts.h"
#include "base/errors.h"
#include "build_config.h"
#include "cli/commands.h"

#include <glib.h>
#include <stdio.h>
#include <string.h>

static const struct command {
    const char *name;
    gb_status (*run)(int argc, const char **argv, gb_error *error);
    const char *summary;
} commands[] = {
    {"run", command_run, "run an experiment, check every answer and store the results"},
    {"solve", command_solve, "solve one query, and draw or trace the search"},
    {"list", command_list, "show the searches, heuristics and cost models, or one's options"},
    {"table", command_table, "summarise a results file"},
    {"export", command_export, "print the rows of a results file"},
    {"plot", command_plot, "plot a results file"},
    {"view", command_view, "explore a results file in the browser, and replay its searches"},
    {"report", command_report, "write the tables, plots and verdicts as one HTML file"},
    {"new", command_new, "start a plugin: a heuristic, a search or a cost model"},
    {"audit", command_audit,
     "check whether heuristics are admissible and consistent, and how accurate"},
    {"fuzz", command_fuzz, "find the smallest maps on which a search goes wrong"},
    {"compare", command_compare, "look for regressions between two results files"},
    {"accept", command_accept, "make a results file the new baseline"},
    {"race", command_race, "time two builds or plugins against each other"},
    {"history", command_history, "find the commits at which a search got worse or better"},
    {"generate", command_generate, "write a generated map and its queries"},
    {"merge", command_merge, "join the shards of one experiment"},
};

static void print_usage(FILE *stream) {
    fputs("Usage: gridbench COMMAND [ARGUMENT...]\n\n", stream);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        fprintf(stream, "  %-9s %s\n", commands[i].name, commands[i].summary);
    }
    fputs("\n'gridbench COMMAND --help' shows a command's options.\n"
          "Exit codes: 0 done; 1 a wrong answer, crash or regression; 2 bad usage or input;\n"
          "3 a system error, such as a full disk.\n",
          stream);
}

static gb_status dispatch(int argc, const char **argv, gb_error *error) {
    if (argc == 0) {
        print_usage(stderr);
        return GB_BAD_INPUT;
    }
    if (strcmp(argv[0], "--help") == 0 || strcmp(argv[0], "-h") == 0 ||
        strcmp(argv[0], "help") == 0) {
        print_usage(stdout);
        return GB_OK;
    }
    if (strcmp(argv[0], "--version") == 0) {
        puts("gridbench " BUILD_VERSION);
        return GB_OK;
    }
    const char *names[G_N_ELEMENTS(commands)];
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (strcmp(argv[0], commands[i].name) == 0) {
            return commands[i].run(argc, argv, error);
        }
        names[i] = commands[i].name;
    }
    return gb_fail_unknown(error, "command", argv[0], names, G_N_ELEMENTS(commands));
}

int main(int argc, char **argv) {
    drafts_guard();
    gb_error error = {0};
    gb_status status = dispatch(argc - 1, (const char **)argv + 1, &error);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status <= GB_FINDING) {
        status = gb_fail(&error, GB_ENVIRONMENT, "cannot write to standard output");
    }
    if (status != GB_OK && error.message[0]) {
        fprintf(stderr, "%s: %s\n", error.location[0] ? error.location : "gridbench",
                error.message);
    }
    return status == GB_NO_MEMORY ? GB_ENVIRONMENT : (int)status;
}
