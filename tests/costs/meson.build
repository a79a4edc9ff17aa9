sources = files(
  'models_test.c',
)
