#include "plugins/python.h"

#include "base/files.h"
#include "base/paths.h"
#include "plugins/conversation.h"
#include "plugins/declaration.h"

/* Without -B, Python would take a module that changed within a second for the one it has cached. */
enum { INTERPRETER, NO_BYTECODE, HOST, PLUGIN, FUNCTION, WORDS };

typedef struct interview {
    const char *name, *folder;
    const char *command[WORDS + 1];
} interview;

static gb_status ask_description(const interview *job, json_t **reply, gb_error *error) {
    g_autoptr(conversation) talk = NULL;
    TRY(conversation_start(job->name, job->command, job->folder, &talk, error));
    g_autoptr(json_t) request = conversation_request(talk, "describe");
    return conversation_ask(talk, request, reply, error);
}

static gb_status describe(const void *user, GString *answer, gb_error *error) {
    g_autoptr(json_t) reply = NULL;
    gb_error cause;
    if (ask_description(user, &reply, &cause) != GB_OK) {
        return gb_fail(error, GB_BAD_INPUT, "cannot load the plugin: Python %s", cause.message);
    }
    char *text = json_dumps(reply, 0);
    g_string_append(answer, text);
    free(text);
    return GB_OK;
}

/* The description has no place in a file that the user could look at. */
static void relocate(const yaml_node *node, location where) {
    ((yaml_node *)node)->where = where;
    for (size_t i = 0; i < node->count; i++) {
        relocate(node->items[i], where);
        if (node->keys) {
            relocate(node->keys[i], where);
        }
    }
}

static gb_status find_interpreter(memory_arena *arena, const char **path, gb_error *error) {
    const char *named = g_getenv("PYTHON");
    named = named && *named ? named : "python3";
    g_autofree char *found = g_find_program_in_path(named);
    if (!found) {
        return gb_fail(error, GB_ENVIRONMENT,
                       "cannot find '%s'; install Python 3 and NumPy, or name an interpreter in "
                       "PYTHON",
                       named);
    }
    *path = arena_keep(arena, g_canonicalize_filename(found, NULL));
    return GB_OK;
}

gb_status python_load(plugin_loader *loader, const char *path, gb_error *error) {
    memory_arena *arena = loader->arena;
    interview job = {
        .name = arena_keep(arena, g_path_get_basename(path)),
        .folder = loader->folder,
        .command = {
            [NO_BYTECODE] = "-B",
            [HOST] = arena_keep(arena, shipped_path(SHIPPED_DATA, "scripts/gridbench/_start.py")),
            [PLUGIN] = arena_keep(arena, g_canonicalize_filename(path, NULL))}};
    TRY(find_interpreter(arena, &job.command[INTERPRETER], error));
    g_autoptr(GString) answer = g_string_new(NULL);
    TRY(loader_probe(loader, describe, &job, answer, error));

    /* JSON is YAML, and each function is described as an entry of `programs`. */
    const yaml_node *root = NULL;
    TRY(yaml_parse(arena, answer->str, answer->len, path, &root, error));
    relocate(root, (location){.file = root->where.file});
    const yaml_node *functions = yaml_get(root, "programs");
    for (size_t i = 0; i < yaml_count(functions); i++) {
        const yaml_node *entry = yaml_item(functions, i);
        TRY(yaml_text(yaml_get(entry, "name"), "name", &job.command[FUNCTION], error));
        TRY(program_declare_as(loader, entry, job.command, error));
    }
    const yaml_node *modules = yaml_get(root, "modules");
    for (size_t i = 0; i < yaml_count(modules); i++) {
        const char *module =
            path_from(arena, path_folder(arena, path), yaml_item(modules, i)->text);
        loader_add_code(loader, module, "module");
    }
    return GB_OK;
}
