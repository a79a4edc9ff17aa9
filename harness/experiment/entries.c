/* The `problems` list: turns each entry into recipes. */
#include "base/paths.h"
#include "experiment/reader.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

const char *const entry_keys[] = {
    "name",    "scen",           "maps",       "map",       "queries", "every",   "sample",
    "units",   "resolution",     "origin",     "layers",    "robot",   "unknown", "movement",
    "terrain", "occupancy_cost", "cost_model", "smoothing", "journey", "spread",  "min_length",
    "longest", "tags",           NULL};

typedef struct entry_reader {
    experiment *owner;
    GArray *recipes;   /* of pointers */
    GHashTable *names; /* of the problems so far, each with how often it was wanted */
    GPtrArray *files;  /* of map_source */
    gb_error *error;

    const entry_settings *entry;
    const char *name; /* the entry's, or NULL */
    const entry_variant *variants;
    size_t variant_count;
} entry_reader;

/* A name that the user chose must be unique. Another is made so: arena.map, arena.map#2. */
static gb_status claim_name(entry_reader *self, const char *wanted, const char **name) {
    size_t uses = GPOINTER_TO_SIZE(g_hash_table_lookup(self->names, wanted));
    g_hash_table_insert(self->names, (void *)wanted, GSIZE_TO_POINTER(uses + 1));
    *name = wanted;
    if (uses > 0 && self->name) {
        return fail_at(self->error, yaml_get(self->entry->node, "name")->where,
                       "two problems have the name '%s'; give one of them another", wanted);
    }
    if (uses > 0) {
        return claim_name(self, arena_format(self->owner->arena, "%s#%zu", wanted, uses + 1), name);
    }
    return GB_OK;
}

/* `node` gave the path. `alone` says that the entry has no other. */
static gb_status name_after_file(entry_reader *self, const yaml_node *node, const char *path,
                                 bool alone, const char **name) {
    memory_arena *arena = self->owner->arena;
    const char *wanted = path_as_written(arena, self->owner->folder, node, path);
    if (self->name) {
        wanted = alone ? self->name : arena_format(arena, "%s/%s", self->name, wanted);
    }
    return claim_name(self, wanted, name);
}

static gb_status add_recipe(entry_reader *self, recipe made, const entry_variant *variant) {
    if (self->recipes->len == EXPERIMENT_MAX_PROBLEMS) {
        return fail_at(self->error, self->entry->node->where,
                       "the maps and their variants give more than %d problems; split the "
                       "experiment",
                       EXPERIMENT_MAX_PROBLEMS);
    }
    TRY(check_tags(self->entry, variant, self->error));
    recipe *kept = arena_allocate(self->owner->arena, 1, sizeof *kept);
    *kept = made;
    kept->entry = self->entry;
    kept->variant = variant;
    g_array_append_val(self->recipes, kept);
    return GB_OK;
}

static gb_status add_in_all_variants(entry_reader *self, recipe made) {
    for (size_t i = 0; i < self->variant_count; i++) {
        TRY(add_recipe(self, made, &self->variants[i]));
    }
    return GB_OK;
}

static gb_status read_entry_variants(entry_reader *self, const yaml_node *generated) {
    return read_variants(self->owner, self->entry->node, generated, &self->variants,
                         &self->variant_count, self->error);
}

static void use_map_file(const entry_reader *self, recipe *made, const char *path, location where) {
    map_source *file = arena_allocate(self->owner->arena, 1, sizeof *file);
    *file = (map_source){.path = path, .named_at = where};
    g_ptr_array_add(self->files, file);
    made->kind = MAP_FILE;
    made->file = file;
    made->family = path_folder_name(self->owner->arena, path);
}

/* Published scenarios name their maps with folders that their archives do not have. */
static const char *find_map(memory_arena *arena, const char *folder, const char *written) {
    g_autofree char *name = g_strdelimit(g_strdup(written), "\\", '/');
    const char *path = path_from(arena, folder, name);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) || !strchr(name, '/')) {
        return path;
    }
    return path_from(arena, folder, strrchr(name, '/') + 1);
}

/* A recipe for each map that the chosen queries name, in the order in which they first do. */
static gb_status add_scenario_maps(entry_reader *self, recipe made, scenario_query *queries) {
    size_t count = made.query_count;
    memory_arena *arena = self->owner->arena;
    const scenario *file = made.scenario;
    const char *folder = NULL;
    TRY(yaml_text(yaml_get(self->entry->node, "maps"), "maps", &folder, self->error));
    folder = folder ? path_from(arena, self->owner->folder, folder)
                    : path_folder(arena, file->input.path);
    scenario_group_by_map(queries, count);
    for (size_t first = 0; first < count; first += made.query_count) {
        made.queries = &queries[first];
        made.query_count = 1;
        while (first + made.query_count < count &&
               made.queries[made.query_count].map == made.queries->map) {
            made.query_count++;
        }
        use_map_file(self, &made, find_map(arena, folder, file->maps[made.queries->map]),
                     (location){file->input.path, made.queries->line, 0});
        TRY(add_in_all_variants(self, made));
    }
    return GB_OK;
}

static gb_status refuse_keys(const entry_reader *self, const char *const *keys,
                             const char *reason) {
    for (; *keys; keys++) {
        const yaml_node *node = yaml_get(self->entry->node, *keys);
        if (node) {
            return fail_at(self->error, node->where, "'%s' %s; remove it", *keys, reason);
        }
    }
    return GB_OK;
}

/* `queries` are the scenario's own or a copy, and lose those that are not chosen. */
static gb_status add_chosen(entry_reader *self, recipe made, scenario_query *queries) {
    memory_arena *arena = self->owner->arena;
    const scenario *file = made.scenario;
    const char *path = file->input.path;
    const yaml_node *min_length = yaml_get(self->entry->node, "min_length");
    size_t count = scenario_keep_longest(queries, file->query_count, (size_t)self->entry->longest);
    count = queries_select(&self->entry->selection, self->variants->seed, queries, count,
                           sizeof *queries);
    made.queries = queries;
    made.query_count =
        min_length ? scenario_keep_from(queries, count, self->entry->min_length) : count;
    if (min_length && made.query_count == 0) {
        return fail_at(self->error, min_length->where,
                       "no chosen query of %s has a published length of %s or more", path,
                       min_length->text);
    }
    if (file->dynamic) {
        TRY(refuse_keys(self, (const char *[]){"map", "maps", "journey", "robot", NULL},
                        "cannot be used with a dynamic scenario, whose patches make the map"));
        use_map_file(self, &made, path, self->entry->node->where);
        made.kind = MAP_DYNAMIC;
        return add_in_all_variants(self, made);
    }
    const yaml_node *map = yaml_get(self->entry->node, "map");
    if (!map) {
        return add_scenario_maps(self, made, queries);
    }
    TRY(refuse_keys(self, (const char *[]){"maps", NULL}, "has no use beside 'map'"));
    if (file->map_count > 1) {
        return fail_at(self->error, map->where,
                       "%s names several maps; give their folder as 'maps' instead", path);
    }
    const char *map_path = NULL;
    TRY(path_read(arena, self->owner->folder, map, "map", &map_path, self->error));
    use_map_file(self, &made, map_path, map->where);
    return add_in_all_variants(self, made);
}

/* A `sample` follows from the seed. Variants with one seed are adjacent, and share their queries.
 */
static gb_status add_scenario(entry_reader *self, const char *path, const char *name) {
    memory_arena *arena = self->owner->arena;
    scenario *file = arena_allocate(arena, 1, sizeof *file);
    TRY(scenario_read(arena, path, file, self->error));
    const entry_variant *end = self->variants + self->variant_count;
    for (entry_reader part = *self; part.variants < end; part.variants += part.variant_count) {
        const entry_variant *next = part.variants;
        while (next < end &&
               (next->seed == part.variants->seed || !self->entry->selection.sample)) {
            next++;
        }
        part.variant_count = (size_t)(next - part.variants);
        scenario_query *queries = file->queries;
        if (next < end) {
            queries = arena_keep(arena, g_memdup2(queries, file->query_count * sizeof *queries));
        }
        TRY(add_chosen(&part, (recipe){.name = name, .scenario = file}, queries));
    }
    return GB_OK;
}

static gb_status add_map_file(entry_reader *self, const char *path, const char *name) {
    recipe made = {.name = name};
    use_map_file(self, &made, path, self->entry->node->where);
    return add_in_all_variants(self, made);
}

/* `files` is a path, a pattern, or a list of them. */
static gb_status add_files(entry_reader *self, const yaml_node *files, const char *what,
                           gb_status (*add)(entry_reader *, const char *path, const char *name)) {
    if (yaml_count(files) == 0) {
        return fail_at(self->error, files->where, "the list is empty; name a %s", what);
    }
    TRY(read_entry_variants(self, NULL));
    for (size_t i = 0; i < yaml_count(files); i++) {
        const yaml_node *node = yaml_item(files, i);
        g_autoptr(GPtrArray) paths = g_ptr_array_new();
        TRY(path_expand(self->owner->arena, self->owner->folder, node, what, paths, self->error));
        bool alone = yaml_count(files) == 1 && paths->len == 1;
        for (size_t k = 0; k < paths->len; k++) {
            const char *name = NULL;
            TRY(name_after_file(self, node, paths->pdata[k], alone, &name));
            TRY(add(self, paths->pdata[k], name));
        }
    }
    return GB_OK;
}

static gb_status add_generated(entry_reader *self, const yaml_node *map) {
    TRY(read_entry_variants(self, map));
    const generator *first = &self->variants[0].generator;
    const char *stem = yaml_get(map, "generate")->kind == YAML_LIST ? "generated" : first->name;
    TRY(claim_name(self, self->name ? self->name : stem, &stem));
    for (int64_t index = 0; index < first->count; index++) {
        recipe made = {.kind = MAP_GENERATED, .map = map, .map_index = (uint64_t)index};
        TRY(claim_name(self, arena_format(self->owner->arena, "%s-%" PRId64, stem, index),
                       &made.name));
        made.map_name = made.name;
        for (size_t i = 0; i < self->variant_count; i++) {
            made.family = self->variants[i].generator.name;
            TRY(add_recipe(self, made, &self->variants[i]));
        }
    }
    return GB_OK;
}

static gb_status add_map(entry_reader *self, const yaml_node *map) {
    if (map->kind != YAML_MAPPING) {
        return add_files(self, map, "map", add_map_file);
    }
    if (yaml_get(map, "generate")) {
        return add_generated(self, map);
    }
    recipe made = {.map = map};
    const yaml_node *image = yaml_get(map, "image");
    if (image) {
        const char *path = NULL;
        TRY(path_read(self->owner->arena, self->owner->folder, image, "image", &path, self->error));
        use_map_file(self, &made, path, image->where);
        made.kind = MAP_IMAGE;
        TRY(name_after_file(self, image, path, true, &made.name));
    } else {
        const yaml_node *rows = NULL;
        TRY(yaml_check_keys(map, "map", (const char *[]){"generate", "rows", "image", NULL},
                            self->error));
        TRY(yaml_require(map, "rows", &rows, self->error));
        TRY(claim_name(self, self->name ? self->name : "inline", &made.name));
        made.kind = MAP_ROWS;
        made.map_name = made.name;
        made.family = "inline";
    }
    TRY(read_entry_variants(self, NULL));
    return add_in_all_variants(self, made);
}

static gb_status read_frame(const yaml_node *node, entry_settings *entry, gb_error *error) {
    static const char *const units[] = {"cells", "metres", "meters", NULL};
    int unit = 0;
    TRY(yaml_choice(yaml_get(node, "units"), "units", units, &unit, error));
    entry->in_metres = unit != 0;
    entry->has_origin = yaml_get(node, "origin") != NULL;
    return frame_read(node, &entry->frame, error);
}

static gb_status read_entry(entry_reader *self, const yaml_node *node) {
    gb_error *error = self->error;
    if (node->kind == YAML_SCALAR) {
        return fail_at(error, node->where,
                       "a problem must be a mapping, such as {scen: FILE} or {map: FILE, queries: "
                       "corners}");
    }
    TRY(yaml_check_keys(node, "problem", entry_keys, error));
    entry_settings *entry = arena_allocate(self->owner->arena, 1, sizeof *entry);
    entry->node = node;
    self->entry = entry;
    self->name = NULL;
    TRY(yaml_text(yaml_get(node, "name"), "name", &self->name, error));
    TRY(read_frame(node, entry, error));
    TRY(query_selection_read(node, &entry->selection, error));
    TRY(yaml_number(yaml_get(node, "min_length"), "min_length", 0, INFINITY, &entry->min_length,
                    error));
    TRY(yaml_integer(yaml_get(node, "longest"), "longest", 1, INT64_MAX, &entry->longest, error));
    TRY(read_tags(self->owner, entry, error));
    if (yaml_get(node, "scen")) {
        TRY(refuse_keys(self, (const char *[]){"queries", NULL},
                        "cannot be used with 'scen', which has its own"));
        return add_files(self, yaml_get(node, "scen"), "scenario", add_scenario);
    }
    if (!yaml_get(node, "map")) {
        return fail_at(error, node->where, "the problem has neither 'scen' nor 'map'; add one");
    }
    TRY(refuse_keys(self, (const char *[]){"maps", "min_length", "longest", NULL},
                    "has no use without 'scen'"));
    if (!yaml_get(node, "queries")) {
        return fail_at(error, node->where,
                       "the map has no queries; add `queries: {random: 100}`, for example");
    }
    TRY(query_plan_read(yaml_get(node, "queries"), &entry->queries, error));
    return add_map(self, yaml_get(node, "map"));
}

gb_status read_problems(experiment *self, const yaml_node *list, gb_error *error) {
    if (yaml_count(list) == 0) {
        return fail_at(error, list->where, "'problems' is empty; add one, such as {scen: FILE}");
    }
    g_autoptr(GArray) recipes = g_array_new(FALSE, FALSE, sizeof(recipe *));
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    entry_reader reader = {self, recipes, names, files, .error = error};
    for (size_t i = 0; i < yaml_count(list); i++) {
        TRY(read_entry(&reader, yaml_item(list, i)));
    }
    tell_maps_apart(self->arena, files);
    for (guint i = 0; i < recipes->len; i++) {
        recipe *made = g_array_index(recipes, recipe *, i);
        made->map_name = made->file ? made->file->name : made->map_name;
    }
    self->recipes = arena_keep_array(self->arena, recipes, &self->problem_count);
    return GB_OK;
}
