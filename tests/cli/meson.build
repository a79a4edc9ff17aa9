sources = files(
  'drafts_test.c',
  'layers_test.c',
  'library_test.c',
  'main_test.c',
  'reference_test.c',
)
