/* What IDA* remembers: the path that it is on, and a bounded table of cells that it has reached. */
#ifndef GRIDBENCH_SEARCH_IDASTAR_MEMORY_H
#define GRIDBENCH_SEARCH_IDASTAR_MEMORY_H

#include <gridbench/grid.h>

#include <string.h>

/* Fibonacci hashing into [0, size). */
static inline uint32_t place_of(gb_cell cell, uint32_t size) {
    uint32_t mixed = cell * 2654435769U;
    return (uint32_t)(((uint64_t)mixed * size) >> 32U);
}

typedef struct frame {
    gb_cost g;
    gb_cell cell;
    gb_point point;
    unsigned untried;    /* moves */
    uint32_t same_chain; /* the depth of the previous frame in its chain; 0 for none */
} frame;

/* The frames are also chained by a hash of their cells, so that a cycle is seen in constant time
 * and with memory that grows only with the path. */
typedef struct path_stack {
    frame *frames;
    uint32_t *chains; /* the depth of each chain's newest frame */
    uint32_t depth, capacity;
} path_stack;

#define STACK_BYTES_PER_FRAME (sizeof(frame) + sizeof(uint32_t))

static inline void stack_link(path_stack *stack, uint32_t depth) {
    frame *linked = &stack->frames[depth - 1];
    uint32_t *chain = &stack->chains[place_of(linked->cell, stack->capacity)];
    linked->same_chain = *chain;
    *chain = depth;
}

static inline bool stack_grow(path_stack *stack, gb_allocator *allocator) {
    uint32_t capacity = stack->capacity ? stack->capacity * 2 : 256;
    uint32_t *chains = gb_allocate(allocator, capacity, sizeof *chains);
    frame *frames = chains ? gb_resize(allocator, stack->frames, capacity, sizeof *frames) : NULL;
    if (!frames) {
        gb_release(allocator, chains);
        return false;
    }
    gb_release(allocator, stack->chains);
    *stack = (path_stack){frames, chains, stack->depth, capacity};
    for (uint32_t depth = 1; depth <= stack->depth; depth++) {
        stack_link(stack, depth);
    }
    return true;
}

static inline bool stack_push(path_stack *stack, frame pushed, gb_allocator *allocator) {
    if (stack->depth == stack->capacity && !stack_grow(stack, allocator)) {
        return false;
    }
    stack->frames[stack->depth++] = pushed;
    stack_link(stack, stack->depth);
    return true;
}

static inline void stack_pop(path_stack *stack) {
    const frame *popped = &stack->frames[--stack->depth];
    stack->chains[place_of(popped->cell, stack->capacity)] = popped->same_chain;
}

static inline bool stack_holds(const path_stack *stack, gb_cell cell) {
    uint32_t depth = stack->depth ? stack->chains[place_of(cell, stack->capacity)] : 0;
    while (depth && stack->frames[depth - 1].cell != cell) {
        depth = stack->frames[depth - 1].same_chain;
    }
    return depth != 0;
}

typedef struct transposition {
    gb_cost g; /* the lowest with which the cell was expanded */
    gb_cell cell;
    uint32_t iteration; /* in which that last happened */
} transposition;

/* Iterations are numbered across queries. Entries from before `first_iteration` count as empty, so
 * a query clears nothing. */
typedef struct transposition_table {
    transposition *entries;
    uint32_t size;  /* 0 for no table */
    bool holds_all; /* every cell has an entry of its own */
    uint32_t first_iteration, iteration;
    int64_t used; /* entries, in this query */
} transposition_table;

static inline void table_begin_query(transposition_table *table) {
    if (table->iteration > UINT32_MAX / 2) {
        if (table->size) {
            memset(table->entries, 0, table->size * sizeof *table->entries);
        }
        table->iteration = 0;
    }
    table->first_iteration = table->iteration + 1;
    table->used = 0;
}

static inline transposition *table_entry(const transposition_table *table, gb_cell cell) {
    return &table->entries[table->holds_all ? cell : place_of(cell, table->size)];
}

/* NULL if the cell has not been expanded in this query, or has lost its place to another. */
static inline const transposition *table_find(const transposition_table *table, gb_cell cell) {
    if (!table->size) {
        return NULL;
    }
    const transposition *entry = table_entry(table, cell);
    return entry->cell == cell && entry->iteration >= table->first_iteration ? entry : NULL;
}

static inline void table_store(transposition_table *table, gb_cell cell, gb_cost g) {
    if (table->size) {
        transposition *entry = table_entry(table, cell);
        table->used += entry->iteration < table->first_iteration;
        *entry = (transposition){g, cell, table->iteration};
    }
}

#endif
