harness_sources += files(
  'measure.c',
  'smoothing.c',
)
