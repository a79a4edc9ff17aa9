#include "process/instructions.h"

#include "base/files.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <valgrind/callgrind.h>

/* Callgrind reports only to a file, so it is told to use /proc/self/fd/N. Each process that counts
 * puts a file in memory there, and so nothing is ever left on disk. This variable holds N. */
static const char descriptor_variable[] = "GRIDBENCH_CALLGRIND_FD";

enum { SLOWDOWN = 100 };

static int report_descriptor(void) {
    static int descriptor = -2;
    if (descriptor == -2) {
        const char *text = RUNNING_ON_VALGRIND ? getenv(descriptor_variable) : NULL;
        descriptor = text ? (int)strtol(text, NULL, 10) : -1;
    }
    return descriptor;
}

bool instructions_counted(void) {
    return report_descriptor() >= 0;
}

int64_t instructions_slowdown(void) {
    return instructions_counted() ? SLOWDOWN : 1;
}

gb_status instructions_enter(const char *const *arguments, gb_error *error) {
    if (instructions_counted()) {
        return GB_OK;
    }
    if (getenv(descriptor_variable)) {
        return gb_fail(error, GB_ENVIRONMENT, "the valgrind on the PATH did not start Callgrind");
    }
    int descriptor = open("/dev/null", O_WRONLY);
    if (descriptor < 0) {
        return fail_errno(error, "/dev/null", "open it");
    }
    g_autofree char *number = g_strdup_printf("%d", descriptor);
    g_autofree char *report = g_strconcat("--callgrind-out-file=/proc/self/fd/", number, NULL);
    g_autofree char *program = program_path();
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    const char *const valgrind[] = {"valgrind",
                                    "--command-line-only=yes",
                                    "--tool=callgrind",
                                    "--quiet",
                                    "--vgdb=no",
                                    "--instr-atstart=no",
                                    "--collect-atstart=no",
                                    "--combine-dumps=yes",
                                    report,
                                    program};
    for (size_t i = 0; i < G_N_ELEMENTS(valgrind); i++) {
        g_strv_builder_add(builder, valgrind[i]);
    }
    for (size_t i = 0; arguments[i]; i++) {
        g_strv_builder_add(builder, arguments[i]);
    }
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_setenv(descriptor_variable, number, TRUE);
    g_setenv("LD_BIND_NOW", "1", TRUE); /* or the first query would pay for finding functions */
    execvp(command[0], command);
    close(descriptor);
    return gb_fail(error, GB_ENVIRONMENT,
                   "--instructions needs Valgrind; on Debian or Ubuntu: apt install valgrind");
}

void instructions_prepare(void) {
    static pid_t prepared;
    if (!instructions_counted() || prepared == getpid()) {
        return;
    }
    prepared = getpid();
    int file = memfd_create("callgrind", 0);
    if (file < 0 || dup2(file, report_descriptor()) < 0) {
        g_error("cannot make a file for Callgrind's counts");
    }
    close(file);
    CALLGRIND_START_INSTRUMENTATION;
}

void instructions_toggle(void) {
    CALLGRIND_TOGGLE_COLLECT;
}

int64_t instructions_take(void) {
    if (!instructions_counted()) {
        return -1;
    }
    CALLGRIND_DUMP_STATS;
    /* The report ends with the line "totals: N". */
    char tail[128] = {0};
    int file = report_descriptor();
    off_t start = lseek(file, 0, SEEK_END) - (off_t)(sizeof tail - 1);
    bool taken = pread(file, tail, sizeof tail - 1, MAX(start, 0)) > 0 && ftruncate(file, 0) == 0;
    const char *totals = taken ? g_strrstr(tail, "totals:") : NULL;
    if (!totals) {
        g_error("Callgrind gave no count of instructions");
    }
    return strtoll(totals + strlen("totals:"), NULL, 10);
}
