sources = files(
  'rule_test.c',
  'searches_test.c',
)
