# The layers, from the lowest. A folder includes only folders on earlier lines; scripts/lint checks it.
layers = [
  'base',
  'process',
  'plugins',
  'referee',
  'store',
  'problems',
  'experiment',
  'measure',
  'journey',
  'trial',
  'analysis',
  'report',
  'run', 'solve', 'audit', 'gate',
  'fuzz',
  'view',
  'cli',
]
harness_sources = []
cli_sources = []
foreach folder : layers
  subdir(folder)
endforeach

prefix = get_option('prefix')
bindir = prefix / get_option('bindir')
datadir = prefix / get_option('datadir') / 'gridbench'
flags = ['-O' + get_option('optimization')] + get_option('c_args')
if get_option('b_sanitize') != 'none'
  flags += '-fsanitize=' + get_option('b_sanitize')
endif
if get_option('b_lto')
  flags += '-flto'
endif

# Relative, so that an installation can be moved.
relative = ['realpath', '--canonicalize-missing', '--no-symlinks', '--relative-to', bindir]
config = configuration_data()
foreach name, value : {
  'VERSION': meson.project_version(),
  'COMPILER': cc.get_id() + ' ' + cc.version(),
  'FLAGS': ' '.join(flags),
  'BINDIR': bindir,
  'BINDIR_TO_DATA': run_command(relative, datadir, check: true).stdout().strip(),
  'BINDIR_TO_HEADERS':
    run_command(relative, prefix / get_option('includedir'), check: true).stdout().strip(),
  'SOURCE_ROOT': meson.project_source_root(),
  'ROOT': meson.project_build_root(),
}
  config.set_quoted('BUILD_' + name, value)
endforeach
configure_file(output: 'build_config.h', configuration: config)
commit_header = vcs_tag(input: 'build_commit.h.in', output: 'build_commit.h', fallback: 'unknown',
  command: ['git', '--git-dir', meson.project_source_root() / '.git', 'describe', '--always', '--dirty'])

harness_needs = [gridbench_dep, cc.find_library('dl', required: false), dependency('threads')]
foreach name, least : {
  'glib-2.0': '2.68',
  'hdf5': '1.10.6',
  'yaml-0.1': '0.2.2',
  'popt': '1.16',
  'jansson': '2.13',
  'libpng': '1.6',
  'zlib': '1.2',
  'libmicrohttpd': '0.9.73',
  'libzip': '1.5',
  'muparser': '2.3',
}
  harness_needs += dependency(name, version: '>= ' + least, include_type: 'system')
endforeach
# The pkg-config file of 0.8.0 gives no version, so its header is asked.
xxhash = dependency('libxxhash', include_type: 'system')
assert(cc.compiles('#include <xxhash.h>\n_Static_assert(XXH_VERSION_NUMBER >= 800, "");',
  dependencies: xxhash), 'gridbench needs xxHash 0.8 or later')
harness_needs += [xxhash, cc.find_library('csv', has_headers: 'csv.h')]
# Only its header: the library is loaded with the first image.
harness_needs += dependency('GraphicsMagickWand', include_type: 'system').partial_dependency(
  compile_args: true, includes: true)
# A function of a later GLib gets a warning, and one that a later GLib deprecates gets none.
harness_flags = ['-D_GNU_SOURCE', '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_68',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_68']
harness_base = declare_dependency(sources: commit_header,
  include_directories: '.', compile_args: harness_flags, dependencies: harness_needs)
harness_dep = declare_dependency(dependencies: harness_base,
  link_with: static_library('harness', harness_sources, dependencies: harness_base))
