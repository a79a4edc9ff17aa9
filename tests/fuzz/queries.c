#include "problems/query_file.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    problem target = {.map_name = "small",
                      .terrain = {.width = 4, .height = 3},
                      .frame.resolution = 0.5,
                      .in_metres = size % 2};
    input_file input;
    gb_error error = {0};
    if (accepted(query_file_read(as_file(data, size), &target, &input, &error), &error)) {
        for (size_t i = 0; i < target.query_count; i++) {
            assert_on_map(target.queries[i].start, 4, 3);
            assert_on_map(target.queries[i].goal, 4, 3);
            g_assert_true(target.queries[i].index > (i ? target.queries[i - 1].index : -1));
        }
    }
    g_free(target.queries);
    return 0;
}
