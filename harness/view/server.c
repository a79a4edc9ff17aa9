#include "view/server.h"

#include "base/drafts.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <microhttpd.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_CONNECTIONS = 32, IDLE_SECONDS = 30 };

typedef struct server {
    char *hosts[3]; /* its two names with the port, and NULL */
    char *root;     /* /TOKEN/ */
    server_answer *answer;
    void *user;
    int peer;
} server;

static enum MHD_Result respond(struct MHD_Connection *connection, unsigned status, const char *type,
                               const void *bytes, size_t size) {
    const char *const headers[][2] = {{"Content-Type", type},
                                      {"Connection", "close"},
                                      {"Cache-Control", "no-store"},
                                      {"Referrer-Policy", "no-referrer"},
                                      {"X-Content-Type-Options", "nosniff"},
                                      {"X-Frame-Options", "DENY"}};
    struct MHD_Response *response =
        MHD_create_response_from_buffer(size, (void *)bytes, MHD_RESPMEM_MUST_COPY);
    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++) {
        MHD_add_response_header(response, headers[i][0], headers[i][1]);
    }
    enum MHD_Result queued = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return queued;
}

/* The token is compared by its hash, so that the time taken tells nothing of it. */
static bool is_allowed(const server *self, struct MHD_Connection *connection, const char *path) {
    const char *host = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Host");
    const char *origin = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Origin");
    g_autofree char *own_origin = g_strconcat("http://", host, NULL);
    g_autofree char *first = g_strndup(path, strlen(self->root));
    g_autofree char *given = g_compute_checksum_for_string(G_CHECKSUM_SHA256, first, -1);
    g_autofree char *wanted = g_compute_checksum_for_string(G_CHECKSUM_SHA256, self->root, -1);
    return host && g_strv_contains((const char *const *)self->hosts, host) &&
           (!origin || g_str_equal(origin, own_origin)) && g_str_equal(given, wanted);
}

static enum MHD_Result add_parameter(void *argv, enum MHD_ValueKind kind, const char *key,
                                     const char *value) {
    (void)kind;
    g_ptr_array_add(argv, g_strconcat("--", key, value && value[0] ? "=" : NULL, value, NULL));
    return MHD_YES;
}

/* The request is whole, so the socket stirs again only when the browser has lost interest. */
static void end_on_hangup(int peer, bool ends) {
    fcntl(peer, F_SETOWN, getpid());
    fcntl(peer, F_SETSIG, SIGTERM);
    fcntl(peer, F_SETFL, ends ? O_NONBLOCK | O_ASYNC : O_NONBLOCK);
}

static enum MHD_Result handle(void *user, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *upload,
                              size_t *upload_size, // NOLINT(readability-non-const-parameter)
                              void **state) {
    (void)version, (void)upload, (void)upload_size, (void)state;
    const server *self = user;
    if (!g_str_equal(method, "GET") || !is_allowed(self, connection, path)) {
        const char *text = "Open the address that 'gridbench view' printed.\n";
        return respond(connection, MHD_HTTP_FORBIDDEN, "text/plain", text, strlen(text));
    }
    const char *name = path + strlen(self->root);
    g_autoptr(GPtrArray) argv = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(argv, g_strdup(name));
    MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, add_parameter, argv);
    g_ptr_array_add(argv, NULL);
    end_on_hangup(self->peer, true);
    g_autoptr(GBytes) body =
        self->answer(self->user, (int)argv->len - 1, (const char **)argv->pdata);
    end_on_hangup(self->peer, false);
    return respond(connection, MHD_HTTP_OK,
                   name[0] ? "application/octet-stream" : "text/html; charset=utf-8",
                   g_bytes_get_data(body, NULL), g_bytes_get_size(body));
}

/* With a process for each connection, a long replay holds up nothing else, and no thread is in the
 * way when a trial forks. */
static void serve_connection(server *self, const struct sockaddr_in *from) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    struct MHD_Daemon *daemon =
        MHD_start_daemon(MHD_USE_NO_LISTEN_SOCKET, 0, NULL, NULL, handle, self,
                         MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_END);
    if (daemon && MHD_add_connection(daemon, self->peer, (const struct sockaddr *)from,
                                     sizeof *from) == MHD_YES) {
        while (MHD_get_daemon_info(daemon, MHD_DAEMON_INFO_CURRENT_CONNECTIONS)->num_connections &&
               MHD_run_wait(daemon, -1) == MHD_YES) {
        }
    }
    _exit(0);
}

static gb_status accept_connections(server *self, int listener, gb_error *error) {
    for (int running = 0;;) {
        struct sockaddr_in from;
        self->peer = accept4(listener, &from, &(socklen_t){sizeof from}, SOCK_CLOEXEC);
        if (self->peer < 0 && errno != EINTR && errno != ECONNABORTED) {
            return fail_errno(error, self->hosts[0], "accept a connection");
        }
        pid_t child = self->peer < 0 ? -1 : fork();
        if (child == 0) {
            close(listener);
            serve_connection(self, &from);
        }
        close(self->peer);
        running += child > 0;
        while (waitpid(-1, NULL, running < MOST_CONNECTIONS ? WNOHANG : 0) > 0) {
            running--;
        }
    }
}

/* Every user can read a command's arguments, so the token goes by a private page that redirects. */
static gb_status open_browser(const char *address, char **folder, gb_error *error) {
    TRY(draft_folder_create(folder, error));
    g_autofree char *path = g_build_filename(*folder, "view.html", NULL);
    g_autofree char *page =
        g_strdup_printf("<!doctype html>\n<meta http-equiv=\"refresh\" content=\"0; url=%s\">\n"
                        "<title>gridbench</title>\n<a href=\"%s\">Open the results</a>\n",
                        address, address);
    g_autoptr(GError) cause = NULL;
    if (!g_file_set_contents_full(path, page, -1, G_FILE_SET_CONTENTS_NONE, 0600, &cause) ||
        !g_spawn_async(NULL, (char *[]){"xdg-open", path, NULL}, NULL,
                       G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL,
                       &cause)) {
        return gb_fail(error, GB_ENVIRONMENT, "%s", cause->message);
    }
    return GB_OK;
}

gb_status server_run(int port, bool opens_browser, server_answer *answer, void *user,
                     gb_error *error) {
    struct sockaddr_in place = {.sin_family = AF_INET,
                                .sin_port = htons((uint16_t)port),
                                .sin_addr = {htonl(INADDR_LOOPBACK)}};
    uint64_t token[2];
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(listener, &place, sizeof place) != 0 || listen(listener, MOST_CONNECTIONS) != 0 ||
        getsockname(listener, &place, &(socklen_t){sizeof place}) != 0 ||
        getrandom(token, sizeof token, 0) != sizeof token) {
        return gb_fail(error, GB_ENVIRONMENT, "cannot listen on port %d: %s; try another --port",
                       port, g_strerror(errno));
    }
    g_autofree char *by_number = g_strdup_printf("127.0.0.1:%d", ntohs(place.sin_port));
    g_autofree char *by_name = g_strdup_printf("localhost:%d", ntohs(place.sin_port));
    g_autofree char *root = g_strdup_printf(
        "/%016" G_GINT64_MODIFIER "x%016" G_GINT64_MODIFIER "x/", token[0], token[1]);
    g_autofree char *address = g_strconcat("http://", by_number, root, NULL);
    puts(address);
    fflush(stdout);
    fputs("Open this address in a browser. Ctrl-C stops the server.\n", stderr);
    /* Without a display, xdg-open would start a text browser in this terminal. */
    bool has_display = g_getenv("DISPLAY") || g_getenv("WAYLAND_DISPLAY");
    g_autofree char *folder = NULL;
    gb_error cause = {0};
    if (opens_browser && has_display && open_browser(address, &folder, &cause) != GB_OK) {
        warning("cannot start a browser, so open the address yourself: %s", cause.message);
    }
    server self = {{by_number, by_name}, root, answer, user, -1};
    gb_status status = accept_connections(&self, listener, error);
    if (folder) {
        draft_remove(folder);
    }
    return status;
}
