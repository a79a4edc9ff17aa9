sources = files(
  'context_test.c',
  'counters_test.c',
  'grid_test.c',
  'heuristics_test.c',
  'plugin_interface_test.c',
  'registry_test.c',
  'ring_test.c',
)
