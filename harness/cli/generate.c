/* gridbench generate: writes the maps and queries of a problem as .map and .scen files. */
#include "base/paths.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "experiment/recipe.h"
#include "problems/map_file.h"

#include <stdio.h>
#include <string.h>

enum { SHORTHANDS = 4 };

/* Flags that stand for the generator's key of the same name. */
static const char *const shorthands[SHORTHANDS] = {"width", "height", "density", "count"};

typedef struct generate_flags {
    char *output, *queries, *seed, *keys[SHORTHANDS];
    char **settings;
    int force;
} generate_flags;

static bool wants_queries(const generate_flags *flags) {
    return !flags->queries || g_ascii_strcasecmp(flags->queries, "none") != 0;
}

static gb_status parse_flag(memory_arena *arena, const char *name, const char *text,
                            const yaml_node **node, gb_error *error) {
    return yaml_parse(arena, text, strlen(text), arena_format(arena, "--%s", name), node, error);
}

/* The value of `map:` that an operand and the shorthands describe. */
static gb_status describe_map(memory_arena *arena, const char *operand, const generate_flags *flags,
                              const char **map, gb_error *error) {
    bool is_name = !strpbrk(operand, "./{");
    const yaml_node *keys =
        yaml_with(arena, NULL, "generate", yaml_new_scalar(arena, operand, (location){0}));
    for (size_t i = 0; i < SHORTHANDS; i++) {
        if (!flags->keys[i]) {
            continue;
        }
        if (!is_name) {
            return gb_fail(error, GB_BAD_INPUT,
                           "--%s goes with a generator's name; in a mapping, write it as a key",
                           shorthands[i]);
        }
        const yaml_node *value = NULL;
        TRY(parse_flag(arena, shorthands[i], flags->keys[i], &value, error));
        keys = yaml_with(arena, keys, shorthands[i], value);
    }
    *map = is_name ? arena_keep(arena, yaml_to_line(keys)) : operand;
    return GB_OK;
}

/* The files cannot hold the other keys, so they would be dropped without a word. */
static gb_status check_setting(memory_arena *arena, const char *text, gb_error *error) {
    static const char *const keys[] = {"terrain", "unknown", "robot",  "resolution", "origin",
                                       "units",   "every",   "sample", "spread",     NULL};
    const yaml_node *node = NULL;
    TRY(parse_flag(arena, "set", text, &node, error));
    return node->kind == YAML_MAPPING ? yaml_check_keys(node, "setting", keys, error) : GB_OK;
}

static gb_status make_experiment(memory_arena *arena, const char *operand,
                                 const generate_flags *flags, experiment **made, gb_error *error) {
    g_autoptr(GPtrArray) settings = g_ptr_array_new_with_free_func(g_free);
    if (wants_queries(flags)) {
        const char *queries = flags->queries ? flags->queries : "{random: 100}";
        g_ptr_array_add(settings, g_strconcat("queries: ", queries, NULL));
    }
    g_ptr_array_add(settings, g_strconcat("seed: ", flags->seed ? flags->seed : "1", NULL));
    for (char **each = flags->settings; each && *each; each++) {
        TRY(check_setting(arena, *each, error));
        g_ptr_array_add(settings, g_strdup(*each));
    }
    g_ptr_array_add(settings, NULL);
    experiment_arguments arguments = {.settings = (const char *const *)settings->pdata};
    TRY(describe_map(arena, operand, flags, &arguments.map, error));
    return experiment_from_arguments(&arguments, made, error);
}

static gb_status load(const experiment *source, size_t index, const generate_flags *flags,
                      problem **loaded, gb_error *error) {
    return (wants_queries(flags) ? problem_load : problem_load_map)(source, index, loaded, error);
}

/* maze-0.map, or with a sweep random-0_density=0.2.map. */
static const char *map_path(memory_arena *arena, const recipe *made, const char *output) {
    if (output && path_has_ending(output, ".map")) {
        return output;
    }
    g_autoptr(GString) variant = g_string_new(NULL);
    for (size_t i = 0; i < made->variant->swept_count; i++) {
        const setting *swept = &made->variant->swept[i];
        g_string_append_printf(variant, "_%s=%s", swept->key, swept->value);
    }
    g_strcanon(variant->str, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "=.-", '_');
    g_autofree char *name = g_strconcat(made->map_name, variant->str, ".map", NULL);
    return path_from(arena, output ? output : ".", g_strdelimit(name, "/", '_'));
}

static gb_status check_free(const char *path, const generate_flags *flags, gb_error *error) {
    if (!flags->force && g_file_test(path, G_FILE_TEST_EXISTS)) {
        return fail_at(error, (location){.file = path},
                       "it exists; choose another name with -o, or replace it with --force");
    }
    return GB_OK;
}

/* Loads every problem but the first before that is written, so that bad input leaves no files. */
static gb_status check_outputs(memory_arena *arena, const experiment *source,
                               const generate_flags *flags, gb_error *error) {
    if (flags->output && path_has_ending(flags->output, ".scen")) {
        return fail_at(error, (location){.file = flags->output},
                       "give -o a .map file or a folder; the scenario is written beside the map");
    }
    g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < source->problem_count; i++) {
        const char *path = map_path(arena, source->recipes[i], flags->output);
        if (!g_hash_table_add(paths, (void *)path)) {
            return fail_at(error, (location){.file = path},
                           "several maps would get this name; give -o a folder");
        }
        TRY(check_free(path, flags, error));
        if (wants_queries(flags)) {
            TRY(check_free(arena_format(arena, "%s.scen", path), flags, error));
        }
        g_autoptr(problem) loaded = NULL;
        TRY(i > 0 ? load(source, i, flags, &loaded, error) : GB_OK);
    }
    return GB_OK;
}

static gb_status write_problem(memory_arena *arena, const experiment *source, size_t index,
                               const generate_flags *flags, gb_error *error) {
    g_autoptr(problem) loaded = NULL;
    TRY(load(source, index, flags, &loaded, error));
    warnings_print(loaded->warnings);
    const char *path = map_path(arena, source->recipes[index], flags->output);
    if (g_mkdir_with_parents(path_folder(arena, path), 0777) != 0) {
        return fail_errno(error, path_folder(arena, path), "make the folder");
    }
    TRY(map_file_write(path, &loaded->terrain, error));
    puts(path);
    if (wants_queries(flags)) {
        g_autofree char *name = g_path_get_basename(path);
        const char *scenario_path = arena_format(arena, "%s.scen", path);
        TRY(scenario_write(scenario_path, loaded, name, error));
        puts(scenario_path);
    }
    return GB_OK;
}

static gb_status generate(const char *operand, const generate_flags *flags, gb_error *error) {
    g_autoptr(memory_arena) arena = arena_create();
    g_autoptr(experiment) source = NULL;
    TRY(make_experiment(arena, operand, flags, &source, error));
    TRY(check_outputs(arena, source, flags, error));
    for (size_t i = 0; i < source->problem_count; i++) {
        TRY(write_problem(arena, source, i, flags, error));
    }
    return GB_OK;
}

gb_status command_generate(int argc, const char **argv, gb_error *error) {
    generate_flags flags = {0};
    struct poptOption options[] = {
        {"output", 'o', POPT_ARG_STRING, &flags.output, 0,
         "a .map file, or the folder for several (default: the current one)", "PATH"},
        {"width", 0, POPT_ARG_STRING, &flags.keys[0], 0, "in cells (default: 100)", "N"},
        {"height", 0, POPT_ARG_STRING, &flags.keys[1], 0, "in cells (default: 100)", "N"},
        {"density", 0, POPT_ARG_STRING, &flags.keys[2], 0,
         "the blocked share of a random map (default: 0.2)", "SHARE"},
        {"count", 0, POPT_ARG_STRING, &flags.keys[3], 0, "how many maps (default: 1)", "N"},
        {"queries", 0, POPT_ARG_STRING, &flags.queries, 0,
         "as in an experiment, or none (default: '{random: 100}')", "YAML"},
        {"seed", 0, POPT_ARG_STRING, &flags.seed, 0,
         "the seed of the maps and queries (default: 1)", "N"},
        {"set", 0, POPT_ARG_ARGV, &flags.settings, 0,
         "another key of the problem, such as 'robot: {radius: 2}'", "'KEY: VALUE'"},
        {"force", 0, POPT_ARG_NONE, &flags.force, 0, "replace existing files", NULL},
        POPT_TABLEEND};
    command_syntax syntax = {"open|random|maze|rooms|warehouse|MAP", 1, 1, options};
    char **operands = NULL;
    TRY(arguments_parse(argc, argv, &syntax, &operands, error));
    return generate(operands[0], &flags, error);
}
