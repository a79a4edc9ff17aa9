harness_sources += files(
  'baseline.c',
  'benchmark_export.c',
  'compare.c',
  'heat.c',
  'outcome.c',
  'race.c',
  'race_outcome.c',
  'racer.c',
  'serve.c',
)
