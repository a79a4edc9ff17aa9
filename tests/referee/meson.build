sources = files(
  'referee_test.c',
  'wrong_searches_test.c',
)
