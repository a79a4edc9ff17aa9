harness_sources += files(
  'chill.c',
  'deadline.c',
  'instructions.c',
  'machine.c',
  'memory.c',
  'notice.c',
  'process.c',
  'threads.c',
  'watchdog.c',
)
