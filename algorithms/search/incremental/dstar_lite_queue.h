/* D* Lite's priority queue, which the paper calls U: a binary heap with an index.
 *
 * An expansion often inserts the very cell that comes next. That entry waits in front of the heap,
 * and so is spared the way up to its root and back down. */
#ifndef GRIDBENCH_SEARCH_DSTAR_LITE_QUEUE_H
#define GRIDBENCH_SEARCH_DSTAR_LITE_QUEUE_H

#include <gridbench/base.h>

typedef struct key {
    gb_cost first, second;
} key;

typedef struct queue_entry {
    key priority;
    gb_cell cell;
} queue_entry;

enum { QUEUE_FRONT, QUEUE_ROOT };

/* Zero it, and give it an allocator and a `places` with room for every cell. */
typedef struct queue {
    queue_entry *entries; /* the front, if `has_front`, and then the heap, from 1 to `last` */
    uint32_t *places;     /* by cell: where its entry is, if it has one */
    uint32_t last, capacity;
    bool has_front;
    gb_allocator *allocator;
} queue;

/* One comparison and no branch: the second parts decide only whether the first may be equal. */
static inline bool key_less(key a, key b) {
    return a.first < b.first + (a.second < b.second);
}

/* Equal keys go by cell, so that no count depends on how the queue is built. */
static inline bool entry_before(const queue_entry *a, const queue_entry *b) {
    bool earlier = a->priority.second < b->priority.second + (a->cell < b->cell);
    return a->priority.first < b->priority.first + earlier;
}

static inline uint32_t queue_size(const queue *self) {
    return self->last + self->has_front;
}

static inline void queue_clear(queue *self) {
    self->last = 0;
    self->has_front = false;
}

/* Makes room for a cell and its eight neighbours. False when memory is short. */
static inline bool queue_reserve(queue *self) {
    if (self->last + 10 < self->capacity) {
        return true;
    }
    uint32_t capacity = 2 * self->capacity + 64;
    queue_entry *grown = gb_resize(self->allocator, self->entries, capacity, sizeof *grown);
    if (grown) {
        self->entries = grown;
        self->capacity = capacity;
    }
    return grown != NULL;
}

/* The queue is not empty. */
static inline const queue_entry *queue_top(const queue *self) {
    return &self->entries[self->has_front ? QUEUE_FRONT : QUEUE_ROOT];
}

static inline void queue_put(queue *self, size_t place, queue_entry entry) {
    self->entries[place] = entry;
    self->places[entry.cell] = (uint32_t)place;
}

/* Fills the heap's hole at `place` with an entry that belongs there or above. */
static inline void queue_sift_up(queue *self, size_t place, queue_entry entry) {
    for (; place > QUEUE_ROOT && entry_before(&entry, &self->entries[place / 2]); place /= 2) {
        queue_put(self, place, self->entries[place / 2]);
    }
    queue_put(self, place, entry);
}

static inline void queue_insert(queue *self, gb_cell cell, key priority) {
    queue_entry entry = {priority, cell};
    if (queue_size(self) == 0 || entry_before(&entry, queue_top(self))) {
        if (self->has_front) {
            queue_sift_up(self, ++self->last, self->entries[QUEUE_FRONT]);
        }
        queue_put(self, QUEUE_FRONT, entry);
        self->has_front = true;
    } else {
        queue_sift_up(self, ++self->last, entry);
    }
}

/* Fills the heap's hole at `place` with any entry. The hole first sinks to the bottom, which takes
 * no branch that is hard to predict. */
static inline void queue_replace(queue *self, size_t place, queue_entry entry) {
    const queue_entry *entries = self->entries;
    size_t last = self->last;
    size_t child = 2 * place;
    for (; child < last; child = 2 * place) {
        child += entry_before(&entries[child + 1], &entries[child]);
        queue_put(self, place, entries[child]);
        place = child;
    }
    if (child == last) {
        queue_put(self, place, entries[child]);
        place = child;
    }
    queue_sift_up(self, place, entry);
}

static inline void queue_remove(queue *self, gb_cell cell) {
    size_t place = self->places[cell];
    if (place == QUEUE_FRONT) {
        self->has_front = false;
    } else if (place <= --self->last) {
        queue_replace(self, place, self->entries[self->last + 1]);
    }
}

static inline void queue_update(queue *self, gb_cell cell, key priority) {
    queue_entry entry = {priority, cell};
    size_t place = self->places[cell];
    if (place == QUEUE_FRONT || entry_before(&entry, queue_top(self))) {
        queue_remove(self, cell);
        queue_insert(self, cell, priority);
    } else if (entry_before(&entry, &self->entries[place])) {
        queue_sift_up(self, place, entry);
    } else {
        queue_replace(self, place, entry);
    }
}

#endif
