sources = files(
  'inconsistent_test.c',
  'known_faults_test.c',
  'patches_test.c',
  'random_grids_test.c',
  'rankings_test.c',
)
