sources = files(
  'budget_test.c',
  'scaled_test.c',
  'tables_test.c',
)
