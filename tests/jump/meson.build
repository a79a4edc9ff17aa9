sources = files(
  'jump_test.c',
  'plain_twin_test.c',
  'published_counts_test.c',
)
