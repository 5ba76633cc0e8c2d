if 'sim' not in plugins
  subdir_done()
endif

# ferry-sim.so with its symbols in view.
open_sim = shared_library('ferry-sim.open', name_prefix: '', link_whole: [sim_machine, sim_kernels], dependencies: gpu_dep)

test(
  'sim',
  executable(
    'sim',
    ['bus_test.cpp', 'devices_test.cpp', 'drop_in_test.cpp', 'overlap_test.cpp', 'resources_test.cpp', 'routes_test.cpp', 'strictness_test.cpp'],
    link_with: open_sim,
    dependencies: [ferry_cp2k_dep, ferry_yaxt_dep, gpu_headers_dep, oracles_dep, process_dep, catch_dep],
    override_options: quick_build,
  ),
  env: {'FERRY_BACKEND': 'sim.open', 'FERRY_PLUGIN_PATH': meson.current_build_dir()} + test_environment,
  depends: [client, plugin_links],
  timeout: 900,
)
