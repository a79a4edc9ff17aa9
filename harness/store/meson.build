harness_sources += files(
  'catalog.c',
  'columns.c',
  'hdf.c',
  'hdf_catalog.c',
  'interleave.c',
  'journal.c',
  'lock.c',
  'merge.c',
  'results.c',
  'rows.c',
  'writer.c',
)
