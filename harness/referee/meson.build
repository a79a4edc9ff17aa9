harness_sources += files(
  'curve.c',
  'dijkstra.c',
  'referee.c',
  'verdict.c',
)
