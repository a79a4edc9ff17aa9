harness_sources += files(
  'chill.c',
  'deadline.c',
  'instructions.c',
  'keeper.c',
  'machine.c',
  'memory.c',
  'notice.c',
  'process.c',
  'supervise.c',
  'threads.c',
  'usage.c',
  'watchdog.c',
)
