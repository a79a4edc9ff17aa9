#include "process/usage.h"

#include "base/clock.h"

#include <fcntl.h>
#include <glib.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    /* A forked process maps its code and its board again as it goes. Mapped files and shared blocks
     * beyond this are a plugin's data. */
    OWN_MAPPED_BYTES = 24 << 20,
    DISTURBED_PART = 10,
    LEAST_DISTURBANCE_NS = 200000 /* less is within the error of reading several clocks */
};

/* Empty if the process has gone. */
static char *proc_text(pid_t id, const char *thread, const char *file) {
    g_autofree char *path = thread ? g_strdup_printf("/proc/%d/task/%s/%s", (int)id, thread, file)
                                   : g_strdup_printf("/proc/%d/%s", (int)id, file);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

/* That file of each of a process's threads, one after another. */
static GString *of_all_threads(pid_t id, const char *file) {
    g_autofree char *path = g_strdup_printf("/proc/%d/task", (int)id);
    g_autoptr(GDir) threads = g_dir_open(path, 0, NULL);
    GString *all = g_string_new(NULL);
    for (const char *thread; threads && (thread = g_dir_read_name(threads));) {
        g_autofree char *text = proc_text(id, thread, file);
        g_string_append(all, text);
    }
    return all;
}

void usage_each_descendant(pid_t id, void (*visit)(pid_t id, void *user), void *user) {
    g_autoptr(GString) children = of_all_threads(id, "children");
    char *rest = children->str;
    for (pid_t child; (child = (pid_t)strtol(rest, &rest, 10)) > 0;) {
        usage_each_descendant(child, visit, user);
        visit(child, user);
    }
}

/* A line of /proc/PID/status; 0 if there is none. */
static int64_t status_bytes(const char *status, const char *name) {
    const char *line = strstr(status, name);
    return line ? strtoll(line + strlen(name), NULL, 10) * 1024 : 0;
}

static int64_t mapped_bytes(const char *status) {
    return status_bytes(status, "\nRssFile:") + status_bytes(status, "\nRssShmem:");
}

int64_t usage_private_bytes(pid_t id) {
    g_autofree char *status = proc_text(id, NULL, "status");
    return status_bytes(status, "\nRssAnon:");
}

static void add_private_bytes(pid_t id, void *user) {
    family_usage *sum = user;
    sum->bytes += usage_private_bytes(id);
    sum->processes++;
}

family_usage usage_below(pid_t id) {
    family_usage sum = {0};
    usage_each_descendant(id, add_private_bytes, &sum);
    return sum;
}

int64_t usage_heap_bytes(void) {
#if __GLIBC_PREREQ(2, 33)
    struct mallinfo2 heap = mallinfo2();
    return (int64_t)(heap.uordblks + heap.hblkhd);
#else
    struct mallinfo heap = mallinfo();
    return (int64_t)(unsigned)heap.uordblks + (unsigned)heap.hblkhd;
#endif
}

memory_mark usage_mark_memory(void) {
    prctl(PR_SET_CHILD_SUBREAPER, 1); /* so that a daemon stays a descendant */
    malloc_trim(0);                   /* or a plugin could fill free room without growing */
    int peak = open("/proc/self/clear_refs", O_WRONLY | O_CLOEXEC);
    bool reset = peak >= 0 && write(peak, "5", 1) == 1;
    if (peak >= 0) {
        close(peak);
    }
    g_autofree char *status = proc_text(getpid(), NULL, "status");
    return (memory_mark){.resident_bytes = reset ? status_bytes(status, "\nVmRSS:") : 0,
                         .mapped_bytes = mapped_bytes(status)};
}

static void add_peak(pid_t id, void *user) {
    g_autofree char *status = proc_text(id, NULL, "status");
    *(int64_t *)user += status_bytes(status, "\nVmHWM:");
}

int64_t usage_memory_since(memory_mark mark) {
    g_autofree char *status = proc_text(getpid(), NULL, "status");
    int64_t ours = MIN(mapped_bytes(status) - mark.mapped_bytes, OWN_MAPPED_BYTES);
    int64_t own = status_bytes(status, "\nVmHWM:") - mark.resident_bytes - ours;

    /* The peak of a child that has ended includes what it inherited. */
    struct rusage ended;
    getrusage(RUSAGE_CHILDREN, &ended);
    int64_t others = 0;
    usage_each_descendant(getpid(), add_peak, &others);
    others = MAX(others, (int64_t)ended.ru_maxrss * 1024 - mark.resident_bytes);
    return mark.resident_bytes ? others + MAX(own, 0) : -1;
}

bool usage_has_children(void) {
    siginfo_t unused;
    return waitid(P_ALL, 0, &unused, WEXITED | WNOHANG | WNOWAIT) == 0;
}

/* Each line has the time on a core, the time in the queue for one, and a count. */
static void add_scheduling(pid_t id, void *user) {
    time_mark *mark = user;
    g_autoptr(GString) lines = of_all_threads(id, "schedstat");
    for (char *rest = lines->str; strchr(rest, ' ');) {
        mark->all_cpu_ns += strtoll(rest, &rest, 10);
        mark->all_queued_ns += strtoll(rest, &rest, 10);
        rest += strcspn(rest, "\n");
    }
}

static void read_own_clocks(time_mark *mark) {
    struct rusage own;
    struct timespec cpu;
    getrusage(RUSAGE_THREAD, &own);
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &cpu);
    mark->wall_ns = clock_ns();
    mark->own_cpu_ns = (int64_t)cpu.tv_sec * 1000000000 + cpu.tv_nsec;
    mark->sleeps = own.ru_nvcsw;
}

static void read_all_clocks(time_mark *mark) {
    add_scheduling(getpid(), mark);
    usage_each_descendant(getpid(), add_scheduling, mark);
}

time_mark usage_mark_time(bool may_wait) {
    time_mark mark = {.may_wait = may_wait};
    if (may_wait) {
        read_all_clocks(&mark);
    }
    read_own_clocks(&mark);
    return mark;
}

bool usage_was_disturbed(time_mark since) {
    time_mark now = {0};
    read_own_clocks(&now);
    int64_t wall_ns = now.wall_ns - since.wall_ns;
    int64_t lost_ns = wall_ns - (now.own_cpu_ns - since.own_cpu_ns);
    if (since.may_wait && now.sleeps != since.sleeps) {
        /* It waited of its own accord, as for a program. Time is then lost only if some thread was
         * queueing for a core while none was running. */
        read_all_clocks(&now);
        lost_ns = MIN(wall_ns - (now.all_cpu_ns - since.all_cpu_ns),
                      now.all_queued_ns - since.all_queued_ns);
    }
    return lost_ns > MAX(wall_ns / DISTURBED_PART, LEAST_DISTURBANCE_NS);
}
