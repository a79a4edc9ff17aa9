sources = files(
  'claims_test.c',
  'coverage_test.c',
  'formula_test.c',
  'keys_test.c',
  'noise_test.c',
  'published_test.c',
  'summary_test.c',
)
