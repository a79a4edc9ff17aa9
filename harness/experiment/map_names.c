/* A map is named after its file. Tables group by that name, so two files must not share one. */
#include "base/paths.h"
#include "experiment/reader.h"

#include <string.h>

typedef struct named_file {
    const char *path; /* absolute */
    const char *name;
    size_t folders; /* how many of them the name has */
    bool has_ending;
} named_file;

/* Makes the name one step longer: by the ending if `rival` differs only in that, else by a folder.
 */
static void lengthen(memory_arena *arena, named_file *file, const named_file *rival) {
    const char *folder = path_folder(arena, file->path);
    if (strcmp(folder, path_folder(arena, rival->path)) == 0 && !file->has_ending) {
        file->has_ending = true;
    } else {
        file->folders++;
    }
    const char *start = strrchr(file->path, '/');
    const char *end = file->has_ending ? start + 1 : path_stem(arena, file->path);
    size_t stop = (size_t)(start - file->path) + 1;
    for (size_t i = 0; i < file->folders && start > file->path; i++) {
        start = g_strrstr_len(file->path, start - file->path, "/");
    }
    g_autofree char *name =
        g_strdup_printf("%.*s%s", (int)(file->path + stop - start - 1), start + 1, end);
    file->name = arena_keep(arena, g_utf8_make_valid(name, -1));
}

/* Lengthens every name that is shared. False if none is. */
static bool lengthen_shared(memory_arena *arena, const GPtrArray *files) {
    g_autoptr(GHashTable) owners = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) rivals = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < files->len; i++) {
        named_file *file = files->pdata[i];
        named_file *owner = g_hash_table_lookup(owners, file->name);
        if (owner) {
            g_hash_table_insert(rivals, owner, file);
            g_hash_table_insert(rivals, file, owner);
        }
        g_hash_table_insert(owners, (void *)file->name, file);
    }
    bool changed = false;
    for (guint i = 0; i < files->len; i++) {
        named_file *file = files->pdata[i];
        const named_file *rival = g_hash_table_lookup(rivals, file);
        /* Paths that differ only in bytes that are not UTF-8 never get different names. */
        if (rival && file->folders < strlen(file->path)) {
            lengthen(arena, file, rival);
            changed = true;
        }
    }
    return changed;
}

void tell_maps_apart(memory_arena *arena, const GPtrArray *sources) {
    g_autoptr(GHashTable) by_path = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    g_autofree named_file **file_of = g_new(named_file *, sources->len);
    for (guint i = 0; i < sources->len; i++) {
        const map_source *source = sources->pdata[i];
        char *path = arena_keep(arena, g_canonicalize_filename(source->path, NULL));
        file_of[i] = g_hash_table_lookup(by_path, path);
        if (!file_of[i]) {
            file_of[i] = g_new(named_file, 1);
            *file_of[i] = (named_file){.path = path, .name = path_stem(arena, path)};
            g_ptr_array_add(files, file_of[i]);
            g_hash_table_insert(by_path, path, file_of[i]);
        }
    }
    while (lengthen_shared(arena, files)) {
    }
    for (guint i = 0; i < sources->len; i++) {
        map_source *source = sources->pdata[i];
        source->name = file_of[i]->name;
        if (source->planes && source->planes->has_siblings) {
            g_autofree char *array = g_utf8_make_valid(source->planes->array, -1);
            source->name = arena_format(arena, "%s/%s", source->name, array);
        }
    }
}
