harness_sources += files(
  'agent.c',
  'journey.c',
  'sensor.c',
  'world.c',
)
