library_sources += files(
  'ends.c',
  'enter.c',
  'freight.c',
  'mean.c',
)
