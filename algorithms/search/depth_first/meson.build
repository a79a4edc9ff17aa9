library_sources += files(
  'idastar.c',
)
