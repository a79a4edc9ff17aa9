#include "problems/array_file.h"

#include "base/files.h"
#include "base/paths.h"

#include <string.h>
#include <zip.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(zip_t, zip_discard)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(zip_file_t, zip_fclose)

enum { PIECE_BYTES = 1 << 17 }; /* room for any header */

/* `bytes` are the first `size` of a .npy file of `whole` bytes. */
static gb_status add_entry(const char *name, const char *bytes, size_t size, uint64_t whole,
                           GArray *entries, gb_error *error) {
    array_entry entry = {.name = name};
    TRY(npy_read_header(bytes, size, &entry.form, error));
    entry.offset = (uint64_t)(entry.form.items - bytes);
    entry.form.items = NULL;
    entry.form.size = whole - MIN(entry.offset, whole);
    g_array_append_val(entries, entry);
    return GB_OK;
}

static gb_status list_npy(memory_arena *arena, const char *path, GArray *entries, gb_error *error) {
    (void)arena;
    g_autoptr(GBytes) file = NULL;
    TRY(file_map(path, &file, error));
    size_t size = g_bytes_get_size(file);
    return add_entry("", g_bytes_get_data(file, NULL), size, size, entries, error);
}

static gb_status fail_archive(const char *reason, gb_error *error) {
    return gb_fail(error, GB_BAD_INPUT, "the archive is damaged or truncated: %s", reason);
}

static gb_status open_archive(const char *path, zip_t **archive, gb_error *error) {
    int code = 0;
    *archive = zip_open(path, ZIP_RDONLY, &code);
    zip_error_t cause;
    zip_error_init_with_code(&cause, code);
    gb_status status = *archive ? GB_OK : fail_archive(zip_error_strerror(&cause), error);
    zip_error_fini(&cause);
    return status;
}

static gb_status list_npz(memory_arena *arena, const char *path, GArray *entries, gb_error *error) {
    g_autoptr(zip_t) archive = NULL;
    TRY(open_archive(path, &archive, error));
    g_autofree char *start = g_malloc_n(PIECE_BYTES, 1);
    zip_stat_t found;
    for (zip_uint64_t i = 0; zip_stat_index(archive, i, 0, &found) == 0; i++) {
        if (!g_str_has_suffix(found.name, ".npy") || g_str_has_prefix(found.name, "__MACOSX/")) {
            continue;
        }
        g_autoptr(zip_file_t) member = zip_fopen_index(archive, i, 0);
        zip_int64_t size = member ? zip_fread(member, start, PIECE_BYTES) : -1;
        if (size < 0) {
            return fail_archive(member ? zip_file_strerror(member) : zip_strerror(archive), error);
        }
        int length = (int)(strlen(found.name) - strlen(".npy"));
        TRY(add_entry(arena_format(arena, "%.*s", length, found.name), start, (size_t)size,
                      MIN(found.size, found.comp_size * ARRAY_MOST_RATIO), entries, error));
    }
    return GB_OK;
}

/* The member's checksum is checked as its end is read. */
static gb_status unpack_npz(const char *path, const array_entry *entry, FILE *out,
                            gb_error *error) {
    g_autoptr(zip_t) archive = NULL;
    TRY(open_archive(path, &archive, error));
    g_autofree char *name = g_strconcat(entry->name, ".npy", NULL);
    g_autoptr(zip_file_t) member = zip_fopen(archive, name, 0);
    if (!member) {
        return fail_archive(zip_strerror(archive), error);
    }
    g_autofree char *piece = g_malloc(PIECE_BYTES);
    uint64_t left = npy_byte_count(&entry->form);
    zip_int64_t size = zip_fread(member, piece, entry->offset);
    while (size > 0 && (size = zip_fread(member, piece, PIECE_BYTES)) > 0 && left > 0) {
        size_t count = MIN((uint64_t)size, left);
        fwrite(piece, 1, count, out);
        left -= count;
    }
    if (size < 0 || left > 0) {
        return fail_archive(size < 0 ? zip_file_strerror(member) : "the array ends early", error);
    }
    return GB_OK;
}

const array_format npy_format = {list_npy, NULL};
const array_format npz_format = {list_npz, unpack_npz};

const array_format *array_format_of(const char *path) {
    enum { MATLAB_HEADER_BYTES = 512 }; /* before the HDF5 of its version 7.3 */
    static const char hdf[] = "\x89HDF";
    char start[MATLAB_HEADER_BYTES + sizeof hdf] = {0};
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rbe") : NULL;
    if (!file) {
        return NULL;
    }
    size_t size = fread(start, 1, sizeof start - 1, file);
    fclose(file);
    if (g_str_has_prefix(start, hdf) || g_str_has_prefix(start + MATLAB_HEADER_BYTES, hdf)) {
        return &hdf_format;
    }
    /* Spreadsheets and PyTorch's files are zip archives too. */
    if (g_str_has_prefix(start, "PK") &&
        (path_has_ending(path, ".npz") || memmem(start, size, ".npy", strlen(".npy")))) {
        return &npz_format;
    }
    return npy_has_signature(start, size) ? &npy_format : NULL;
}
