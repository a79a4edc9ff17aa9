harness_sources += files(
  'anytime.c',
  'cache.c',
  'cache_key.c',
  'instance.c',
  'limits.c',
  'preparer.c',
  'replanner.c',
  'smoothing.c',
  'timed_search.c',
)
