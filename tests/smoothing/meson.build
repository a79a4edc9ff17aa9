sources = files(
  'smoothing_test.c',
)
