sources = files(
  'hierarchy_test.c',
  'searches_test.c',
)
