library_sources += files(
  'jps.c',
  'jps_plus.c',
  'jump_board.c',
  'jump_cells.c',
  'jump_queue.c',
  'jump_search.c',
)
