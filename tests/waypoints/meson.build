sources = files(
  'commands_test.c',
)
