#include "process/watchdog.h"

#include "base/clock.h"
#include "process/machine.h"
#include "process/usage.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LOOK_EVERY_MS = 50 };

/* Counts how often this process has been continued after a stop. */
static volatile sig_atomic_t continuations;

static void on_continue(int signal_number) {
    (void)signal_number;
    continuations++;
}

/* A process waits for one child at a time, so all its children share one place for last words. */
static fault *from_children, *to_parent;

_Noreturn void watchdog_give_up(const char *reason) {
    if (to_parent) {
        g_strlcpy(to_parent->reason, reason, sizeof to_parent->reason);
    } else {
        fprintf(stderr, "gridbench: it %s\n", reason);
    }
    fflush(stdout);
    _exit(GB_FINDING);
}

static void enter_child(void *user, int channel) {
    const watchdog *self = user;
    to_parent = g_steal_pointer(&from_children);
    machine_offer_as_victim();
    self->body(self->body_user, channel);
}

gb_status watchdog_start(watchdog *self, process_body *body, void *user, gb_error *error) {
    sigaction(SIGCONT, &(struct sigaction){.sa_handler = on_continue, .sa_flags = SA_RESTART},
              NULL);
    from_children = from_children ? from_children : shared_create(sizeof *from_children);
    self->body = body;
    self->body_user = user;
    self->inherited_bytes = usage_private_bytes(getpid());
    self->memory_kills = machine_memory_kills();
    self->next_look = clock_ns() + (int64_t)LOOK_EVERY_MS * 1000000;
    return process_start(&self->child, enter_child, self, error);
}

int watchdog_stops(void) {
    return continuations;
}

static bool misbehaves(watchdog *self, fault *found) {
    if (self->ends_after_stop && continuations != self->stops_before) {
        *found = (fault){.outcome = GB_CRASHED, .from_outside = true, .reason = "was suspended"};
        return true;
    }
    int64_t now = clock_ns();
    if (now < self->next_look) {
        return false;
    }
    self->next_look = now + (int64_t)LOOK_EVERY_MS * 1000000;
    int64_t kill_at = *self->kill_at;
    if (kill_at && now > kill_at) {
        *found = (fault){.outcome = GB_TIME_LIMIT,
                         .reason = "did not stop at its time limit and was killed"};
        return true;
    }
    family_usage family = usage_below(self->child.id);
    int64_t grown = family.bytes - self->inherited_bytes;
    if (family.processes > 1) {
        self->family_bytes = MAX(self->family_bytes, grown);
    }
    if (grown > self->allowed_bytes) {
        *found = (fault){.outcome = GB_MEMORY_LIMIT,
                         .reason = "went over its memory limit and was killed"};
        return true;
    }
    return false;
}

static fault cause_of_death(const watchdog *self, int wait_status) {
    bool killed = WIFSIGNALED(wait_status) && WTERMSIG(wait_status) == SIGKILL;
    if (killed && machine_memory_kills() > self->memory_kills) {
        return (fault){.outcome = GB_MEMORY_LIMIT,
                       .from_outside = true,
                       .reason = "was killed by the kernel for lack of memory"};
    }
    fault found = {.outcome = GB_CRASHED, .from_outside = killed};
    g_autofree char *reason = process_explain(wait_status);
    g_strlcpy(found.reason, from_children->reason[0] ? from_children->reason : reason,
              sizeof found.reason);
    from_children->reason[0] = '\0';
    return found;
}

bool watchdog_receive(watchdog *self, GByteArray *message, fault *found) {
    struct pollfd channel = {.fd = self->child.channel, .events = POLLIN};
    for (bool waited = false;; waited = true) {
        if (misbehaves(self, found)) {
            process_stop(&self->child);
            from_children->reason[0] = '\0';
            return false;
        }
        if (waited && self->while_waiting) {
            self->while_waiting(self->user);
        }
        if (poll(&channel, 1, LOOK_EVERY_MS) > 0) {
            break;
        }
    }
    if (message_receive(channel.fd, message)) {
        return true;
    }
    *found = cause_of_death(self, process_stop(&self->child));
    return false;
}
