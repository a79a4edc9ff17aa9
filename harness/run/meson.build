harness_sources += files(
  'findings.c',
  'pool.c',
  'progress.c',
  'provenance.c',
  'run.c',
  'schedule.c',
  'scoring.c',
  'survey.c',
  'tally.c',
  'vetting.c',
  'worker.c',
)
