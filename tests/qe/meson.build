if has_mpi and has_fortran
  qe_test = executable(
    'qe_test',
    ['../examples/direct_sums.f90', 'qe_stand_ins.f90', 'qe_test.f90', qe_module],
    link_with: mpi_start,
    dependencies: fortran_deps['ferry-mpi-fortran'],
    override_options: fortran_options + 'optimization=0',
  )
  last = 'FERRY_BACKEND=' + ('sim' in plugins ? 'sim' : 'host')
  test(
    'the module for Quantum ESPRESSO',
    mpiexec,
    args: ['-n', '3', 'env', 'FERRY_BACKEND=host', qe_test, ':', '-n', '1', 'env', last, qe_test],
    kwargs: mpi_settings,
  )
else
  test('the module for Quantum ESPRESSO', skip, args: 'it needs MPI and Fortran')
endif

test('ferry-port-qe', find_program('python3'), args: ['-B', files('test_port_command.py')])
