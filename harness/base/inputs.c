#include "base/inputs.h"

#include <glib.h>
#include <sys/stat.h>

static GHashTable *inputs;
G_LOCK_DEFINE_STATIC(inputs);

/* The time tells an input from a later file that got its inode. */
static char *identity_of(const struct stat *file) {
    return g_strdup_printf("%jx:%jx:%jx.%lx", (uintmax_t)file->st_dev, (uintmax_t)file->st_ino,
                           (uintmax_t)file->st_mtim.tv_sec, file->st_mtim.tv_nsec);
}

void input_protect(const char *path) {
    struct stat file;
    if (stat(path, &file) == 0) {
        G_LOCK(inputs);
        inputs = inputs ? inputs : g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        g_hash_table_add(inputs, identity_of(&file));
        G_UNLOCK(inputs);
    }
}

gb_status output_check(const char *path, gb_error *error) {
    struct stat file;
    if (stat(path, &file) != 0) {
        return GB_OK;
    }
    if (!S_ISREG(file.st_mode)) {
        return fail_at(error, (location){.file = path}, "not a regular file; choose another name");
    }
    g_autofree char *identity = identity_of(&file);
    if (inputs && g_hash_table_contains(inputs, identity)) {
        return fail_at(error, (location){.file = path},
                       "this is an input, and writing would replace it; choose another name");
    }
    return GB_OK;
}
