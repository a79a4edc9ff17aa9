#include "base/drafts.h"

#include <dirent.h>
#include <fcntl.h>
#include <glib.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MOST_DRAFTS = 1024 };

/* Shared by all processes of a command, so that one can clean up after another. */
static struct {
    _Atomic pid_t owners[MOST_DRAFTS]; /* 0 for a free place */
    char paths[MOST_DRAFTS][PATH_MAX];
} * drafts;

/* It makes only system calls, since it runs in signal handlers. */
static void remove_tree(int parent, const char *name) {
    int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder < 0) {
        unlinkat(parent, name, 0);
        return;
    }
    _Alignas(struct dirent64) char entries[2048];
    for (long size; (size = syscall(SYS_getdents64, folder, entries, sizeof entries)) > 0;) {
        for (long at = 0; at < size; at += ((struct dirent64 *)(entries + at))->d_reclen) {
            const char *inner = entries + at + offsetof(struct dirent64, d_name);
            if (strcmp(inner, ".") != 0 && strcmp(inner, "..") != 0) {
                remove_tree(folder, inner);
            }
        }
    }
    close(folder);
    unlinkat(parent, name, AT_REMOVEDIR);
}

static void release(size_t place) {
    drafts->paths[place][0] = '\0';
    drafts->owners[place] = 0;
}

void drafts_remove_of(pid_t owner) {
    for (size_t place = 0; drafts && place < MOST_DRAFTS; place++) {
        if (drafts->owners[place] == owner) {
            remove_tree(AT_FDCWD, drafts->paths[place]);
            release(place);
        }
    }
}

void drafts_end_by_signal(int signal_number) {
    drafts_remove_of(getpid());
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

/* Unlike SIG_IGN, a handler is not passed on to gnuplot, which would not notice a failed write. */
static void let_write_fail(int signal_number) {
    (void)signal_number;
}

void drafts_guard(void) {
    void *block =
        mmap(NULL, sizeof *drafts, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    drafts = block == MAP_FAILED ? NULL : block;
    static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGXCPU};
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        struct sigaction action;
        sigaction(endings[i], NULL, &action);
        if (action.sa_handler != SIG_IGN) {
            action.sa_handler = drafts_end_by_signal;
            sigfillset(&action.sa_mask);
            sigaction(endings[i], &action, NULL);
        }
    }
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = let_write_fail}, NULL);
}

/* No signal may come between the making of a draft and its entry in the list. */
static sigset_t hold_signals(void) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    return before;
}

void draft_add(const char *path) {
    sigset_t before = hold_signals();
    for (size_t place = 0; drafts && place < MOST_DRAFTS; place++) {
        pid_t nobody = 0;
        if (atomic_compare_exchange_strong(&drafts->owners[place], &nobody, getpid())) {
            g_strlcpy(drafts->paths[place], path, PATH_MAX);
            break;
        }
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
}

void draft_keep(const char *path) {
    pid_t owner = getpid();
    for (size_t place = 0; drafts && place < MOST_DRAFTS; place++) {
        if (drafts->owners[place] == owner && strcmp(drafts->paths[place], path) == 0) {
            release(place);
        }
    }
}

void draft_remove(const char *path) {
    remove_tree(AT_FDCWD, path);
    draft_keep(path);
}

gb_status draft_folder_create(char **path, gb_error *error) {
    g_autoptr(GError) cause = NULL;
    sigset_t before = hold_signals();
    g_autofree char *made = g_dir_make_tmp("gridbench-XXXXXX", &cause);
    *path = made ? g_canonicalize_filename(made, NULL) : NULL;
    if (*path) {
        draft_add(*path);
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    return *path ? GB_OK
                 : gb_fail(error, GB_ENVIRONMENT, "%s; name another folder in TMPDIR",
                           cause->message);
}

int draft_file_create(const char *target, char **path) {
    *path = g_strconcat(target, ".XXXXXX", NULL);
    sigset_t before = hold_signals();
    int descriptor = g_mkstemp_full(*path, O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor >= 0) {
        draft_add(*path);
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    return descriptor;
}
