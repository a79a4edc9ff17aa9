#include "store/privacy.h"

#include <string.h>

#define ID_PREFIX "machine-"

/* The key is secret, so that nobody can confirm a guess at the name. Cloned machines share a key,
 * but not a name. A container may have no key but that of the running kernel. */
char *machine_id(void) {
    g_autofree char *key = NULL;
    size_t size = 0;
    if (!g_file_get_contents("/etc/machine-id", &key, &size, NULL) || size < 32) {
        g_clear_pointer(&key, g_free);
        g_file_get_contents("/proc/sys/kernel/random/boot_id", &key, &size, NULL);
    }
    g_autofree char *name = g_strconcat("gridbench ", g_get_host_name(), NULL);
    g_autofree char *digest = g_compute_hmac_for_string(
        G_CHECKSUM_SHA256, (const guchar *)(key ? key : ""), key ? size : 0, name, -1);
    return g_strdup_printf(ID_PREFIX "%.12s", digest);
}

bool is_machine_id(const char *host) {
    return g_regex_match_simple("\\A(" ID_PREFIX "[0-9a-f]{12}(; |\\z))+\\z", host, 0, 0);
}

static bool was_typed(const catalog *contents, const char *text) {
    return (contents->experiment_text && strstr(contents->experiment_text, text)) ||
           (contents->command && strstr(contents->command, text));
}

static gboolean shorten(const GMatchInfo *match, GString *out, void *contents) {
    g_autofree char *found = g_match_info_fetch(match, 0);
    g_autofree char *name = g_match_info_fetch_named(match, "name");
    if (was_typed(contents, found)) {
        g_string_append(out, found);
    } else if (found[0] == '/') {
        g_string_append_printf(out, ELSEWHERE "%s", name ? name : "");
    } else {
        g_string_append(out, "(host)");
    }
    return FALSE;
}

/* The home and the current folder are named, since they may hold spaces and are no file's name. */
static GRegex *private_parts(void) {
    g_autofree char *current = g_get_current_dir();
    g_autofree char *here = g_regex_escape_string(current[1] ? current : "/tmp", -1);
    g_autofree char *home = g_regex_escape_string(g_get_home_dir(), -1);
    g_autofree char *host = g_regex_escape_string(g_get_host_name(), -1);
    g_autofree char *pattern =
        g_strdup_printf("(?:(?<![\\w.~)\\]])|(?<=\\s-[IL]))(?=/[^\\s'\"]*[A-Za-z])"
                        "(?:(?:%s|%s)(?![\\w.-]))?+(?:/+(?<name>[^/\\s'\"():,;=]+))*+(?<!^)"
                        "(?<=[^\\s'\"():,;=])|(?<![\\w-])%s(?![\\w-])",
                        here, home, host);
    return g_regex_new(pattern, G_REGEX_RAW, G_REGEX_MATCH_NOTEMPTY, NULL);
}

char *private_text(const catalog *contents, const char *text) {
    static GRegex *pattern;
    pattern = pattern ? pattern : private_parts();
    return g_regex_replace_eval(pattern, text, -1, 0, 0, shorten, (void *)contents, NULL);
}

/* What follows `folder` in `path`, or NULL. */
static const char *below(const char *path, const char *folder) {
    size_t length = strlen(folder);
    bool inside =
        g_str_has_prefix(path, folder) && (path[length] == '/' || g_str_has_suffix(folder, "/"));
    return inside ? path + length + strspn(path + length, "/") : NULL;
}

char *private_input_path(const catalog *contents, const char *path, bool is_typed) {
    const char *folder = contents->experiment_folder;
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    const char *rest = below(path, folder);
    rest = rest ? rest : below(path, absolute);
    if (rest || !g_path_is_absolute(path)) {
        return g_strdup(rest ? rest : path);
    }
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    return is_typed || was_typed(contents, parent) ? g_strdup(path)
                                                   : g_strconcat(ELSEWHERE, name, NULL);
}
