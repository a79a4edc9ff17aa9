harness_sources += files(
  'deadline.c',
  'instructions.c',
  'machine.c',
  'memory.c',
  'process.c',
  'watchdog.c',
)
