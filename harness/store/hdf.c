#include "store/hdf.h"

#include <stdlib.h>
#include <string.h>

/* Every call into the library clears its error stack, so the cause is noted as it happens. */
static int failure_errno;

static herr_t note_errno(unsigned depth, const H5E_error2_t *entry, void *user) {
    (void)depth;
    (void)user;
    static const char marker[] = "errno = ";
    const char *found = entry->desc ? strstr(entry->desc, marker) : NULL;
    if (found && failure_errno == 0) {
        failure_errno = (int)strtol(found + strlen(marker), NULL, 10);
    }
    return 0;
}

static herr_t note_failure(hid_t stack, void *user) {
    return H5Ewalk2(stack, H5E_WALK_UPWARD, note_errno, user);
}

int hdf_failure_errno(void) {
    return failure_errno ? failure_errno : EIO;
}

void hdf_close(hdf_id id) {
    if (id >= 0) {
        H5Idec_ref(id);
    }
}

hid_t hdf_file_access(void) {
    /* The library's exit handler crashes after a file could not be closed on a full disk. */
    H5dont_atexit();
    H5Eset_auto2(H5E_DEFAULT, note_failure, NULL);
    failure_errno = 0;
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    /* Locks fail on some network file systems, and a file never changes once it has its name. */
#if H5_VERSION_GE(1, 12, 1) || (H5_VERSION_GE(1, 10, 7) && H5_VERS_MINOR == 10)
    H5Pset_file_locking(access, false, true);
#endif
    /* From this version on, all of a file's structure has checksums. */
    H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110);
    return access;
}

hid_t hdf_string_type(size_t size) {
    hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, size);
    H5Tset_cset(type, H5T_CSET_UTF8);
    return type;
}

static hid_t integer_type(size_t size) {
    switch (size) {
    case sizeof(uint8_t):
        return H5T_NATIVE_UINT8;
    case sizeof(int16_t):
        return H5T_NATIVE_INT16;
    case sizeof(int32_t):
        return H5T_NATIVE_INT32;
    default:
        return H5T_NATIVE_INT64;
    }
}

static hid_t enum_type(size_t size, const char *const *names, int64_t count) {
    hid_t type = H5Tenum_create(integer_type(size));
    for (int64_t i = 0; i < count; i++) {
        int64_t value = i;
        H5Tconvert(H5T_NATIVE_INT64, integer_type(size), 1, &value, NULL, H5P_DEFAULT);
        H5Tenum_insert(type, names[i], &value);
    }
    return type;
}

hid_t hdf_column_type(const stored_column *column) {
    switch (column->type) {
    case STORED_INTEGER:
        return H5Tcopy(integer_type(column->size));
    case STORED_UNSIGNED:
    case STORED_HASH:
        return H5Tcopy(H5T_NATIVE_UINT64);
    case STORED_REAL:
        return H5Tcopy(H5T_NATIVE_DOUBLE);
    case STORED_STATUS:
        return enum_type(column->size, status_names, STATUS_NAME_COUNT);
    case STORED_CHECK:
        return enum_type(column->size, check_names, CHECK_NAME_COUNT);
    default:
        return hdf_string_type(column->size);
    }
}

hid_t hdf_row_type(const stored_table *table) {
    hid_t type = H5Tcreate(H5T_COMPOUND, table->row_size);
    for (size_t i = 0; i < table->column_count; i++) {
        g_auto(hdf_id) member = hdf_column_type(&table->columns[i]);
        H5Tinsert(type, table->columns[i].name, table->columns[i].offset, member);
    }
    return type;
}

hid_t hdf_table_create(hid_t file, const stored_table *table, size_t chunk_rows, bool compressed) {
    hsize_t none = 0;
    hsize_t unlimited = H5S_UNLIMITED;
    hsize_t chunk = MAX(chunk_rows, 1);
    g_auto(hdf_id) space = H5Screate_simple(1, &none, &unlimited);
    g_auto(hdf_id) properties = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_obj_track_times(properties, false);
    H5Pset_chunk(properties, 1, &chunk);
    if (compressed) {
        H5Pset_shuffle(properties);
        H5Pset_deflate(properties, 4);
    }
    H5Pset_fletcher32(properties);
    g_auto(hdf_id) type = hdf_row_type(table);
    H5Tpack(type);
    return H5Dcreate2(file, table->name, type, space, H5P_DEFAULT, properties, H5P_DEFAULT);
}

static hid_t select_rows(hid_t dataset, hsize_t first, hsize_t count) {
    hid_t space = H5Dget_space(dataset);
    H5Sselect_hyperslab(space, H5S_SELECT_SET, &first, NULL, &count, NULL);
    return space;
}

bool hdf_table_append(hid_t dataset, hid_t type, const void *rows, size_t count) {
    if (count == 0) {
        return dataset >= 0;
    }
    g_auto(hdf_id) before = H5Dget_space(dataset);
    hsize_t first = (hsize_t)H5Sget_simple_extent_npoints(before);
    hsize_t total = first + count;
    if (H5Dset_extent(dataset, &total) < 0) {
        return false;
    }
    g_auto(hdf_id) target = select_rows(dataset, first, count);
    g_auto(hdf_id) source = H5Screate_simple(1, &(hsize_t){count}, NULL);
    return H5Dwrite(dataset, type, source, target, H5P_DEFAULT, rows) >= 0;
}

bool hdf_table_is_later(hid_t file, const stored_table *table) {
    return !table->first_release_end && H5Lexists(file, table->name, H5P_DEFAULT) == 0;
}

hid_t hdf_table_open(hid_t file, const stored_table *table, GArray *columns, size_t *count) {
    /* Chunks are read whole and once, so a cache would only cost a merge of many files memory. */
    g_auto(hdf_id) access = H5Pcreate(H5P_DATASET_ACCESS);
    H5Pset_chunk_cache(access, 0, 0, H5D_CHUNK_CACHE_W0_DEFAULT);
    hid_t dataset = H5Dopen2(file, table->name, access);
    g_auto(hdf_id) space = H5Dget_space(dataset);
    g_auto(hdf_id) type = H5Dget_type(dataset);
    bool right = H5Sget_simple_extent_ndims(space) == 1 && H5Tget_class(type) == H5T_COMPOUND;
    for (guint i = columns->len; right && i-- > 0;) {
        if (H5Tget_member_index(type, g_array_index(columns, stored_column, i).name) < 0) {
            right = i >= stored_required_count(table);
            g_array_remove_index(columns, i);
        }
    }
    if (!right || columns->len == 0) {
        hdf_close(dataset);
        return H5I_INVALID_HID;
    }
    *count = (size_t)H5Sget_simple_extent_npoints(space);
    return dataset;
}

bool hdf_table_read(hid_t dataset, hid_t type, size_t first, size_t count, void *rows) {
    g_auto(hdf_id) source = select_rows(dataset, first, count);
    g_auto(hdf_id) target = H5Screate_simple(1, &(hsize_t){count}, NULL);
    return H5Dread(dataset, type, target, source, H5P_DEFAULT, rows) >= 0;
}
