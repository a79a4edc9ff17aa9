#include "problems/map_file.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(memory_arena) arena = arena_create();
    letter_costs table = letter_costs_default();
    const letter_grid *patches = NULL;
    size_t count = 0;
    input_file input;
    gb_error error = {0};
    const char *path = as_file(data, size);
    if (!accepted(patch_file_read(arena, path, table.known, &patches, &count, &input, &error),
                  &error)) {
        return 0;
    }
    for (size_t patch = 0; patch < count; patch++) {
        for (size_t i = 0; i < letter_grid_size(&patches[patch]); i++) {
            g_assert_true(table.known[patches[patch].letters[i]]);
        }
    }
    return 0;
}
