sources = files(
  'bad_input_test.c',
  'experiment_test.c',
  'yaml_test.c',
)
