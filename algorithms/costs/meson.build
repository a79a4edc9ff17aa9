library_sources += files(
  'enter.c',
  'freight.c',
  'mean.c',
)
