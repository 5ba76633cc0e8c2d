limits = executable(
  'limit_tests',
  ['large_test.cpp', 'refusals_test.cpp', 'soak_test.cpp'],
  dependencies: [ferry_dep, oracles_dep, process_dep, catch_dep, threads_dep],
  override_options: quick_build,
)
test('limits', limits, args: '[limits]', depends: [plugin_links, builds_examples ? hartree : []], kwargs: test_settings)

famine = executable(
  'famine',
  ['../support/famine.cpp', 'famine_test.cpp'],
  dependencies: [ferry_dep, oracles_dep, catch_dep, dl_dep],
  override_options: ['optimization=0'],
)
starved = {'host': {'FERRY_BACKEND': 'host'}}
if 'sim' in plugins
  foreach route : ['vendor', 'own']
    starved += {'sim, ' + route: {'FERRY_BACKEND': 'sim', 'FERRY_GPU_FFT': route, 'FERRY_GPU_BANDS': '2'}}
  endforeach
endif
foreach name, settings : starved
  test('out of host memory on ' + name, famine, args: '[famine]', env: test_environment + settings, depends: plugin_links, timeout: 900)
endforeach
test('out of host memory at the start', famine, args: '[start]', env: {'FERRY_BACKEND': 'host'} + test_environment)

foreach backend : 'sim' in plugins ? ['host', 'sim'] : ['host']
  test(
    'large arrays on ' + backend,
    limits,
    args: '[large]',
    env: {'FERRY_BACKEND': backend, 'FERRY_SIM_MEMORY': '12G'} + test_environment,
    depends: plugin_links,
    suite: 'large',
    is_parallel: false,
    timeout: 900,
  )
endforeach
