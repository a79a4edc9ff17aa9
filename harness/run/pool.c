#include "run/pool.h"

#include "base/clock.h"
#include "base/drafts.h"

#include <poll.h>
#include <signal.h>
#include <string.h>

/* The journal is synced while a worker waits, and later only if no rows arrive. */
enum { SYNC_EVERY_NS = 1000000000, SYNC_AT_LATEST_NS = 2000000000, WAKE_EVERY_MS = 200 };

enum { ECHO_NS = 1000000000, ABSENCE_NS = 1000000000 };

typedef struct pool {
    process *workers;
    struct pollfd *channels;
    size_t size, working;
    const experiment *source;
    journal *log;
    tally *count;
    GByteArray *message;
    bool unsynced;
    int64_t synced_at;

    _Atomic int64_t *kill_at;     /* by worker, in shared memory; set while it runs a cost model */
    int64_t looked_at, absent_ns; /* the time that this process spent suspended or busy */
} pool;

static volatile sig_atomic_t stop_signal;

/* Ctrl-C again ends the program at once, and loses nothing that is in the journal. But `timeout`
 * and batch systems send one signal twice, to the process and to its group. */
static void on_stop(int signal_number) {
    static _Atomic int64_t first_at;
    if (!stop_signal) {
        stop_signal = signal_number;
        first_at = clock_ns();
    } else if (clock_ns() - first_at > ECHO_NS) {
        drafts_end_by_signal(signal_number);
    }
}

static void stop_worker(pool *self, size_t index) {
    self->channels[index].fd = -1;
    self->working--;
    process_stop(&self->workers[index]);
}

static gb_status sync_after(pool *self, int64_t interval_ns, gb_error *error) {
    if (self->unsynced && clock_ns() - self->synced_at > interval_ns) {
        TRY(journal_sync(self->log, error));
        self->unsynced = false;
        self->synced_at = clock_ns();
    }
    return GB_OK;
}

static gb_status hear_worker(pool *self, size_t index, gb_error *error) {
    if (!message_receive(self->channels[index].fd, self->message)) {
        g_autofree char *end = process_explain(process_stop(&self->workers[index]));
        return gb_fail(error, GB_ENVIRONMENT, "a worker %s; --resume goes on from what was saved",
                       end);
    }
    const guint8 *body = self->message->data + 1;
    if (self->message->data[0] != WORKER_ROWS) {
        stop_worker(self, index);
        memcpy(error, body, sizeof *error);
        return self->message->data[0] == WORKER_DONE ? GB_OK : error->status;
    }
    const row_batch *batch = NULL;
    TRY(experiment_check_code(self->source, error));
    TRY(journal_append(self->log, body, self->message->len - 1, &batch, error));
    tally_add(self->count, batch);
    self->unsynced = true;
    TRY(sync_after(self, SYNC_EVERY_NS, error));
    message_send(self->channels[index].fd, NULL, 0);
    return GB_OK;
}

static gb_status check_deadlines(pool *self, gb_error *error) {
    int64_t now = clock_ns();
    self->absent_ns += now - self->looked_at > ABSENCE_NS ? now - self->looked_at : 0;
    self->looked_at = now;
    for (size_t i = 0; i < self->size; i++) {
        int64_t kill_at = self->kill_at[i];
        if (self->workers[i].id && kill_at && now - self->absent_ns > kill_at) {
            return gb_fail(error, GB_FINDING,
                           "a cost model did not stop at the limit `preparation` and was killed");
        }
    }
    return GB_OK;
}

static gb_status collect(pool *self, progress *bar, gb_error *error) {
    self->synced_at = self->looked_at = clock_ns();
    while (self->working > 0 && !stop_signal) {
        progress_draw(bar, self->count->done);
        int ready = poll(self->channels, self->size, WAKE_EVERY_MS);
        for (size_t i = 0; ready > 0 && i < self->size; i++) {
            if (self->channels[i].revents) {
                TRY(hear_worker(self, i, error));
            }
        }
        TRY(sync_after(self, SYNC_AT_LATEST_NS, error));
        TRY(check_deadlines(self, error));
    }
    return journal_sync(self->log, error);
}

static gb_status start_workers(pool *self, worker_orders *orders, gb_error *error) {
    for (; self->working < self->size; self->working++) {
        process *worker = &self->workers[self->working];
        orders->kill_at = &self->kill_at[self->working];
        TRY(process_start(worker, worker_run, orders, error));
        self->channels[self->working] = (struct pollfd){.fd = worker->channel, .events = POLLIN};
    }
    return GB_OK;
}

gb_status pool_run(worker_orders *orders, journal *log, tally *count, int *stopped_by,
                   gb_error *error) {
    workload total = orders->surveyed->total;
    size_t size = (size_t)MIN(orders->workers, total.queries - count->done.queries);
    pool self = {.workers = g_new0(process, size),
                 .channels = g_new0(struct pollfd, size),
                 .size = size,
                 .kill_at = shared_create((size + 1) * sizeof(int64_t)),
                 .source = orders->source,
                 .log = log,
                 .count = count,
                 .message = g_byte_array_new()};
    struct sigaction stop = {.sa_handler = on_stop, .sa_flags = SA_RESTART};
    sigfillset(&stop.sa_mask);
    struct sigaction before[2];
    sigaction(SIGINT, &stop, &before[0]);
    sigaction(SIGTERM, &stop, &before[1]);

    progress bar = progress_begin(total, count->done);
    bar.preparing = orders->source->preparing.shown;
    gb_status status = start_workers(&self, orders, error);
    if (status == GB_OK) {
        status = collect(&self, &bar, error);
    }
    progress_erase(&bar);
    for (size_t i = 0; i < size; i++) {
        process_stop(&self.workers[i]);
    }
    if (!stop_signal) {
        sigaction(SIGINT, &before[0], NULL);
        sigaction(SIGTERM, &before[1], NULL);
    }
    *stopped_by = stop_signal;

    g_byte_array_unref(self.message);
    shared_destroy((void *)self.kill_at, (size + 1) * sizeof(int64_t));
    g_free(self.channels);
    g_free(self.workers);
    return status;
}
