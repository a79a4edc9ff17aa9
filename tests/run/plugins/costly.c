/* Searches with costs that no counter shows. Each finds only the path of a start that is its goal.
 */
#define _GNU_SOURCE 1 /* NOLINT(clang-diagnostic-reserved-macro-identifier) */
#include <gridbench/gridbench.h>

#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <threads.h>
#include <time.h>
#include <unistd.h>

static const gb_option options[] = {
    {"kib", GB_OPTION_INTEGER, "what it takes with malloc", "0", 0, 0, NULL, false},
    {"habit", GB_OPTION_CHOICE, "what else it does", "none", 0, 0, "none|frees|daemon|rival|sleeps",
     false},
    {0}};

static char *volatile table;

static bool has_habit(const gb_setup *setup, const char *habit) {
    return strcmp(gb_config_text(setup->config, "habit"), habit) == 0;
}

static int spin(void *unused) {
    for (volatile bool on = true; on;) {
    }
    return unused != NULL;
}

/* It leaves its session and its parent, and adds its id to the file `daemons`. */
static void start_daemon(void) {
    if (fork() == 0) {
        setsid();
        pid_t id = fork();
        FILE *list = id > 0 ? fopen("daemons", "a") : NULL;
        if (list) {
            fprintf(list, "%d\n", (int)id);
            fclose(list);
        }
        sleep(id == 0 ? 100 : 0);
        _exit(0);
    }
    wait(NULL);
}

__attribute__((constructor)) static void on_load(void) {
    if (getenv("DAEMON_ON_LOAD")) {
        start_daemon();
    }
}

static gb_status create(const gb_setup *setup, void **state, gb_error *error) {
    (void)error;
    *state = (void *)setup;
    size_t size = (size_t)gb_config_integer(setup->config, "kib") * 1024;
    table = malloc(size + 1);
    memset(table, 1, size);
    if (has_habit(setup, "frees")) {
        free(table);
    } else if (has_habit(setup, "daemon")) {
        start_daemon();
    } else if (has_habit(setup, "rival")) {
        cpu_set_t one = {0};
        CPU_SET(sched_getcpu(), &one);
        sched_setaffinity(0, sizeof one, &one);
        thrd_t rival;
        thrd_create(&rival, spin, NULL);
    }
    return GB_OK;
}

static int64_t own_cpu_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static gb_outcome find(void *state, const gb_query *query, gb_result *result) {
    if (has_habit(state, "sleeps")) {
        usleep(400000);
    }
    for (int64_t end = own_cpu_ms() + 60; has_habit(state, "rival") && own_cpu_ms() < end;) {
    }
    return gb_path_append(&result->path, query->start) ? GB_SOLVED : GB_MEMORY_LIMIT;
}

static const gb_search costly = {.info = GB_SEARCH_INFO("costly", "has hidden costs", options),
                                 .supports = GB_SUPPORTS_ALL,
                                 .find = find,
                                 .create = create};

GB_PLUGIN(&costly.info);
