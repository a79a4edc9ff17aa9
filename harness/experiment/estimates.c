#include "experiment/estimates.h"

#include "base/paths.h"
#include "experiment/reader.h"

#include <inttypes.h>
#include <string.h>

/* What the planes of one index were made for. */
typedef struct plane_use {
    uint64_t index;
    plane_range maps;
    uint64_t map_hash;
    gb_point goal;
} plane_use;

static const gb_option options[] = {
    {.name = "file",
     .type = GB_OPTION_TEXT,
     .summary = "a .npy, .npz or HDF5 file with a plane for each map"},
    {.name = "array",
     .type = GB_OPTION_TEXT,
     .summary = "the array's name, if the file has several"},
    {.name = "axes",
     .type = GB_OPTION_TEXT,
     .summary = "their order, if it is not [index, y, x]",
     .is_list = true},
    {0}};

struct stored_estimates {
    /* First, so that the registry's copy of the descriptor leads here. */
    gb_option options[G_N_ELEMENTS(options)];
    gb_heuristic heuristic;
    const experiment *owner;
    GPtrArray *arrays;
    GHashTable *by_index, *by_map_name; /* of plane_use */
    plane_range first_maps;             /* those of the first problem that was loaded */
};

static gb_status open_array(const stored_estimates *self, const gb_config *config, location where,
                            const stack **array, gb_error *error) {
    g_autoptr(memory_arena) arena = arena_create();
    const char *file = gb_config_text(config, "file");
    const char *name = gb_config_text(config, "array");
    if (!file) {
        fail_at(error, where, "stored needs a file, as in {name: stored, file: h.npy}");
        return GB_BAD_INPUT;
    }
    size_t count = gb_config_count(config, "axes");
    const yaml_node **axes = arena_allocate(arena, count, sizeof *axes);
    for (size_t i = 0; i < count; i++) {
        axes[i] = yaml_new_scalar(arena, gb_config_text_at(config, "axes", i), where);
    }
    const yaml_node *keys =
        yaml_with(arena, NULL, "axes", count ? yaml_new_list(arena, axes, count, where) : NULL);
    keys = yaml_with(arena, keys, "array", name ? yaml_new_scalar(arena, name, where) : NULL);
    const char *path = path_from(arena, self->owner->folder, file);
    TRY(path_check(path, "array", where, error));
    return stack_open(self->owner->storage->stacks, path, keys, STACK_OF_PLANES, array, error);
}

typedef struct loaded_plane {
    double *steps; /* by cell */
    size_t width;
    gb_point goal;
} loaded_plane;

static void destroy(void *state) {
    loaded_plane *self = state;
    g_free(self->steps);
    g_free(self);
}

static gb_status create(const gb_setup *setup, void **state, gb_error *error) {
    const stored_estimates *self = (const void *)gb_config_descriptor(setup->config)->options;
    const char *map = setup->context->map_name;
    const plane_use *use = map ? g_hash_table_lookup(self->by_map_name, map) : NULL;
    if (!use) {
        return gb_fail(error, GB_BAD_INPUT,
                       "stored has estimates only for an experiment's own maps");
    }
    const stack *array = NULL;
    uint64_t skipped = 0;
    g_autofree double *steps = NULL;
    TRY(open_array(self, setup->config, (location){0}, &array, error));
    g_assert(array);
    TRY(stack_match(array, use->maps, &skipped, error));
    TRY(stack_read_numbers(array, use->index - skipped, &steps, error));
    loaded_plane made = {g_steal_pointer(&steps), array->plane.width, use->goal};
    *state = g_memdup2(&made, sizeof made);
    return GB_OK;
}

static gb_status prepare_goal(void *state, gb_point goal) {
    const loaded_plane *self = state;
    return goal.x == self->goal.x && goal.y == self->goal.y ? GB_OK : GB_BAD_INPUT;
}

static double estimate(void *state, gb_point from, gb_point to) {
    (void)to;
    const loaded_plane *self = state;
    return self->steps[(size_t)from.y * self->width + (size_t)from.x];
}

const gb_heuristic stored_heuristic = {
    GB_HEURISTIC_INFO("stored", "Estimates that were computed elsewhere, for one goal on each map.",
                      options),
    .estimate = estimate, .create = create, .destroy = destroy, .prepare_goal = prepare_goal};

stored_estimates *stored_estimates_create(const experiment *owner) {
    stored_estimates *self = arena_allocate(owner->arena, 1, sizeof *self);
    memcpy(self->options, options, sizeof options);
    self->heuristic = stored_heuristic;
    self->heuristic.info.options = self->options;
    self->owner = owner;
    self->arrays = g_ptr_array_new();
    self->by_index = g_hash_table_new(g_int64_hash, g_int64_equal);
    self->by_map_name = g_hash_table_new(g_str_hash, g_str_equal);
    return self;
}

void stored_estimates_destroy(stored_estimates *self) {
    g_ptr_array_unref(self->arrays);
    g_hash_table_unref(self->by_index);
    g_hash_table_unref(self->by_map_name);
}

const gb_descriptor *stored_estimates_descriptor(const stored_estimates *self) {
    return &self->heuristic.info;
}

static gb_status open_within(stored_estimates *self, const gb_config *config, algorithm *user,
                             gb_error *error) {
    if (config && gb_config_descriptor(config)->options == self->options) {
        const stack *array = NULL;
        TRY(open_array(self, config, user->where, &array, error));
        if (!g_ptr_array_find(self->arrays, array, NULL)) {
            g_ptr_array_add(self->arrays, (void *)array);
        }
        user->time_is_unknown = true;
    }
    gb_heuristic_use use;
    for (size_t i = 0; gb_config_heuristics(config, i, &use); i++) {
        TRY(open_within(self, use.config, user, error));
    }
    return GB_OK;
}

gb_status stored_estimates_open(stored_estimates *self, algorithm *user, gb_error *error) {
    return open_within(self, user->config, user, error);
}

static gb_status check_use(const plane_use *use, const problem *task, gb_error *error) {
    if (problem_changes(task)) {
        return fail_at(error, task->where,
                       "stored estimates belong to one map, so it cannot change or have a journey");
    }
    if (use->map_hash != task->content_hash) {
        return fail_at(error, task->where,
                       "plane %" PRIu64 " of the stored estimates would serve both %s and another "
                       "map; give each stack its own experiment",
                       use->index, task->name);
    }
    for (size_t i = 0; i < task->query_count; i++) {
        gb_point goal = task->queries[i].goal;
        if (goal.x != use->goal.x || goal.y != use->goal.y) {
            return fail_at(error, task->where,
                           "a plane of stored estimates belongs to one goal, but the map %s has "
                           "the goals %d,%d and %d,%d",
                           task->map_name, use->goal.x, use->goal.y, goal.x, goal.y);
        }
    }
    return GB_OK;
}

gb_status stored_estimates_assign(stored_estimates *self, const recipe *made, const problem *task,
                                  GArray *inputs, gb_error *error) {
    if (self->arrays->len == 0 || task->query_count == 0) {
        return GB_OK;
    }
    uint64_t generated = made->kind == MAP_GENERATED ? (uint64_t)made->variant->generator.count : 1;
    plane_range maps = made->file ? made->file->chosen : (plane_range){0, generated, generated};
    for (guint i = 0; i < self->arrays->len; i++) {
        const stack *array = self->arrays->pdata[i];
        uint64_t skipped = 0;
        TRY(stack_match(array, maps, &skipped, error));
        if (array->count != maps.whole && self->first_maps.count &&
            self->first_maps.first != maps.first) {
            return fail_at(error, task->where,
                           "the entries choose different planes, so the stored estimates must "
                           "cover the whole stack");
        }
        TRY_AT(stack_check_size(array, &task->terrain, error), error,
               (location){.file = array->input.path});
        g_array_append_val(inputs, array->input);
    }
    self->first_maps = self->first_maps.count ? self->first_maps : maps;
    plane_use *use = g_hash_table_lookup(self->by_index, &made->map_index);
    if (!use) {
        use = arena_allocate(self->owner->arena, 1, sizeof *use);
        *use = (plane_use){made->map_index, maps, task->content_hash, task->queries[0].goal};
        g_hash_table_insert(self->by_index, &use->index, use);
    }
    g_hash_table_insert(self->by_map_name, (void *)made->map_name, use);
    return check_use(use, task, error);
}
