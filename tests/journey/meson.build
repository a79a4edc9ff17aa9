sources = files(
  'commands_test.c',
  'journey_test.c',
  'patched_test.c',
  'world_test.c',
)
