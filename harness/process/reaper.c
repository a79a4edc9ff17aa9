#include "process/reaper.h"

#include "base/drafts.h"
#include "process/usage.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* Not one that terminals or batch systems send to a whole job. */
#define STOP_SIGNAL SIGRTMIN

static void die_with_parent(pid_t parent, int signal_number) {
    prctl(PR_SET_PDEATHSIG, signal_number);
    if (getppid() != parent) {
        _exit(1);
    }
}

/* Collects one process that has ended. Returns what waitpid does. */
static pid_t reap(pid_t child, int *child_status, int options) {
    int status = 0;
    pid_t ended = waitpid(-1, &status, options);
    if (ended > 0) {
        drafts_remove_of(ended);
    }
    *child_status = ended == child ? status : *child_status;
    return ended;
}

static void kill_process(pid_t id, void *user) {
    (void)user;
    kill(id, SIGKILL);
}

static void end_descendants(pid_t child, int *child_status) {
    do {
        usage_each_descendant(getpid(), kill_process, NULL);
    } while (reap(child, child_status, 0) > 0);
}

static void end_all(void) {
    int unused = 0;
    end_descendants(0, &unused);
}

void reaper_stand_in(void) {
    static bool arranged;
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    arranged = arranged || atexit(end_all) == 0;
}

static _Noreturn void end_like(int status) {
    if (WIFSIGNALED(status)) {
        sigset_t only;
        sigemptyset(&only);
        sigaddset(&only, WTERMSIG(status));
        signal(WTERMSIG(status), SIG_DFL);
        sigprocmask(SIG_UNBLOCK, &only, NULL);
        raise(WTERMSIG(status));
    }
    _exit(WEXITSTATUS(status));
}

static _Noreturn void keep(pid_t child) {
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, STOP_SIGNAL);
    int status = -1;
    while (status == -1 && sigwaitinfo(&awaited, NULL) != STOP_SIGNAL) {
        while (reap(child, &status, WNOHANG) > 0) {
        }
    }
    if (status == -1) {
        kill(child, SIGKILL);
    }
    end_descendants(child, &status);
    end_like(status);
}

pid_t reaper_fork(int child_end) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    pid_t parent = getpid();
    pid_t id = fork();
    if (id == 0) {
        die_with_parent(parent, STOP_SIGNAL);
        prctl(PR_SET_CHILD_SUBREAPER, 1);
        /* A search that crashes on every query would fill the disk with core files. */
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        pid_t reaper = getpid();
        pid_t child = fork();
        if (child < 0) {
            end_like(SIGKILL); /* as if the kernel had done it, which is no fault of the child's */
        } else if (child > 0) {
            close(child_end);
            keep(child);
        }
        die_with_parent(reaper, SIGKILL);
        signal(SIGINT, SIG_IGN);
        signal(SIGTERM, SIG_IGN);
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    return id;
}

int reaper_stop(pid_t reaper) {
    int status = 0;
    kill(reaper, STOP_SIGNAL);
    kill(reaper, SIGCONT);
    TEMP_FAILURE_RETRY(waitpid(reaper, &status, 0));
    return status;
}
