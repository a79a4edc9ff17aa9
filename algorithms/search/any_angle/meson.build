library_sources += files(
  'anya.c',
  'board.c',
  'corner_graph.c',
  'sight.c',
  'smoothed_astar.c',
  'taut_labels.c',
  'taut_labels_build.c',
  'taut_search.c',
  'theta.c',
  'visibility.c',
  'waypoints.c',
)
