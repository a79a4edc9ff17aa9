sources = files(
  'generator_test.c',
  'map_file_test.c',
  'robot_map_test.c',
  'scenario_test.c',
)
