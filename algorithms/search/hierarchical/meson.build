library_sources += files(
  'cluster_flood.c',
  'clusters.c',
  'entrance_ports.c',
  'hpa.c',
  'route.c',
)
