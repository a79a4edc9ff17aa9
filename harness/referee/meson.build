harness_sources += files(
  'corners.c',
  'curve.c',
  'dijkstra.c',
  'referee.c',
  'segments.c',
  'verdict.c',
)
