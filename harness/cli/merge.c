#include "store/merge.h"

#include "cli/arguments.h"
#include "cli/commands.h"

#include <stdio.h>
#include <sys/resource.h>

/* Every shard is open at once, and a job array can have more than the usual 1024. */
static void allow_many_open_files(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

gb_status command_merge(int argc, const char **argv, gb_error *error) {
    const char *output = NULL;
    int force = 0;
    struct poptOption options[] = {
        {"output", 'o', POPT_ARG_STRING, &output, 0, "the results file to write", "FILE.h5"},
        {"force", 0, POPT_ARG_NONE, &force, 0, "replace it if it exists", NULL},
        POPT_TABLEEND,
    };
    char **operands = NULL;
    command_syntax syntax = {"SHARD.h5... -o FILE.h5", 1, SIZE_MAX, options};
    TRY(arguments_parse(argc, argv, &syntax, &operands, error));
    if (!output) {
        return gb_fail(error, GB_BAD_INPUT, "name the file to write with -o FILE.h5");
    }
    if (!force && g_file_test(output, G_FILE_TEST_EXISTS)) {
        return fail_at(error, (location){.file = output}, "it exists; --force replaces it");
    }
    allow_many_open_files();
    TRY(merge_shards((const char *const *)operands, output, error));
    fprintf(stderr, "The shards are merged in %s.\n", output);
    return GB_OK;
}
