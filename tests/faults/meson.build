sources = files(
  'fuzz_test.c',
)
