harness_sources += files(
  'attempt.c',
  'draw_journey.c',
  'output_json.c',
  'output_picture.c',
  'output_text.c',
  'request.c',
  'solution.c',
)
