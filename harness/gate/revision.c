#include "gate/revision.h"

#include "base/drafts.h"
#include "base/files.h"
#include "base/git.h"
#include "gate/checkout.h"
#include "plugins/plugins.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

static const char gridbench_build[] =
    "meson setup build -Dtests=disabled && meson compile -C build";

static gb_status find_commit(const repository *self, const char *name, char **commit,
                             gb_error *error) {
    g_autofree char *peeled = g_strconcat(name, "^{commit}", NULL);
    *commit = git_ask(self->top, "rev-parse", "--verify", "--end-of-options", peeled, NULL);
    return *commit
               ? GB_OK
               : gb_fail(error, GB_BAD_INPUT,
                         "no revision '%s'; a shallow clone needs 'git fetch --unshallow'", name);
}

gb_status repository_open(const revision_request *request, repository *self, gb_error *error) {
    *self = (repository){.request = request, .lock = -1};
    /* The working tree need not have the experiment, nor even its folder. */
    g_autofree char *folder = g_path_get_dirname(request->experiment_path);
    bool has_folder = g_file_test(folder, G_FILE_TEST_IS_DIR);
    g_autofree char *name = has_folder ? g_path_get_basename(request->experiment_path)
                                       : g_strdup(request->experiment_path);
    g_autofree char *prefix = NULL;
    gb_error cause = {0};
    if (git_run(has_folder ? folder : ".", &self->top, &cause, "rev-parse", "--show-toplevel",
                NULL) != GB_OK) {
        return fail_at(error, (location){.file = request->experiment_path},
                       "cannot open its repository; %s", cause.message);
    }
    TRY(git_run(has_folder ? folder : ".", &prefix, error, "rev-parse", "--show-prefix", NULL));
    self->experiment = g_strconcat(prefix, name, NULL);
    TRY(find_commit(self, request->old, &self->old, error));
    TRY(find_commit(self, request->new, &self->new, error));
    g_autofree char *headers = g_strconcat(self->new, ":algorithms/include/gridbench", NULL);
    g_autofree char *found = git_ask(self->top, "cat-file", "-e", headers, NULL);
    self->is_gridbench = found && !request->plugin;
    return GB_OK;
}

void repository_clear(repository *self) {
    g_free(self->top);
    g_free(self->experiment);
    g_free(self->old);
    g_free(self->new);
    if (self->lock >= 0) {
        close(self->lock);
    }
}

gb_status repository_claim_folder(repository *self, const char *mark, gb_error *error) {
    const char *folder = self->request->folder;
    g_autofree char *marked = g_build_filename(folder, mark, NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    if (listing && g_dir_read_name(listing) && !g_file_test(marked, G_FILE_TEST_EXISTS)) {
        return gb_fail(error, GB_BAD_INPUT, "%s holds other files; choose another folder", folder);
    }
    if (g_mkdir_with_parents(folder, 0777) != 0) {
        return fail_errno(error, folder, "create it");
    }
    self->lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (self->lock >= 0 && flock(self->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        return gb_fail(error, GB_BAD_INPUT, "%s is in use by another gridbench", folder);
    }
    return g_file_test(marked, G_FILE_TEST_EXISTS) ? GB_OK : file_replace(marked, "", 0, error);
}

void repository_empty_folder(const repository *self, const char *mark) {
    g_autoptr(GDir) listing = g_dir_open(self->request->folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(self->request->folder, name, NULL);
        if (strcmp(name, mark) != 0) {
            draft_remove(path);
        }
    }
}

revision *revision_create(const repository *source, const char *commit, const char *subject,
                          const char *stem) {
    revision *self = g_new0(revision, 1);
    self->commit = g_strdup(commit);
    self->name = commit_shorten(commit);
    self->subject = g_utf8_make_valid(subject, -1);
    self->checkout = g_build_filename(source->request->folder, stem, NULL);
    self->output = g_strconcat(self->checkout, ".h5", NULL);
    self->log = g_strconcat(self->checkout, ".log", NULL);
    self->borrowed = g_string_new(NULL);
    return self;
}

void revision_destroy(revision *self) {
    if (self) {
        char *owned[] = {self->commit, self->name, self->subject, self->checkout,
                         self->output, self->log,  self->failure};
        for (size_t i = 0; i < G_N_ELEMENTS(owned); i++) {
            g_free(owned[i]);
        }
        g_string_free(self->borrowed, TRUE);
        results_close(self->file);
        g_free(self);
    }
}

void revision_remove_checkout(revision *self) {
    self->is_built = false;
    draft_remove(self->checkout);
}

/* An absolute path below the checkout. */
static char *path_in(const revision *self, const char *relative) {
    g_autofree char *path = g_build_filename(self->checkout, relative, NULL);
    return g_canonicalize_filename(path, NULL);
}

static gb_status check_out(const repository *source, revision *self, gb_error *error) {
    revision_remove_checkout(self);
    g_autofree char *target = path_in(self, ".");
    g_string_truncate(self->borrowed, 0);
    TRY(checkout_create(source->top, self->commit, target, error));
    TRY(checkout_borrow(source->top, source->experiment, target, self->borrowed, error));
    if (self->borrowed->len > 0) {
        g_autofree char *list = g_strconcat(self->checkout, ".borrowed", NULL);
        TRY(file_replace(list, self->borrowed->str, self->borrowed->len, error));
    }
    return checkout_use_own_code(source->top, source->experiment, target, error);
}

/* Runs a command at the top of the checkout, with its output in the log. `*code` is its exit
 * status, or -1 if it crashed. Being stopped from outside says nothing of the commit. */
static gb_status run_logged(const revision *self, const char *const *words, int *code,
                            gb_error *error) {
    int log = open(self->log, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (log < 0) {
        return fail_errno(error, self->log, "write it");
    }
    g_autofree char *top = path_in(self, ".");
    g_auto(GStrv) variables = g_environ_setenv(git_environment(), "PWD", top, TRUE);
    g_autoptr(GError) cause = NULL;
    GPid child = 0;
    int status = 0;
    if (g_spawn_async_with_fds(top, (char **)words, variables,
                               G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, &child,
                               -1, log, log, &cause)) {
        TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    }
    close(log);
    if (cause) {
        return gb_fail(error, GB_ENVIRONMENT, "%s", cause->message);
    }
    int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (number == SIGINT || number == SIGTERM || number == SIGHUP || number == SIGKILL) {
        g_autofree char *how = process_explain(status);
        return gb_fail(error, GB_ENVIRONMENT, "%s, at commit %s, %s", words[0], self->name, how);
    }
    *code = number ? -1 : WEXITSTATUS(status);
    return GB_OK;
}

/* `what`, and the last line of the log without the advice that may end it. */
static char *describe_failure(const revision *self, const char *what) {
    g_autofree char *text = NULL;
    if (!g_file_get_contents(self->log, &text, NULL, NULL) || !g_strchomp(text)[0]) {
        return g_strdup(what);
    }
    char *last = strrchr(text, '\n');
    g_auto(GStrv) parts = g_strsplit(g_strchug(last ? last : text), "; ", 2);
    g_autofree char *line = g_strdup_printf("%s: %.400s", what, parts[0]);
    return g_utf8_make_valid(line, -1);
}

static char *program_of(const repository *source, const revision *self) {
    return source->is_gridbench ? path_in(self, "build/gridbench") : program_path();
}

gb_status revision_build(const repository *source, revision *self, gb_error *error) {
    if (self->is_built) {
        return GB_OK;
    }
    TRY(check_out(source, self, error));
    TRY(file_replace(self->log, "", 0, error));
    const char *command = source->request->build;
    command = command || !source->is_gridbench ? command : gridbench_build;
    int code = 0;
    if (command) {
        TRY(run_logged(self, (const char *[]){"bash", "-c", command, NULL}, &code, error));
    }
    g_autofree char *program = program_of(source, self);
    if (code != 0) {
        self->failure = describe_failure(self, "it does not build");
    } else if (!g_file_test(program, G_FILE_TEST_IS_EXECUTABLE)) {
        self->failure = g_strdup("its build leaves no build/gridbench");
    }
    self->is_built = !self->failure;
    return GB_OK;
}

static gb_status build_and_run(const repository *source, revision *self, gb_error *error) {
    TRY(revision_build(source, self, error));
    if (self->failure) {
        return GB_OK;
    }
    g_autofree char *program = program_of(source, self);
    g_autofree char *file =
        g_strconcat(source->experiment[0] == '-' ? "./" : "", source->experiment, NULL);
    g_autofree char *output = g_canonicalize_filename(self->output, NULL);
    const char *counting = source->request->instructions ? "--instructions" : NULL;
    const char *words[] = {program, "run", file, "--force", "-o", output, counting, NULL};
    int code = 0;
    TRY(run_logged(self, words, &code, error));
    if (code == GB_ENVIRONMENT) {
        g_autofree char *cause = describe_failure(self, self->name);
        return gb_fail(error, GB_ENVIRONMENT, "cannot measure %s", cause);
    }
    if ((code != GB_OK && code != GB_FINDING) || !g_file_test(output, G_FILE_TEST_EXISTS)) {
        self->failure = describe_failure(self, "it does not run");
    }
    return GB_OK;
}

void revision_forget_failure(const revision *self) {
    g_autofree char *skipped = g_strconcat(self->checkout, ".skipped", NULL);
    unlink(skipped);
}

/* What was measured with borrowed files holds only while these stay the same. */
static void resume(const repository *source, revision *self) {
    g_autofree char *list = g_strconcat(self->checkout, ".borrowed", NULL);
    g_autofree char *skipped = g_strconcat(self->checkout, ".skipped", NULL);
    g_autofree char *borrowed = NULL;
    if (g_file_get_contents(list, &borrowed, NULL, NULL)) {
        g_string_assign(self->borrowed, borrowed);
    }
    if (!checkout_borrowed_is_current(source->top, self->borrowed->str)) {
        unlink(self->output);
        unlink(skipped);
    }
    g_autoptr(results) file = NULL;
    if (results_open_quietly(self->output, &file, &(gb_error){0}) == GB_OK &&
        !results_catalog(file)->partial) {
        self->file = g_steal_pointer(&file);
    } else {
        g_file_get_contents(skipped, &self->failure, NULL, NULL);
    }
}

gb_status revision_measure(const repository *source, revision *self, gb_error *error) {
    if (!self->file && !self->failure) {
        resume(source, self);
    }
    if (self->file || self->failure) {
        return GB_OK;
    }
    fprintf(stderr, "measuring %s\n", self->name);
    TRY(build_and_run(source, self, error));
    if (!self->failure) {
        return results_open(self->output, &self->file, error);
    }
    g_autofree char *skipped = g_strconcat(self->checkout, ".skipped", NULL);
    return file_replace(skipped, self->failure, strlen(self->failure), error);
}

static char *side_of(const repository *source, const revision *self) {
    const char *plugin = source->request->plugin;
    if (source->is_gridbench) {
        return program_of(source, self);
    }
    return path_in(self, plugin && plugin_has_ending(plugin) ? plugin : ".");
}

gb_status revisions_race(const repository *source, const revision *old, const revision *new,
                         gate_outcome **outcome, gb_error *error) {
    g_autofree char *file = path_in(old, source->experiment);
    g_autofree char *folder = g_path_get_dirname(source->experiment);
    g_autofree char *old_side = side_of(source, old);
    g_autofree char *new_side = side_of(source, new);
    race_request request = {.experiment_path = file,
                            .experiment_folder = folder,
                            .sides = {{old_side, old->checkout}, {new_side, new->checkout}},
                            .budget_ns = source->request->budget_ns,
                            .overrides = source->request->overrides};
    g_autoptr(race_result) result = NULL;
    TRY(race_run(&request, &result, error));
    *outcome = race_outcome(result, source->request->strict);
    gate_outcome_set_commits(*outcome, old->commit, new->commit);
    return GB_OK;
}
