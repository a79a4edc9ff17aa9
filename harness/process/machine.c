#include "process/machine.h"

#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Empty if the file cannot be read. */
static char *text_of(const char *path) {
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

/* A group is also bound by the limits of those above it. */
static int64_t lowest_limit(const char *root, const char *mount, char *group, const char *file) {
    int64_t lowest = INT64_MAX;
    for (char *end = strchr(group, '\0'); end; end = strrchr(group, '/')) {
        *end = '\0';
        g_autofree char *path = g_build_filename(root, mount, group, file, NULL);
        g_autofree char *text = text_of(path);
        int64_t limit = strtoll(text, NULL, 10); /* 0 for "max" */
        lowest = limit > 0 ? MIN(lowest, limit) : lowest;
    }
    return lowest;
}

int64_t machine_group_limit(const char *membership, const char *root) {
    int64_t lowest = INT64_MAX;
    g_auto(GStrv) lines = g_strsplit(membership, "\n", 0);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3);
        if (g_strv_length(fields) == 3 && (!fields[1][0] || strcmp(fields[1], "memory") == 0)) {
            const char *file = fields[1][0] ? "memory.limit_in_bytes" : "memory.max";
            int64_t limit = lowest_limit(root, fields[1], fields[2], file);
            lowest = MIN(lowest, limit);
        }
    }
    return lowest;
}

int64_t machine_memory_bytes(void) {
    static int64_t bytes;
    if (!bytes) {
        g_autofree char *membership = text_of("/proc/self/cgroup");
        int64_t limit = machine_group_limit(membership, "/sys/fs/cgroup");
        bytes = MIN(limit, (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    }
    return bytes;
}

int64_t machine_memory_kills(void) {
    static const char name[] = "\noom_kill ";
    g_autofree char *text = text_of("/proc/vmstat");
    const char *line = strstr(text, name);
    return line ? strtoll(line + strlen(name), NULL, 10) : 0;
}

void machine_offer_as_victim(void) {
    FILE *file = fopen("/proc/self/oom_score_adj", "w");
    if (file) {
        fputs("1000", file);
        fclose(file);
    }
}
