sources = files(
  'export_test.c',
  'file_test.c',
  'journal_test.c',
  'merge_test.c',
)
