library_sources += files(
  'lines.c',
  'shortcuts.c',
  'sightlines.c',
  'smoother.c',
  'spline.c',
)
