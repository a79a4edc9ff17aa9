#include "base/git.h"

#include <string.h>

static const char dirty_mark[] = "-dirty";

char **git_environment(void) {
    static const char *const names[] = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE",
                                        "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"};
    char **variables = g_get_environ();
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        variables = g_environ_unsetenv(variables, names[i]);
    }
    return variables;
}

static gb_status run_words(const char *folder, va_list arguments, char **answer, gb_error *error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, "git");
    g_strv_builder_add(builder, "--no-optional-locks");
    for (const char *word; (word = va_arg(arguments, const char *));) {
        g_strv_builder_add(builder, word);
    }
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_auto(GStrv) variables = git_environment();
    g_autofree char *printed = NULL;
    g_autofree char *complaint = NULL;
    g_autoptr(GError) cause = NULL;
    int status = 0;
    if (!g_spawn_sync(folder, words, variables, G_SPAWN_SEARCH_PATH, NULL, NULL, &printed,
                      &complaint, &status, &cause)) {
        return gb_fail(error, GB_ENVIRONMENT, "%s; this needs git", cause->message);
    }
    if (status != 0) {
        g_autoptr(GRegex) gaps = g_regex_new("\\s+", G_REGEX_RAW, 0, NULL);
        g_autofree char *line =
            g_regex_replace_literal(gaps, g_strstrip(complaint), -1, 0, " ", 0, NULL);
        return gb_fail(error, GB_ENVIRONMENT, "git says: %s", line);
    }
    if (answer) {
        *answer = g_strndup(printed, strlen(printed) - g_str_has_suffix(printed, "\n"));
    }
    return GB_OK;
}

gb_status git_run(const char *folder, char **answer, gb_error *error, ...) {
    va_list arguments;
    va_start(arguments, error);
    gb_status status = run_words(folder, arguments, answer, error);
    va_end(arguments);
    return status;
}

char *git_ask(const char *folder, ...) {
    char *answer = NULL;
    va_list arguments;
    va_start(arguments, folder);
    run_words(folder, arguments, &answer, &(gb_error){0});
    va_end(arguments);
    return answer;
}

char *git_commit_at(const char *path) {
    g_autofree char *folder =
        g_file_test(path, G_FILE_TEST_IS_DIR) ? g_strdup(path) : g_path_get_dirname(path);
    g_autofree char *commit = git_ask(folder, "rev-parse", "--verify", "HEAD", NULL);
    if (!commit) {
        return NULL;
    }
    g_autofree char *changes =
        git_ask(folder, "status", "--porcelain", "--untracked-files=no", NULL);
    return g_strconcat(commit, changes && changes[0] ? dirty_mark : "", NULL);
}

char *commit_shorten(const char *commit) {
    return g_strdup_printf("%.*s%s", (int)MIN(strcspn(commit, "-"), SHORT_COMMIT), commit,
                           g_str_has_suffix(commit, dirty_mark) ? dirty_mark : "");
}
