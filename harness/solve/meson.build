harness_sources += files(
  'answers.c',
  'output_json.c',
  'output_picture.c',
  'output_text.c',
  'request.c',
)
