library_sources = files('search/null.c')
foreach folder : [
  'core',
  'costs',
  'heuristics',
  'search/any_angle',
  'search/anytime',
  'search/best_first',
  'search/bidirectional',
  'search/depth_first',
  'search/hierarchical',
  'search/incremental',
  'search/jump',
  'search/prepared',
  'smoothing',
]
  subdir(folder)
endforeach

library_headers = include_directories('include')
libm = cc.find_library('m', required: false)
library_static = static_library('gridbench', library_sources,
  include_directories: library_headers, dependencies: libm, install: not meson.is_subproject())
gridbench_dep = declare_dependency(
  link_with: library_static, include_directories: library_headers, dependencies: libm)
meson.override_dependency('gridbench', gridbench_dep)

if not meson.is_subproject()
  install_subdir('include/gridbench', install_dir: get_option('includedir'))
  import('pkgconfig').generate(library_static, description: 'Exact, fast searches on grids')
endif
