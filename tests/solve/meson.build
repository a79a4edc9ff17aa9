sources = files(
  'solve_test.c',
)
