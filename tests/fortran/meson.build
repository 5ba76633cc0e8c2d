if not has_fortran
  test('fortran', skip, args: 'the Fortran modules are not built')
  subdir_done()
endif

# For a thorough run, each program is built twice: with run-time checks, on a copy of the modules that has them too, and
# optimised, on the libraries as they are installed.
fortran_checks = meson.get_compiler('fortran').get_supported_arguments('-fcheck=all')
flavours = {
  'checked': {'fortran_args': fortran_checks, 'override_options': fortran_options + 'optimization=0'},
  'optimised': {'override_options': fortran_options + 'optimization=2'},
}
programs = {
  'ferry-fortran': [
    'copies_test.f90', 'fft_test.f90', 'map_test.f90', 'memory_test.f90', 'operators_test.f90', 'pw_test.f90',
    'refusals_test.f90', 'runtime_test.f90', 'shapes_test.f90',
    'ferry_test.f90',
  ],
  'ferry-offload-api': ['offload_test.f90'],
}

fortran_tests = {}
foreach name, sources : programs
  foreach flavour, settings : is_thorough ? flavours : {'installed': {'override_options': fortran_options + 'optimization=0'}}
    program = executable(
      name + '-' + flavour,
      ['checks.f90', sources, flavour == 'checked' ? fortran_sources[name] : []],
      dependencies: flavour == 'checked' ? fortran_parts[name]['over'] : fortran_deps[name],
      kwargs: settings,
    )
    fortran_tests += {name: program}
    foreach backend : 'sim' in plugins ? ['host', 'sim'] : ['host']
      test(
        '@0@ on @1@, @2@'.format(name, backend, flavour),
        program,
        env: {'FERRY_BACKEND': backend, 'BUILT_VERSION': meson.project_version()} + test_environment,
        depends: plugin_links,
        suite: 'fortran',
        timeout: 900,
      )
    endforeach
  endforeach
endforeach

test(
  'fortran stops',
  find_program('stops'),
  args: [fortran_tests['ferry-fortran'], fortran_tests['ferry-offload-api']],
  suite: 'fortran',
  kwargs: test_settings,
)

test('fortran tests call every procedure', find_program('calls'), args: [fortran_tests['ferry-fortran'], fortran_tests['ferry-offload-api']], suite: 'fortran')

headers = []
foreach topic : ['device', 'fft', 'map', 'memory', 'mirror', 'operators', 'options', 'partial', 'pointwise', 'pool', 'pw', 'pw_halves', 'range', 'runtime', 'status', 'stream']
  headers += files('../../include/ferry' / topic + '.h')
endforeach
test('fortran binds all of C', find_program('bindings'), args: [fortran_libraries['ferry-fortran'], headers], suite: 'fortran')

if has_mpi
  mpi_start = static_library('mpi_start', 'mpi_start.c', dependencies: mpi_dep)
  name = 'ferry-mpi-fortran'
  program = executable(
    name,
    ['checks.f90', 'mpi_test.f90'],
    dependencies: [fortran_deps[name], fortran_deps['ferry-offload-api']],
    link_with: mpi_start,
    kwargs: flavours['checked'],
  )
  test(name, mpiexec, args: ['-n', '3', program], kwargs: mpi_settings)
endif
