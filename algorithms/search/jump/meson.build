library_sources += files(
  'jps.c',
  'jps_plus.c',
  'jpsw.c',
  'jpsw_ground.c',
  'jump_board.c',
  'jump_cells.c',
  'jump_queue.c',
  'jump_search.c',
  'jump_tree.c',
)
