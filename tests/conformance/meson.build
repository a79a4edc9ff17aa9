sources = files(
  'inconsistent_test.c',
  'known_faults_test.c',
  'random_grids_test.c',
)
