#include "process/memory.h"

#include "base/clock.h"
#include "process/instructions.h"
#include "process/usage.h"

#include <glib.h>
#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    SMALL_PAGE = 4096,
    HUGE_PAGE = 2 << 20,
    LARGE_BLOCK = HUGE_PAGE / 4,
    /* Beyond this part of the machine's memory, fitting in matters more than page faults. */
    TOUCHED_PART = 8,
    /* What a search may take beside its allocator, as for a name or a nested planner. Resident
     * memory is the less exact figure, but also shows static arrays and mmap. */
    BYPASS_PART = 10,
    BYPASS_HEAP_BYTES = 16 << 10,
    BYPASS_RESIDENT_BYTES = 512 << 10
};

static size_t in_huge_pages(size_t size) {
    return (size + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
}

/* Otherwise misses in the TLB would depend on where a block happens to lie. */
static char *map_on_huge_pages(size_t size) {
    size_t length = in_huge_pages(size);
    char *area =
        mmap(NULL, length + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (area == MAP_FAILED) {
        return NULL;
    }
    size_t before = in_huge_pages((uintptr_t)area) - (uintptr_t)area;
    if (before) {
        munmap(area, before);
    }
    munmap(area + before + length, HUGE_PAGE - before);
    madvise(area + before, length, MADV_HUGEPAGE);
    return area + before;
}

static void touch_pages(volatile char *block, size_t size) {
    for (size_t offset = 0; offset < size; offset += SMALL_PAGE) {
        block[offset] = 0;
    }
    block[size - 1] = 0;
}

static void count_block(search_memory *memory, void *block, size_t size, int64_t sign) {
    if (size >= LARGE_BLOCK) {
        memory->mapped_bytes += sign * (int64_t)in_huge_pages(size);
    } else {
        memory->heap_bytes += sign * (int64_t)(malloc_usable_size(block) + sizeof(size_t));
    }
    memory->most_bytes = MAX(memory->most_bytes, memory->heap_bytes + memory->mapped_bytes);
}

static void *allocate(void *user, size_t size) {
    search_memory *memory = user;
    if (size > SIZE_MAX / 2) {
        return NULL;
    }
    bool grows = memory->held + size > memory->most_held;
    int64_t start = grows ? clock_ns() : 0;
    char *block = size >= LARGE_BLOCK ? map_on_huge_pages(size) : calloc(1, size);
    if (!block) {
        return NULL;
    }
    if (size > 0 && size <= memory->largest_touched) {
        touch_pages(block, size);
    }
    memory->allocations++;
    count_block(memory, block, size, 1);
    memory->held += size;
    if (grows) {
        memory->most_held = memory->held;
        memory->growth_ns += clock_ns() - start;
    }
    return block;
}

static void release(void *user, void *block, size_t size) {
    search_memory *memory = user;
    memory->held -= size;
    count_block(memory, block, size, -1);
    if (size >= LARGE_BLOCK) {
        munmap(block, in_huge_pages(size));
    } else {
        free(block);
    }
}

void search_memory_init(search_memory *memory, size_t limit) {
    *memory = (search_memory){
        .allocator = {.allocate = allocate, .release = release, .user = memory, .limit = limit},
        .largest_touched = (size_t)machine_memory_bytes() / TOUCHED_PART};
}

other_memory search_memory_others(const search_memory *memory) {
    /* Under Callgrind, resident memory is mostly the tool's. */
    int64_t resident = instructions_counted() ? 0 : usage_private_bytes(getpid());
    return (other_memory){.heap_bytes = usage_heap_bytes() - memory->heap_bytes,
                          .resident_bytes = resident - memory->most_bytes};
}

bool search_memory_was_bypassed(const search_memory *memory, other_memory before) {
    other_memory now = search_memory_others(memory);
    /* An adapter may have charged to the allocator what its entry took. */
    int64_t charged = MAX((int64_t)memory->allocator.live - (int64_t)memory->held, 0);
    int64_t part = charged + (int64_t)memory->allocator.live / BYPASS_PART;
    return now.heap_bytes - before.heap_bytes > MAX(part, charged + BYPASS_HEAP_BYTES) ||
           now.resident_bytes - before.resident_bytes > MAX(part, charged + BYPASS_RESIDENT_BYTES);
}

int64_t search_clock_ns(const search_memory *memory) {
    return clock_ns() - memory->growth_ns;
}
