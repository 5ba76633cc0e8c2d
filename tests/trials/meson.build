if 'sim' not in plugins
  test('trials', skip, args: 'the simulator is not built')
  subdir_done()
endif

rigged = shared_library('ferry-rigged', 'rigged.cpp', name_prefix: '', include_directories: [public_include, tests_include], override_options: quick_build)
trials = executable(
  'trials',
  'trials_test.cpp',
  link_with: [rigged, open_sim],
  dependencies: [ferry_dep, gpu_headers_dep, oracles_dep, process_dep, catch_dep],
  override_options: ['optimization=0'],
)

with_trials = test_environment + {'FERRY_VERIFY': '', 'FERRY_GPU_FFT': ''}
foreach placement : ['device', 'auto', 'host']
  test(
    'trials, with the placement ' + placement,
    trials,
    args: '[@0@]'.format(placement),
    env: with_trials + {
      'FERRY_BACKEND': 'sim.open+rigged',
      'FERRY_PLUGIN_PATH': meson.current_build_dir() + ':' + fs.parent(open_sim.full_path()),
      'FERRY_PLACEMENT': placement,
      'FERRY_THREADS': '1',
      'FERRY_SIM_MEMORY': '64M',
    },
    depends: [ferry_info, plugin_links],
    timeout: 900,
  )
endforeach

test(
  'trials condemn no sound route',
  find_program('no-warning'),
  args: [conformance, '[fft],[map],[pw],[halves],[partial],[operators],[pointwise],[options]'],
  env: with_trials + {'FERRY_BACKEND': 'sim', 'FERRY_PLACEMENT': 'auto', 'FERRY_TEST_SAMPLE': is_thorough ? '40' : '8'},
  depends: plugin_links,
  timeout: 900,
)
