harness_sources += files(
  'cache_flush.c',
  'deadline.c',
  'instructions.c',
  'machine.c',
  'memory.c',
  'notice.c',
  'process.c',
  'reaper.c',
  'supervise.c',
  'threads.c',
  'usage.c',
  'watchdog.c',
)
