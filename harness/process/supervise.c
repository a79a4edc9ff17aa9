#include "process/supervise.h"

#include "process/deadline.h"

/* In shared memory. */
typedef struct outcome {
    const supervised *job;
    _Atomic int64_t kill_at;
    _Atomic bool done;
    gb_status status;
    gb_error error;
} outcome;

static void do_work(void *user, int channel) {
    outcome *self = user;
    deadline_show(&self->kill_at);
    self->status = self->job->work(self->job->user, channel, &self->error);
    deadline_clear();
    self->done = true;
}

static gb_status watch(supervised *job, outcome *self, const char *subject, gb_error *error) {
    watchdog guard = {.kill_at = &self->kill_at, .allowed_bytes = INT64_MAX};
    TRY(watchdog_start(&guard, do_work, self, error));
    g_autoptr(GByteArray) message = g_byte_array_new();
    while (watchdog_receive(&guard, message, &job->cause)) {
        if (job->receive) {
            job->receive(job->user, message);
        }
    }
    job->died = !self->done;
    if (job->died) {
        return gb_fail(error, job->cause.from_outside ? GB_ENVIRONMENT : GB_FINDING, "%s %s",
                       subject, job->cause.reason);
    }
    *error = self->error;
    return self->status;
}

gb_status supervise(supervised *job, const char *subject, gb_error *error) {
    outcome *self = shared_create(sizeof *self);
    self->job = job;
    gb_status status = watch(job, self, subject, error);
    shared_destroy(self, sizeof *self);
    return status;
}
