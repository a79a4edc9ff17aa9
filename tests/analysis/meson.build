sources = files(
  'claims_test.c',
  'coverage_test.c',
  'keys_test.c',
  'published_test.c',
  'summary_test.c',
)
