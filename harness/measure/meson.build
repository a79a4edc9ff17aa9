harness_sources += files(
  'instance.c',
  'limits.c',
  'replanner.c',
  'smoothing.c',
  'timed_search.c',
)
