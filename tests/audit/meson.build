sources = files(
  'audit_test.c',
)
