harness_sources += files(
  'answer.c',
  'journey_answer.c',
  'patches.c',
  'trial.c',
)
