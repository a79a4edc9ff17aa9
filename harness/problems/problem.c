#include "problems/problem.h"

void problem_destroy(problem *self) {
    if (self) {
        g_free(self->terrain.letters);
        g_free(self->queries);
        yaml_arena_destroy(self->arena);
        g_free(self);
    }
}

void problem_apply_patches(const problem *self, size_t first, size_t end, uint8_t *letters,
                           GArray *edits) {
    for (size_t i = first; i < end; i++) {
        const problem_patch *patch = &self->patches[i];
        const uint8_t *letter = patch->letters;
        for (int32_t y = 0; y < patch->height; y++) {
            gb_cell cell = (gb_cell)((patch->corner.y + y) * self->terrain.width + patch->corner.x);
            for (int32_t x = 0; x < patch->width; x++, cell++, letter++) {
                edit made = {cell, letters[cell], *letter};
                if (edits && made.before != made.after) {
                    g_array_append_val(edits, made);
                }
                letters[cell] = *letter;
            }
        }
    }
}

uint8_t *problem_letters_at(const problem *self, const problem_query *query) {
    size_t size = (size_t)self->terrain.width * (size_t)self->terrain.height;
    uint8_t *letters = g_memdup2(self->terrain.letters, size);
    problem_apply_patches(self, 0, query->patches_before, letters, NULL);
    return letters;
}
