sources = files(
  'render_test.c',
  'report_test.c',
)
