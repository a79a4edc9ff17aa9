/* Parses an experiment and loads its small problems. It runs in a copy of the seeds' folder. */
#include "experiment/recipe.h"
#include "target.h"

#include <string.h>

/* The fuzzer must not run code, or read files outside its folder. */
static bool stays_inside(const yaml_node *node) {
    if (node->kind == YAML_SCALAR) {
        return !strchr(node->text, '/') && strcmp(node->text, "..") != 0;
    }
    for (size_t i = 0; i < node->count; i++) {
        if (!stays_inside(node->items[i])) {
            return false;
        }
    }
    return !yaml_get(node, "plugins");
}

static bool is_small(const recipe *made) {
    const generator *map = &made->variant->generator;
    return map->width <= 100 && map->height <= 100 && made->entry->queries.count <= 10;
}

static void load_problem(const experiment *source, size_t index) {
    g_autoptr(problem) loaded = NULL;
    gb_error error = {0};
    if (!accepted(problem_load(source, index, &loaded, &error), &error)) {
        return;
    }
    g_assert_true(loaded->query_count > 0);
    for (size_t i = 0; i < loaded->query_count; i++) {
        assert_on_map(loaded->queries[i].start, loaded->terrain.width, loaded->terrain.height);
        assert_on_map(loaded->queries[i].goal, loaded->terrain.width, loaded->terrain.height);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(memory_arena) arena = arena_create();
    const yaml_node *root = NULL;
    gb_error error = {0};
    if (!accepted(yaml_parse(arena, (const char *)data, size, "input", &root, &error), &error) ||
        !stays_inside(root)) {
        return 0;
    }
    g_autofree char *text = g_strndup((const char *)data, size);
    g_autoptr(experiment) parsed = NULL;
    if (strlen(text) < size ||
        !accepted(experiment_parse(text, "input", ".", &parsed, &error), &error)) {
        return 0;
    }
    const char *specs[] = {parsed->algorithms[0].spec, NULL};
    const algorithm *again = NULL;
    size_t count = 0;
    g_assert_true(experiment_read_specs(parsed, specs, &again, &count, &error) == GB_OK);
    g_assert_true(count == 1 && strcmp(again->spec, specs[0]) == 0);
    for (size_t i = 0; i < MIN(parsed->problem_count, 4); i++) {
        if (is_small(parsed->recipes[i])) {
            load_problem(parsed, i);
        }
    }
    return 0;
}
