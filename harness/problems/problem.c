#include "problems/problem.h"

#include "base/files.h"
#include "problems/letters.h"

void problem_destroy(problem *self) {
    if (self) {
        g_free(self->terrain.letters);
        g_free(self->queries);
        g_clear_pointer(&self->warnings, g_ptr_array_unref);
        arena_destroy(self->arena);
        g_free(self);
    }
}

void warnings_print(const GPtrArray *warnings) {
    static GHashTable *printed;
    printed = printed ? printed : g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < warnings->len; i++) {
        if (g_hash_table_add(printed, g_strdup(warnings->pdata[i]))) {
            warning("%s", (const char *)warnings->pdata[i]);
        }
    }
}

static uint8_t letter_at(const gb_terrain *terrain, gb_point cell) {
    return terrain->letters[(size_t)cell.y * (size_t)terrain->width + (size_t)cell.x];
}

size_t problem_ends_blocked_by(const problem *self, uint8_t letter) {
    size_t count = 0;
    for (size_t i = 0; self->terrain.costs[letter] == 0 && i < self->query_count; i++) {
        count += letter_at(&self->terrain, self->queries[i].start) == letter ||
                 letter_at(&self->terrain, self->queries[i].goal) == letter;
    }
    return count;
}

const char *blocked_letter_text(uint8_t letter) {
    switch (letter) {
    case LETTER_UNKNOWN:
        return "on an unknown cell, which is blocked unless you add `unknown: free`";
    case LETTER_WATER:
        return "on water (W), which is blocked unless you add `terrain: {W: free}`";
    case LETTER_INFLATED:
        return "within the robot's radius of an obstacle";
    default:
        return "on an obstacle";
    }
}

const char *blocked_cell_text(const gb_terrain *terrain, gb_point cell) {
    uint8_t letter = letter_at(terrain, cell);
    return terrain->costs[letter] > 0 ? NULL : blocked_letter_text(letter);
}

static uint64_t hash_rectangle(uint64_t hash, int32_t width, int32_t height, const void *cells,
                               size_t cell_bytes) {
    hash = gb_seed_derive(hash, "width", (uint64_t)width);
    return gb_seed_derive(hash, "cells",
                          hash_bytes(cells, (size_t)width * (size_t)height * cell_bytes));
}

uint64_t problem_hash_letters(const problem *self) {
    const gb_terrain *terrain = &self->terrain;
    return hash_rectangle(0, terrain->width, terrain->height, terrain->letters, 1);
}

uint64_t problem_hash_content(const problem *self) {
    uint64_t hash = problem_hash_letters(self);
    const gb_terrain *terrain = &self->terrain;
    if (terrain->own_costs) {
        hash = hash_rectangle(hash, terrain->width, terrain->height, terrain->own_costs,
                              sizeof(double));
    }
    for (size_t i = 0; i < terrain->layer_count; i++) {
        hash = hash_rectangle(gb_seed_derive(hash, terrain->layers[i].name, 0), terrain->width,
                              terrain->height, terrain->layers[i].values, sizeof(double));
    }
    for (size_t i = 0; i < self->patch_count; i++) {
        const problem_patch *patch = &self->patches[i];
        uint64_t corner = (uint64_t)patch->corner.y * GB_MAX_SIDE + (uint64_t)patch->corner.x;
        hash = hash_rectangle(gb_seed_derive(hash, "patch", corner), patch->width, patch->height,
                              patch->letters, 1);
    }
    return hash;
}

void problem_set_patches(problem *self, const problem_patch *patches, size_t count) {
    gb_terrain *terrain = &self->terrain;
    for (size_t cell = 0; cell < (size_t)terrain->width * (size_t)terrain->height; cell++) {
        terrain->may_appear[terrain->letters[cell]] = true;
    }
    for (const problem_patch *patch = patches; patch < patches + count; patch++) {
        for (size_t cell = 0; cell < (size_t)patch->width * (size_t)patch->height; cell++) {
            terrain->may_appear[patch->letters[cell]] = true;
        }
    }
    self->dynamic = true;
    self->patches = patches;
    self->patch_count = count;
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
