#include "jump_queue.h"

#define FIRST_BUCKETS_PER_STEP 16
#define LEAST_PATIENCE 32
#define WIDEST_SHIFT 52

void gb_jump_queue_start(gb_jump_queue *queue, gb_cost base, gb_cost step) {
    queue->base = base;
    queue->shift = 63U - (unsigned)__builtin_clzll((uint64_t)step / FIRST_BUCKETS_PER_STEP | 1U);
    queue->patience = queue->allowance = LEAST_PATIENCE;
    queue->popped = 0;
}

/* Empties the first bucket that has nodes, and returns its list. */
static uint32_t take_bucket(gb_jump_queue *queue) {
    unsigned word = (unsigned)__builtin_ctzll(queue->summary);
    uint64_t *occupied = &queue->occupied[word];
    uint32_t *bucket = &queue->buckets[64 * word + (unsigned)__builtin_ctzll(*occupied)];
    uint32_t list = *bucket;
    *bucket = 0;
    *occupied &= *occupied - 1;
    queue->summary &= queue->summary - (*occupied == 0);
    return list;
}

void gb_jump_queue_clear(gb_jump_queue *queue) {
    while (queue->summary) {
        take_bucket(queue);
    }
    queue->beyond = 0;
}

typedef struct gathering {
    uint32_t list;
    int64_t count;
    gb_cost least;
} gathering;

/* Reverses `list` onto the gathered one, so that pushing them again keeps the order of ties. */
static void gather(gathering *all, gb_jump_node *nodes, uint32_t list) {
    while (list) {
        gb_jump_node *node = &nodes[list];
        uint32_t rest = node->next;
        if (node->g != GB_COST_INFINITE) {
            node->next = all->list;
            all->list = list;
            all->count++;
            all->least = node->f < all->least ? node->f : all->least;
        }
        list = rest;
    }
}

void gb_jump_queue_move_window(gb_jump_queue *queue, gb_jump_node *nodes) {
    gathering all = {.least = INT64_MAX};
    while (queue->summary) {
        gather(&all, nodes, take_bucket(queue));
    }
    gather(&all, nodes, queue->beyond);
    queue->beyond = 0;

    /* Walking past nodes is the price of wide buckets, and this function that of narrow ones. */
    if (queue->patience < 0 && queue->popped < 2 * (queue->allowance - queue->patience)) {
        queue->shift -= queue->shift < 2 ? queue->shift : 2;
    } else if (queue->popped < 4 * all.count && queue->shift < WIDEST_SHIFT) {
        queue->shift++;
    }
    queue->base = all.least;
    for (uint32_t node = all.list; node;) {
        uint32_t rest = nodes[node].next;
        gb_jump_queue_push(queue, nodes, node);
        node = rest;
    }
    queue->patience = queue->allowance = LEAST_PATIENCE + 2 * all.count;
    queue->popped = 0;
}
