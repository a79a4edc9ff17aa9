/* The cache has two files for a plugin. COMMAND.d lists the files that the compiler read, and
 * COMMAND-CONTENTS.so is what it made of them, where both parts of the name are hashes. Each is
 * renamed into place, so that parallel runs can share the cache. */
#include "plugins/compile.h"

#include "base/files.h"
#include "plugins/plugins.h"

#include <glib/gstdio.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

typedef struct language {
    const char *compiler_variable, *compiler, *package;
    const char *flags_variable, *flags;
} language;

/* As in the library, no fused multiply-add: it would make node counts depend on the CPU.
 * -Bsymbolic keeps a plugin's own functions from being replaced by the program's. */
#define COMMON_FLAGS "-O3 -Wall -fPIC -shared -ffp-contract=off -fno-math-errno -Wl,-Bsymbolic"

static const language c_language = {"CC", "cc", "gcc", "CFLAGS",
                                    COMMON_FLAGS " -x c -Werror=implicit-function-declaration"
                                                 " -Werror=incompatible-pointer-types"};
static const language cpp_language = {"CXX", "c++", "g++", "CXXFLAGS",
                                      COMMON_FLAGS " -x c++ -std=gnu++17"};

static const language *language_of(const char *path) {
    const char *ending = strrchr(path, '.');
    if (!ending) {
        return NULL;
    }
    if (strcmp(ending, ".c") == 0) {
        return &c_language;
    }
    g_autofree char *lower = g_ascii_strdown(ending, -1);
    static const char *const cpp_endings[] = {".c", ".cpp", ".cc", ".cxx", NULL};
    return g_strv_contains(cpp_endings, lower) ? &cpp_language : NULL;
}

bool plugin_is_source(const char *path) {
    return language_of(path) != NULL;
}

static const char *setting_or(const char *variable, const char *fallback) {
    const char *value = g_getenv(variable);
    return value && *value ? value : fallback;
}

/* Everything but the output files, quoted as for a shell. It is split again, never run by one. */
static char *command_for(const char *path, const char *headers) {
    const language *tongue = language_of(path);
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *source = g_shell_quote(absolute);
    g_autofree char *include = g_shell_quote(headers);
    return g_strdup_printf("%s %s %s -I %s %s -x none %s -lm",
                           setting_or(tongue->compiler_variable, tongue->compiler), tongue->flags,
                           setting_or(tongue->flags_variable, ""), include, source,
                           setting_or("LDFLAGS", ""));
}

/* The files of a make rule, in which a backslash hides a space, a '#' or the end of a line. */
static GPtrArray *prerequisites_of(const char *rule) {
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) file = g_string_new(NULL);
    const char *colon = strchr(rule, ':');
    for (const char *at = colon ? colon + 1 : ""; *at; at++) {
        if ((at[0] == '\\' && at[1] && strchr(" \t#", at[1])) || (at[0] == '$' && at[1] == '$')) {
            g_string_append_c(file, *++at);
        } else if (!g_ascii_isspace(at[0]) && !(at[0] == '\\' && at[1] == '\n')) {
            g_string_append_c(file, *at);
        } else if (file->len > 0) {
            g_ptr_array_add(files, g_strdup(file->str));
            g_string_truncate(file, 0);
        }
    }
    return files;
}

static uint64_t hash_both(uint64_t first, uint64_t second) {
    uint64_t pair[] = {GUINT64_TO_LE(first), GUINT64_TO_LE(second)};
    return hash_bytes(pair, sizeof pair);
}

char *plugin_cache_folder(void) {
    return g_build_filename(g_get_user_cache_dir(), "gridbench", NULL);
}

gb_status plugin_cache_create(gb_error *error) {
    g_autofree char *folder = plugin_cache_folder();
    if (g_mkdir_with_parents(folder, 0700) != 0 || access(folder, W_OK) != 0) {
        return gb_fail(error, GB_ENVIRONMENT,
                       "cannot write to the cache %s; name another folder in XDG_CACHE_HOME",
                       folder);
    }
    return GB_OK;
}

typedef struct build {
    const char *path;
    char *command;
    char *own_headers;               /* gridbench's */
    char *folder, *stem, *rule_path; /* in the cache */
} build;

static build build_for(const char *path) {
    g_autofree char *headers = shipped_path(SHIPPED_HEADERS, "");
    build job = {.path = path,
                 .command = command_for(path, headers),
                 .own_headers = g_build_filename(headers, "gridbench/", NULL),
                 .folder = plugin_cache_folder()};
    /* A rule leaves out headers in the system's folders, which may be where ours are installed. */
    uint64_t name = hash_both(hash_bytes(job.command, strlen(job.command)), GB_ABI_VERSION);
    job.stem = g_strdup_printf("%s/%016" PRIx64, job.folder, name);
    job.rule_path = g_strconcat(job.stem, ".d", NULL);
    return job;
}

static void build_clear(build *job) {
    g_free(job->command);
    g_free(job->own_headers);
    g_free(job->folder);
    g_free(job->stem);
    g_free(job->rule_path);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(build, build_clear)

/* Names the library that belongs to the present contents of the files in `rule_path`. */
static gb_status identify(const build *job, const char *rule_path, char **library,
                          gb_error *error) {
    g_autofree char *rule = NULL;
    size_t size = 0;
    TRY(file_read(rule_path, &rule, &size, error));
    g_autoptr(GPtrArray) files = prerequisites_of(rule);
    uint64_t contents = 0;
    for (guint i = 0; i < files->len; i++) {
        uint64_t one = 0;
        TRY(file_hash(files->pdata[i], &one, error));
        contents = hash_both(contents, one);
    }
    g_free(*library);
    *library = g_strdup_printf("%s-%016" PRIx64 ".so", job->stem, contents);
    return GB_OK;
}

static gb_status run_compiler(const build *job, const char *output, const char *rule_path,
                              gb_error *error) {
    const language *tongue = language_of(job->path);
    g_autofree char *quoted_output = g_shell_quote(output);
    g_autofree char *quoted_rule = g_shell_quote(rule_path);
    g_autofree char *command = g_strdup_printf("%s -o %s -MMD -MT plugin -MF %s", job->command,
                                               quoted_output, quoted_rule);
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) cause = NULL;
    int status = 0;
    if (!g_shell_parse_argv(command, NULL, &words, NULL)) {
        return gb_fail(error, GB_BAD_INPUT, "an unclosed quote in %s, %s or LDFLAGS",
                       tongue->compiler_variable, tongue->flags_variable);
    }
    if (!g_spawn_sync(NULL, words, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL,
                      NULL, NULL, NULL, &status, &cause)) {
        return gb_fail(error, GB_ENVIRONMENT, "%s; install %s, or name a compiler in %s",
                       cause->message, tongue->package, tongue->compiler_variable);
    }
    if (status != 0) {
        return gb_fail(error, GB_BAD_INPUT,
                       "the plugin does not compile; the compiler's messages are above");
    }
    return GB_OK;
}

static gb_status rename_into_cache(const char *from, const char *to, gb_error *error) {
    return g_rename(from, to) == 0 ? GB_OK : fail_errno(error, to, "write it");
}

static gb_status compile_into(const build *job, const char *output, const char *new_rule,
                              char **library, gb_error *error) {
    uint64_t before = 0;
    uint64_t after = 0;
    TRY(file_hash(job->path, &before, error));
    TRY(run_compiler(job, output, new_rule, error));
    TRY(identify(job, new_rule, library, error));
    TRY(file_hash(job->path, &after, error));
    if (after != before) {
        /* The cache would keep the old code under the name of the new. */
        return gb_fail(error, GB_BAD_INPUT, "it changed while it was being compiled; try again");
    }
    TRY(rename_into_cache(output, *library, error));
    return rename_into_cache(new_rule, job->rule_path, error);
}

gb_status plugin_compile(const char *path, char **library, gb_error *error) {
    g_auto(build) job = build_for(path);
    gb_error not_cached;
    if (identify(&job, job.rule_path, library, &not_cached) == GB_OK &&
        g_file_test(*library, G_FILE_TEST_IS_REGULAR)) {
        return GB_OK;
    }
    TRY(plugin_cache_create(error));
    g_autofree char *unique = g_uuid_string_random();
    g_autofree char *output = g_strdup_printf("%s-%s.so.part", job.stem, unique);
    g_autofree char *new_rule = g_strdup_printf("%s-%s.d.part", job.stem, unique);
    gb_status status = compile_into(&job, output, new_rule, library, error);
    g_unlink(output);
    g_unlink(new_rule);
    return status;
}

/* The compiler got the source's absolute path, and so names a header beside it absolutely too. */
static char *as_reached_from(const char *source, const char *absolute_source, const char *header) {
    const char *slash = strrchr(source, '/');
    size_t folder_length = (size_t)(strrchr(absolute_source, '/') - absolute_source) + 1;
    if (strncmp(header, absolute_source, folder_length) != 0) {
        return g_strdup(header);
    }
    return g_strdup_printf("%.*s%s", slash ? (int)(slash - source) + 1 : 0, source,
                           header + folder_length);
}

GPtrArray *plugin_headers(const char *path) {
    GPtrArray *headers = g_ptr_array_new_with_free_func(g_free);
    if (!plugin_is_source(path)) {
        return headers;
    }
    g_auto(build) job = build_for(path);
    g_autofree char *rule = NULL;
    g_file_get_contents(job.rule_path, &rule, NULL, NULL);
    g_autoptr(GPtrArray) files = prerequisites_of(rule ? rule : "");
    for (guint i = 1; i < files->len; i++) {
        if (!g_str_has_prefix(files->pdata[i], job.own_headers)) {
            g_ptr_array_add(headers, as_reached_from(path, files->pdata[0], files->pdata[i]));
        }
    }
    return headers;
}
