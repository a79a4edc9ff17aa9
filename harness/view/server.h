/* A web server for one user on this machine. It listens on 127.0.0.1, wants the token of its
 * address, and refuses the requests of other sites. It knows no files. */
#ifndef HARNESS_VIEW_SERVER_H
#define HARNESS_VIEW_SERVER_H

#include "base/errors.h"

#include <glib.h>

/* `argv` is the name that follows the token, and then --KEY=VALUE for each parameter. The answer to
 * the empty name is HTML. It runs in a process of its own, which ends if the browser hangs up. */
typedef GBytes *server_answer(void *user, int argc, const char **argv);

/* Prints the address, and serves until a signal ends the process. Port 0 takes a free one. */
gb_status server_run(int port, bool opens_browser, server_answer *answer, void *user,
                     gb_error *error);

#endif
