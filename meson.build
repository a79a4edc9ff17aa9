project('gridbench', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 0.61',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=2'])

cc = meson.get_compiler('c')
# Fused multiply-add would round differently from CPU to CPU, and with it change node counts.
add_project_arguments(cc.get_supported_arguments(
  '-ffp-contract=off', '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla'),
  language: 'c')

subdir('algorithms')

harness = get_option('harness')
if harness.enabled() or (harness.auto() and not meson.is_subproject())
  subdir('harness')
  # Here, so that the program is build/gridbench. Plugins call the library through its exports,
  # and see no other symbol that could clash with one of theirs.
  program = executable('gridbench', cli_sources,
    dependencies: harness_dep, link_whole: library_static, install: true,
    link_args: '-Wl,--export-dynamic-symbol=gb_*')
  subdir('tests')

  shared = get_option('datadir') / 'gridbench'
  install_subdir('scenarios', install_dir: shared)
  foreach folder : ['gppc', 'gridbench', 'javascript', 'plots']
    install_subdir('scripts' / folder, install_dir: shared / 'scripts',
      exclude_directories: '__pycache__')
  endforeach
  install_data('scripts/gridbench_results.py', 'scripts/get-benchmarks',
    install_dir: shared / 'scripts')
  install_data('scripts/gridbench-slurm', 'scripts/gate-revisions',
    install_dir: get_option('bindir'))
  install_subdir('docs', install_dir: shared, exclude_files: 'gridbench.1')
  install_subdir('results/figures', install_dir: shared / 'results')
  install_man('docs/gridbench.1')
endif
