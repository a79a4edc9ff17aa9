#include "queue.h"

bool gb_queue_create(gb_queue *queue, const gb_grid *grid, gb_allocator *allocator) {
    *queue = (gb_queue){0};
    /* Keys lie closer together on a larger map. */
    uint32_t most_buckets = (uint32_t)(grid->width + grid->height) * 64;
    return gb_ring_create(&queue->ring, allocator, most_buckets, GB_LIFO);
}

void gb_queue_destroy(gb_queue *queue) {
    gb_ring_destroy(&queue->ring);
}

static void empty(gb_queue *queue) {
    if (queue->started) {
        int64_t bytes = gb_ring_peak_bytes(&queue->ring);
        queue->peak_bytes = bytes > queue->peak_bytes ? bytes : queue->peak_bytes;
        gb_ring_finish(&queue->ring);
    }
    queue->started = queue->holds_first = false;
}

void gb_queue_start(gb_queue *queue, gb_cost first_key, gb_cost below, gb_cost above) {
    empty(queue);
    queue->started = true;
    gb_ring_start(&queue->ring, first_key, below, above);
}

int64_t gb_queue_clear(gb_queue *queue) {
    empty(queue);
    int64_t bytes = queue->peak_bytes;
    queue->peak_bytes = queue->pushes = 0;
    queue->out_of_memory = false;
    return bytes;
}
