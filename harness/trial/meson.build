harness_sources += files(
  'answer.c',
  'anytime_rows.c',
  'journey_answer.c',
  'patches.c',
  'trial.c',
)
