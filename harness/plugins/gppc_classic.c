#include "plugins/gppc_classic.h"

#include "base/drafts.h"
#include "base/files.h"
#include "base/paths.h"
#include "plugins/compile.h"
#include "process/supervise.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <inttypes.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { DEEPEST_FOLDER = 32, SHOWN_LOG_BYTES = 4096 };

const gb_counter gppc_counters[] = {
    {"first_steps_ns", .summary = "until the path was 20 steps long, or whole"},
    {"longest_call_ns", .summary = "the longest call of GetPath", .fold = GB_FOLD_MAX},
    {"preprocess_ns", .summary = "PreprocessMap, for the query's map", .fold = GB_FOLD_MAX},
    {"storage_bytes", .summary = "the files that PreprocessMap wrote", .fold = GB_FOLD_MAX},
    {0},
};

static bool holds(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* What a build or a run in the entry's own folder leaves there. */
static bool is_left_over(const char *path, const char *relative, const char *name) {
    static const char *const of_the_kit[] = {"run",        "index_data", "result.csv", "run.stdout",
                                             "run.stderr", "run.info",   NULL};
    return name[0] == '.' || g_str_has_suffix(name, ".o") ||
           g_strv_contains(of_the_kit, relative) || holds(path, "CMakeCache.txt");
}

/* Appends the paths, from `root`, of the files in one of its folders and below. */
static gb_status list_sources(const char *root, const char *below, int depth, GPtrArray *files,
                              gb_error *error) {
    g_autofree char *folder = g_build_filename(root, below, NULL);
    g_autoptr(GDir) listing = depth < DEEPEST_FOLDER ? g_dir_open(folder, 0, NULL) : NULL;
    if (!listing) {
        return fail_at(error, (location){.file = folder},
                       "cannot read this folder, or links in it form a loop");
    }
    for (const char *name = NULL; (name = g_dir_read_name(listing));) {
        g_autofree char *relative = g_build_filename(below, name, NULL);
        g_autofree char *path = g_build_filename(root, relative, NULL);
        if (is_left_over(path, relative, name)) {
            continue;
        }
        if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
            TRY(list_sources(root, relative, depth + 1, files, error));
        } else if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
            g_ptr_array_add(files, g_steal_pointer(&relative));
        }
    }
    return GB_OK;
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

typedef struct entry_build {
    const char *source; /* the entry's folder */
    GPtrArray *files;
    const char *main; /* ours */
    const char *copy; /* in the cache */
    memory_arena *arena;
} entry_build;

static const char *inside(const entry_build *job, const char *folder, const char *name) {
    return arena_keep(job->arena, g_build_filename(folder, name, NULL));
}

static gb_status hash_sources(const entry_build *job, uint64_t *hash, gb_error *error) {
    TRY(file_hash(job->main, hash, error));
    for (guint i = 0; i < job->files->len; i++) {
        uint64_t contents = 0;
        TRY(file_hash(inside(job, job->source, job->files->pdata[i]), &contents, error));
        *hash = gb_seed_derive(*hash, job->files->pdata[i], contents);
    }
    return GB_OK;
}

static gb_status copy_file(const char *from, const char *to, gb_error *error) {
    g_autofree char *bytes = NULL;
    size_t size = 0;
    TRY(file_read(from, &bytes, &size, error));
    g_autofree char *folder = g_path_get_dirname(to);
    int mode = g_file_test(from, G_FILE_TEST_IS_EXECUTABLE) ? 0777 : 0666;
    g_autoptr(GError) cause = NULL;
    g_mkdir_with_parents(folder, 0777);
    g_unlink(to); /* GLib would leave the end of a longer file */
    return g_file_set_contents_full(to, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, mode, &cause)
               ? GB_OK
               : gb_fail(error, GB_ENVIRONMENT, "%s", cause->message);
}

static gb_status run_compile_script(void *user, int channel, gb_error *error) {
    (void)channel;
    const entry_build *job = user;
    const char *command[] = {"bash", "-c", "bash compile.sh >compile.log 2>&1", NULL};
    const char *log = inside(job, job->copy, "compile.log");
    g_autoptr(GError) cause = NULL;
    int status = 0;
    fprintf(stderr, "Building the GPPC entry %s\n", job->source);
    if (!g_spawn_sync(job->copy, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL,
                      NULL, &status, &cause)) {
        return gb_fail(error, GB_ENVIRONMENT, "%s", cause->message);
    }
    if (status == 0 && holds(job->copy, "run")) {
        return GB_OK;
    }
    g_autofree char *text = NULL;
    size_t size = 0;
    TRY(file_read(log, &text, &size, error));
    /* Entries are full of warnings, so the first error is worth more than the end. */
    const char *shown = strstr(text, "error:");
    shown = shown ? shown : text + size - MIN(size, SHOWN_LOG_BYTES);
    while (shown > text && shown[-1] != '\n') {
        shown--;
    }
    fprintf(stderr, "%.*s\n", SHOWN_LOG_BYTES, shown);
    return gb_fail(error, GB_BAD_INPUT,
                   "the entry's compile.sh did not build ./run; part of %s is above", log);
}

/* The folder counts as built once it has the file `.built`. */
static gb_status build(const entry_build *job, uint64_t hash, gb_error *error) {
    draft_remove(job->copy);
    for (guint i = 0; i < job->files->len; i++) {
        const char *name = job->files->pdata[i];
        TRY(copy_file(inside(job, job->source, name), inside(job, job->copy, name), error));
    }
    uint64_t after = 0;
    TRY(hash_sources(job, &after, error));
    if (after != hash) {
        return gb_fail(error, GB_BAD_INPUT, "it changed while it was being copied; try again");
    }
    TRY(copy_file(job->main, inside(job, job->copy, "main.cpp"), error));
    TRY(supervise(&(supervised){.work = run_compile_script, .user = (void *)job}, "the build",
                  error));
    return file_replace(inside(job, job->copy, ".built"), "", 0, error);
}

/* Parallel runs share the cache, and one builds while the others wait. */
static gb_status build_once(entry_build *job, gb_error *error) {
    uint64_t hash = 0;
    TRY(hash_sources(job, &hash, error));
    g_autofree char *cache = plugin_cache_folder();
    job->copy = arena_format(job->arena, "%s/gppc-%016" PRIx64, cache, hash);
    if (holds(job->copy, ".built")) {
        return GB_OK;
    }
    TRY(plugin_cache_create(error));
    const char *lock_path = arena_format(job->arena, "%s.lock", job->copy);
    int lock = open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (lock < 0) {
        return fail_errno(error, lock_path, "create it");
    }
    TEMP_FAILURE_RETRY(flock(lock, LOCK_EX));
    gb_status status = holds(job->copy, ".built") ? GB_OK : build(job, hash, error);
    close(lock);
    return status;
}

static gb_status check_entry(const char *folder, location where, gb_error *error) {
    static const char *const needed[] = {"compile.sh", "Entry.h", "main.cpp"};
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR)) {
        return fail_at(error, where, "'%s' is no folder; name the one that holds compile.sh",
                       folder);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(needed); i++) {
        if (!holds(folder, needed[i])) {
            return fail_at(error, where,
                           "'%s' has no %s, so it was not made from a GPPC start kit; an entry of "
                           "the dynamic track is a library, and belongs in `plugins`",
                           folder, needed[i]);
        }
    }
    return GB_OK;
}

gb_status gppc_build(plugin_loader *loader, const yaml_node *node, const char **executable,
                     gb_error *error) {
    const char *given = NULL;
    TRY(yaml_text(node, "gppc", &given, error));
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *main = shipped_path(SHIPPED_DATA, "scripts/gppc/main.cpp");
    entry_build job = {.source = path_from(loader->arena, loader->folder, given),
                       .files = files,
                       .main = main,
                       .arena = loader->arena};
    TRY(check_entry(job.source, node->where, error));
    TRY(list_sources(job.source, "", 0, files, error));
    g_ptr_array_sort(files, compare_paths);
    TRY_AT(build_once(&job, error), error, node->where);
    for (guint i = 0; i < files->len; i++) {
        loader_add_code(loader, inside(&job, job.source, files->pdata[i]), "program");
    }
    *executable =
        arena_keep(job.arena, g_canonicalize_filename(inside(&job, job.copy, "run"), NULL));
    return GB_OK;
}

gb_angles gppc_track(const plugin_loader *loader, const char *folder) {
    static const char *const headers[] = {"GPPC.h", "Entry.h"};
    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++) {
        g_autofree char *path =
            g_build_filename(path_from(loader->arena, loader->folder, folder), headers[i], NULL);
        g_autofree char *text = NULL;
        if (g_file_get_contents(path, &text, NULL, NULL) &&
            g_regex_match_simple("struct\\s+xyLoc\\s*{\\s*double\\s", text, G_REGEX_RAW, 0)) {
            return GB_ANY_ANGLE_ONLY;
        }
    }
    return GB_CELLS_ONLY;
}

/* The function's name is in an entry's source, and in whatever is built from it. */
static bool mentions_entry(const char *path) {
    static const char mark[] = "PrepareForSearch";
    g_autofree char *bytes = NULL;
    size_t size = 0;
    return g_file_get_contents(path, &bytes, &size, NULL) &&
           memmem(bytes, size, mark, strlen(mark));
}

void gppc_advise(const char *path, gb_error *error) {
    bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    g_autofree char *folder = is_folder ? g_strdup(path) : g_path_get_dirname(path);
    bool in_kit = holds(folder, "compile.sh") && holds(folder, "Entry.h");
    g_autofree char *name = g_path_get_basename(path);
    if (mentions_entry(path) || (in_kit && (is_folder || strcmp(name, "run") == 0))) {
        gb_fail(error, GB_BAD_INPUT,
                "this is a GPPC entry of the classic kind, which gridbench builds from its folder; "
                "in an experiment, write `programs: [{name: NAME, gppc: %s}]`",
                in_kit ? folder : "FOLDER");
    }
}
