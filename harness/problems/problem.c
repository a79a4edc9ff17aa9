#include "problems/problem.h"

void problem_destroy(problem *self) {
    if (self) {
        g_free(self->terrain.letters);
        g_free(self->queries);
        yaml_arena_destroy(self->arena);
        g_free(self);
    }
}

void problem_patch_apply(const problem_patch *patch, gb_terrain *terrain, GArray *changed) {
    const uint8_t *letter = patch->letters;
    for (int32_t y = 0; y < patch->height; y++) {
        gb_cell cell = (gb_cell)((patch->corner.y + y) * terrain->width + patch->corner.x);
        for (int32_t x = 0; x < patch->width; x++, cell++, letter++) {
            if (changed && terrain->letters[cell] != *letter) {
                g_array_append_val(changed, cell);
            }
            terrain->letters[cell] = *letter;
        }
    }
}
