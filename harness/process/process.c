#include "process/process.h"

#include "process/reaper.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* Runs before the handlers that were inherited, which belong to the parent's files. */
static void leave_at_once(int code, void *user) {
    (void)user;
    fflush(stdout);
    _exit(code);
}

gb_status process_start(process *child, process_body *body, void *user, gb_error *error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return fail_errno(error, NULL, "connect to a worker");
    }
    fflush(NULL);
    pid_t id = reaper_fork(ends[1]);
    if (id < 0) {
        gb_status status = fail_errno(error, NULL, "start a worker");
        close(ends[0]);
        close(ends[1]);
        return status;
    }
    if (id == 0) {
        close(ends[0]);
        on_exit(leave_at_once, NULL);
        dup2(STDERR_FILENO, STDOUT_FILENO);
        body(user, ends[1]);
        leave_at_once(0, NULL);
    }
    close(ends[1]);
    *child = (process){.id = id, .channel = ends[0]};
    return GB_OK;
}

int process_stop(process *child) {
    int wait_status = 0;
    if (child->id) {
        wait_status = reaper_stop(child->id);
        close(child->channel);
        child->id = 0;
    }
    return wait_status;
}

char *process_explain(int wait_status) {
    if (WIFEXITED(wait_status)) {
        return g_strdup_printf("exited with status %d", WEXITSTATUS(wait_status));
    }
    int number = WTERMSIG(wait_status);
    return g_strdup_printf("was ended by signal %d (%s)", number, strsignal(number));
}

static bool send_all(int channel, const char *bytes, size_t size) {
    while (size > 0) {
        ssize_t sent = TEMP_FAILURE_RETRY(send(channel, bytes, size, MSG_NOSIGNAL));
        if (sent <= 0) {
            return false;
        }
        bytes += sent;
        size -= (size_t)sent;
    }
    return true;
}

static bool receive_all(int channel, char *bytes, size_t size) {
    while (size > 0) {
        ssize_t received = TEMP_FAILURE_RETRY(recv(channel, bytes, size, MSG_WAITALL));
        if (received <= 0) {
            return false;
        }
        bytes += received;
        size -= (size_t)received;
    }
    return true;
}

bool message_send(int channel, const void *bytes, size_t size) {
    uint32_t length = (uint32_t)size;
    return length == size && send_all(channel, (const char *)&length, sizeof length) &&
           send_all(channel, bytes, size);
}

bool message_receive(int channel, GByteArray *bytes) {
    uint32_t length = 0;
    if (!receive_all(channel, (char *)&length, sizeof length)) {
        return false;
    }
    g_byte_array_set_size(bytes, length);
    return receive_all(channel, (char *)bytes->data, length);
}

void *shared_create(size_t size) {
    void *block = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED) {
        g_error("cannot map %zu bytes: %s", size, g_strerror(errno));
    }
    return block;
}

void shared_destroy(void *block, size_t size) {
    munmap(block, size);
}
