library_sources += files(
  'contraction.c',
  'entrances.c',
  'labels.c',
  'remainder.c',
  'router.c',
  'runs.c',
  'subgoal.c',
  'subgoal_graph.c',
  'subgoal_hierarchy.c',
  'trails.c',
)
