sources = files(
  'dstar_lite_test.c',
  'idastar_test.c',
  'queue_test.c',
)
