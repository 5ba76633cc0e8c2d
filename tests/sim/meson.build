# It runs on a card too, so it is built without the simulator.
own_lengths = executable(
  'lengths',
  'lengths_test.cpp',
  dependencies: [ferry_dep, oracles_dep, catch_dep],
  override_options: quick_build,
)

if 'sim' not in plugins
  test('sim', skip, args: 'the simulator is not built')
  subdir_done()
endif

# ferry-sim.so with its symbols in view.
open_sim = shared_library('ferry-sim.open', name_prefix: '', link_whole: [sim_machine, sim_kernels], dependencies: gpu_dep)

sim_tests = executable(
  'sim',
  [
    'bus_test.cpp',
    'devices_test.cpp',
    'drop_in_test.cpp',
    'exchange_test.cpp',
    'loss_test.cpp',
    'overlap_test.cpp',
    'own_test.cpp',
    'reset_test.cpp',
    'resources_test.cpp',
    'routes_test.cpp',
    'strictness_test.cpp',
  ],
  cpp_pch: '../support/precompiled.hpp',
  link_with: open_sim,
  dependencies: [ferry_cp2k_dep, ferry_yaxt_dep, gpu_headers_dep, oracles_dep, process_dep, catch_dep],
  override_options: quick_build,
)
on_open_sim = {'FERRY_BACKEND': 'sim.open', 'FERRY_PLUGIN_PATH': meson.current_build_dir()} + test_environment
test('sim', sim_tests, env: on_open_sim, depends: [client, ferry_info, plugin_links], timeout: 900)

if has_mpi
  test(
    'mpi after a reset',
    mpiexec,
    args: ['-n', '2', mpi_tests, '[reset]'],
    kwargs: mpi_settings + {'env': mpi_environment + on_open_sim, 'depends': open_sim},
  )
  failing_rank = executable(
    'failing_rank',
    ['../mpi/card_test.cpp', '../mpi/world.cpp', '../mpi/yielding.cpp', '../support/array.cpp'],
    link_with: open_sim,
    dependencies: [ferry_mpi_dep, gpu_headers_dep, oracles_dep, catch_dep],
    override_options: quick_build,
  )
  variants = {
    'with no trials': {'FERRY_GPU_FFT': 'own', 'FERRY_MPI_GPU_AWARE': 'on'},
    'on the defaults': mpi_defaults + {'FERRY_PLACEMENT': 'auto'},
  }
  failures = {
    'dies': ['-n', '2', failing_rank, '[dying]'],
    'is busy': ['-n', '1', failing_rank, '[busy]', ':', '-n', '1', 'env', 'FERRY_SIM_BUSY=on', failing_rank, '[busy]'],
  }
  foreach name, settings : variants
    foreach failure, groups : failures
      test(
        'mpi with a card that @0@, @1@'.format(failure, name),
        mpiexec,
        args: groups,
        kwargs: mpi_settings + {'env': mpi_environment + on_open_sim + sampled + settings + {'FERRY_BACKEND': 'sim.open,host'}},
      )
    endforeach
  endforeach
endif

# With no vendor FFT, nothing but ferry's own kernel can do this work on the device.
on_own_route = test_environment + {'FERRY_BACKEND': 'sim', 'FERRY_GPU_FFT': 'own', 'FERRY_SIM_FFT': 'off'}
foreach radices : ['small', 'large']
  test(
    'own kernel on sim, every length, with @0@ radices'.format(radices),
    own_lengths,
    env: on_own_route + {'FERRY_GPU_RADICES': radices} + (is_thorough ? {} : sampled),
    depends: plugin_links,
    timeout: 900,
  )
endforeach
cards = {'an H100': {'FERRY_SIM_SHARED_MEMORY': '227K'}, 'an AMD card': {'FERRY_SIM_WAVE': '64'}}
foreach card, settings : is_thorough ? cards : {}
  test('own kernel on sim, with the limits of ' + card, own_lengths, env: on_own_route + settings + sampled, depends: plugin_links, timeout: 900)
endforeach
test(
  'own kernel on sim, conformance',
  conformance,
  args: '[pw],[options],[operators]',
  env: on_own_route + sampled,
  depends: plugin_links,
  timeout: 900,
)
if builds_examples
  test('own kernel on sim, examples', sim_tests, args: '[examples]', env: on_open_sim, depends: [examples, plugin_links], timeout: 900)
endif
