/* The cache has two files for a plugin. COMMAND.inputs lists the files that the compiler and the
 * linker read, one on each line and the source first. COMMAND-CONTENTS.so is what they made of
 * them. Both parts of the name are hashes. Each file is renamed into place, so that parallel runs
 * can share the cache. */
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
    char *own_headers;      /* gridbench's */
    char *stem, *list_path; /* in the cache */
} build;

/* These decide which files the compiler finds. */
static const char *const search_paths[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH",
                                           "LIBRARY_PATH"};

/* 0 without a compiler, which is reported when it is run. */
static uint64_t compiler_hash(const char *command) {
    g_autofree char *name = g_strndup(command, strcspn(command, " "));
    g_autofree char *program = g_find_program_in_path(name);
    uint64_t hash = 0;
    return program && file_hash(program, &hash, &(gb_error){0}) == GB_OK ? hash : 0;
}

static build build_for(const char *path) {
    g_autofree char *headers = shipped_path(SHIPPED_HEADERS, "");
    g_autofree char *folder = plugin_cache_folder();
    build job = {.path = path,
                 .command = command_for(path, headers),
                 .own_headers = g_build_filename(headers, "gridbench/", NULL)};
    uint64_t name = gb_seed_derive(compiler_hash(job.command), job.command, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(search_paths); i++) {
        name = gb_seed_derive(name, setting_or(search_paths[i], ""), i);
    }
    job.stem = g_strdup_printf("%s/%016" PRIx64, folder, name);
    job.list_path = g_strconcat(job.stem, ".inputs", NULL);
    return job;
}

static void build_clear(build *job) {
    g_free(job->command);
    g_free(job->own_headers);
    g_free(job->stem);
    g_free(job->list_path);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(build, build_clear)

/* None unless it has been compiled before. */
static char **listed_inputs(const build *job) {
    g_autofree char *list = NULL;
    g_file_get_contents(job->list_path, &list, NULL, NULL);
    return g_strsplit(list ? list : "", "\n", -1);
}

/* Names the library that belongs to the present contents of the inputs. */
static gb_status identify(const build *job, char **inputs, char **library, gb_error *error) {
    uint64_t contents = 0;
    for (; *inputs; inputs++) {
        uint64_t one = 0;
        TRY(file_hash(*inputs, &one, error));
        contents = gb_seed_derive(contents, "", one);
    }
    g_free(*library);
    *library = g_strdup_printf("%s-%016" PRIx64 ".so", job->stem, contents);
    return GB_OK;
}

/* The linker's trace also names objects that are gone again. Some linkers write "trace: FILE", and
 * some ARCHIVE(MEMBER). */
static void add_linked_files(GPtrArray *inputs, const char *trace) {
    g_autoptr(GRegex) decoration = g_regex_new("^trace: |\\([^()/]*\\)$", G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) lines = g_strsplit(trace, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *file = g_regex_replace_literal(decoration, *line, -1, 0, "", 0, NULL);
        if (g_file_test(file, G_FILE_TEST_IS_REGULAR) &&
            !g_ptr_array_find_with_equal_func(inputs, file, g_str_equal, NULL)) {
            g_ptr_array_add(inputs, g_steal_pointer(&file));
        }
    }
}

static gb_status run_compiler(const build *job, const char *output, const char *rule_path,
                              char ***inputs, gb_error *error) {
    const language *tongue = language_of(job->path);
    g_autofree char *quoted_output = g_shell_quote(output);
    g_autofree char *quoted_rule = g_shell_quote(rule_path);
    g_autofree char *command = g_strdup_printf("%s -o %s -Wl,--trace -MD -MT plugin -MF %s",
                                               job->command, quoted_output, quoted_rule);
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) cause = NULL;
    g_autofree char *trace = NULL;
    int status = 0;
    if (!g_shell_parse_argv(command, NULL, &words, NULL)) {
        return gb_fail(error, GB_BAD_INPUT, "an unclosed quote in %s, %s or LDFLAGS",
                       tongue->compiler_variable, tongue->flags_variable);
    }
    if (!g_spawn_sync(NULL, words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &trace, NULL, &status,
                      &cause)) {
        return gb_fail(error, GB_ENVIRONMENT, "%s; install %s, or name a compiler in %s",
                       cause->message, tongue->package, tongue->compiler_variable);
    }
    if (status != 0) {
        return gb_fail(error, GB_BAD_INPUT,
                       "the plugin does not compile; the compiler's messages are above");
    }
    g_autofree char *rule = NULL;
    size_t size = 0;
    TRY(file_read(rule_path, &rule, &size, error));
    GPtrArray *files = prerequisites_of(rule);
    add_linked_files(files, trace);
    g_ptr_array_add(files, NULL);
    *inputs = (char **)g_ptr_array_free(files, FALSE);
    return GB_OK;
}

static gb_status compile_into(const build *job, const char *output, const char *rule_path,
                              char **library, gb_error *error) {
    uint64_t before = 0;
    uint64_t after = 0;
    g_auto(GStrv) inputs = NULL;
    TRY(file_hash(job->path, &before, error));
    TRY(run_compiler(job, output, rule_path, &inputs, error));
    g_assert(inputs);
    TRY(identify(job, inputs, library, error));
    TRY(file_hash(job->path, &after, error));
    if (after != before) {
        /* The cache would keep the old code under the name of the new. */
        return gb_fail(error, GB_BAD_INPUT, "it changed while it was being compiled; try again");
    }
    if (g_rename(output, *library) != 0) {
        return fail_errno(error, *library, "write it");
    }
    g_autofree char *list = g_strjoinv("\n", inputs);
    return file_replace(job->list_path, list, strlen(list), error);
}

gb_status plugin_compile(const char *path, char **library, gb_error *error) {
    g_auto(build) job = build_for(path);
    g_auto(GStrv) inputs = listed_inputs(&job);
    if (identify(&job, inputs, library, &(gb_error){0}) == GB_OK &&
        g_file_test(*library, G_FILE_TEST_IS_REGULAR)) {
        return GB_OK;
    }
    TRY(plugin_cache_create(error));
    g_autofree char *unique = g_uuid_string_random();
    g_autofree char *output = g_strdup_printf("%s-%s.so.part", job.stem, unique);
    g_autofree char *rule_path = g_strdup_printf("%s-%s.d.part", job.stem, unique);
    gb_status status = compile_into(&job, output, rule_path, library, error);
    g_unlink(output);
    g_unlink(rule_path);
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
    g_auto(GStrv) inputs = listed_inputs(&job);
    for (guint i = 1; i < g_strv_length(inputs); i++) {
        /* The machines of one run's shards may differ in the system's files. */
        bool is_system = g_regex_match_simple("^(/usr)?/(bin/\\.\\./)?(include|lib(64)?)/",
                                              inputs[i], G_REGEX_RAW, 0);
        if (!is_system && !g_str_has_prefix(inputs[i], job.own_headers)) {
            g_ptr_array_add(headers, as_reached_from(path, inputs[0], inputs[i]));
        }
    }
    return headers;
}
