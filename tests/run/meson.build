sources = files(
  'anytime_test.c',
  'faults_test.c',
  'hidden_costs_test.c',
  'instructions_test.c',
  'method_test.c',
  'preparation_test.c',
  'public_data_test.c',
  'published_counts_test.c',
  'resume_test.c',
  'run_test.c',
  'schedule_test.c',
)
