#include "support/program.h"

#include "build_config.h"

#include <criterion/hooks.h>
#include <criterion/stats.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

/* Criterion gives each test a process of its own. */
static GPtrArray *strings;
static const char *scratch;

const char *kept(char *text) {
    if (!strings) {
        strings = g_ptr_array_new_with_free_func(g_free);
    }
    g_ptr_array_add(strings, text);
    return text;
}

void scratch_enter(void) {
    scratch = kept(g_dir_make_tmp("gridbench-test-XXXXXX", NULL));
    cr_assert(scratch && chdir(scratch) == 0);
    g_setenv("XDG_CACHE_HOME", kept(g_build_filename(scratch, ".cache", NULL)), TRUE);
}

void scratch_leave(void) {
    shell("rm -rf %s", kept(g_shell_quote(scratch)));
}

static output run_bash(const char *command) {
    const char *path = kept(g_strconcat(BUILD_ROOT ":", g_getenv("PATH"), NULL));
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "PATH", path, TRUE);
    /* Criterion's sandbox variable would make any Criterion program that the command starts a
     * worker. */
    environment = g_environ_unsetenv(environment, "BXFI_MAP");
    const char *argv[] = {"bash", "-o", "pipefail", "-c", command, NULL};
    char *out = NULL;
    char *err = NULL;
    int status = 0;
    cr_assert(g_spawn_sync(NULL, (char **)argv, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &out,
                           &err, &status, NULL));
    int code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    return (output){code, kept(out), kept(err)};
}

output shell(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *command = kept(g_strdup_vprintf(format, arguments));
    va_end(arguments);
    return run_bash(command);
}

const char *shell_ok(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *command = kept(g_strdup_vprintf(format, arguments));
    va_end(arguments);
    output result = run_bash(command);
    cr_assert_eq(result.exit_code, 0, "'%s' exited %d:\n%s%s", command, result.exit_code,
                 result.out, result.err);
    return result.out;
}

void write_text(const char *path, const char *text) {
    cr_assert(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666, NULL),
              "cannot write %s", path);
}

const char *read_text(const char *path) {
    char *text = NULL;
    cr_assert(g_file_get_contents(path, &text, NULL, NULL), "cannot read %s", path);
    return kept(text);
}

bool exists(const char *path) {
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

const char *source_path(const char *relative) {
    return kept(g_build_filename(BUILD_SOURCE_ROOT, relative, NULL));
}

void need_python(void) {
    if (!kept(g_find_program_in_path("python3"))) {
        cr_skip_test("there is no python3 on the PATH");
    }
}

const char *data_path(const char *relative) {
    const char *root = g_getenv("GRIDBENCH_DATA");
    if (!root) {
        cr_skip_test("GRIDBENCH_DATA is not set");
    }
    return kept(g_build_filename(root, relative, NULL));
}

/* Criterion mentions skipped tests only with --verbose. scripts/test adds these lines up. */
ReportHook(POST_ALL)(struct criterion_global_stats *totals) {
    fprintf(stderr, "%zu skipped\n", totals->tests_skipped);
}
