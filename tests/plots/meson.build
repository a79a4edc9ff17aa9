sources = files(
  'gnuplot_test.c',
  'picture_test.c',
  'plot_test.c',
)
