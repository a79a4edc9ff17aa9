#include "experiment/problem_make.h"

#include "experiment/recipe.h"

#include <math.h>
#include <string.h>

problem *problem_begin(const entry_variant *variant) {
    problem *self = g_new(problem, 1);
    *self = (problem){.variant = variant->text,
                      .swept = variant->swept,
                      .swept_count = variant->swept_count,
                      .movement = variant->movement,
                      .cost_model = variant->cost_model,
                      .smoothing = variant->smoothing,
                      .journey_node = variant->journey,
                      .limits = variant->limits,
                      .rules = variant->rules,
                      .warnings = g_ptr_array_new_with_free_func(g_free),
                      .made_under = variant,
                      .arena = arena_create()};
    memcpy(self->terrain.costs, variant->terrain->costs, sizeof self->terrain.costs);
    return self;
}

gb_status problem_finish(problem *self, gb_error *error) {
    self->content_hash ^= problem_hash_content(self); /* a matrix has put its numbers there */
    return self->journey_node ? journey_spec_load(self->journey_node, self, error) : GB_OK;
}

static void *keep_copy(const problem *self, const void *items, size_t count, size_t size) {
    return arena_keep(self->arena, g_memdup2(items, count * size));
}

static void copy_map(problem *self, const problem_content *content) {
    size_t cells = (size_t)content->width * (size_t)content->height;
    gb_layer *layers = keep_copy(self, content->layers, content->layer_count, sizeof *layers);
    for (size_t i = 0; i < content->layer_count; i++) {
        layers[i].name = arena_format(self->arena, "%s", layers[i].name);
        layers[i].values = keep_copy(self, layers[i].values, cells, sizeof(double));
    }
    gb_terrain *terrain = &self->terrain;
    terrain->width = content->width;
    terrain->height = content->height;
    terrain->letters = g_memdup2(content->letters, cells);
    terrain->own_costs = keep_copy(self, content->own_costs, cells, sizeof(double));
    terrain->layers = layers;
    terrain->layer_count = content->layer_count;
}

static gb_status fill(problem *self, const problem_content *content, gb_error *error) {
    self->name = self->map_name = arena_format(self->arena, "%s", content->name);
    self->family = "inline";
    copy_map(self, content);
    self->seed = gb_seed_derive(self->made_under->seed, "problem", problem_hash_letters(self));
    self->queries = g_new(problem_query, content->query_count);
    self->query_count = content->query_count;
    for (size_t i = 0; i < content->query_count; i++) {
        const problem_query *given = &content->queries[i];
        self->queries[i] = (problem_query){.index = (int64_t)i,
                                           .start = given->start,
                                           .goal = given->goal,
                                           .bucket = -1,
                                           .published = NAN,
                                           .patches_before = given->patches_before};
    }
    problem_patch *patches =
        keep_copy(self, content->patches, content->patch_count, sizeof *patches);
    for (size_t i = 0; i < content->patch_count; i++) {
        patches[i].letters = keep_copy(self, patches[i].letters, (size_t)patches[i].height,
                                       (size_t)patches[i].width);
    }
    if (content->patch_count > 0) {
        problem_set_patches(self, patches, content->patch_count);
    }
    return problem_finish(self, error);
}

gb_status problem_make_like(const problem *model, const problem_content *content, problem **result,
                            gb_error *error) {
    g_autoptr(problem) self = problem_begin(model->made_under);
    self->where = model->where;
    self->frame = model->frame;
    self->in_metres = model->in_metres;
    self->terrain.own_cost_letter = model->terrain.own_cost_letter;
    memcpy(self->terrain.costs, model->terrain.costs, sizeof self->terrain.costs);
    TRY(fill(self, content, error));
    *result = g_steal_pointer(&self);
    return GB_OK;
}
