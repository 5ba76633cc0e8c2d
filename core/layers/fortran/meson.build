wanted = get_option('fortran').require(ferry_dep.found(), error_message: 'pkg-config finds no ferry')
has_fortran = add_languages('fortran', required: wanted, native: false)
if not has_fortran
  subdir_done()
endif

# By pkg-config name. The sources are in the order in which they compile, and each holds one module.
fortran_parts = {
  'ferry-fortran': {
    'description': 'The Fortran module ferry',
    'module': 'ferry',
    'internal': [
      'status', 'handle', 'runtime', 'device', 'stream', 'memory', 'pool', 'mirror', 'array', 'field', 'batch',
      'plan', 'addresses', 'creation', 'pw', 'pw_halves', 'fft', 'map', 'partial',
      'operands', 'operators', 'exchange', 'pointwise', 'double', 'single',
    ],
    'over': ferry_dep,
    'requires': ['ferry'],
  },
  'ferry-offload-api': {
    'description': 'CP2K\'s Fortran module offload_api, on ferry',
    'module': 'offload_api',
    'internal': [],
    'over': builds_core ? ferry_cp2k_dep : dependency('ferry-cp2k'),
    'requires': ['ferry-cp2k'],
  },
}

rpath = layer_rpath
if has_mpi
  mpi_library = declare_dependency(link_with: libferry_mpi, dependencies: ferry_dep)
else
  mpi_library = dependency(builds_core ? '' : 'ferry-mpi', required: false)
  rpath += mpi_library.found() ? ':' + mpi_library.get_variable('libdir') : ''
endif
if mpi_library.found()
  fortran_parts += {
    'ferry-mpi-fortran': {
      'description': 'The Fortran module ferry_mpi',
      'module': 'ferry_mpi',
      'internal': [],
      'over': mpi_library,
      'requires': ['ferry-mpi', 'ferry-fortran'],
    },
  }
endif

fortran_options = ['fortran_std=f2018']
fortran_source_dir = get_option('datadir') / 'ferry' / 'fortran'
install_data(
  [
    'apply.inc', 'convolve.inc', 'density.inc', 'exchange.inc', 'exchange_options.inc', 'pointwise.inc',
    'specifics.inc', 'transform.inc', 'view.inc',
  ],
  install_dir: fortran_source_dir,
)
fortran_sources = {}
fortran_libraries = {}
fortran_deps = {}

foreach name, part : fortran_parts
  sources = []
  modules = [part['module'] + '.mod']
  installed_sources = []
  foreach stem : part['internal'] + [part['module']]
    sources += files(stem + '.f90')
    installed_sources += '${prefix}' / fortran_source_dir / stem + '.f90'
  endforeach
  foreach stem : part['internal']
    modules += 'ferry_mod_@0@.mod'.format(stem)
  endforeach

  uses = part['over']
  if 'ferry-fortran' in part['requires']
    uses = [uses, fortran_deps['ferry-fortran']]
  endif
  # The folder holds the last build's copies of the module files, so it stays off the search path.
  lib = shared_library(
    name.underscorify(),
    sources,
    dependencies: uses,
    implicit_include_directories: false,
    override_options: fortran_options,
    link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
    link_depends: 'exports.map',
    version: library_version,
    install: true,
    install_rpath: rpath,
  )
  fortran_sources += {name: sources}
  fortran_libraries += {name: lib}
  fortran_deps += {name: declare_dependency(link_with: lib, dependencies: uses)}
  meson.override_dependency(name, fortran_deps[name])

  # Meson does not install module files by itself.
  custom_target(
    name + ' modules',
    input: lib,
    output: modules,
    command: ['sh', '-c', 'cp "$1".p/*.mod "$2"', 'sh', '@INPUT@', '@OUTDIR@'],
    install: true,
    install_dir: get_option('includedir') / 'ferry' / 'fortran',
  )
  install_data(sources, install_dir: fortran_source_dir)
  pkgconfig.generate(
    name: name,
    description: part['description'],
    libraries: ['-L${libdir}', '-l' + name.underscorify(), run_path],
    requires: part['requires'],
    subdirs: 'ferry/fortran',
    unescaped_variables: {'sources': ' '.join(installed_sources)},
  )
endforeach
