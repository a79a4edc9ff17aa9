harness_sources += files(
  'algorithms.c',
  'command_line.c',
  'config.c',
  'entries.c',
  'experiment.c',
  'labels.c',
  'problem_load.c',
  'rules.c',
  'sweep.c',
  'variants.c',
)
