#include "problems/query_file.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const query_owner owners[] = {{"small", "a/small.map", 0}, {"b/m", "b/m.npz", 3}};
    problem target = {.map_name = size % 3 ? "small" : "b/m-1",
                      .terrain = {.width = 4, .height = 3},
                      .frame.resolution = 0.5,
                      .in_metres = size % 2,
                      .warnings = g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(memory_arena) arena = arena_create();
    const query_file *file = NULL;
    input_file input;
    gb_error error = {0};
    if (accepted(
            query_file_read(arena, as_file(data, size), owners, size % 5 ? 2 : 1, &file, &error),
            &error) &&
        accepted(query_file_take(file, &target, &input, &error), &error)) {
        for (size_t i = 0; i < target.query_count; i++) {
            assert_on_map(target.queries[i].start, 4, 3);
            assert_on_map(target.queries[i].goal, 4, 3);
            g_assert_true(target.queries[i].index > (i ? target.queries[i - 1].index : -1));
        }
    }
    g_free(target.queries);
    g_ptr_array_unref(target.warnings);
    return 0;
}
