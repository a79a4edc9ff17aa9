#include "base/files.h"

#include "base/drafts.h"
#include "base/inputs.h"
#include "build_config.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

static gb_status fail_file(gb_error *error, const char *path, const char *action, GError *cause) {
    int code = cause->code;
    bool wrong_path = code == G_FILE_ERROR_NOENT || code == G_FILE_ERROR_NOTDIR ||
                      code == G_FILE_ERROR_ISDIR || code == G_FILE_ERROR_ACCES ||
                      code == G_FILE_ERROR_NAMETOOLONG || code == G_FILE_ERROR_LOOP;
    gb_status status = wrong_path ? GB_BAD_INPUT : GB_ENVIRONMENT;
    /* GLib's message ends with the system's reason. */
    const char *reason = g_strrstr(cause->message, ": ");
    gb_fail(error, status, "cannot %s: %s", action, reason ? reason + 2 : cause->message);
    g_error_free(cause);
    return error ? locate(error, (location){.file = path}) : status;
}

gb_status file_refuse_pointer(const char *path, gb_error *error) {
    enum { LONGEST_POINTER = 1024 };
    struct stat found;
    g_autofree char *text = NULL;
    if (stat(path, &found) == 0 && S_ISREG(found.st_mode) && found.st_size <= LONGEST_POINTER &&
        g_file_get_contents(path, &text, NULL, NULL) &&
        g_str_has_prefix(text, "version https://git-lfs.")) {
        return fail_at(error, (location){.file = path},
                       "it is a Git LFS pointer, and not the file itself; fetch that with "
                       "'git lfs pull'");
    }
    return GB_OK;
}

gb_status file_check_fetched(const char *path, gb_error *error) {
    input_protect(path);
    return file_refuse_pointer(path, error);
}

gb_status file_map(const char *path, GBytes **bytes, gb_error *error) {
    TRY(file_check_fetched(path, error));
    g_autoptr(GMappedFile) mapped =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    char *read = NULL;
    size_t size = 0;
    if (!mapped) {
        TRY(file_read(path, &read, &size, error));
    }
    *bytes = mapped ? g_mapped_file_get_bytes(mapped) : g_bytes_new_take(read, size);
    return GB_OK;
}

gb_status file_read(const char *path, char **bytes, size_t *size, gb_error *error) {
    TRY(file_check_fetched(path, error));
    GError *cause = NULL;
    if (!g_file_get_contents(path, bytes, size, &cause)) {
        return fail_file(error, path, "read it", cause);
    }
    return GB_OK;
}

static bool write_and_close(int descriptor, const void *bytes, size_t size) {
    FILE *file = fdopen(descriptor, "w");
    bool written = file && (size == 0 || fwrite(bytes, size, 1, file) == 1) && fflush(file) == 0 &&
                   fsync(descriptor) == 0;
    return (file ? fclose(file) : close(descriptor)) == 0 && written;
}

gb_status file_replace(const char *path, const void *bytes, size_t size, gb_error *error) {
    TRY(output_check(path, error));
    g_autofree char *draft = NULL;
    int descriptor = draft_file_create(path, &draft);
    if (descriptor < 0) {
        return fail_errno(error, path, "write it");
    }
    if (!write_and_close(descriptor, bytes, size) || rename(draft, path) != 0) {
        gb_status status = fail_errno(error, path, "write it");
        draft_remove(draft);
        return status;
    }
    draft_keep(draft);
    return GB_OK;
}

uint64_t hash_bytes(const void *bytes, size_t size) {
    return XXH3_64bits(bytes, size);
}

gb_status file_hash(const char *path, uint64_t *hash, gb_error *error) {
    TRY(file_check_fetched(path, error));
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return fail_errno(error, path, "read it");
    }
    XXH3_state_t state;
    XXH3_64bits_reset(&state);
    char piece[1 << 16];
    while (!feof(file) && !ferror(file)) {
        XXH3_64bits_update(&state, piece, fread(piece, 1, sizeof piece, file));
    }
    *hash = XXH3_64bits_digest(&state);
    gb_status status = ferror(file) ? fail_errno(error, path, "read it") : GB_OK;
    fclose(file);
    return status;
}

char *program_path(void) {
    return g_file_read_link("/proc/self/exe", NULL);
}

char *shipped_path(shipped_folder folder, const char *relative) {
    g_autofree char *program = program_path();
    g_autofree char *beside = g_path_get_dirname(program ? program : BUILD_BINDIR "/gridbench");
    g_autofree char *root = g_canonicalize_filename(
        folder == SHIPPED_DATA ? BUILD_BINDIR_TO_DATA : BUILD_BINDIR_TO_HEADERS, beside);
    g_autofree char *data = g_build_filename(beside, BUILD_BINDIR_TO_DATA, "scripts", NULL);
    if (g_file_test(data, G_FILE_TEST_IS_DIR)) {
        return g_build_filename(root, relative, NULL);
    }
    return g_build_filename(BUILD_SOURCE_ROOT, folder == SHIPPED_DATA ? "" : "algorithms/include",
                            relative, NULL);
}
