library_sources += files(
  'astar.c',
  'best_first.c',
  'best_first_instances.c',
  'dijkstra.c',
  'focal.c',
  'greedy.c',
  'wastar.c',
)
