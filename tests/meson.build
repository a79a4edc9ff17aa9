criterion = dependency('criterion', required: get_option('tests'), include_type: 'system')
if not criterion.found()
  subdir_done()
endif

# Each folder is one test program, made of the `sources` that its meson.build lists.
library_tests = [
  'any_angle', 'conformance', 'core', 'costs', 'heuristics', 'jump', 'prepared', 'replanning',
  'search', 'smoothing',
]
harness_tests = [
  'analysis', 'audit', 'cli', 'experiment', 'faults', 'gate', 'journey', 'plots', 'plugins', 'problems',
  'referee', 'run', 'service', 'solve', 'store', 'tables', 'waypoints',
]

support_sources = files(
  'support/changing_map.c', 'support/exported.c', 'support/inputs.c', 'support/program.c',
  'support/travels.c', 'support/worked_results.c', 'support/world.c',
)
support = static_library('support', support_sources,
  dependencies: [harness_dep, criterion], build_by_default: false)

# Without these, Criterion passes tests that leak or have undefined behaviour.
strict = {
  'ASAN_OPTIONS': 'abort_on_error=1',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions="@0@"'.format(meson.current_source_dir() / 'leaks.supp'),
  'G_SLICE': 'always-malloc',
}

foreach folder : library_tests + harness_tests
  subdir(folder)
  tests = executable('test_' + folder, sources,
    link_with: support, link_whole: library_static, dependencies: [harness_dep, criterion],
    export_dynamic: true, build_by_default: false)
  test(folder, tests, depends: program, env: strict, timeout: 280,
    suite: folder in library_tests ? 'library' : 'harness')
endforeach

# Debian's own interpreter, since it is the one that sees Debian's h5py and pandas. Python is
# optional, so without it or its packages the suite is skipped.
python = find_program('/usr/bin/python3', 'python3', required: false)
if python.found()
  # The slowest files are tests of their own, so that they run beside the rest.
  selections = {
    'python': 'not test_manual.py and not test_view.py and not test_action.py',
    'manual': 'test_manual.py', 'view': 'test_view.py', 'action': 'test_action.py',
  }
  foreach name, selection : selections
    test(name, find_program('sh'),
      args: ['-c', '"$0" -c "import h5py, pandas, pytest" || exit 77; exec "$0" "$@"',
        python.full_path(), '-B', '-m', 'pytest', '-q', '-p', 'no:cacheprovider', '-k', selection,
        meson.current_source_dir() / 'python'],
      depends: program, env: {'GRIDBENCH': program.full_path()}, timeout: 280, priority: 1,
      suite: 'harness')
  endforeach
endif
