library_sources += files(
  'chebyshev.c',
  'embedding.c',
  'euclidean.c',
  'fastmap.c',
  'flood.c',
  'landmarks.c',
  'manhattan.c',
  'max.c',
  'octile.c',
  'perfect.c',
  'pivots.c',
  'zero.c',
)
