/* The `problems` list: turns each entry into recipes. */
#include "base/paths.h"
#include "base/ranges.h"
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
    const ends_plan *ends; /* for the maps at hand */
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
    const yaml_node *array = yaml_get(yaml_get(self->entry->node, "map"), "array");
    if (array && array->text) {
        wanted = arena_format(arena, "%s/%s", wanted, array->text);
    }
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
    kept->ends = self->ends;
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

/* `path` is that of the maps, if they are in a file of arrays. */
static gb_status read_ends(entry_reader *self, const char *path, plane_range maps) {
    experiment *owner = self->owner;
    const query_plan *plan = &self->entry->queries;
    ends_owner given = {owner->arena, owner->storage->stacks, owner->folder, path, maps};
    return plan->kind == QUERIES_ENDS ? ends_plan_read(plan->node, &given, &self->ends, self->error)
                                      : GB_OK;
}

static const plane_range single_map = {0, 1, 1};

static map_source *use_map_file(const entry_reader *self, recipe *made, const char *path,
                                location where) {
    map_source *file = arena_allocate(self->owner->arena, 1, sizeof *file);
    *file = (map_source){.path = path, .named_at = where, .chosen = single_map};
    g_ptr_array_add(self->files, file);
    made->kind = MAP_FILE;
    made->file = file;
    made->family = path_folder_name(self->owner->arena, path);
    return file;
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
        TRY(yaml_refuse_keys(
            self->entry->node, (const char *[]){"map", "maps", "journey", "robot", NULL},
            "cannot be used with a dynamic scenario, whose patches make the map; remove it",
            self->error));
        use_map_file(self, &made, path, self->entry->node->where);
        made.kind = MAP_DYNAMIC;
        return add_in_all_variants(self, made);
    }
    const yaml_node *map = yaml_get(self->entry->node, "map");
    if (!map) {
        return add_scenario_maps(self, made, queries);
    }
    TRY(yaml_refuse_keys(self->entry->node, (const char *[]){"maps", NULL},
                         "has no use beside 'map'; remove it", self->error));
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

static gb_status choose_planes(const yaml_node *node, map_source *file, gb_error *error) {
    uint64_t whole = file->planes->count;
    number_range range = {-INFINITY, INFINITY, false};
    const char *text = NULL;
    TRY(yaml_text(node, "planes", &text, error));
    if (text && text_is_number(text, &range.least)) {
        range.most = range.least;
    } else if (text && !text_is_range(text, &range)) {
        range.most = NAN;
    }
    double first = range.least == -INFINITY ? 0 : range.least;
    double last = range.most == INFINITY ? (double)whole - 1 : range.most - range.below;
    if (!(first >= 0 && first <= last && last < (double)whole) || first != floor(first) ||
        last != floor(last)) {
        return fail_at(error, node->where,
                       "'planes' must be an index or a range of them; %s has 0..%" PRIu64,
                       file->path, whole - 1);
    }
    file->chosen = (plane_range){(uint64_t)first, (uint64_t)(last - first) + 1, whole};
    return GB_OK;
}

/* NAME-0, NAME-1 and so on. */
static gb_status name_by_index(entry_reader *self, const char *stem, recipe *made) {
    return claim_name(self, arena_format(self->owner->arena, "%s-%" PRIu64, stem, made->map_index),
                      &made->name);
}

static gb_status add_map_file(entry_reader *self, const char *path, const char *name) {
    const yaml_node *map = yaml_get(self->entry->node, "map");
    recipe made = {.name = name, .map = map};
    map_source *file = use_map_file(self, &made, path, self->entry->node->where);
    if (yaml_get(map, "array") || yaml_get(map, "axes") || yaml_get(map, "planes") ||
        is_stack_file(path)) {
        TRY(stack_open(self->owner->storage->stacks, path, map, STACK_OF_PLANES, &file->planes,
                       self->error));
        TRY(choose_planes(yaml_get(map, "planes"), file, self->error));
    }
    TRY(read_ends(self, file->planes ? path : NULL, file->chosen));
    if (!recipe_has_index(&made)) {
        return add_in_all_variants(self, made);
    }
    const yaml_node *tag = yaml_get(yaml_get(self->entry->node, "tags"), "index");
    if (tag) {
        return fail_at(self->error, tag->where,
                       "'index' is a key of a stack already; give the tag another name");
    }
    made.family = path_stem(self->owner->arena, path);
    for (uint64_t i = 0; i < file->chosen.count; i++) {
        made.map_index = file->chosen.first + i;
        TRY(name_by_index(self, name, &made));
        TRY(add_in_all_variants(self, made));
    }
    return GB_OK;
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
    uint64_t count = (uint64_t)first->count;
    TRY(read_ends(self, NULL, (plane_range){0, count, count}));
    for (uint64_t index = 0; index < count; index++) {
        recipe made = {.kind = MAP_GENERATED, .map = map, .map_index = index};
        TRY(name_by_index(self, stem, &made));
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
    if (yaml_get(map, "file")) {
        static const char *const keys[] = {"file",   "array",  "axes",  "planes",
                                           "header", "labels", "layer", NULL};
        TRY(yaml_check_keys(map, "map", keys, self->error));
        return add_files(self, yaml_get(map, "file"), "map", add_map_file);
    }
    TRY(read_ends(self, NULL, single_map));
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
        TRY(yaml_check_keys(map, "map", (const char *[]){"generate", "rows", "image", "file", NULL},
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
    self->ends = NULL;
    TRY(yaml_text(yaml_get(node, "name"), "name", &self->name, error));
    TRY(read_frame(node, entry, error));
    TRY(query_selection_read(node, &entry->selection, error));
    TRY(yaml_number(yaml_get(node, "min_length"), "min_length", 0, INFINITY, &entry->min_length,
                    error));
    TRY(yaml_integer(yaml_get(node, "longest"), "longest", 1, INT64_MAX, &entry->longest, error));
    TRY(read_tags(self->owner, entry, error));
    if (yaml_get(node, "scen")) {
        TRY(yaml_refuse_keys(self->entry->node, (const char *[]){"queries", NULL},
                             "cannot be used with 'scen', which has its own; remove it",
                             self->error));
        return add_files(self, yaml_get(node, "scen"), "scenario", add_scenario);
    }
    if (!yaml_get(node, "map")) {
        return fail_at(error, node->where, "the problem has neither 'scen' nor 'map'; add one");
    }
    TRY(yaml_refuse_keys(self->entry->node, (const char *[]){"maps", "min_length", "longest", NULL},
                         "has no use without 'scen'; remove it", self->error));
    if (!yaml_get(node, "queries")) {
        return fail_at(error, node->where,
                       "the map has no queries; add `queries: {random: 100}`, for example");
    }
    TRY(query_plan_read(yaml_get(node, "queries"), &entry->queries, error));
    return add_map(self, yaml_get(node, "map"));
}

/* For the recipes of one entry, which have their names. Those of one file are adjacent. */
static gb_status read_query_file(const entry_reader *self, recipe *const *recipes, size_t count) {
    memory_arena *arena = self->owner->arena;
    entry_settings *entry = (entry_settings *)recipes[0]->entry;
    g_autoptr(GArray) owners = g_array_new(FALSE, FALSE, sizeof(query_owner));
    for (size_t i = 0; i < count; i++) {
        const recipe *made = recipes[i];
        query_owner owner = {made->map_name, NULL, 0};
        if (made->file) {
            owner = (query_owner){made->file->name, made->file->path,
                                  recipe_has_index(made) ? made->file->chosen.whole : 0};
        }
        if (i == 0 || made->file != recipes[i - 1]->file ||
            (!made->file && made->name != recipes[i - 1]->name)) {
            g_array_append_val(owners, owner);
        }
    }
    const char *path = NULL;
    TRY(path_read(arena, self->owner->folder, entry->queries.node, "queries", &path, self->error));
    return query_file_read(arena, path, (const query_owner *)(void *)owners->data, owners->len,
                           &entry->query_file, self->error);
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
        if (recipe_has_index(made)) {
            made->map_name =
                arena_format(self->arena, "%s-%" PRIu64, made->map_name, made->map_index);
        }
    }
    recipe **all = (recipe **)(void *)recipes->data;
    for (size_t first = 0, end = 0; first < recipes->len; first = end) {
        while (end < recipes->len && all[end]->entry == all[first]->entry) {
            end++;
        }
        if (all[first]->entry->queries.kind == QUERIES_FILE) {
            TRY(read_query_file(&reader, all + first, end - first));
        }
    }
    self->recipes = arena_keep_array(self->arena, recipes, &self->problem_count);
    return GB_OK;
}
