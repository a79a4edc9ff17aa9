#include "jump_tree.h"

#define FIRST_NODE_CAPACITY 256
/* Paths are written this many cells at a time, so that most runs take no loop. */
#define RUN_CHUNK 8

bool gb_jump_tree_create(gb_jump_tree *tree, gb_allocator *allocator) {
    *tree = (gb_jump_tree){.allocator = allocator};
    if (!gb_jump_tree_grow(tree, FIRST_NODE_CAPACITY)) {
        return false;
    }
    tree->nodes[0] = (gb_jump_node){.f = INT64_MAX, .g = GB_COST_INFINITE, .next = GB_JUMP_CLOSED};
    return true;
}

void gb_jump_tree_destroy(gb_jump_tree *tree) {
    gb_release(tree->allocator, tree->nodes);
}

bool gb_jump_tree_grow(gb_jump_tree *tree, size_t more) {
    size_t capacity = tree->count + tree->count / 2 + more;
    gb_jump_node *nodes = capacity < GB_JUMP_CLOSED
                              ? gb_resize(tree->allocator, tree->nodes, capacity, sizeof *nodes)
                              : NULL;
    if (nodes) {
        tree->nodes = nodes;
        tree->capacity = capacity;
    }
    return nodes != NULL;
}

void gb_jump_tree_trace(const gb_jump_tree *tree, const gb_query *query, gb_event_type type,
                        uint32_t node) {
    if (query->trace) {
        const gb_jump_node *traced = &tree->nodes[node];
        const gb_jump_node *parent = traced->parent ? &tree->nodes[traced->parent] : traced;
        gb_event event = {type, gb_jump_point(traced->jump), gb_jump_point(parent->jump), traced->g,
                          traced->f - traced->g};
        query->trace(query->trace_user, &event);
    }
}

/* Writes the `count` cells after `from`, and up to RUN_CHUNK more that are later overwritten. */
static inline void write_run(gb_point *points, gb_point from, gb_point step, int32_t count) {
    do {
        for (int i = 0; i < RUN_CHUNK; i++) {
            from = (gb_point){from.x + step.x, from.y + step.y};
            *points++ = from;
        }
        count -= RUN_CHUNK;
    } while (count > 0);
}

static int32_t sign(int32_t value) {
    return (value > 0) - (value < 0);
}

/* Writes the cells of a jump, without its first, and returns their end. */
static gb_point *write_jump(gb_point *points, gb_point from, gb_point to) {
    int32_t dx = abs(to.x - from.x);
    int32_t dy = abs(to.y - from.y);
    int32_t diagonal = dx < dy ? dx : dy;
    gb_point step = {sign(to.x - from.x), sign(to.y - from.y)};
    write_run(points, from, step, diagonal);
    gb_point turn = {from.x + diagonal * step.x, from.y + diagonal * step.y};
    step = (gb_point){sign(to.x - turn.x), sign(to.y - turn.y)};
    write_run(points + diagonal, turn, step, abs(dx - dy));
    return points + (dx + dy - diagonal);
}

/* The same with 4 moves. */
static gb_point *write_corner(gb_point *points, gb_point from, gb_point to) {
    gb_point turn = {to.x, from.y};
    return write_jump(write_jump(points, from, turn), turn, to);
}

bool gb_jump_tree_write_path(gb_jump_tree *tree, uint32_t goal, bool four_moves, gb_path *path) {
    const gb_formula moves = {.longer = 1, .shorter = four_moves};
    gb_jump_node *nodes = tree->nodes;
    size_t count = 1;
    nodes[goal].next = 0;
    for (uint32_t node = goal; node != GB_JUMP_START; node = nodes[node].parent) {
        gb_jump_node *parent = &nodes[nodes[node].parent];
        parent->next = node;
        count += (size_t)gb_formula_at(moves, gb_jump_point(parent->jump),
                                       gb_jump_point(nodes[node].jump));
    }
    if (!gb_path_reserve(path, count + RUN_CHUNK)) {
        return false;
    }
    gb_point from = gb_jump_point(nodes[GB_JUMP_START].jump);
    gb_point *end = path->points;
    *end++ = from;
    for (uint32_t node = nodes[GB_JUMP_START].next; node; node = nodes[node].next) {
        gb_point to = gb_jump_point(nodes[node].jump);
        end = four_moves ? write_corner(end, from, to) : write_jump(end, from, to);
        from = to;
    }
    path->count = count;
    return true;
}
