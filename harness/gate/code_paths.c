#include "gate/code_paths.h"

#include "base/git.h"
#include "base/yaml.h"

#include <string.h>
#include <sys/stat.h>

static const char *const code_keys[] = {"plugins", "programs"};

/* NULL if it is no mapping. Whoever loads the experiment reports that. */
static const yaml_node *parse_quietly(memory_arena *arena, const char *text) {
    const yaml_node *root = NULL;
    bool parsed = yaml_parse(arena, text, strlen(text), "", &root, &(gb_error){0}) == GB_OK;
    return parsed && root->kind == YAML_MAPPING ? root : NULL;
}

bool experiment_names_code(const char *text) {
    g_autoptr(memory_arena) arena = arena_create();
    const yaml_node *root = parse_quietly(arena, text);
    return yaml_count(yaml_get(root, code_keys[0])) + yaml_count(yaml_get(root, code_keys[1])) > 0;
}

typedef struct relocation {
    memory_arena *arena;
    const char *folder;
    int levels;
    bool has_changed;
} relocation;

/* Folders are compared as files, since a link gives one of them several paths. */
static bool same_folder(const char *one, const char *other) {
    struct stat first;
    struct stat second;
    return stat(one, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* If `text` begins with a folder of the project, appends the way there and returns its length. */
static size_t append_relative(const relocation *self, const char *text, GString *out) {
    g_autoptr(GString) way = g_string_new(".");
    for (int level = 0; level <= self->levels; level++, g_string_append(way, "/..")) {
        g_autofree char *ancestor = g_build_filename(self->folder, way->str, NULL);
        for (size_t length = 2; length <= strlen(text); length++) {
            g_autofree char *start = g_strndup(text, length);
            if (strchr("/ :'\"", text[length]) && same_folder(start, ancestor)) {
                g_string_append(out, way->str + (level > 0 ? strlen("./") : 0));
                return length;
            }
        }
    }
    return 0;
}

/* A path may stand anywhere in a command, as in `env PYTHONPATH=/project/src python3`. */
static const yaml_node *relocate(relocation *self, const yaml_node *node) {
    yaml_node *copy = arena_keep(self->arena, g_memdup2(node, sizeof *node));
    if (node->kind != YAML_SCALAR) {
        copy->items = arena_allocate(self->arena, node->count + 1, sizeof(void *));
        for (size_t i = 0; i < node->count; i++) {
            copy->items[i] = relocate(self, node->items[i]);
        }
        return copy;
    }
    GString *text = g_string_new(NULL);
    for (const char *at = node->text; *at;) {
        bool starts_path = *at == '/' && (at == node->text || strchr(" =:'\"", at[-1]));
        size_t replaced = starts_path ? append_relative(self, at, text) : 0;
        self->has_changed |= replaced > 0;
        if (replaced == 0) {
            g_string_append_c(text, *at++);
        }
        at += replaced;
    }
    copy->text = arena_keep(self->arena, g_string_free(text, FALSE));
    return copy;
}

char *experiment_with_relative_code(const char *text, const char *folder, int levels) {
    if (!strchr(text, '/')) {
        return NULL;
    }
    g_autoptr(memory_arena) arena = arena_create();
    g_autofree char *to_top = git_ask(folder, "rev-parse", "--show-cdup", NULL);
    int depth = to_top ? (int)(strlen(to_top) / strlen("../")) : 0;
    relocation self = {arena, folder, MAX(levels, depth), false};
    const yaml_node *root = parse_quietly(arena, text);
    for (size_t i = 0; i < G_N_ELEMENTS(code_keys); i++) {
        const yaml_node *code = yaml_get(root, code_keys[i]);
        root = code ? yaml_with(arena, root, code_keys[i], relocate(&self, code)) : root;
    }
    return self.has_changed ? yaml_to_line(root) : NULL;
}
