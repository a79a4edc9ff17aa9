#include "plugins/scratch.h"

#include <fcntl.h>
#include <ftw.h>
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define PREFIX "gridbench-scratch-"

static int remove_entry(const char *path, const struct stat *facts, int type, struct FTW *place) {
    (void)facts;
    (void)type;
    (void)place;
    remove(path);
    return 0;
}

void remove_tree(const char *path) {
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

static int open_folder(const char *path) {
    return open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

static void sweep(void) {
    g_autoptr(GDir) listing = g_dir_open(g_get_tmp_dir(), 0, NULL);
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(g_get_tmp_dir(), name, NULL);
        int lock = g_str_has_prefix(name, PREFIX) ? open_folder(path) : -1;
        if (lock < 0) {
            continue;
        }
        struct stat facts;
        if (fstat(lock, &facts) == 0 && facts.st_uid == geteuid() &&
            flock(lock, LOCK_EX | LOCK_NB) == 0) {
            remove_tree(path);
        }
        close(lock);
    }
}

void scratch_sweep_at_exit(void) {
    static bool arranged;
    arranged = arranged || atexit(sweep) == 0;
}

gb_status scratch_create(scratch *folder, gb_error *error) {
    sweep();
    /* Another process may sweep the folder away before it is locked. */
    for (;;) {
        g_autoptr(GError) cause = NULL;
        g_autofree char *path = g_dir_make_tmp(PREFIX "XXXXXX", &cause);
        if (!path) {
            return gb_fail(error, GB_ENVIRONMENT, "%s; name another folder in TMPDIR",
                           cause->message);
        }
        int lock = open_folder(path);
        TEMP_FAILURE_RETRY(flock(lock, LOCK_EX));
        if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
            *folder = (scratch){g_canonicalize_filename(path, NULL), lock};
            return GB_OK;
        }
        close(lock);
    }
}

void scratch_remove(scratch *folder) {
    if (folder->path) {
        remove_tree(folder->path);
        close(folder->lock);
        g_clear_pointer(&folder->path, g_free);
    }
}
