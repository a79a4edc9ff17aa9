harness_sources += files(
  'draw_journey.c',
  'job.c',
  'output_json.c',
  'output_picture.c',
  'output_text.c',
  'request.c',
  'solution.c',
)
