harness_sources += files(
  'compile.c',
  'gppc_dynamic.c',
  'plugins.c',
)
