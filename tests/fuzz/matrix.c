/* Any bytes as a map of numbers, in whichever of the formats they look like. */
#include "problems/map_format.h"
#include "problems/matrix_map.h"
#include "target.h"

#include <math.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const value_cost named[] = {{-1, 0}, {NAN, 0}};
    value_costs values = {named, G_N_ELEMENTS(named), size % 2 ? OTHER_OWN_COST : OTHER_FIXED, 2};
    letter_costs letters = letter_costs_default();
    letters.known['0'] = true;
    const char *path = as_file(data, size);
    gb_error error = {0};
    map_format format;
    accepted(map_format_of(path, &format, &error), &error);
    matrix_map map;
    input_file input;
    if (accepted(matrix_map_load(&(matrix_source){.path = path}, &letters, &values, &map, &input,
                                 &error),
                 &error)) {
        for (size_t i = 0; i < letter_grid_size(&map.grid); i++) {
            double cost = map.cell_costs ? map.cell_costs[i] : map.costs[map.grid.letters[i]];
            g_assert_true(map.grid.letters[i] != 0 && cost >= 0 && isfinite(cost));
        }
    }
    g_free(map.grid.letters);
    g_free(map.cell_costs);
    return 0;
}
