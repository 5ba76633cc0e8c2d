if not has_mpi
  test('mpi', skip, args: 'libferry_mpi is not built')
  subdir_done()
endif

is_open_mpi = cpp.get_define('OPEN_MPI', prefix: '#include <mpi.h>', dependencies: mpi_dep) != ''
mpiexec = find_program(is_open_mpi ? 'mpiexec.openmpi' : 'mpiexec.mpich', 'mpiexec')

# The ranks stay on this machine, and share its cores.
mpi_environment = test_environment + {
  'OMP_NUM_THREADS': '1',
  'OMPI_ALLOW_RUN_AS_ROOT': '1',
  'OMPI_ALLOW_RUN_AS_ROOT_CONFIRM': '1',
  'OMPI_MCA_plm': 'isolated',
  'OMPI_MCA_pml': 'ob1',
  'OMPI_MCA_btl': 'self,vader',
  'OMPI_MCA_rmaps_base_oversubscribe': '1',
  'OMPI_MCA_hwloc_base_binding_policy': 'none',
  'OMPI_MCA_mpi_yield_when_idle': '1',
  'HYDRA_LAUNCHER': 'fork',
  'UCX_TLS': 'self,sm',
  'FERRY_SIM_MEMORY': '64M',
  # MPI keeps memory to the end.
  'LSAN_OPTIONS': 'detect_leaks=0',
}
# A hang is a failure.
mpi_settings = {
  'env': mpi_environment,
  'suite': 'mpi',
  'priority': 2,
  'timeout': 600,
  'is_parallel': false,
  'depends': builds_core ? plugin_links : [],
}

mpi_tests = executable(
  'mpi',
  [
    '../support/array.cpp', '../support/famine.cpp', 'cost_test.cpp', 'failures_test.cpp', 'gpu_aware_test.cpp', 'nodes_test.cpp',
    'operator_failures_test.cpp', 'operators_test.cpp', 'results_test.cpp', 'schedule_test.cpp', 'watch.cpp', 'world.cpp',
    'yielding.cpp', mpi_gpu_aware, mpi_sharing,
  ],
  include_directories: core_include,
  cpp_pch: '../support/precompiled.hpp',
  dependencies: [ferry_mpi_dep, oracles_dep, catch_dep, fmt_dep, dl_dep, openmp_dep],
  override_options: quick_build,
)

# Ranks on the host, and then on sim. An installed core is taken to have sim.
has_sim = 'sim' in plugins or not builds_core
jobs = has_sim ? [[1, 0], [2, 0], [0, 3], [3, 1], [4, 1], [3, 3]] : [[1, 0], [2, 0], [3, 0], [4, 0], [6, 0]]
foreach job : is_thorough ? jobs : [jobs[0], jobs[3]]
  filter = '[mpi]' + (job[0] + job[1] == 1 ? '~[several]' : '') + (job[1] == 0 ? '~[last-on-sim]' : '')
  groups = []
  foreach backend, ranks : {'host': job[0], 'sim': job[1]}
    if ranks > 0
      groups += groups.length() > 0 ? ':' : []
      groups += ['-n', ranks.to_string(), 'env', 'FERRY_BACKEND=' + backend, mpi_tests, '--order', 'decl', filter]
    endif
  endforeach
  test('mpi on @0@ host and @1@ sim ranks'.format(job[0], job[1]), mpiexec, args: groups, kwargs: mpi_settings)
endforeach

# With trials, and each route that they may choose. This simulator mixes a batch as cuFFT does.
mpi_defaults = {'FERRY_VERIFY': '', 'FERRY_GPU_FFT': '', 'FERRY_SIM_FFT': 'cufft'}
on_defaults = [mpi_tests, '--order', 'decl', '[defaults]']
test(
  'mpi on the default settings',
  mpiexec,
  args: ['-n', '1', 'env', 'FERRY_BACKEND=host', on_defaults, ':', '-n', '2', 'env', 'FERRY_BACKEND=' + (has_sim ? 'sim' : 'host'), on_defaults],
  kwargs: mpi_settings + {'env': mpi_environment + mpi_defaults},
)

test(
  'mpi on four nodes of four ranks',
  mpiexec,
  args: ['-n', '16', 'env', 'FERRY_BACKEND=host', mpi_tests, '[nodes]'],
  kwargs: mpi_settings,
)

test('mpi after MPI_Finalize', mpiexec, args: ['-n', '2', 'env', 'FERRY_BACKEND=host', mpi_tests, '[finalize]'], kwargs: mpi_settings)
test('mpi asks each library about GPU memory', mpi_tests, args: '[aware]', suite: 'mpi', kwargs: test_settings)
test('mpi not started, and the cost model', mpi_tests, args: '[uninitialised],[model]', suite: 'mpi', kwargs: test_settings)
test(
  'mpi with a large message',
  mpiexec,
  args: ['-n', '2', 'env', 'FERRY_BACKEND=host', mpi_tests, '[large]'],
  kwargs: mpi_settings + {'suite': 'large'},
)

if builds_examples and has_sim
  test(
    'hartree_mpi',
    find_program('hartree'),
    args: [
      [hartree, mpiexec.full_path(), '-n', '1', 'env', 'FERRY_BACKEND=host', hartree_mpi],
      [':', '-n', '2', 'env', 'FERRY_BACKEND=sim', hartree_mpi],
    ],
    kwargs: mpi_settings,
  )
endif
