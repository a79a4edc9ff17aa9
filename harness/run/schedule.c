#include "run/schedule.h"

#include "process/process.h"

#include <stdatomic.h>

typedef struct cursors {
    atomic_size_t problem; /* the first that nobody has begun */
    atomic_size_t query[]; /* by problem: the first position that nobody has taken */
} cursors;

struct schedule {
    const span *spans;
    size_t problem_count;
    size_t workers;
    bool **skipped; /* by problem and position; NULL for a problem with none */
    cursors *next;
};

span shard_span(shard part, size_t index, size_t queries_before, size_t query_count) {
    size_t stride = (size_t)part.count;
    size_t first = ((size_t)part.index + stride - queries_before % stride) % stride;
    size_t count = first < query_count ? (query_count - first + stride - 1) / stride : 0;
    return (span){.problem = index, .first = first, .stride = stride, .count = count};
}

static size_t cursors_size(size_t problem_count) {
    return sizeof(cursors) + problem_count * sizeof(atomic_size_t);
}

schedule *schedule_create(const span *spans, size_t problem_count, int workers) {
    schedule *self = g_new(schedule, 1);
    *self = (schedule){.spans = spans,
                       .problem_count = problem_count,
                       .workers = (size_t)workers,
                       .skipped = g_new0(bool *, problem_count),
                       .next = shared_create(cursors_size(problem_count))};
    return self;
}

void schedule_destroy(schedule *self) {
    for (size_t i = 0; i < self->problem_count; i++) {
        g_free(self->skipped[i]);
    }
    g_free(self->skipped);
    shared_destroy(self->next, cursors_size(self->problem_count));
    g_free(self);
}

void schedule_skip(schedule *self, const span *finished) {
    const span *all = &self->spans[finished->problem];
    bool **skipped = &self->skipped[finished->problem];
    if (!*skipped) {
        *skipped = g_new0(bool, all->count);
    }
    size_t first = (finished->first - all->first) / all->stride;
    for (size_t i = 0; i < finished->count; i++) {
        (*skipped)[first + i] = true;
    }
    atomic_size_t *next = &self->next->query[finished->problem];
    while (*next < all->count && (*skipped)[*next]) {
        ++*next;
    }
}

static size_t queries_left(const schedule *self, size_t index) {
    return self->spans[index].count - self->next->query[index];
}

bool schedule_choose(schedule *self, size_t wanted, GArray *spans) {
    size_t end = spans->len + wanted;
    for (size_t next; spans->len < end && (next = self->next->problem++) < self->problem_count;) {
        if (queries_left(self, next) > 0) {
            g_array_append_val(spans, self->spans[next]);
        }
    }
    size_t most = 0;
    size_t largest = 0;
    for (size_t i = 0; spans->len == 0 && i < self->problem_count; i++) {
        size_t left = queries_left(self, i);
        largest = left > most ? i : largest;
        most = MAX(most, left);
    }
    if (most > 0) {
        g_array_append_val(spans, self->spans[largest]);
    }
    return spans->len > 0;
}

bool schedule_has_left(const schedule *self, size_t index) {
    return queries_left(self, index) > 0;
}

bool schedule_take(schedule *self, size_t index, size_t wanted, span *portion) {
    /* Toward the end of the run the portions shrink, so that the workers finish together. */
    if (self->workers > 1 && self->next->problem >= self->problem_count) {
        size_t share = queries_left(self, index) / (2 * self->workers) + 1;
        wanted = MIN(wanted, share);
    }
    const span *all = &self->spans[index];
    const bool *skipped = self->skipped[index];
    size_t seen = self->next->query[index];
    size_t first = 0;
    size_t end = 0;
    do {
        first = seen;
        while (first < all->count && skipped && skipped[first]) {
            first++;
        }
        end = first;
        while (end < all->count && end - first < wanted && !(skipped && skipped[end])) {
            end++;
        }
    } while (!atomic_compare_exchange_weak(&self->next->query[index], &seen, end));
    *portion = *all;
    portion->first = span_place(all, first);
    portion->count = end - first;
    return end > first;
}
