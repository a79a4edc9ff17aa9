harness_sources += files(
  'case.c',
  'examination.c',
  'examiner.c',
  'fault_files.c',
  'fault_report.c',
  'fuzz.c',
  'generate.c',
  'ground.c',
  'other_rules.c',
  'promises.c',
  'rule_hint.c',
  'shrink.c',
)
