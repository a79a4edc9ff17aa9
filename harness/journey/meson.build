harness_sources += files(
  'doors.c',
  'journey.c',
  'patched.c',
  'sensor.c',
  'stage.c',
  'trip.c',
  'walker.c',
  'world.c',
)
