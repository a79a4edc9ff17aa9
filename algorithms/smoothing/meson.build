library_sources += files(
  'lines.c',
  'shortcuts.c',
  'smoother.c',
  'spline.c',
)
