library_sources += files(
  'anya.c',
  'board.c',
  'sight.c',
  'smoothed_astar.c',
  'theta.c',
  'waypoints.c',
)
