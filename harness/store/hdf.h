/* What the reader and the writer share of HDF5: types made from columns, and tables of rows. */
#ifndef HARNESS_STORE_HDF_H
#define HARNESS_STORE_HDF_H

#include "store/columns.h"

#include <hdf5.h>

/* Rows are written, checksummed and read in chunks of this many. */
enum { HDF_CHUNK_ROWS = 1024 };

/* An identifier of any kind, which g_auto closes. */
typedef hid_t hdf_id;
void hdf_close(hdf_id id);
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(hdf_id, hdf_close, H5I_INVALID_HID)

/* The properties with which files are opened. It also sets the library up, so it comes first. */
hid_t hdf_file_access(void);

/* The errno behind the library's first failure since hdf_file_access, or EIO. */
int hdf_failure_errno(void);

hid_t hdf_string_type(size_t size);

/* `column` is not a STORED_TEXT. */
hid_t hdf_column_type(const stored_column *column);
hid_t hdf_row_type(const stored_table *table);

/* Negative on failure. */
hid_t hdf_table_create(hid_t file, const stored_table *table, size_t chunk_rows, bool compressed);
bool hdf_table_append(hid_t dataset, hid_t type, const void *rows, size_t count);

/* Whether the file was written before the table was added. */
bool hdf_table_is_later(hid_t file, const stored_table *table);

/* Negative unless it is a table that has all the required columns. Of `columns`, which are the
 * table's stored_column, it keeps those that the file has. */
hid_t hdf_table_open(hid_t file, const stored_table *table, GArray *columns, size_t *count);
bool hdf_table_read(hid_t dataset, hid_t type, size_t first, size_t count, void *rows);

/* Everything of a catalog, and the format's version. */
bool hdf_catalog_write(hid_t file, const catalog *contents);

/* 0 if the file names none. */
int64_t hdf_format_version(hid_t file);

/* Returns the name of the first part that cannot be read, or NULL. `columns` has an array of
 * stored_column for each of the catalog's tables and then for its attributes, in which those that
 * the file has are kept. */
const char *hdf_catalog_read(hid_t file, catalog *contents, GArray *const *columns);

#endif
