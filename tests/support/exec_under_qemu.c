/* Criterion starts its own program anew for each test, and the kernel cannot run one that is for
 * another CPU. scripts/test-portability preloads this, which starts it through $EMULATOR. */
#include <errno.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MOST_ARGUMENTS = 64 };

/* This machine's own programs cannot load it. */
__attribute__((constructor)) static void keep_from_children(void) {
    unsetenv("LD_PRELOAD");
}

int execve(const char *path, char *const argv[], char *const envp[]) {
    const char *command[MOST_ARGUMENTS + 2] = {getenv("EMULATOR"), path};
    for (size_t i = 1; i < MOST_ARGUMENTS && argv[i]; i++) {
        command[i + 1] = argv[i];
    }
    syscall(SYS_execve, path, argv, envp);
    return errno == ENOEXEC ? (int)syscall(SYS_execve, command[0], command, envp) : -1;
}
