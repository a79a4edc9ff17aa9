#include "problems/queries.h"

#include "problems/letters.h"
#include "problems/region.h"
#include "referee/referee.h"

#include <math.h>
#include <string.h>

enum { MOST_QUERIES = 10000000 };

static gb_status check_listed(const yaml_node *list, gb_error *error) {
    static const char *const keys[] = {"from", "to", "changes", NULL};
    if (yaml_count(list) == 0) {
        return fail_at(error, list->where, "'queries' is empty; add {from: [x, y], to: [x, y]}");
    }
    for (size_t i = 0; i < yaml_count(list); i++) {
        const yaml_node *end = NULL;
        TRY(yaml_check_keys(yaml_item(list, i), "query", keys, error));
        TRY(yaml_require(yaml_item(list, i), "from", &end, error));
        TRY(yaml_require(yaml_item(list, i), "to", &end, error));
    }
    return GB_OK;
}

gb_status query_plan_read(const yaml_node *node, query_plan *plan, gb_error *error) {
    static const char *const keys[] = {"random", "per_bucket", "buckets", "from",
                                       "to",     "starts",     "goals",   NULL};
    *plan = (query_plan){QUERIES_LISTED, node, 10, 0};
    if (node->kind == YAML_SCALAR) {
        plan->kind = strpbrk(node->text, "./") ? QUERIES_FILE : QUERIES_CORNERS;
        if (plan->kind == QUERIES_CORNERS && g_ascii_strcasecmp(node->text, "corners") != 0) {
            return fail_at(error, node->where,
                           "'queries' must be corners, {random: N}, {per_bucket: N}, a list of "
                           "{from: [x, y], to: [x, y]}, or a .csv file");
        }
        return GB_OK;
    }
    if (node->kind == YAML_LIST || yaml_get(node, "from") || yaml_get(node, "to")) {
        return check_listed(node, error);
    }
    if (yaml_get(node, "starts") || yaml_get(node, "goals")) {
        plan->kind = QUERIES_ENDS;
        return yaml_check_keys(node, "queries", (const char *[]){"starts", "goals", NULL}, error);
    }
    TRY(yaml_check_keys(node, "queries", keys, error));
    const yaml_node *random = yaml_get(node, "random");
    if (node->count == 0 || (random && node->count > 1)) {
        return fail_at(error, node->where, "give either 'random', or 'per_bucket' and 'buckets'");
    }
    plan->kind = random ? QUERIES_RANDOM : QUERIES_BY_BUCKET;
    TRY(yaml_integer(random, "random", 1, MOST_QUERIES, &plan->count, error));
    TRY(yaml_integer(yaml_get(node, "per_bucket"), "per_bucket", 1, 1000, &plan->count, error));
    return yaml_integer(yaml_get(node, "buckets"), "buckets", 1, 100000, &plan->buckets, error);
}

static gb_status allocate_queries(problem *target, size_t count, gb_error *error) {
    target->queries = g_try_new(problem_query, count);
    if (!target->queries) {
        gb_fail(error, GB_NO_MEMORY, "not enough memory for %zu queries", count);
        return GB_NO_MEMORY;
    }
    target->query_count = count;
    for (size_t i = 0; i < count; i++) {
        target->queries[i] = (problem_query){.index = (int64_t)i, .bucket = -1, .published = NAN};
    }
    return GB_OK;
}

static gb_status read_change(const yaml_node *node, const bool known[256], problem *target,
                             GArray *patches, gb_error *error) {
    const yaml_node *at = NULL;
    const yaml_node *rows = NULL;
    TRY(yaml_check_keys(node, "change", (const char *[]){"at", "rows", NULL}, error));
    TRY(yaml_require(node, "at", &at, error));
    TRY(yaml_require(node, "rows", &rows, error));
    gb_point corner = {0};
    letter_grid shape = {0};
    TRY(problem_read_point(target, at, "at", &corner, error));
    TRY(letter_grid_from_rows(rows, known, "terrain", &shape, error));
    problem_patch patch = {corner, shape.width, shape.height,
                           arena_keep(target->arena, shape.letters)};
    if (corner.x + shape.width > target->terrain.width ||
        corner.y + shape.height > target->terrain.height) {
        return fail_at(error, rows->where,
                       "the change, of %d x %d cells, reaches off the map of %d x %d", shape.width,
                       shape.height, target->terrain.width, target->terrain.height);
    }
    g_array_append_val(patches, patch);
    return GB_OK;
}

static gb_status make_listed(const yaml_node *list, const bool known[256], problem *target,
                             gb_error *error) {
    g_autoptr(GArray) patches = g_array_new(FALSE, FALSE, sizeof(problem_patch));
    TRY(allocate_queries(target, yaml_count(list), error));
    for (size_t i = 0; i < target->query_count; i++) {
        const yaml_node *item = yaml_item(list, i);
        problem_query *query = &target->queries[i];
        TRY(problem_read_point(target, yaml_get(item, "from"), "from", &query->start, error));
        TRY(problem_read_point(target, yaml_get(item, "to"), "to", &query->goal, error));
        const yaml_node *changes = yaml_get(item, "changes");
        for (size_t k = 0; k < yaml_count(changes); k++) {
            TRY(read_change(yaml_item(changes, k), known, target, patches, error));
        }
        query->patches_before = patches->len;
    }
    if (patches->len > 0) {
        size_t count = 0;
        const problem_patch *kept = arena_keep_array(target->arena, patches, &count);
        problem_set_patches(target, kept, count);
    }
    return GB_OK;
}

static void draw_ends(const region *cells, gb_random *random, problem_query *query) {
    size_t start = gb_random_below(random, cells->size);
    size_t offset = cells->size > 1 ? 1 + gb_random_below(random, cells->size - 1) : 0;
    query->start = region_cell(cells, start);
    query->goal = region_cell(cells, (start + offset) % cells->size);
}

typedef struct bucket {
    size_t filled;
    size_t candidates; /* goals in this bucket from the current start, so far */
    gb_point goal;     /* one of them, each as likely as any other */
} bucket;

typedef struct found_query {
    gb_point start, goal;
    size_t bucket, place;
} found_query;

typedef struct bucket_search {
    const query_plan *plan;
    const gb_terrain *terrain;
    gb_random *random;
    GArray *buckets, *found;
    size_t full; /* how many buckets, from the first, have all their queries */
} bucket_search;

/* One start gives a query to each bucket that it has a goal for, and that needs one. */
static void take_goals(bucket_search *self, gb_point start, const double *distances) {
    size_t wanted = (size_t)self->plan->count;
    for (gb_point goal = {0, 0}; goal.y < self->terrain->height; goal.y++) {
        for (goal.x = 0; goal.x < self->terrain->width; goal.x++) {
            double distance = *distances++;
            if (distance == 0 || !isfinite(distance)) {
                continue;
            }
            size_t index = (size_t)(distance / BUCKET_WIDTH);
            if (index >= self->buckets->len) {
                g_array_set_size(self->buckets, (guint)index + 1);
            }
            bucket *each = &g_array_index(self->buckets, bucket, index);
            if (each->filled < wanted && gb_random_below(self->random, ++each->candidates) == 0) {
                each->goal = goal;
            }
        }
    }
    for (size_t index = 0; index < self->buckets->len; index++) {
        bucket *each = &g_array_index(self->buckets, bucket, index);
        if (each->candidates > 0) {
            found_query found = {start, each->goal, index, each->filled++};
            g_array_append_val(self->found, found);
            each->candidates = 0;
        }
        self->full += self->full == index && each->filled == wanted;
    }
}

/* Lengths are those of a scenario file: default movement, and every passable cell costs 1. */
static gb_status fill_buckets(bucket_search *self, const region *cells, gb_error *error) {
    gb_terrain plain = terrain_without_weights(self->terrain);
    g_autofree double *distances = g_try_new(double, (size_t)plain.width *(size_t)plain.height);
    if (!distances) {
        return fail_map_memory(plain.width, plain.height, error);
    }
    g_autoptr(referee) judge = NULL;
    TRY(referee_create(&plain, gb_movement_default(), NULL, &judge, error));
    size_t wanted = self->plan->buckets ? (size_t)self->plan->buckets : SIZE_MAX;
    int64_t starts = self->plan->count * (self->plan->buckets ? 20 : 2);
    for (; starts > 0 && self->full < wanted; starts--) {
        gb_point start = region_cell(cells, gb_random_below(self->random, cells->size));
        TRY(referee_field(judge, start, FIELD_FROM_POINT, distances, error));
        take_goals(self, start, distances);
    }
    return GB_OK;
}

static gb_status make_by_bucket(const query_plan *plan, const region *cells, gb_random *random,
                                problem *target, gb_error *error) {
    g_autoptr(GArray) buckets = g_array_new(FALSE, TRUE, sizeof(bucket));
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(found_query));
    bucket_search search = {plan, &target->terrain, random, buckets, found, 0};
    TRY(fill_buckets(&search, cells, error));
    size_t used = plan->buckets ? (size_t)plan->buckets : MAX(search.full, 1);
    if (search.full < used) {
        return fail_at(error, plan->node->where,
                       "the paths of the map %s fill only %zu buckets; ask for fewer, or leave "
                       "'buckets' out",
                       target->map_name, search.full);
    }
    TRY(allocate_queries(target, used * (size_t)plan->count, error));
    for (size_t i = 0; i < found->len; i++) {
        const found_query *each = &g_array_index(found, found_query, i);
        if (each->bucket < used) {
            problem_query *query =
                &target->queries[each->bucket * (size_t)plan->count + each->place];
            query->start = each->start;
            query->goal = each->goal;
            query->bucket = (int32_t)each->bucket;
        }
    }
    return GB_OK;
}

gb_status queries_make(const query_plan *plan, const bool known[256], uint64_t seed,
                       problem *target, gb_error *error) {
    if (plan->kind == QUERIES_LISTED) {
        return make_listed(plan->node, known, target, error);
    }
    g_auto(region) cells = {0};
    TRY(region_find(&target->terrain, &cells, error));
    if (cells.size == 0) {
        return fail_at(error, plan->node->where, "the map %s has no passable cell for a query",
                       target->map_name);
    }
    gb_random random = {seed};
    if (plan->kind == QUERIES_BY_BUCKET) {
        return make_by_bucket(plan, &cells, &random, target, error);
    }
    if (plan->kind == QUERIES_CORNERS) {
        TRY(allocate_queries(target, 1, error));
        region_corners(&cells, &target->queries->start, &target->queries->goal);
        return GB_OK;
    }
    TRY(allocate_queries(target, (size_t)plan->count, error));
    for (size_t i = 0; i < target->query_count; i++) {
        draw_ends(&cells, &random, &target->queries[i]);
    }
    return GB_OK;
}

gb_status query_selection_read(const yaml_node *entry, query_selection *selection,
                               gb_error *error) {
    const yaml_node *every = yaml_get(entry, "every");
    const yaml_node *sample = yaml_get(entry, "sample");
    const yaml_node *spread = yaml_get(entry, "spread");
    if (every && sample) {
        return fail_at(error, sample->where, "give either 'every' or 'sample', not both");
    }
    if (spread && (every || sample)) {
        return fail_at(error, spread->where, "give either 'spread' or '%s', not both",
                       every ? "every" : "sample");
    }
    *selection = (query_selection){.every = 1};
    TRY(yaml_integer(spread, "spread", 1, INT64_MAX, &selection->spread, error));
    TRY(yaml_integer(every, "every", 1, INT64_MAX, &selection->every, error));
    return yaml_integer(sample, "sample", 1, INT64_MAX, &selection->sample, error);
}

size_t queries_select(const query_selection *selection, uint64_t seed, void *items, size_t count,
                      size_t item_size) {
    gb_random random = {gb_seed_derive(seed, "sample", count)};
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        bool chosen = i % (size_t)selection->every == 0;
        if (selection->sample) {
            chosen = gb_random_below(&random, count - i) < (size_t)selection->sample - kept;
        } else if (selection->spread) {
            chosen = i == 0 || (i + 1) % MAX(count / (size_t)selection->spread, 1) == 0;
        }
        if (chosen) {
            memmove((char *)items + kept++ * item_size, (char *)items + i * item_size, item_size);
        }
    }
    return kept;
}
