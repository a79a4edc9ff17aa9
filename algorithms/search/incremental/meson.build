library_sources += files(
  'dstar_lite.c',
  'dstar_lite_state.c',
)
