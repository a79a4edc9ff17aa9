harness_sources += files(
  'agent.c',
  'doors.c',
  'journey.c',
  'sensor.c',
  'world.c',
)
