harness_sources += files(
  'audit.c',
  'audit_goals.c',
  'audit_queries.c',
  'output_json.c',
  'output_text.c',
  'summary.c',
)
