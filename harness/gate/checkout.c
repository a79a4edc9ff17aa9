#include "gate/checkout.h"

#include "base/files.h"
#include "base/git.h"
#include "base/yaml.h"
#include "gate/code_paths.h"

#include <glib/gstdio.h>
#include <inttypes.h>
#include <string.h>

static gb_status write_below(const char *folder, const char *name, const char *bytes, size_t size,
                             gb_error *error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    g_mkdir_with_parents(parent, 0777);
    return file_replace(path, bytes, size, error);
}

/* A partial clone fetches, in one request, the files that a difference needs. */
static gb_status fetch_files(const char *top, const char *commit, gb_error *error) {
    g_autofree char *is_partial =
        git_ask(top, "config", "--get-regexp", "promisor$|^extensions.partialclone$", NULL);
    if (!is_partial) {
        return GB_OK;
    }
    g_autofree char *empty = NULL;
    TRY(git_run(top, &empty, error, "hash-object", "-t", "tree", "/dev/null", NULL));
    return git_run(top, NULL, error, "diff-tree", "-r", "--shortstat", empty, commit, NULL);
}

/* The relative address of a submodule is taken from the remote's. */
static gb_status share_remote(const char *top, const char *target, gb_error *error) {
    g_autofree char *remote = git_ask(top, "ls-remote", "--get-url", NULL);
    bool is_url = remote && strchr(remote, ':');
    g_autofree char *address =
        is_url ? g_strdup(remote) : g_canonicalize_filename(remote ? remote : ".", top);
    return git_run(target, NULL, error, "config", "remote.origin.url", address, NULL);
}

/* `git clone --shared` would not do: of a shallow clone it takes only what a branch holds. */
static gb_status share_history(const char *top, const char *target, gb_error *error) {
    g_autofree char *relative = NULL;
    g_autofree char *tags = NULL;
    TRY(git_run(top, &relative, error, "rev-parse", "--git-common-dir", NULL));
    TRY(git_run(top, &tags, error, "for-each-ref", "--format=%(objectname) %(refname)", "refs/tags",
                NULL));
    g_autofree char *source = g_canonicalize_filename(relative, top);
    g_autofree char *objects = g_strconcat(source, "/objects\n", NULL);
    g_autofree char *references = g_strconcat(tags, tags[0] ? "\n" : "", NULL);
    TRY(write_below(target, ".git/objects/info/alternates", objects, strlen(objects), error));
    TRY(write_below(target, ".git/packed-refs", references, strlen(references), error));
    g_autofree char *shallow = g_build_filename(source, "shallow", NULL);
    g_autofree char *ends = NULL;
    if (g_file_get_contents(shallow, &ends, NULL, NULL)) {
        TRY(write_below(target, ".git/shallow", ends, strlen(ends), error));
    }
    g_autofree char *large_files = g_build_filename(source, "lfs", NULL);
    return git_run(target, NULL, error, "config", "lfs.storage", large_files, NULL);
}

gb_status checkout_create(const char *top, const char *commit, const char *target,
                          gb_error *error) {
    g_autofree char *format = NULL;
    TRY(fetch_files(top, commit, error));
    TRY(git_run(top, &format, error, "rev-parse", "--show-object-format", NULL));
    TRY(git_run(top, NULL, error, "init", "--quiet", "--object-format", format, target, NULL));
    TRY(share_history(top, target, error));
    TRY(share_remote(top, target, error));
    TRY(git_run(target, NULL, error, "checkout", "--quiet", "--detach", commit, NULL));

    /* Git exits 0 even when it could not write some files. */
    g_autofree char *changes = NULL;
    TRY(git_run(target, &changes, error, "diff", "--name-only", "--diff-filter=D", "HEAD", NULL));
    if (changes[0]) {
        return gb_fail(error, GB_ENVIRONMENT,
                       "git cannot check out %.*s of commit %.*s; fetch the commit's files",
                       (int)strcspn(changes, "\n"), changes, SHORT_COMMIT, commit);
    }
    return GB_OK;
}

typedef struct borrowing {
    const char *top, *target;
    char *folder;   /* the experiment's, in the working tree */
    GStrv renamed;  /* the commit has these under another name, so they are code under test */
    GString *lines; /* "HASH PATH" */
} borrowing;

static bool checkout_has(const borrowing *self, const char *path) {
    g_autofree char *own = g_build_filename(self->target, path, NULL);
    return g_file_test(own, G_FILE_TEST_EXISTS);
}

/* A compiled file was made from the working tree's sources, so it is never borrowed. */
static gb_status borrow_file(borrowing *self, const char *path, gb_error *error) {
    g_autofree char *source = g_build_filename(self->top, path, NULL);
    if (checkout_has(self, path) || !g_file_test(source, G_FILE_TEST_IS_REGULAR) ||
        g_strv_contains((const char *const *)self->renamed, path)) {
        return GB_OK;
    }
    g_autofree char *bytes = NULL;
    size_t size = 0;
    TRY(file_read(source, &bytes, &size, error));
    if (g_str_has_prefix(bytes, "\177ELF")) {
        return GB_OK;
    }
    TRY(write_below(self->target, path, bytes, size, error));
    g_autofree char *copy = g_build_filename(self->target, path, NULL);
    if (g_file_test(source, G_FILE_TEST_IS_EXECUTABLE)) {
        g_chmod(copy, 0755);
    }
    g_string_append_printf(self->lines, "%016" PRIx64 " %s\n", hash_bytes(bytes, size), path);
    return GB_OK;
}

/* What git ignores is the output of a build, and stays behind. */
static gb_status borrow_matches(borrowing *self, const char *pattern, gb_error *error) {
    g_autofree char *listed =
        git_ask(self->folder, "-c", "core.quotePath=false", "ls-files", "--full-name", "--cached",
                "--others", "--exclude-standard", "--", pattern, NULL);
    g_auto(GStrv) paths = g_strsplit(listed ? listed : "", "\n", -1);
    for (char **path = paths; *path; path++) {
        TRY(borrow_file(self, *path, error));
    }
    return GB_OK;
}

/* Any word may name a file, or several by wildcards. A scenario's maps lie beside it. */
static gb_status borrow_word(borrowing *self, const char *word, gb_error *error) {
    g_autofree char *path = g_canonicalize_filename(word, self->folder);
    if (!strchr(word, '*') && !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        return GB_OK;
    }
    g_autofree char *pattern = g_strconcat(":(glob)", word, NULL);
    g_autofree char *folder = g_path_get_dirname(word);
    g_autofree char *maps = g_strconcat(":(glob)", folder, "/**/*.map", NULL);
    TRY(borrow_matches(self, pattern, error));
    return g_str_has_suffix(word, ".scen") ? borrow_matches(self, maps, error) : GB_OK;
}

static gb_status borrow_named(borrowing *self, const yaml_node *node, gb_error *error) {
    for (size_t i = 0; node->kind != YAML_SCALAR && i < node->count; i++) {
        TRY(borrow_named(self, node->items[i], error));
    }
    if (node->kind != YAML_SCALAR) {
        return GB_OK;
    }
    g_auto(GStrv) words = NULL;
    if (strchr(node->text, ' ') && g_shell_parse_argv(node->text, NULL, &words, NULL)) {
        for (char **word = words; *word; word++) {
            TRY(borrow_word(self, *word, error));
        }
    }
    return borrow_word(self, node->text, error);
}

gb_status checkout_borrow(const char *top, const char *experiment, const char *target,
                          GString *borrowed, gb_error *error) {
    borrowing self = {.top = top, .target = target, .lines = borrowed};
    if (checkout_has(&self, experiment)) {
        return GB_OK;
    }
    g_autofree char *file = g_build_filename(top, experiment, NULL);
    g_autoptr(memory_arena) arena = arena_create();
    const yaml_node *root = NULL;
    TRY(yaml_parse_file(arena, file, &root, error));
    self.folder = arena_keep(arena, g_path_get_dirname(file));
    char *none[] = {NULL};
    self.renamed = none;
    g_autofree char *own_folder = g_path_get_dirname(experiment);
    bool has_folder = checkout_has(&self, own_folder);
    TRY(borrow_file(&self, experiment, error));

    g_autofree char *commit = NULL;
    g_autofree char *names = NULL;
    TRY(git_run(target, &commit, error, "rev-parse", "HEAD", NULL));
    TRY(git_run(top, &names, error, "-c", "core.quotePath=false", "diff", "--find-renames",
                "--name-only", "--diff-filter=R", commit, "--", NULL));
    g_auto(GStrv) renamed = g_strsplit(names, "\n", -1);
    self.renamed = renamed;
    TRY(borrow_named(&self, root, error));
    /* A folder that came with the experiment holds what its adapter includes or imports. */
    return has_folder ? GB_OK : borrow_matches(&self, ".", error);
}

bool checkout_borrowed_is_current(const char *top, const char *borrowed) {
    g_auto(GStrv) lines = g_strsplit(borrowed, "\n", -1);
    for (char **line = lines; *line && **line; line++) {
        char *name = NULL;
        uint64_t then = g_ascii_strtoull(*line, &name, 16);
        uint64_t now = 0;
        g_autofree char *path = g_build_filename(top, name + (*name == ' '), NULL);
        if (file_hash(path, &now, &(gb_error){0}) != GB_OK || now != then) {
            return false;
        }
    }
    return true;
}

gb_status checkout_use_own_code(const char *top, const char *experiment, const char *target,
                                gb_error *error) {
    g_autofree char *own = g_build_filename(target, experiment, NULL);
    g_autofree char *text = NULL;
    size_t size = 0;
    TRY(file_read(own, &text, &size, error));
    g_autofree char *file = g_build_filename(top, experiment, NULL);
    g_autofree char *folder = g_path_get_dirname(file);
    g_autofree char *relative = experiment_with_relative_code(text, folder, 0);
    if (!relative) {
        return GB_OK;
    }
    /* Otherwise the results would call the commit dirty. */
    g_free(git_ask(target, "update-index", "--assume-unchanged", "--", experiment, NULL));
    g_unlink(own); /* it is only a copy, but having been read would count as an input */
    return file_replace(own, relative, strlen(relative), error);
}
