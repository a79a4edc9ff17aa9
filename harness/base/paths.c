#include "base/paths.h"

#include "base/inputs.h"

#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *path_from(memory_arena *arena, const char *folder, const char *path) {
    while (g_str_has_prefix(path, "./")) {
        path += 1 + strspn(path + 1, "/");
    }
    bool stands_alone = g_path_is_absolute(path) || (strcmp(folder, ".") == 0 && *path);
    return arena_keep(arena, stands_alone ? g_strdup(path) : g_build_filename(folder, path, NULL));
}

const char *path_folder(memory_arena *arena, const char *path) {
    return arena_keep(arena, g_path_get_dirname(path));
}

const char *path_as_written(memory_arena *arena, const char *folder, const yaml_node *node,
                            const char *path) {
    if (!g_path_is_absolute(node->text) && strcmp(folder, ".") != 0 &&
        g_str_has_prefix(path, folder)) {
        path += strlen(folder);
        path += strspn(path, "/");
    }
    return arena_keep(arena, g_utf8_make_valid(path, -1));
}

const char *path_stem(memory_arena *arena, const char *path) {
    g_autofree char *name = g_path_get_basename(path);
    const char *dot = strrchr(name, '.');
    return arena_keep(arena, g_utf8_make_valid(name, dot && dot != name ? dot - name : -1));
}

const char *path_folder_name(memory_arena *arena, const char *path) {
    g_autofree char *name = g_path_get_basename(path_folder(arena, path));
    return arena_keep(arena, g_utf8_make_valid(name, -1));
}

static GStrv real_parts(const char *folder) {
    g_autofree char *real = realpath(folder, NULL);
    return g_strsplit(real ? real + 1 : folder, "/", -1);
}

char *path_between(const char *from, const char *to) {
    g_auto(GStrv) ups = real_parts(from);
    g_auto(GStrv) downs = real_parts(to);
    size_t shared = 0;
    while (ups[shared] && g_strcmp0(ups[shared], downs[shared]) == 0) {
        shared++;
    }
    g_autoptr(GString) way = g_string_new(NULL);
    for (size_t i = shared; ups[i]; i++) {
        g_string_append(way, "/..");
    }
    for (size_t i = shared; downs[i]; i++) {
        g_string_append_printf(way, "/%s", downs[i]);
    }
    return g_strdup(way->len ? way->str + 1 : ".");
}

char *shell_word(const char *word) {
    static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_./,:+-";
    return word[0] && !word[strspn(word, plain)] ? g_strdup(word) : g_shell_quote(word);
}

bool path_has_ending(const char *path, const char *ending) {
    const char *dot = strrchr(path, '.');
    return dot && g_ascii_strcasecmp(dot, ending) == 0;
}

static const char *likely_fix(const char *path, int code) {
    if (code != ENOENT) {
        return code == EISDIR ? "; name a file in it" : "";
    }
    if (strstr(path, "~/")) {
        return "; ~ is not expanded, so write the whole path";
    }
    if (strchr(path, '\\')) {
        return "; separate folders with /";
    }
    return g_path_is_absolute(path) ? "" : "; a path is relative to the file that holds it";
}

gb_status path_check(const char *path, const char *what, location named_at, gb_error *error) {
    int code = access(path, R_OK) == 0 ? 0 : errno;
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        code = EISDIR;
    }
    if (code == 0) {
        input_protect(path);
        return GB_OK;
    }
    if (!named_at.file) {
        return fail_at(error, (location){.file = path}, "cannot read it: %s", g_strerror(code));
    }
    return fail_at(error, named_at, "cannot read the %s '%s': %s%s", what, path, g_strerror(code),
                   likely_fix(path, code));
}

gb_status path_read(memory_arena *arena, const char *folder, const yaml_node *node,
                    const char *what, const char **path, gb_error *error) {
    const char *given = NULL;
    TRY(yaml_text(node, what, &given, error));
    *path = path_from(arena, folder, given);
    return path_check(*path, what, node->where, error);
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static char *without_wildcards(const char *folder) {
    GString *literal = g_string_new(NULL);
    for (; *folder; folder++) {
        g_string_append_printf(literal, "%s%c", strchr("*?[\\", *folder) ? "\\" : "", *folder);
    }
    return g_string_free(literal, FALSE);
}

gb_status path_expand(memory_arena *arena, const char *folder, const yaml_node *node,
                      const char *what, GPtrArray *paths, gb_error *error) {
    const char *given = NULL;
    TRY(yaml_text(node, what, &given, error));
    const char *path = path_from(arena, folder, given);
    if (!strpbrk(given, "*?[") || g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_ptr_array_add(paths, (void *)path);
        return path_check(path, what, node->where, error);
    }
    if (strstr(given, "**")) {
        return fail_at(error, node->where,
                       "** is not supported; write one * for each level of folders, or list "
                       "several patterns");
    }
    g_autofree char *literal_folder = without_wildcards(folder);
    glob_t found = {0};
    if (glob(path_from(arena, literal_folder, given), GLOB_NOSORT, NULL, &found) != 0) {
        globfree(&found);
        return fail_at(error, node->where, "no file matches '%s'%s", path,
                       node->where.file ? likely_fix(path, ENOENT) : "");
    }
    /* The order of glob() depends on the locale. */
    qsort(found.gl_pathv, found.gl_pathc, sizeof *found.gl_pathv, compare_paths);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        input_protect(found.gl_pathv[i]);
        g_ptr_array_add(paths, (void *)arena_format(arena, "%s", found.gl_pathv[i]));
    }
    globfree(&found);
    return GB_OK;
}
