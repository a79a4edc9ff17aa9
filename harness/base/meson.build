harness_sources += files(
  'arena.c',
  'drafts.c',
  'errors.c',
  'files.c',
  'git.c',
  'inputs.c',
  'npy.c',
  'paths.c',
  'ranges.c',
  'yaml_parse.c',
  'yaml_tree.c',
  'yaml_values.c',
)
