#include "store/lock.h"

#include "base/inputs.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool has_name(int descriptor, const char *path) {
    struct stat opened;
    struct stat named;
    return fstat(descriptor, &opened) == 0 && stat(path, &named) == 0 &&
           opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

gb_status open_locked(const char *path, const char *target, lock_owner owner, int *descriptor,
                      gb_error *error) {
    TRY(output_check(target, error));
    TRY(output_check(path, error));
    int opened = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (opened < 0) {
        return fail_errno(error, target, "write it");
    }
    struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    /* Any other failure means a file system without locks, on which a run must still work. */
    bool taken = fcntl(opened, owner == LOCK_OF_PROCESS ? F_SETLK : F_OFD_SETLK, &lock) != 0 &&
                 (errno == EAGAIN || errno == EACCES);
    /* The last holder may have renamed or removed the file just before it let go. */
    if (taken || !has_name(opened, path)) {
        close(opened);
        return fail_at(
            error, (location){.file = target},
            "another gridbench is writing this file; wait for it, or choose another name");
    }
    *descriptor = opened;
    return GB_OK;
}

void sync_folder_of(const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor >= 0) {
        fsync(descriptor);
        close(descriptor);
    }
}
