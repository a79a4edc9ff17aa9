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
                                    "--compress-strings=no",
                                    "--separate-recs=1",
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

static char *last_reports[COUNTED_WORK_COUNT];
static GTree *profile; /* from a function's name to its int64_t */

int64_t instructions_take(counted_work work) {
    if (!instructions_counted()) {
        return -1;
    }
    CALLGRIND_DUMP_STATS;
    int file = report_descriptor();
    size_t size = (size_t)MAX(lseek(file, 0, SEEK_END), 0);
    g_free(last_reports[work]);
    char *report = last_reports[work] = g_malloc0(size + 1);
    bool taken = pread(file, report, size, 0) > 0 && ftruncate(file, 0) == 0;
    /* The report ends with the line "totals: N". */
    const char *totals = taken ? g_strrstr(report, "totals:") : NULL;
    if (!totals) {
        g_error("Callgrind gave no count of instructions");
    }
    return strtoll(totals + strlen("totals:"), NULL, 10);
}

/* Without the ending of a compiler's clone, such as .part.0, which comes and goes with any edit. */
static int64_t *count_of(const char *function) {
    g_autofree char *name =
        g_strndup(function, strchr(function, '(') ? strlen(function) : strcspn(function, "."));
    int64_t *count = g_tree_lookup(profile, name);
    if (!count) {
        count = g_new0(int64_t, 1);
        g_tree_insert(profile, g_steal_pointer(&name), count);
    }
    return count;
}

static int compare_names(const void *first, const void *second, void *unused) {
    (void)unused;
    return strcmp(first, second);
}

/* After "fn=NAME", a line "POSITION COUNT" holds instructions of that function itself, unless it
 * follows "calls=": it then holds those of a function that it called. */
void instructions_keep(counted_work work) {
    if (!last_reports[work]) {
        return;
    }
    profile = profile ? profile : g_tree_new_full(compare_names, NULL, g_free, g_free);
    g_autofree char *report = g_strdup(last_reports[work]);
    int64_t *count = NULL;
    bool is_call = false;
    for (char *rest = report, *line; (line = strsep(&rest, "\n"));) {
        const char *cost = line[0] && strchr("0123456789+-*", line[0]) ? strchr(line, ' ') : NULL;
        if (g_str_has_prefix(line, "fn=")) {
            count = count_of(line + strlen("fn="));
        } else if (cost && count && !is_call) {
            *count += strtoll(cost, NULL, 10);
        }
        is_call = g_str_has_prefix(line, "calls=");
    }
}

void instructions_profile(function_visitor *visit, void *user) {
    for (GTreeNode *node = profile ? g_tree_node_first(profile) : NULL; node;
         node = g_tree_node_next(node)) {
        const int64_t *count = g_tree_node_value(node);
        if (*count > 0) {
            visit(user, g_tree_node_key(node), *count);
        }
    }
}

void instructions_clear_profile(void) {
    g_clear_pointer(&profile, g_tree_unref);
}
