/* The data sets of an HDF5 file, as arrays. */
#include "problems/array_file.h"
#include "store/hdf.h"

enum { SLAB_BYTES = 32 << 20, HALF_FLOAT_BIAS = 15 };

static gb_status fail_damaged(gb_error *error) {
    return gb_fail(
        error, GB_BAD_INPUT,
        "the HDF5 file is damaged or truncated, or it has a compression other than gzip");
}

static hid_t open_file(const char *path) {
    g_auto(hdf_id) access = hdf_file_access();
    return H5Fopen(path, H5F_ACC_RDONLY, access);
}

/* h5py writes booleans as an enumeration, and Julia as bits. */
static void describe_type(hid_t stored, npy_array *form) {
    bool is_enum = H5Tget_class(stored) == H5T_ENUM;
    g_auto(hdf_id) type = is_enum ? H5Tget_super(stored) : H5Tcopy(stored);
    H5T_class_t kind = H5Tget_class(type);
    size_t size = H5Tget_size(type);
    bool is_float = kind == H5T_FLOAT && (size != 2 || H5Tget_ebias(type) == HALF_FLOAT_BIAS);
    bool is_signed = kind == H5T_INTEGER && H5Tget_sign(type) == H5T_SGN_2;
    if (is_float || kind == H5T_INTEGER || kind == H5T_BITFIELD) {
        g_autofree char *code =
            g_strdup_printf("%c%c%zu", H5Tget_order(type) == H5T_ORDER_BE ? '>' : '<',
                            is_float    ? 'f'
                            : is_signed ? 'i'
                                        : 'u',
                            size);
        npy_set_type(form, code);
    }
}

/* Numbers that lie in other files would be outside this one's hash, and count as missing. */
static uint64_t most_bytes(hid_t dataset) {
    g_auto(hdf_id) properties = H5Dget_create_plist(dataset);
    uint64_t stored = H5Pget_external_count(properties) == 0 ? H5Dget_storage_size(dataset) : 0;
    return H5Pget_nfilters(properties) > 0 ? stored * ARRAY_MOST_RATIO : stored;
}

typedef struct listing {
    memory_arena *arena;
    GArray *entries;
} listing;

static herr_t add_dataset(hid_t file, const char *name, const H5L_info_t *link, void *user) {
    const listing *found = user;
    g_auto(hdf_id) dataset =
        link->type == H5L_TYPE_HARD ? H5Dopen2(file, name, H5P_DEFAULT) : H5I_INVALID_HID;
    g_auto(hdf_id) space = H5Dget_space(dataset);
    int rank = H5Sget_simple_extent_ndims(space);
    hsize_t sides[H5S_MAX_RANK];
    if (rank < 0 || rank > NPY_MOST_AXES || H5Sget_simple_extent_dims(space, sides, NULL) < 0) {
        return 0;
    }
    array_entry entry = {.name = arena_format(found->arena, "%s", name),
                         .form = {.rank = (size_t)rank, .size = most_bytes(dataset)}};
    for (int i = 0; i < rank; i++) {
        entry.form.sides[i] = sides[i];
    }
    g_auto(hdf_id) type = H5Dget_type(dataset);
    describe_type(type, &entry.form);
    g_array_append_val(found->entries, entry);
    return 0;
}

static gb_status list_hdf(memory_arena *arena, const char *path, GArray *entries, gb_error *error) {
    g_auto(hdf_id) file = open_file(path);
    if (file < 0 ||
        H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, add_dataset, &(listing){arena, entries}) < 0) {
        return fail_damaged(error);
    }
    return GB_OK;
}

static gb_status unpack_hdf(const char *path, const array_entry *entry, FILE *out,
                            gb_error *error) {
    const npy_array *form = &entry->form;
    g_auto(hdf_id) file = open_file(path);
    g_auto(hdf_id) dataset = H5Dopen2(file, entry->name, H5P_DEFAULT);
    g_auto(hdf_id) type = H5Dget_type(dataset);
    g_auto(hdf_id) space = H5Dget_space(dataset);
    hsize_t start[NPY_MOST_AXES] = {0};
    hsize_t count[NPY_MOST_AXES];
    for (size_t i = 0; i < form->rank; i++) {
        count[i] = form->sides[i];
    }
    size_t slice_bytes = npy_byte_count(form) / form->sides[0];
    size_t slices = CLAMP(SLAB_BYTES / slice_bytes, 1, form->sides[0]);
    g_autofree char *slab = g_try_malloc_n(slices, slice_bytes);
    if (!slab) {
        return gb_fail(error, GB_NO_MEMORY, "not enough memory to read the array");
    }
    for (; start[0] < form->sides[0]; start[0] += slices) {
        count[0] = MIN(slices, form->sides[0] - start[0]);
        g_auto(hdf_id) memory = H5Screate_simple((int)form->rank, count, NULL);
        if (H5Sselect_hyperslab(space, H5S_SELECT_SET, start, NULL, count, NULL) < 0 ||
            H5Dread(dataset, type, memory, space, H5P_DEFAULT, slab) < 0) {
            return fail_damaged(error);
        }
        fwrite(slab, slice_bytes, count[0], out);
    }
    return GB_OK;
}

const array_format hdf_format = {list_hdf, unpack_hdf};
