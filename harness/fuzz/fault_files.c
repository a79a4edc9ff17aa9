#include "fuzz/fault_files.h"

#include "base/files.h"
#include "base/paths.h"
#include "plugins/program_messages.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { LONGEST_LABEL = 60, JSON_DIGITS = JSON_REAL_PRECISION(15) };

char *fault_path(const char *folder, const algorithm *search, size_t kind, const char *ending) {
    g_autofree char *plain = g_strndup(search->label, LONGEST_LABEL);
    g_strcanon(plain, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    g_autofree char *mark = /* keeps apart labels that differ only in what is left out */
        g_str_equal(plain, search->label)
            ? g_strdup("")
            : g_strdup_printf("%04x", (uint16_t)hash_bytes(search->label, strlen(search->label)));
    g_autofree char *name = g_strdup_printf("%s%s-%s.%s", plain, mark, fault_names[kind], ending);
    return g_build_filename(folder, name, NULL);
}

/* Takes the value. */
static void append_key(GString *text, const char *indent, const char *key, char *value) {
    g_string_append_printf(text, "%s%s: %s\n", indent, key, value);
    g_free(value);
}

static gb_status write_experiment(const char *folder, const experiment *source,
                                  const fuzz_result *result, size_t kind, gb_error *error) {
    const found_fault *found = &result->faults[kind];
    const entry_variant *rules = &found->smallest.asked.made_of->rules;
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *home = path_between(folder, source->folder);
    append_key(text, "", "folder", yaml_to_line(&(yaml_node){.kind = YAML_SCALAR, .text = home}));
    append_key(text, "", "seed", g_strdup_printf("%" PRIu64, rules->seed));
    static const char *const copied[] = {"plugins", "programs", "limits"};
    for (size_t i = 0; i < G_N_ELEMENTS(copied); i++) {
        const yaml_node *value = yaml_get(source->root, copied[i]);
        if (value) {
            append_key(text, "", copied[i], yaml_to_line(value));
        }
    }
    g_string_append_printf(text,
                           "algorithms:\n  - %s\nproblems:\n"
                           "  - tags: {maps: %" PRId64 ", faulty_maps: %" PRId64 "}\n",
                           result->search->spec, result->maps, found->maps);
    append_key(text, "    ", "movement", rule_value(rules, "movement"));
    append_key(text, "    ", "cost_model", rule_value(rules, "cost_model"));
    json_auto_t *entry = case_json(&found->smallest.asked);
    for (void *at = json_object_iter(entry); at; at = json_object_iter_next(entry, at)) {
        append_key(text, "    ", json_object_iter_key(at),
                   json_dumps(json_object_iter_value(at), JSON_DIGITS));
    }
    g_autofree char *path = fault_path(folder, result->search, kind, "yaml");
    return file_replace(path, text->str, text->len, error);
}

static json_t *path_json(const shown_path *path) {
    json_t *points = path->count ? json_array() : json_null();
    for (const gb_waypoint *at = path->points; at < path->points + path->count; at++) {
        bool is_number = isfinite(at->x) && isfinite(at->y);
        json_array_append_new(points,
                              is_number ? json_pack("[oo]", number_json(at->x), number_json(at->y))
                                        : json_null());
    }
    return json_pack("{so so}", "path", points, "cost",
                     isfinite(path->cost) ? json_real(path->cost) : json_null());
}

static gb_status write_json(const char *folder, const fuzz_result *result, size_t kind,
                            gb_error *error) {
    const found_fault *found = &result->faults[kind];
    const sighting *seen = &found->smallest.seen;
    const entry_variant *rules = &found->smallest.asked.made_of->rules;
    g_autofree char *reason = g_utf8_make_valid(seen->reason, -1);
    json_auto_t *root =
        json_pack("{ss ss ss so ss}", "algorithm", result->search->label, "fault",
                  fault_names[kind], "reason", reason, "movement", movement_json(rules->movement),
                  "cost_model", gb_config_descriptor(rules->cost_model)->name);
    json_object_update_new(root, case_json(&found->smallest.asked));
    json_object_update_new(root,
                           json_pack("{so so so so}", "from", point_json(seen->ends.start), "to",
                                     point_json(seen->ends.goal), "answer", path_json(&seen->path),
                                     "best", path_json(&found->best)));
    g_autofree char *text = json_dumps(root, JSON_DIGITS);
    g_autofree char *line = g_strconcat(text, "\n", NULL);
    g_autofree char *path = fault_path(folder, result->search, kind, "json");
    return file_replace(path, line, strlen(line), error);
}

gb_status fault_files_write(const char *folder, const experiment *source, const fuzz_result *result,
                            gb_error *error) {
    for (size_t kind = 1; kind < FAULT_KIND_COUNT; kind++) {
        if (!fault_is_new(&result->faults[kind])) {
            continue;
        }
        if (g_mkdir_with_parents(folder, 0777) != 0) {
            return fail_errno(error, folder, "create this folder");
        }
        TRY(write_experiment(folder, source, result, kind, error));
        TRY(write_json(folder, result, kind, error));
    }
    return GB_OK;
}

gb_status fault_files_read(const char *folder, fuzz_result *result, gb_error *error) {
    g_autoptr(memory_arena) arena = arena_create();
    for (size_t kind = 1; kind < FAULT_KIND_COUNT; kind++) {
        found_fault *found = &result->faults[kind];
        g_autofree char *path = fault_path(folder, result->search, kind, "yaml");
        const yaml_node *root = NULL;
        if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
            continue;
        }
        TRY(yaml_parse_file(arena, path, &root, error));
        const yaml_node *problems = yaml_get(root, "problems");
        const yaml_node *tags =
            yaml_count(problems) ? yaml_get(yaml_item(problems, 0), "tags") : NULL;
        const yaml_node *maps = yaml_get(tags, "maps");
        const yaml_node *faulty = yaml_get(tags, "faulty_maps");
        if (!maps || !faulty) {
            return fail_at(error, root->where,
                           "a known fault needs the tags `maps` and `faulty_maps` that fuzz wrote");
        }
        TRY(yaml_integer(maps, "maps", 1, INT64_MAX, &found->known_maps, error));
        TRY(yaml_integer(faulty, "faulty_maps", 1, found->known_maps, &found->known_faulty_maps,
                         error));
    }
    return GB_OK;
}
