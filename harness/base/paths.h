/* Paths that one file gives to others. Results belong to the arena. */
#ifndef HARNESS_BASE_PATHS_H
#define HARNESS_BASE_PATHS_H

#include "base/yaml.h"

/* `path` as seen from the current folder, when it is written relative to `folder`. */
const char *path_from(memory_arena *arena, const char *folder, const char *path);
const char *path_folder(memory_arena *arena, const char *path);

/* Names for results, so always UTF-8: a path that `node` gave, without the `folder` that was put
 * before it; a file's name without its last ending; and the last folder in its path as typed. */
const char *path_as_written(memory_arena *arena, const char *folder, const yaml_node *node,
                            const char *path);
const char *path_stem(memory_arena *arena, const char *path);
const char *path_folder_name(memory_arena *arena, const char *path);

/* The way from one folder to another, which both exist. The caller frees it with g_free. */
char *path_between(const char *from, const char *to);

/* Quoted for a shell, if it has to be. The caller frees it with g_free. */
char *shell_word(const char *word);

/* Whatever the letter case. */
bool path_has_ending(const char *path, const char *ending);

/* That a file can be read. The error is located where it was named. */
gb_status path_check(const char *path, const char *what, location named_at, gb_error *error);

/* The readable file that `node` names. */
gb_status path_read(memory_arena *arena, const char *folder, const yaml_node *node,
                    const char *what, const char **path, gb_error *error);

/* The same for a name that may hold wildcards. Appends at least one path, in byte order. */
gb_status path_expand(memory_arena *arena, const char *folder, const yaml_node *node,
                      const char *what, GPtrArray *paths, gb_error *error);

#endif
