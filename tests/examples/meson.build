examples_test = executable(
  'examples',
  ['cube_test.cpp', 'examples_test.cpp', 'manual_test.cpp'],
  dependencies: [process_dep, catch_dep, fmt_dep],
  override_options: ['optimization=0'],
)
test('examples', examples_test, depends: [examples, plugin_links], kwargs: test_settings)

bands_test = executable('bands_test', 'bands_test.cpp', dependencies: [process_dep, catch_dep], override_options: quick_build)
test('bands', bands_test, depends: [examples, plugin_links], kwargs: test_settings)
test('bands on opencl', bands_test, args: '[opencl]', depends: [examples, plugin_links], kwargs: test_settings)
test('the Fortran examples', examples_test, args: '[fortran]', depends: examples, kwargs: test_settings)

tutorial = find_program('tutorial')
if has_fortran
  porting_test = executable(
    'porting_test',
    ['direct_sums.f90', 'porting_test.f90'],
    link_with: porting,
    dependencies: fortran_deps['ferry-fortran'],
    override_options: fortran_options + 'optimization=0',
  )
endif
foreach backend : 'sim' in plugins ? ['host', 'sim'] : ['host']
  settings = {'env': test_environment + {'FERRY_BACKEND': backend}, 'depends': plugin_links, 'timeout': 120}
  foreach language, program : tutorials
    test('the tutorial in @0@, on @1@'.format(language, backend), tutorial, args: [backend, program], kwargs: settings)
  endforeach
  if has_fortran
    test('the porting recipes, on ' + backend, porting_test, kwargs: settings)
  endif
endforeach
if has_mpi and has_fortran and 'Fortran' not in mpi_tutorials
  test('the tutorial in Fortran, over MPI', skip, args: 'no mpifort for this MPI')
endif
foreach language, program : 'sim' in plugins ? mpi_tutorials : {}
  test(
    'the tutorial in @0@, over MPI'.format(language),
    tutorial,
    args: [
      ['host sim', mpiexec.full_path(), '-n', '1', 'env', 'FERRY_BACKEND=host', program],
      [':', '-n', '1', 'env', 'FERRY_BACKEND=sim', program],
    ],
    kwargs: mpi_settings,
  )
endforeach
