sources = files(
  'anytime_test.c',
  'best_first_test.c',
  'bidirectional_test.c',
  'estimate_table_test.c',
  'frontier_test.c',
  'options_test.c',
)
