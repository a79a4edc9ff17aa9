library_sources += files(
  'astar.c',
  'best_first.c',
  'dijkstra.c',
  'focal.c',
  'greedy.c',
  'instances.c',
  'wastar.c',
)
