/* From a recipe to a loaded problem. */
#include "base/paths.h"
#include "experiment/reader.h"
#include "experiment/rules.h"
#include "problems/layers.h"
#include "problems/map_file.h"
#include "problems/map_format.h"
#include "problems/occupancy.h"

#include <inttypes.h>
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
    return occupancy_map_load(image, self->target->terrain.costs, map, next_input(self),
                              self->target->warnings, self->error);
}

static gb_status load_matrix(const loader *self, letter_grid *map) {
    const entry_variant *variant = self->recipe->variant;
    problem *target = self->target;
    matrix_map read;
    const map_source *file = self->recipe->file;
    const value_costs *values = &variant->values;
    size_t least =
        values->count > 0 && isnan(values->named[values->count - 1].value) ? GB_MAX_SIDE : 0;
    matrix_source source = {file->path,        file->planes, self->recipe->map_index,
                            self->recipe->map, least,        least};
    gb_status status = matrix_map_load(&source, variant->terrain, &variant->values, &read,
                                       next_input(self), self->error);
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
    const char *path = self->recipe->file->path;
    if (self->recipe->file->planes) {
        return load_matrix(self, map);
    }
    if (self->recipe->scenario && !g_file_test(path, G_FILE_TEST_EXISTS)) {
        return fail_at(self->error, self->recipe->file->named_at,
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
    case FORMAT_LETTERS:
        return letter_file_read(path, self->recipe->variant->terrain->known, map, next_input(self),
                                self->error);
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
    problem *target = self->target;
    gb_terrain *terrain = &target->terrain;
    letter_grid map = {0};
    gb_status status = load_letters(self, &map);
    terrain->width = map.width;
    terrain->height = map.height;
    terrain->letters = map.letters;
    TRY(status);
    TRY(set_frame(self));
    return layers_load(target->arena, yaml_get(self->recipe->entry->node, "layers"),
                       self->source->folder, terrain, self->inputs, self->error);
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
    problem_set_patches(target, patches, file->placement_count);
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
        TRY(scenario_check_map(made->scenario, given, terrain, made->file->path, self->error));
        target->queries[i] = given->query;
        if (!lengths_apply) {
            target->queries[i].published = NAN;
        }
    }
    return made->scenario->dynamic ? load_patches(self) : GB_OK;
}

static gb_status make_queries(const loader *self, uint64_t seed) {
    const query_plan *plan = &self->recipe->entry->queries;
    if (plan->kind == QUERIES_ENDS) {
        return ends_make(self->recipe->ends, self->recipe->map_index, seed, self->target,
                         self->inputs, self->error);
    }
    if (plan->kind != QUERIES_FILE) {
        return queries_make(plan, self->recipe->variant->terrain->known, seed, self->target,
                            self->error);
    }
    return query_file_take(self->recipe->entry->query_file, self->target, next_input(self),
                           self->error);
}

static void note_unknown_ends(problem *self) {
    size_t count = problem_ends_blocked_by(self, LETTER_UNKNOWN);
    if (count > 0) {
        g_ptr_array_add(self->warnings,
                        g_strdup_printf("%s: %zu of %zu queries have an end %s", self->name, count,
                                        self->query_count, blocked_letter_text(LETTER_UNKNOWN)));
    }
}

static gb_status load(const loader *self) {
    const recipe *made = self->recipe;
    problem *target = self->target;
    TRY(load_terrain(self));
    /* From the bare map, so that neither a new name nor a robot's costs change the queries. */
    uint64_t letters = problem_hash_letters(target);
    uint64_t seed = gb_seed_derive(made->variant->seed, "queries", letters);
    target->seed = gb_seed_derive(made->variant->seed, "problem", letters);
    if (made->kind == MAP_GENERATED || recipe_has_index(made)) {
        /* A generator or a stack may give one map again and again, for what else is random to
         * differ. */
        seed = gb_seed_derive(seed, "map", made->map_index);
        target->seed += made->map_index;
    }
    if (!robot_is_point(&made->variant->robot)) {
        double cell_size = target->frame.resolution > 0 ? target->frame.resolution : 1;
        TRY(robot_inflate(&made->variant->robot, cell_size, &target->terrain, self->error));
    }
    if (made->scenario) {
        TRY(take_scenario_queries(self));
    } else if (self->makes_queries) {
        TRY(make_queries(self, seed));
        target->query_count = queries_select(&made->entry->selection, seed, target->queries,
                                             target->query_count, sizeof *target->queries);
    }
    note_unknown_ends(target);
    if (made->variant->cost_file.path) {
        *next_input(self) = made->variant->cost_file;
    }
    TRY(problem_finish(target, self->error));
    return stored_estimates_assign(self->source->storage->estimates, made, target, self->inputs,
                                   self->error);
}

static void add_index_tag(problem *self, uint64_t index) {
    setting *tags = arena_allocate(self->arena, self->tag_count + 1, sizeof *tags);
    for (size_t i = 0; i < self->tag_count; i++) {
        tags[i] = self->tags[i];
    }
    tags[self->tag_count++] = (setting){"index", arena_format(self->arena, "%" PRIu64, index)};
    self->tags = tags;
}

static gb_status create(const experiment *source, size_t index, bool makes_queries,
                        problem **result, gb_error *error) {
    const recipe *made = source->recipes[index];
    g_autoptr(problem) self = problem_begin(made->variant);
    self->name = made->name;
    self->map_name = made->map_name;
    self->family = made->family;
    self->tags = made->entry->tags;
    self->tag_count = made->entry->tag_count;
    if (recipe_has_index(made)) {
        add_index_tag(self, made->map_index);
    }
    self->where = made->entry->node->where;
    self->in_metres = made->entry->in_metres;
    g_autoptr(GArray) inputs = g_array_new(FALSE, TRUE, sizeof(input_file));
    TRY(load(&(loader){source, made, self, inputs, makes_queries, error}));
    self->inputs = arena_keep_array(self->arena, inputs, &self->input_count);
    *result = g_steal_pointer(&self);
    return GB_OK;
}

gb_status problem_load(const experiment *source, size_t index, problem **result, gb_error *error) {
    return create(source, index, true, result, error);
}

gb_status problem_load_map(const experiment *source, size_t index, problem **result,
                           gb_error *error) {
    return create(source, index, false, result, error);
}
