library_sources += files(
  'bae.c',
  'bidirectional.c',
  'mm.c',
  'nbs.c',
)
