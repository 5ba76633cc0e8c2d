has_spfft = get_option('spfft').require(ferry_dep.found(), error_message: 'pkg-config finds no ferry').allowed()
if not has_spfft
  subdir_done()
endif

spfft_deps = [declare_dependency(include_directories: public_include), ferry_dep, fmt_dep]
spfft_part = {
  'include_directories': core_include,
  'dependencies': spfft_deps,
  'gnu_symbol_visibility': 'inlineshidden',
  'pic': true,
}
spfft_errors = static_library('spfft_errors', 'errors.cpp', kwargs: spfft_part)
spfft_interface = files('c_api.cpp', 'classes.cpp')
spfft_exports = meson.current_source_dir() / 'exports.map'

libferry_spfft = shared_library(
  'ferry_spfft',
  ['indices.cpp', 'mirrors.cpp', 'plan.cpp', 'ranks.cpp', 'workspace.cpp', spfft_interface],
  dependencies: [spfft_deps, openmp_dep, dl_dep],
  link_with: spfft_errors,
  link_whole: static_library('spfft_single', spfft_interface, cpp_args: '-DFERRY_SPFFT_SINGLE', kwargs: spfft_part),
  kwargs: layer_options + {
    'link_args': ['-Wl,--version-script=' + spfft_exports, '-Wl,-z,nodelete', '-Wl,-Bsymbolic-functions'],
    'link_depends': spfft_exports,
  },
)

# libferry_spfft loads this from its own folder.
spfft_modules = []
if has_mpi
  spfft_modules += shared_library(
    'ferry_spfft_mpi',
    'mpi_module.cpp',
    dependencies: [spfft_deps, ferry_mpi_dep],
    link_with: spfft_errors,
    kwargs: layer_options,
  )
endif

ferry_spfft_dep = declare_dependency(link_with: libferry_spfft, dependencies: ferry_dep)
meson.override_dependency('ferry-spfft', ferry_spfft_dep)

pkgconfig.generate(
  libferry_spfft,
  name: 'ferry-spfft',
  description: 'SpFFT\'s interface on ferry; compile with SpFFT\'s own headers',
  requires: 'ferry',
  libraries: run_path,
)
