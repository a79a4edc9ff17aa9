sources = files(
  'commands_test.c',
  'gppc_test.c',
  'gppc_classic_test.c',
  'loading_test.c',
  'programs_test.c',
)
