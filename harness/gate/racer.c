#include "gate/racer.h"

#include "base/clock.h"
#include "base/drafts.h"
#include "base/files.h"
#include "gate/protocol.h"
#include "plugins/plugins.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static const int64_t greeting_wait_ns = 10000000000;
static const int64_t slice_ns = 100000000;

static void add_word(racer *self, const char *word) {
    g_ptr_array_add(self->command, g_strdup(word));
}

/* `stand_in` is a plugin, a folder or NULL. */
static void set_command(racer *self, const char *program, const char *stand_in,
                        const char *experiment_path) {
    add_word(self, program);
    add_word(self, "race");
    add_word(self, "--serve");
    g_ptr_array_add(self->command, g_strdup_printf("%d", RACE_PROTOCOL));
    if (stand_in) {
        add_word(self, "--plugin");
        add_word(self, stand_in);
    }
    add_word(self, "--");
    add_word(self, experiment_path);
    add_word(self, NULL);
}

static gb_status init_checkout(racer *self, const char *experiment_path, const char *folder,
                               gb_error *error) {
    g_autofree char *own_folder = g_path_get_dirname(experiment_path);
    folder = folder ? folder : own_folder;
    if (g_path_is_absolute(folder) || g_str_has_prefix(folder, "..")) {
        return fail_at(error, (location){.file = experiment_path},
                       "a side that is a folder stands in for the current one, so name the "
                       "experiment by its path below that");
    }
    g_autofree char *program = program_path();
    g_autofree char *file = g_canonicalize_filename(experiment_path, NULL);
    g_autofree char *top = g_canonicalize_filename(self->path, NULL);
    g_autofree char *stand_in = g_canonicalize_filename(folder, top);
    if (!g_file_test(stand_in, G_FILE_TEST_IS_DIR)) {
        return fail_at(error, (location){.file = self->path}, "it has no folder '%s'", folder);
    }
    self->directory = self->path;
    set_command(self, program, stand_in, file);
    return GB_OK;
}

gb_status racer_init(racer *self, race_side side, const char *experiment_path,
                     const char *experiment_folder, gb_error *error) {
    const char *path = side.path;
    *self = (racer){.path = path,
                    .directory = side.directory,
                    .command = g_ptr_array_new_with_free_func(g_free),
                    .unread = g_string_new(NULL),
                    .reply = g_string_new(NULL)};
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        return init_checkout(self, experiment_path, experiment_folder, error);
    }
    bool is_plugin = plugin_has_ending(path);
    bool is_command = !is_plugin && !g_file_test(path, G_FILE_TEST_EXISTS);
    g_autofree char *installed = is_command ? g_find_program_in_path(path) : NULL;
    const char *file = installed ? installed : path;
    if (access(file, R_OK) != 0) {
        return fail_errno(error, path, "read it");
    }
    if (!g_file_test(file, G_FILE_TEST_IS_REGULAR) || (!is_plugin && access(file, X_OK) != 0)) {
        return fail_at(error, (location){.file = path},
                       "neither a gridbench program nor a plugin (.so, .c, .cpp or .py); to race "
                       "`programs`, give the folders of their two checkouts");
    }
    g_autofree char *program = is_plugin ? program_path() : g_strdup(file);
    set_command(self, program, is_plugin ? path : NULL, experiment_path);
    return GB_OK;
}

void racer_clear(racer *self) {
    if (self->command) {
        process_stop(&self->child);
        g_ptr_array_unref(self->command);
        g_string_free(self->unread, TRUE);
        g_string_free(self->reply, TRUE);
    }
}

/* A racer ends by being killed, and the program that it becomes has a list of drafts of its own.
 * So they all go into one folder, which is removed when this process has ended. */
static void gather_drafts(void) {
    g_autofree char *folder = NULL;
    if (draft_folder_create(&folder, &(gb_error){0}) == GB_OK) {
        g_setenv("TMPDIR", folder, TRUE);
    }
}

static void become_racer(void *user, int channel) {
    const racer *self = user;
    char *const *words = (char *const *)self->command->pdata;
    gather_drafts();
    dup2(channel, RACE_DESCRIPTOR);
    fcntl(RACE_DESCRIPTOR, F_SETFD, 0);
    if (!self->directory || chdir(self->directory) == 0) {
        execv(words[0], words);
    }
    warning("cannot run %s: %s", words[0], g_strerror(errno));
    _exit(127);
}

/* The wait is counted in slices and not by the clock, so that a racer is not taken to hang because
 * the whole machine stood still. */
static bool await_bytes(const racer *self, int64_t *patience_ns) {
    for (; *patience_ns > 0; *patience_ns -= slice_ns) {
        struct pollfd wanted = {.fd = self->child.channel, .events = POLLIN};
        if (TEMP_FAILURE_RETRY(poll(&wanted, 1, (int)(slice_ns / 1000000))) != 0) {
            return true;
        }
    }
    return false;
}

/* Leaves the line in self->reply. */
static reply_kind receive_line(racer *self, int64_t patience_ns) {
    const char *end = NULL;
    while (!(end = strchr(self->unread->str, '\n'))) {
        if (!await_bytes(self, &patience_ns)) {
            process_stop(&self->child);
            fail_at(&self->error, (location){.file = self->path}, "it gave no answer in time");
            return REPLY_SILENT;
        }
        char bytes[4096];
        ssize_t count = TEMP_FAILURE_RETRY(read(self->child.channel, bytes, sizeof bytes));
        if (count <= 0) {
            g_autofree char *cause = process_explain(process_stop(&self->child));
            fail_at(&self->error, (location){.file = self->path}, "it %s", cause);
            return REPLY_DIED;
        }
        g_string_append_len(self->unread, bytes, count);
    }
    g_string_truncate(self->reply, 0);
    g_string_append_len(self->reply, self->unread->str, end - self->unread->str);
    g_string_erase(self->unread, 0, end + 1 - self->unread->str);
    return REPLY_OK;
}

gb_status racer_start(racer *self, gb_error *error) {
    process_stop(&self->child);
    g_string_truncate(self->unread, 0);
    TRY(process_start(&self->child, become_racer, self, error));
    location where = {.file = self->path};
    if (receive_line(self, greeting_wait_ns) != REPLY_OK ||
        !g_str_has_prefix(self->reply->str, RACE_GREETING)) {
        return fail_at(error, where,
                       "not a gridbench program: it does not speak the race protocol");
    }
    const char *version = self->reply->str + strlen(RACE_GREETING);
    self->version = g_ascii_strtoull(version, NULL, 10);
    if (self->version < RACE_OLDEST_PROTOCOL || self->version > RACE_PROTOCOL) {
        return fail_at(error, where,
                       "it speaks version %s of the race protocol, and this gridbench versions %d "
                       "to %d; race two releases that are closer together",
                       version, RACE_OLDEST_PROTOCOL, RACE_PROTOCOL);
    }
    return GB_OK;
}

static reply_kind read_reply(racer *self) {
    const char *line = self->reply->str;
    if (strcmp(line, "ok") == 0 || g_str_has_prefix(line, "ok ")) {
        g_string_erase(self->reply, 0, (gssize)MIN(self->reply->len, strlen("ok ")));
        return REPLY_OK;
    }
    const char *tab = strchr(line, '\t');
    if (!g_str_has_prefix(line, "error ") || !tab) {
        fail_at(&self->error, (location){.file = self->path}, "it broke the race protocol: %s",
                line);
        return REPLY_ERROR;
    }
    char *place = NULL;
    bool bad_input = strtol(line + strlen("error "), &place, 10) == GB_BAD_INPUT;
    place += *place == ' ';
    gb_fail(&self->error, bad_input ? GB_BAD_INPUT : GB_ENVIRONMENT, "%s", tab + 1);
    g_autofree char *where = g_strndup(place, strcspn(place, "\t"));
    locate(&self->error, (location){.file = where[0] ? where : self->path});
    return REPLY_ERROR;
}

void racer_ask(racer *self, const char *request, int64_t patience_ns) {
    g_autofree char *line = g_strconcat(request, "\n", NULL);
    int64_t start = clock_ns();
    /* If it has died, the reading finds that out. */
    send(self->child.channel, line, strlen(line), MSG_NOSIGNAL);
    self->kind = receive_line(self, patience_ns);
    self->waited_ns = MIN(clock_ns() - start, patience_ns);
    if (self->kind == REPLY_OK) {
        self->kind = read_reply(self);
    }
}
