/* A catalog in HDF5. Its strings are stored with a fixed width, that of the longest in the column,
 * because HDF5 keeps strings of variable length where no checksum covers them. */
#include "store/hdf.h"

#include "base/files.h"

#include <string.h>

/* A table in which every pointer to a string is replaced by room for its characters. */
typedef struct flat_table {
    stored_table table;
    stored_column *columns;
    char *rows;
} flat_table;

static void flat_table_clear(flat_table *flat) {
    g_free(flat->columns);
    g_free(flat->rows);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(flat_table, flat_table_clear)

/* The caller then gives each text the size of its longest value, and lays the table out. */
static flat_table flat_table_begin(const stored_table *table) {
    return (flat_table){.columns =
                            g_memdup2(table->columns, table->column_count * sizeof(stored_column))};
}

static bool flat_table_lay_out(flat_table *flat, const stored_table *table, size_t count) {
    size_t offset = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        stored_column *column = &flat->columns[i];
        if (column->type == STORED_TEXT) {
            column->type = STORED_CHARACTERS;
            column->size++;
        }
        column->offset = offset;
        offset += column->size;
    }
    flat->table = (stored_table){.name = table->name,
                                 .columns = flat->columns,
                                 .column_count = table->column_count,
                                 .row_size = offset};
    flat->rows = g_try_malloc0_n(count + 1, offset);
    return flat->rows != NULL;
}

static char *flat_cell(const flat_table *flat, size_t row, size_t column) {
    return flat->rows + row * flat->table.row_size + flat->columns[column].offset;
}

static size_t longest_text(const stored_table *table, const stored_column *column,
                           const GArray *rows) {
    size_t longest = 0;
    for (size_t row = 0; row < rows->len; row++) {
        longest = MAX(longest, strlen(stored_text(column, rows->data + row * table->row_size)));
    }
    return longest;
}

static bool write_table(hid_t file, const stored_table *table, const GArray *rows) {
    g_auto(flat_table) flat = flat_table_begin(table);
    for (size_t i = 0; i < table->column_count; i++) {
        if (table->columns[i].type == STORED_TEXT) {
            flat.columns[i].size = longest_text(table, &table->columns[i], rows);
        }
    }
    if (!flat_table_lay_out(&flat, table, rows->len)) {
        return false;
    }
    for (size_t row = 0; row < rows->len; row++) {
        const char *entry = rows->data + row * table->row_size;
        for (size_t i = 0; i < table->column_count; i++) {
            const stored_column *column = &table->columns[i];
            if (column->type == STORED_TEXT) {
                g_strlcpy(flat_cell(&flat, row, i), stored_text(column, entry),
                          flat.columns[i].size);
            } else {
                memcpy(flat_cell(&flat, row, i), entry + column->offset, column->size);
            }
        }
    }
    size_t chunk_rows = MIN(rows->len, (1U << 20U) / MAX(flat.table.row_size, 1));
    g_auto(hdf_id) type = hdf_row_type(&flat.table);
    g_auto(hdf_id) dataset = hdf_table_create(file, &flat.table, chunk_rows, true);
    return hdf_table_append(dataset, type, flat.rows, rows->len) && H5Dflush(dataset) >= 0;
}

static void add_blank_rows(const stored_table *table, GArray *rows, size_t count) {
    g_array_set_size(rows, count);
    for (size_t row = 0; row < count; row++) {
        for (size_t i = 0; i < table->column_count; i++) {
            stored_set_missing(&table->columns[i], rows->data + row * table->row_size);
        }
    }
}

static bool read_table(hid_t file, const stored_table *whole, GArray *columns, GArray *rows,
                       catalog *contents) {
    if (hdf_table_is_later(file, whole)) {
        return true;
    }
    size_t count = 0;
    g_auto(hdf_id) dataset = hdf_table_open(file, whole, columns, &count);
    if (dataset < 0 || count > INT32_MAX) {
        return false;
    }
    const stored_table present = stored_table_with(whole, columns);
    const stored_table *table = &present;
    g_auto(hdf_id) stored = H5Dget_type(dataset);
    g_auto(flat_table) flat = flat_table_begin(table);
    for (size_t i = 0; i < table->column_count; i++) {
        if (table->columns[i].type == STORED_TEXT) {
            int index = H5Tget_member_index(stored, table->columns[i].name);
            g_auto(hdf_id) member = H5Tget_member_type(stored, (unsigned)index);
            flat.columns[i].size = H5Tget_size(member);
        }
    }
    if (!flat_table_lay_out(&flat, table, count)) {
        return false;
    }
    g_auto(hdf_id) type = hdf_row_type(&flat.table);
    if (count > 0 && !hdf_table_read(dataset, type, 0, count, flat.rows)) {
        return false;
    }
    add_blank_rows(whole, rows, count);
    for (size_t row = 0; row < count; row++) {
        for (size_t i = 0; i < table->column_count; i++) {
            const stored_column *column = &table->columns[i];
            char *field = rows->data + row * whole->row_size + column->offset;
            if (column->type == STORED_TEXT) {
                *(const char **)field = catalog_keep(contents, flat_cell(&flat, row, i));
            } else {
                memcpy(field, flat_cell(&flat, row, i), column->size);
            }
        }
    }
    return true;
}

static bool write_attribute(hid_t file, const char *name, hid_t type, const void *value) {
    g_auto(hdf_id) space = H5Screate(H5S_SCALAR);
    g_auto(hdf_id) attribute = H5Acreate2(file, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    return H5Awrite(attribute, type, value) >= 0;
}

static bool read_attribute(hid_t file, const char *name, hid_t type, void *value) {
    g_auto(hdf_id) attribute = H5Aopen(file, name, H5P_DEFAULT);
    g_auto(hdf_id) space = H5Aget_space(attribute);
    return H5Sget_simple_extent_npoints(space) == 1 && H5Aread(attribute, type, value) >= 0;
}

static bool write_scalar(hid_t file, const stored_column *column, const catalog *contents) {
    if (column->type == STORED_TEXT) {
        const char *text = stored_text(column, contents);
        g_auto(hdf_id) type = hdf_string_type(strlen(text) + 1);
        return write_attribute(file, column->name, type, text);
    }
    g_auto(hdf_id) type = hdf_column_type(column);
    return write_attribute(file, column->name, type, (const char *)contents + column->offset);
}

static bool read_scalar(hid_t file, const stored_column *column, catalog *contents) {
    void *field = (char *)contents + column->offset;
    if (column->type != STORED_TEXT) {
        g_auto(hdf_id) type = hdf_column_type(column);
        return read_attribute(file, column->name, type, field);
    }
    g_auto(hdf_id) attribute = H5Aopen(file, column->name, H5P_DEFAULT);
    g_auto(hdf_id) stored = H5Aget_type(attribute);
    /* h5py writes a Python string with a variable length. */
    if (H5Tis_variable_str(stored) > 0) {
        char *edited = NULL;
        bool read = read_attribute(file, column->name, stored, &edited);
        *(const char **)field = catalog_keep(contents, edited);
        H5free_memory(edited);
        return read;
    }
    g_autoptr(GString) text = g_string_set_size(g_string_new(NULL), H5Tget_size(stored));
    if (H5Tget_class(stored) != H5T_STRING ||
        !read_attribute(file, column->name, stored, text->str)) {
        return false;
    }
    *(const char **)field = catalog_keep(contents, text->str);
    return true;
}

/* A single string cannot have HDF5's checksum, so its hash stands beside it. */
static bool write_experiment(hid_t file, const char *text) {
    uint64_t hash = hash_bytes(text, strlen(text));
    g_auto(hdf_id) type = hdf_string_type(strlen(text) + 1);
    g_auto(hdf_id) space = H5Screate(H5S_SCALAR);
    g_auto(hdf_id) properties = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_obj_track_times(properties, false);
    g_auto(hdf_id) dataset =
        H5Dcreate2(file, "experiment", type, space, H5P_DEFAULT, properties, H5P_DEFAULT);
    return H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, text) >= 0 &&
           write_attribute(dataset, "hash", H5T_NATIVE_UINT64, &hash) && H5Dflush(dataset) >= 0;
}

static bool read_experiment(hid_t file, catalog *contents) {
    g_auto(hdf_id) dataset = H5Dopen2(file, "experiment", H5P_DEFAULT);
    g_auto(hdf_id) stored = H5Dget_type(dataset);
    g_auto(hdf_id) space = H5Dget_space(dataset);
    size_t size = H5Tget_size(stored);
    if (H5Sget_simple_extent_npoints(space) != 1 || size != H5Dget_storage_size(dataset)) {
        return false;
    }
    g_auto(hdf_id) type = hdf_string_type(size + 1);
    g_autoptr(GString) text = g_string_set_size(g_string_new(NULL), size);
    uint64_t hash = 0;
    if (H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, text->str) < 0 ||
        !read_attribute(dataset, "hash", H5T_NATIVE_UINT64, &hash)) {
        return false;
    }
    contents->experiment_text = catalog_keep(contents, text->str);
    return hash == hash_bytes(text->str, strlen(text->str));
}

bool hdf_catalog_write(hid_t file, const catalog *contents) {
    int32_t version = RESULTS_FORMAT_VERSION;
    bool written = write_attribute(file, "format_version", H5T_NATIVE_INT32, &version);
    for (size_t i = 0; written && i < catalog_attributes.column_count; i++) {
        written = write_scalar(file, &catalog_attributes.columns[i], contents);
    }
    for (size_t i = 0; written && i < CATALOG_TABLE_COUNT; i++) {
        written = write_table(file, &catalog_tables[i], catalog_table_rows(contents, i));
    }
    return written &&
           write_experiment(file, contents->experiment_text ? contents->experiment_text : "");
}

int64_t hdf_format_version(hid_t file) {
    int64_t version = 0;
    return read_attribute(file, "format_version", H5T_NATIVE_INT64, &version) ? version : 0;
}

static const char *read_attributes(hid_t file, catalog *contents, GArray *columns) {
    size_t required = stored_required_count(&catalog_attributes);
    for (guint i = columns->len; i-- > 0;) {
        const stored_column *column = &catalog_attributes.columns[i];
        if (i >= required && H5Aexists(file, column->name) == 0) {
            stored_set_missing(column, contents);
            g_array_remove_index(columns, i);
        } else if (!read_scalar(file, column, contents)) {
            return column->name;
        }
    }
    return NULL;
}

const char *hdf_catalog_read(hid_t file, catalog *contents, GArray *const *columns) {
    const char *damaged = read_attributes(file, contents, columns[CATALOG_TABLE_COUNT]);
    if (damaged) {
        return damaged;
    }
    for (size_t i = 0; i < CATALOG_TABLE_COUNT; i++) {
        if (!read_table(file, &catalog_tables[i], columns[i], catalog_table_rows(contents, i),
                        contents)) {
            return catalog_tables[i].name;
        }
    }
    return read_experiment(file, contents) ? NULL : "experiment";
}
