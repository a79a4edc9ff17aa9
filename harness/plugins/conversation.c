#include "plugins/conversation.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/text.h"
#include "process/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    QUOTED_BYTES = 100,
    SHORT_REPLY_BYTES = 1 << 20,
    CHUNK_BYTES = 1 << 16,
    SHOWN_LOG_BYTES = 256 << 10, /* in a program's life */
    FLOOD_BYTES = 16 << 20,      /* of log, for one request */
    LOOK_EVERY_MS = 200,
    PARTING_MS = 1000
};

typedef struct stream {
    int file;      /* -1 once it has ended */
    GString *line; /* as far as it has come */
} stream;

struct conversation {
    const char *name;
    pid_t id; /* 0 once it has been reaped */
    int wait_status;
    int input;
    stream output, errors;
    size_t longest_reply;

    GString *reply;
    size_t replies; /* to the request at hand */
    int64_t requests;
    round_trip trip;
    int schedules[2]; /* Linux's figures for the program's main thread, and for ours; or -1 */

    GString *unshown; /* log waits here, so that a flood never reaches the terminal */
    size_t shown_bytes, logged_bytes;
    char last_words[QUOTED_BYTES + 2];
};

/* The start of a text, made fit for a message. */
static char *excerpt(const char *text) {
    size_t length = strnlen(text, QUOTED_BYTES + 1);
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)MIN(length, QUOTED_BYTES));
    for (char *at = valid; *at; at++) {
        *at = g_ascii_iscntrl(*at) ? ' ' : *at;
    }
    return g_strconcat(g_strchomp(valid), length > QUOTED_BYTES ? "..." : "", NULL);
}

static void log_line(conversation *self, const GString *line) {
    self->logged_bytes += line->len + 1;
    if (line->str[strspn(line->str, " \t\r")]) {
        g_strlcpy(self->last_words, line->str, sizeof self->last_words);
    }
    size_t kept = self->shown_bytes + self->unshown->len;
    if (!self->name || kept >= SHOWN_LOG_BYTES) {
        return;
    }
    int length = (int)MIN(line->len, SHOWN_LOG_BYTES - kept);
    g_string_append_printf(self->unshown, "%s: %.*s\n", self->name, length, line->str);
    if (self->shown_bytes + self->unshown->len >= SHOWN_LOG_BYTES) {
        g_string_append_printf(self->unshown, "%s: the rest of its log is left out\n", self->name);
    }
}

static void show_log(conversation *self) {
    fwrite(self->unshown->str, 1, self->unshown->len, stderr);
    self->shown_bytes += self->unshown->len;
    g_string_truncate(self->unshown, 0);
}

static void end_line(conversation *self, stream *from) {
    g_string_erase(from->line, 0, (gssize)text_mark_length(from->line->str, from->line->len));
    if (from == &self->output && from->line->str[0] == '{') {
        GString *spare = self->reply;
        self->reply = from->line;
        from->line = spare;
        self->replies++;
    } else {
        log_line(self, from->line);
    }
    g_string_truncate(from->line, 0);
}

static void read_from(conversation *self, stream *from) {
    char chunk[CHUNK_BYTES];
    ssize_t count = TEMP_FAILURE_RETRY(read(from->file, chunk, sizeof chunk));
    if (count <= 0) {
        close(from->file);
        from->file = -1;
        if (from->line->len > 0) {
            end_line(self, from);
        }
        return;
    }
    for (const char *at = chunk, *end = chunk + count; at < end;) {
        const char *newline = memchr(at, '\n', (size_t)(end - at));
        g_string_append_len(from->line, at, (newline ? newline : end) - at);
        if (newline) {
            end_line(self, from);
        }
        at = newline ? newline + 1 : end;
    }
}

/* Takes in what the program writes within this time. With `for_room`, room in its input ends the
 * wait too. False if nothing happened. */
static bool listen_for(conversation *self, int milliseconds, bool for_room) {
    struct pollfd files[] = {{.fd = self->errors.file, .events = POLLIN},
                             {.fd = self->output.file, .events = POLLIN},
                             {.fd = self->input, .events = POLLOUT}};
    if (poll(files, for_room ? 3 : 2, milliseconds) <= 0) {
        return false;
    }
    if (files[0].revents) {
        read_from(self, &self->errors);
    }
    if (files[1].revents) {
        read_from(self, &self->output);
    }
    return true;
}

static bool has_ended(conversation *self) {
    if (self->id && waitpid(self->id, &self->wait_status, WNOHANG) != 0) {
        self->id = 0;
    }
    return !self->id;
}

/* Hears the program out, for as long as it may take to end. */
static bool await_end(conversation *self) {
    int64_t until = clock_ns() + (int64_t)PARTING_MS * 1000000;
    bool ended = false;
    for (bool heard = true; (heard || !ended) && clock_ns() < until;) {
        ended = has_ended(self);
        heard = listen_for(self, ended ? 0 : 1, false);
    }
    show_log(self);
    return ended;
}

static void kill_program(conversation *self) {
    if (self->id) {
        kill(self->id, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(self->id, NULL, 0));
        self->id = 0;
    }
}

static gb_status fail_silence(conversation *self, gb_error *error) {
    g_autofree char *how = await_end(self) ? process_explain(self->wait_status)
                                           : g_strdup("closed its input or output");
    g_autofree char *words = excerpt(self->last_words);
    return *words ? gb_fail(error, GB_ENVIRONMENT, "%s after '%s'", how, words)
                  : gb_fail(error, GB_ENVIRONMENT, "%s without a reply", how);
}

static gb_status check_flood(conversation *self, gb_error *error) {
    const GString *line = self->output.line;
    bool in_reply = line->str[0] == '{';
    size_t log = self->logged_bytes + self->errors.line->len + (in_reply ? 0 : line->len);
    if (log <= FLOOD_BYTES && (!in_reply || line->len <= self->longest_reply)) {
        return GB_OK;
    }
    line = self->errors.line->len > line->len ? self->errors.line : line;
    g_autofree char *sample = excerpt(line->len > CHUNK_BYTES ? line->str : self->last_words);
    g_string_truncate(self->unshown, 0);
    return gb_fail(error, GB_ENVIRONMENT, "flooded its output with '%s'", sample);
}

/* Writing never blocks, since the program may be waiting to be read. */
static gb_status exchange(conversation *self, const char *request, size_t left, gb_error *error) {
    while (left > 0 || self->replies == 0) {
        ssize_t sent = left > 0 ? write(self->input, request, left) : 0;
        if ((sent < 0 && errno != EAGAIN && errno != EINTR) || self->output.file < 0) {
            return fail_silence(self, error);
        }
        request += MAX(sent, 0);
        left -= (size_t)MAX(sent, 0);
        if (!listen_for(self, LOOK_EVERY_MS, left > 0)) {
            show_log(self);
            /* Its output stays open for as long as a child of its own has it. */
            if (has_ended(self) && !listen_for(self, 0, false)) {
                return fail_silence(self, error);
            }
        }
        TRY(check_flood(self, error));
    }
    return GB_OK;
}

gb_status conversation_reject(const conversation *self, const char *flaw, gb_error *error) {
    g_autofree char *reply = excerpt(self->reply->str);
    return gb_fail(error, GB_ENVIRONMENT, "gave a reply %s: %s", flaw, reply);
}

/* Whether the program has yet to read any of a request of this size. */
static bool is_unread(const conversation *self, size_t request_bytes) {
    int unread = 0;
    return ioctl(self->input, FIONREAD, &unread) == 0 && (size_t)unread == request_bytes;
}

static gb_status parse_reply(const conversation *self, size_t request_bytes, json_t **reply,
                             gb_error *error) {
    if (self->replies > 1 || is_unread(self, request_bytes)) {
        return conversation_reject(self, "that nothing asked for", error);
    }
    json_error_t cause;
    g_autoptr(json_t) parsed = json_loadb(self->reply->str, self->reply->len, 0, &cause);
    if (!parsed) {
        g_autofree char *detail = excerpt(cause.text);
        g_autofree char *flaw = g_strdup_printf("that is not JSON (%s)", detail);
        return conversation_reject(self, flaw, error);
    }
    const json_t *answered = json_object_get(parsed, "request");
    if (json_is_number(answered) && json_number_value(answered) != (double)self->requests) {
        return conversation_reject(self, "to an earlier request", error);
    }
    const json_t *why = json_object_get(parsed, "error");
    if (why && !json_is_null(why)) {
        const char *text = json_is_string(why) ? json_string_value(why) : self->reply->str;
        g_autofree char *line = g_strdelimit(g_strdup(text), "\r\n", ' ');
        return gb_fail(error, GB_BAD_INPUT, "reported: %s", line);
    }
    *reply = g_steal_pointer(&parsed);
    return GB_OK;
}

static int append_text(const char *text, size_t size, void *line) {
    g_string_append_len(line, text, (gssize)size);
    return 0;
}

json_t *conversation_request(conversation *self, const char *op) {
    return json_pack("{ss sI}", "op", op, "request", (json_int_t)++self->requests);
}

/* How long the two sides have been ready to run while other work had the cores. */
static int64_t queued_ns(const conversation *self) {
    int64_t total = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(self->schedules); i++) {
        char text[80] = "";
        const char *second =
            pread(self->schedules[i], text, sizeof text - 1, 0) > 0 ? strchr(text, ' ') : NULL;
        total += second ? g_ascii_strtoll(second, NULL, 10) : 0;
    }
    return total;
}

gb_status conversation_ask(conversation *self, const json_t *request, json_t **reply,
                           gb_error *error) {
    g_autoptr(GString) line = g_string_sized_new(128);
    if (json_dump_callback(request, append_text, line, 0) != 0) {
        return gb_fail(error, GB_ENVIRONMENT,
                       "cannot be sent a path or an option that is not UTF-8");
    }
    g_string_append_c(line, '\n');
    self->replies = self->logged_bytes = 0;
    self->last_words[0] = '\0';
    /* A late second reply would be taken for the answer to this request. */
    listen_for(self, 0, false);
    gb_status status = GB_OK;
    if (self->replies > 0) {
        self->replies++;
    } else {
        int64_t queued_before = queued_ns(self);
        int64_t start = clock_ns();
        status = exchange(self, line->str, line->len, error);
        self->trip.time_ns = clock_ns() - start;
        self->trip.queued_ns = MAX(queued_ns(self) - queued_before, 0);
        self->trip.reply_bytes = self->reply->len;
    }
    if (status == GB_OK) {
        status = parse_reply(self, line->len, reply, error);
    }
    if (status == GB_BAD_INPUT) {
        listen_for(self, 0, false);
    }
    show_log(self);
    if (status == GB_ENVIRONMENT) {
        kill_program(self);
    }
    return status;
}

round_trip conversation_round_trip(const conversation *self) {
    return self->trip;
}

void conversation_allow(conversation *self, size_t more_reply_bytes) {
    self->longest_reply = SHORT_REPLY_BYTES + more_reply_bytes;
}

/* Ctrl-C stays ignored: it is for gridbench to act on. */
static void become_program(void *user) {
    (void)user;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGTERM, SIG_DFL);
    signal(SIGPIPE, SIG_DFL);
}

/* Ours, in which Node.js also finds require("gridbench"). */
static GStrv program_environment(void) {
    g_autofree char *modules = shipped_path(SHIPPED_DATA, "scripts/javascript");
    g_autofree char *folders = g_strjoin(":", modules, g_getenv("NODE_PATH"), NULL);
    return g_environ_setenv(g_get_environ(), "NODE_PATH", folders, TRUE);
}

gb_status conversation_start(const char *name, const char *const *command, const char *folder,
                             conversation **started, gb_error *error) {
    signal(SIGPIPE, SIG_IGN);
    conversation self = {.name = name, .longest_reply = SHORT_REPLY_BYTES};
    g_autoptr(GError) cause = NULL;
    g_auto(GStrv) environment = program_environment();
    if (!g_spawn_async_with_pipes(folder, (char **)command, environment,
                                  G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, become_program,
                                  NULL, &self.id, &self.input, &self.output.file, &self.errors.file,
                                  &cause)) {
        return gb_fail(error, GB_ENVIRONMENT, "could not be started: %s", cause->message);
    }
    fcntl(self.input, F_SETFL, O_NONBLOCK);
    g_autofree char *schedule = g_strdup_printf("/proc/%d/schedstat", self.id);
    self.schedules[0] = open(schedule, O_RDONLY | O_CLOEXEC);
    self.schedules[1] = open("/proc/thread-self/schedstat", O_RDONLY | O_CLOEXEC);
    self.output.line = g_string_new(NULL);
    self.errors.line = g_string_new(NULL);
    self.reply = g_string_new(NULL);
    self.unshown = g_string_new(NULL);
    *started = g_memdup2(&self, sizeof self);
    return GB_OK;
}

static void close_stream(const stream *open) {
    if (open->file >= 0) {
        close(open->file);
    }
    g_string_free(open->line, TRUE);
}

void conversation_end(conversation *self) {
    if (!self) {
        return;
    }
    close(self->input);
    if (self->id) {
        await_end(self);
        kill_program(self);
    }
    close(self->schedules[0]);
    close(self->schedules[1]);
    close_stream(&self->output);
    close_stream(&self->errors);
    g_string_free(self->reply, TRUE);
    g_string_free(self->unshown, TRUE);
    g_free(self);
}
