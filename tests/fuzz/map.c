#include "problems/map_file.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    letter_costs table = letter_costs_default();
    letter_grid map = {0};
    input_file input;
    gb_error error = {0};
    if (accepted(map_file_read(as_file(data, size), table.known, &map, &input, &error), &error)) {
        for (size_t i = 0; i < letter_grid_size(&map); i++) {
            g_assert_true(table.known[map.letters[i]]);
        }
    }
    g_clear_pointer(&map.letters, g_free);
    if (accepted(letter_file_read(as_file(data, size), table.known, &map, &input, &error),
                 &error)) {
        for (size_t i = 0; i < letter_grid_size(&map); i++) {
            g_assert_true(table.known[map.letters[i]] || map.letters[i] == '#');
        }
    }
    g_free(map.letters);
    return 0;
}
