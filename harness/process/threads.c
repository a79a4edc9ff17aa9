#include "process/threads.h"

#include "base/clock.h"

#include <glib.h>
#include <stdatomic.h>

/* A thread takes a part of the tasks that are left. So neighbouring tasks mostly share a core's
 * cache, and the last portions are small enough to end together. */
enum { PARTS_PER_THREAD = 3 };

/* Waking a thread takes longer than many jobs do, so one stays awake for a moment. */
enum { AWAKE_NS = 100000 };

typedef struct job {
    gb_task *task;
    void *user;
    size_t count, parts;
    _Atomic size_t next;
} job;

struct thread_team {
    GPtrArray *threads;
    GMutex lock; /* of all below */
    GCond offered, left;
    job *open;               /* NULL when there is none to join */
    _Atomic uint64_t serial; /* of the last job */
    _Atomic uint64_t busy;   /* threads in it, without the caller */
    unsigned started;        /* gives each thread its number */
    bool ending;
};

static _Thread_local unsigned own_number;
static _Thread_local bool in_task;

static void work_on(job *shared) {
    for (size_t first = shared->next; first < shared->count;) {
        size_t end = first + (shared->count - first) / shared->parts + 1;
        if (atomic_compare_exchange_weak(&shared->next, &first, end)) {
            for (; first < end; first++) {
                shared->task(shared->user, first, own_number);
            }
        }
    }
}

static void linger(const _Atomic uint64_t *value, uint64_t awaited) {
    for (int64_t end = clock_ns() + AWAKE_NS; *value != awaited && clock_ns() < end;) {
        g_thread_yield();
    }
}

static void *help(void *team) {
    thread_team *self = team;
    in_task = true;
    g_mutex_lock(&self->lock);
    own_number = ++self->started;
    for (uint64_t seen = 0; !self->ending;) {
        job *joined = self->open;
        if (!joined || self->serial == seen) {
            g_cond_wait(&self->offered, &self->lock);
            continue;
        }
        seen = self->serial;
        self->busy++;
        g_mutex_unlock(&self->lock);
        work_on(joined);
        g_mutex_lock(&self->lock);
        self->busy--;
        g_cond_signal(&self->left);
        g_mutex_unlock(&self->lock);
        linger(&self->serial, seen + 1);
        g_mutex_lock(&self->lock);
    }
    g_mutex_unlock(&self->lock);
    return NULL;
}

thread_team *thread_team_create(unsigned size) {
    thread_team *self = g_new0(thread_team, 1);
    self->threads = g_ptr_array_new();
    g_mutex_init(&self->lock);
    g_cond_init(&self->offered);
    g_cond_init(&self->left);
    GThread *thread;
    while (thread_team_size(self) < size && (thread = g_thread_try_new("task", help, self, NULL))) {
        g_ptr_array_add(self->threads, thread);
    }
    return self;
}

void thread_team_destroy(thread_team *self) {
    g_mutex_lock(&self->lock);
    self->ending = true;
    g_cond_broadcast(&self->offered);
    g_mutex_unlock(&self->lock);
    for (guint i = 0; i < self->threads->len; i++) {
        g_thread_join(self->threads->pdata[i]);
    }
    g_ptr_array_unref(self->threads);
    g_mutex_clear(&self->lock);
    g_cond_clear(&self->offered);
    g_cond_clear(&self->left);
    g_free(self);
}

unsigned thread_team_size(const thread_team *self) {
    return self->threads->len + 1;
}

/* The caller never waits for a thread that has not woken up yet. */
void thread_team_run(thread_team *self, size_t count, gb_task *task, void *user) {
    job shared = {task, user, count, (size_t)PARTS_PER_THREAD * thread_team_size(self), 0};
    if (in_task) {
        work_on(&shared);
        return;
    }
    g_mutex_lock(&self->lock);
    self->open = &shared;
    self->serial++;
    g_mutex_unlock(&self->lock);
    g_cond_broadcast(&self->offered);

    in_task = true;
    work_on(&shared);
    in_task = false;

    linger(&self->busy, 0);
    g_mutex_lock(&self->lock);
    self->open = NULL;
    while (self->busy > 0) {
        g_cond_wait(&self->left, &self->lock);
    }
    g_mutex_unlock(&self->lock);
}
