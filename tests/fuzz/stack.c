/* Any bytes as a stack, in whichever of the formats they look like. */
#include "problems/stack.h"
#include "target.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const choices[] = {"{}", "{array: maps}", "{axes: [x, y, index]}",
                                          "{array: maps, axes: [y, index, x]}"};
    const char *path = as_file(data, size);
    g_autoptr(memory_arena) arena = arena_create();
    stack_store *store = stack_store_create(arena);
    is_stack_file(path);
    for (size_t i = 0; i <= G_N_ELEMENTS(choices); i++) {
        const char *text = choices[i % G_N_ELEMENTS(choices)];
        stack_kind kind = i < G_N_ELEMENTS(choices) ? STACK_OF_PLANES : STACK_OF_POINTS;
        const yaml_node *keys = NULL;
        const stack *opened = NULL;
        gb_error error = {0};
        g_assert_true(yaml_parse(arena, text, strlen(text), "keys", &keys, &error) == GB_OK);
        if (accepted(stack_open(store, path, keys, kind, &opened, &error), &error)) {
            g_autofree double *numbers = NULL;
            g_assert_true(stack_read_numbers(opened, opened->count - 1, &numbers, &error) == GB_OK);
        }
    }
    stack_store_destroy(store);
    return 0;
}
