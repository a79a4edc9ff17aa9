/* From a recipe to a loaded problem. */
#include "base/files.h"
#include "base/paths.h"
#include "experiment/rules.h"
#include "problems/layers.h"
#include "problems/map_file.h"
#include "problems/map_format.h"
#include "problems/occupancy.h"
#include "problems/query_file.h"

#include <math.h>
#include <string.h>

typedef struct loader {
    const experiment *source;
    const recipe *recipe;
    problem *target;
    GArray *inputs;
    bool makes_queries;
    gb_error *error;
} loader;

/* Room for the next file that the problem depends on. */
static input_file *next_input(const loader *self) {
    g_array_set_size(self->inputs, self->inputs->len + 1);
    return &g_array_index(self->inputs, input_file, self->inputs->len - 1);
}

static gb_status load_image(const loader *self, const occupancy_map *image, letter_grid *map) {
    self->target->frame = image->frame;
    occupancy_set_costs(self->recipe->variant->occupancy_cost, self->target->terrain.costs);
    return occupancy_map_load(image, map, next_input(self), self->target->warnings, self->error);
}

static gb_status load_matrix(const loader *self, letter_grid *map) {
    const entry_variant *variant = self->recipe->variant;
    problem *target = self->target;
    matrix_map read;
    gb_status status = matrix_map_load(self->recipe->map_path, variant->terrain, &variant->values,
                                       &read, next_input(self), target->warnings, self->error);
    *map = read.grid;
    arena_keep(target->arena, read.cell_costs);
    TRY(status);
    memcpy(target->terrain.costs, read.costs, sizeof read.costs);
    target->content_hash = read.values_hash;
    target->terrain.own_costs = read.cell_costs;
    target->terrain.own_cost_letter = read.cell_cost_letter;
    return GB_OK;
}

static gb_status load_map_file(const loader *self, letter_grid *map) {
    const char *path = self->recipe->map_path;
    if (self->recipe->scenario && !g_file_test(path, G_FILE_TEST_EXISTS)) {
        return fail_at(self->error, self->recipe->map_named_at,
                       "cannot find the map '%s'; put it there, or give its folder as `maps`",
                       path);
    }
    map_format format = FORMAT_MOVING_AI;
    TRY(map_format_of(path, &format, self->error));
    occupancy_map image = occupancy_map_default(path);
    switch (format) {
    case FORMAT_ROS:
        TRY(occupancy_map_read_file(self->target->arena, path, &image, next_input(self),
                                    self->target->warnings, self->error));
        return load_image(self, &image, map);
    case FORMAT_IMAGE:
        return load_image(self, &image, map);
    case FORMAT_MATRIX:
        return load_matrix(self, map);
    default:
        return map_file_read(path, self->recipe->variant->terrain->known, map, next_input(self),
                             self->error);
    }
}

static gb_status load_letters(const loader *self, letter_grid *map) {
    const recipe *made = self->recipe;
    occupancy_map image;
    switch (made->kind) {
    case MAP_ROWS:
        return letter_grid_from_rows(yaml_get(made->map, "rows"), made->variant->terrain->known,
                                     "terrain", map, self->error);
    case MAP_IMAGE:
        TRY(occupancy_map_read(self->target->arena, made->map, self->source->folder, &image,
                               self->error));
        return load_image(self, &image, map);
    case MAP_GENERATED:
        return generator_make(&made->variant->generator, made->map_index, map, self->error);
    case MAP_DYNAMIC:
        return letter_grid_create(made->scenario->width, made->scenario->height, LETTER_FREE, map,
                                  self->error);
    default:
        return load_map_file(self, map);
    }
}

static gb_status set_frame(const loader *self) {
    const entry_settings *entry = self->recipe->entry;
    metric_frame *frame = &self->target->frame;
    double resolution = entry->frame.resolution > 0 ? entry->frame.resolution : frame->resolution;
    if (entry->has_origin) {
        *frame = entry->frame;
    }
    frame->resolution = resolution;
    if (resolution == 0 && (entry->in_metres || entry->has_origin)) {
        return fail_at(self->error,
                       yaml_get(entry->node, entry->in_metres ? "units" : "origin")->where,
                       "the map has no size in metres; add `resolution`, in metres per cell, or "
                       "give a ROS map's YAML file in place of its image");
    }
    return GB_OK;
}

static gb_status load_terrain(const loader *self) {
    const entry_variant *variant = self->recipe->variant;
    problem *target = self->target;
    gb_terrain *terrain = &target->terrain;
    memcpy(terrain->costs, variant->terrain->costs, sizeof terrain->costs);
    letter_grid map = {0};
    gb_status status = load_letters(self, &map);
    terrain->width = map.width;
    terrain->height = map.height;
    terrain->letters = map.letters;
    TRY(status);
    TRY(set_frame(self));
    return layers_load(target->arena, yaml_get(self->recipe->entry->node, "layers"),
                       self->source->folder, terrain, self->inputs, target->warnings, self->error);
}

static gb_status place_patch(const loader *self, const patch_placement *placed,
                             const letter_grid *shapes, size_t shape_count, problem_patch *patch) {
    const gb_terrain *terrain = &self->target->terrain;
    if ((size_t)placed->patch >= shape_count) {
        return fail_at(self->error, placed->where,
                       "there is no patch %d; the patch file has %zu, counted from 0",
                       placed->patch, shape_count);
    }
    const letter_grid *shape = &shapes[placed->patch];
    if (placed->corner.x + shape->width > terrain->width ||
        placed->corner.y + shape->height > terrain->height) {
        return fail_at(self->error, placed->where,
                       "patch %d, of %d x %d cells, reaches off the map of %d x %d", placed->patch,
                       shape->width, shape->height, terrain->width, terrain->height);
    }
    *patch = (problem_patch){placed->corner, shape->width, shape->height, shape->letters};
    return GB_OK;
}

static gb_status load_patches(const loader *self) {
    const scenario *file = self->recipe->scenario;
    problem *target = self->target;
    memory_arena *arena = target->arena;
    const char *path = path_from(arena, path_folder(arena, file->input.path), file->patch_file);
    const letter_grid *shapes = NULL;
    size_t shape_count = 0;
    TRY(path_check(path, "patch file", file->patch_named_at, self->error));
    TRY(patch_file_read(arena, path, self->recipe->variant->terrain->known, &shapes, &shape_count,
                        next_input(self), self->error));
    problem_patch *patches = arena_allocate(arena, file->placement_count, sizeof *patches);
    for (size_t i = 0; i < file->placement_count; i++) {
        TRY(place_patch(self, &file->placements[i], shapes, shape_count, &patches[i]));
    }
    target->terrain.may_appear[LETTER_FREE] = true;
    for (size_t i = 0; i < shape_count; i++) {
        for (size_t cell = 0; cell < letter_grid_size(&shapes[i]); cell++) {
            target->terrain.may_appear[shapes[i].letters[cell]] = true;
        }
    }
    target->dynamic = true;
    target->patches = patches;
    target->patch_count = file->placement_count;
    return GB_OK;
}

static gb_status take_scenario_queries(const loader *self) {
    const recipe *made = self->recipe;
    problem *target = self->target;
    const gb_terrain *terrain = &target->terrain;
    bool lengths_apply = rules_are_standard(made->variant);
    *next_input(self) = made->scenario->input;
    target->queries = g_new(problem_query, made->query_count);
    target->query_count = made->query_count;
    for (size_t i = 0; i < made->query_count; i++) {
        const scenario_query *given = &made->queries[i];
        TRY(scenario_check_map(made->scenario, given, terrain, made->map_path, self->error));
        target->queries[i] = given->query;
        if (!lengths_apply) {
            target->queries[i].published = NAN;
        }
    }
    return made->scenario->dynamic ? load_patches(self) : GB_OK;
}

static gb_status make_queries(const loader *self, uint64_t seed) {
    const query_plan *plan = &self->recipe->entry->queries;
    if (plan->kind != QUERIES_FILE) {
        return queries_make(plan, seed, self->target, self->error);
    }
    const char *path = NULL;
    TRY(path_read(self->target->arena, self->source->folder, plan->node, "queries", &path,
                  self->error));
    return query_file_read(path, self->target, next_input(self), self->error);
}

static void note_unknown_ends(problem *self) {
    size_t count = problem_ends_blocked_by(self, LETTER_UNKNOWN);
    if (count > 0) {
        g_ptr_array_add(self->warnings,
                        g_strdup_printf("%s: %zu of %zu queries have an end %s", self->name, count,
                                        self->query_count, blocked_letter_text(LETTER_UNKNOWN)));
    }
}

static uint64_t hash_rectangle(uint64_t hash, int32_t width, int32_t height, const void *cells,
                               size_t cell_bytes) {
    hash = gb_seed_derive(hash, "width", (uint64_t)width);
    return gb_seed_derive(hash, "cells",
                          hash_bytes(cells, (size_t)width * (size_t)height * cell_bytes));
}

static uint64_t hash_letters(const gb_terrain *terrain) {
    return hash_rectangle(0, terrain->width, terrain->height, terrain->letters, 1);
}

/* Adds the cells' own costs, the layers and the patches to the hash of the letters. */
static uint64_t hash_content(const problem *self, uint64_t hash) {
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

static gb_status load(const loader *self) {
    const recipe *made = self->recipe;
    problem *target = self->target;
    gb_terrain *terrain = &target->terrain;
    TRY(load_terrain(self));
    uint64_t letters = hash_letters(terrain);
    /* From the bare map, so that neither a new name nor a robot's costs change the queries. */
    uint64_t seed = gb_seed_derive(self->source->seed, "queries", letters);
    if (!robot_is_point(&made->variant->robot)) {
        double cell_size = target->frame.resolution > 0 ? target->frame.resolution : 1;
        TRY(robot_inflate(&made->variant->robot, cell_size, terrain, self->error));
        letters = hash_letters(terrain);
    }
    if (made->scenario) {
        TRY(take_scenario_queries(self));
    } else if (self->makes_queries) {
        if (made->kind == MAP_GENERATED) {
            seed = gb_seed_derive(seed, "map", made->map_index);
        }
        TRY(make_queries(self, seed));
        target->query_count = queries_select(&made->entry->selection, seed, target->queries,
                                             target->query_count, sizeof *target->queries);
    }
    note_unknown_ends(target);
    target->content_hash ^= hash_content(target, letters); /* a matrix has put its numbers there */
    if (made->variant->cost_file.path) {
        *next_input(self) = made->variant->cost_file;
    }
    const yaml_node *journey = made->variant->journey;
    return journey ? journey_spec_load(journey, target, self->error) : GB_OK;
}

static gb_status create(const experiment *source, size_t index, bool makes_queries,
                        problem **result, gb_error *error) {
    const recipe *made = source->recipes[index];
    const entry_variant *variant = made->variant;
    problem *self = g_new(problem, 1);
    *self = (problem){.name = made->name,
                      .map_name = made->map_name,
                      .family = made->family,
                      .variant = variant->text,
                      .swept = variant->swept,
                      .swept_count = variant->swept_count,
                      .where = made->entry->node->where,
                      .movement = variant->movement,
                      .cost_model = variant->cost_model,
                      .smoothing = variant->smoothing,
                      .limits = variant->limits,
                      .in_metres = made->entry->in_metres,
                      .warnings = g_ptr_array_new_with_free_func(g_free),
                      .arena = arena_create()};
    self->rules = arena_keep(self->arena, rules_describe(variant));
    g_autoptr(GArray) inputs = g_array_new(FALSE, TRUE, sizeof(input_file));
    gb_status status = load(&(loader){source, made, self, inputs, makes_queries, error});
    if (status != GB_OK) {
        problem_destroy(self);
        return status;
    }
    self->inputs = arena_keep_array(self->arena, inputs, &self->input_count);
    *result = self;
    return GB_OK;
}

gb_status problem_load(const experiment *source, size_t index, problem **result, gb_error *error) {
    return create(source, index, true, result, error);
}

gb_status problem_load_map(const experiment *source, size_t index, problem **result,
                           gb_error *error) {
    return create(source, index, false, result, error);
}
