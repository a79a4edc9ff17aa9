#include "process/threads.h"

#include <stdatomic.h>

/* A thread takes a part of the tasks that are left. So neighbouring tasks mostly share a core's
 * cache, and the last portions are small enough to end together. */
enum { PARTS_PER_THREAD = 3 };

/* It is counted, since a thread may wake up only after all its tasks are done. */
typedef struct job {
    gb_task *task;
    void *user;
    size_t count, parts;
    _Atomic size_t next, finished;
    _Atomic unsigned helpers;
    GMutex lock;
    GCond done;
} job;

static _Thread_local unsigned own_number;
static _Thread_local bool in_task;

static void work_on(job *shared) {
    for (size_t first = shared->next; first < shared->count;) {
        size_t taken = (shared->count - first) / shared->parts + 1;
        if (atomic_compare_exchange_weak(&shared->next, &first, first + taken)) {
            for (size_t end = first + taken; first < end; first++) {
                shared->task(shared->user, first, own_number);
            }
            if (atomic_fetch_add(&shared->finished, taken) + taken == shared->count) {
                g_mutex_lock(&shared->lock);
                g_cond_signal(&shared->done);
                g_mutex_unlock(&shared->lock);
            }
        }
    }
}

static void help(void *shared, void *unused) {
    (void)unused;
    in_task = true;
    own_number = ++((job *)shared)->helpers;
    work_on(shared);
    g_atomic_rc_box_release(shared);
}

GThreadPool *helpers_create(unsigned count) {
    return g_thread_pool_new(help, NULL, (int)count, TRUE, NULL);
}

void helpers_run(GThreadPool *helpers, size_t count, gb_task *task, void *user) {
    bool is_nested = in_task;
    size_t helping = is_nested ? 0 : (size_t)g_thread_pool_get_max_threads(helpers);
    job *shared = g_atomic_rc_box_new(job);
    *shared = (job){
        .task = task, .user = user, .count = count, .parts = PARTS_PER_THREAD * (helping + 1)};
    for (size_t i = 0; i < helping; i++) {
        g_thread_pool_push(helpers, g_atomic_rc_box_acquire(shared), NULL);
    }
    in_task = true;
    work_on(shared);
    in_task = is_nested;
    g_mutex_lock(&shared->lock);
    while (shared->finished < count) {
        g_cond_wait(&shared->done, &shared->lock);
    }
    g_mutex_unlock(&shared->lock);
    g_atomic_rc_box_release(shared);
}
