library_sources += files(
  'cell_graph.c',
  'contraction.c',
  'entrances.c',
  'labels.c',
  'ranked_search.c',
  'remainder.c',
  'router.c',
  'runs.c',
  'subgoal.c',
  'subgoal_graph.c',
  'trails.c',
)
