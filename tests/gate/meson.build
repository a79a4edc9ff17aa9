sources = files(
  'compare_test.c',
  'evidence_test.c',
  'history_test.c',
  'profile_test.c',
  'race_test.c',
  'sequential_test.c',
  'workflow_test.c',
)
