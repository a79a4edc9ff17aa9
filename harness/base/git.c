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

char *git_ask(const char *folder, ...) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, "git");
    g_strv_builder_add(builder, "--no-optional-locks");
    va_list arguments;
    va_start(arguments, folder);
    for (const char *word; (word = va_arg(arguments, const char *));) {
        g_strv_builder_add(builder, word);
    }
    va_end(arguments);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_auto(GStrv) variables = git_environment();
    g_autofree char *answer = NULL;
    int status = 0;
    if (!g_spawn_sync(folder, words, variables, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL,
                      NULL, NULL, &answer, NULL, &status, NULL) ||
        status != 0) {
        return NULL;
    }
    return g_strndup(answer, strlen(answer) - g_str_has_suffix(answer, "\n"));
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
