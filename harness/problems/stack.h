/* A stack: an array whose planes are maps, or belong to maps. Its planes are read one at a time, so
 * memory does not grow with its cells. */
#ifndef HARNESS_PROBLEMS_STACK_H
#define HARNESS_PROBLEMS_STACK_H

#include "base/npy.h"
#include "problems/input.h"

/* The stacks of one experiment, and the temporary file into which each is unpacked once. Forked
 * children can read them too. */
typedef struct stack_store stack_store;

/* The arena owns the stacks, and outlives the store. */
stack_store *stack_store_create(memory_arena *arena);
void stack_store_destroy(stack_store *store);

typedef struct stack {
    input_file input;
    const char *array; /* its name in the file */
    bool has_siblings; /* the file has other arrays */
    bool has_index;    /* else it is a single plane, without a third axis */
    uint64_t count;
    npy_array plane; /* the form of each */

    int descriptor; /* of the file that has the planes in order; -1 if the input has */
    uint64_t offset;
} stack;

typedef enum stack_kind {
    STACK_OF_PLANES,
    STACK_OF_POINTS /* N x 2: each plane is one row of two numbers */
} stack_kind;

/* `keys` may have `array` and `axes`, or be no mapping. */
gb_status stack_open(stack_store *store, const char *path, const yaml_node *keys, stack_kind kind,
                     const stack **opened, gb_error *error);

/* Whether the file is for stack_open, and is not a .npy file of one plain matrix. */
bool is_stack_file(const char *path);

/* The caller frees `*items`, to which `plane` points, with g_free, after a failure too. */
gb_status stack_read_plane(const stack *self, uint64_t index, npy_array *plane, char **items,
                           gb_error *error);

/* The same as numbers, row by row. */
gb_status stack_read_numbers(const stack *self, uint64_t index, double **numbers, gb_error *error);

/* That its planes have the size of a map. The message has no location. */
gb_status stack_check_size(const stack *self, const gb_terrain *map, gb_error *error);

/* The planes of a stack that an entry has chosen as its maps. */
typedef struct plane_range {
    uint64_t first, count;
    uint64_t whole; /* how many there were to choose from */
} plane_range;

/* An array that goes with those maps has a plane for each of the whole, or for each chosen one.
 * `*skipped` is what to take from a map's index to get its plane. */
gb_status stack_match(const stack *self, plane_range maps, uint64_t *skipped, gb_error *error);

#endif
