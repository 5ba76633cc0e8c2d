conformance_deps = [ferry_dep, oracles_dep, catch_dep, fmt_dep, openmp_dep, threads_dep]
conformance = executable(
  'conformance',
  [
    '../support/array.cpp',
    'batches_test.cpp',
    'descriptors_test.cpp',
    'exchange_sums_test.cpp',
    'exchange_test.cpp',
    'fft_test.cpp',
    'halves_test.cpp',
    'map_test.cpp',
    'memory_test.cpp',
    'mirror_test.cpp',
    'operator_refusals_test.cpp',
    'operators_test.cpp',
    'oracle_test.cpp',
    'partial_test.cpp',
    'plane_operators_test.cpp',
    'pointwise_test.cpp',
    'pool_test.cpp',
    'pw_test.cpp',
    'scales_test.cpp',
    'stream_test.cpp',
    'threads_test.cpp',
    'update_test.cpp',
  ],
  cpp_pch: '../support/precompiled.hpp',
  dependencies: conformance_deps,
  override_options: quick_build,
)

if_usable = find_program('if-usable')

test('a broken plugin is no skip', find_program('no-false-skip'))
test('the host takes the widest instruction set', find_program('dispatch'), args: [client, get_option('simd')], kwargs: test_settings)

# Under a sanitizer, and short of a thorough run, the wide kernels and sim take every shape, and the other
# routes a sample. Those two are the suite `address`, which is all that AddressSanitizer runs short of a release.
sampled = is_sanitized or not is_thorough ? {'FERRY_TEST_SAMPLE': '40'} : {}

foreach simd : get_option('simd') + ['scalar']
  test(
    'conformance on host, ' + simd,
    if_usable,
    args: [client, 'host (@0@)'.format(simd), conformance],
    env: {'FERRY_BACKEND': 'host', 'FERRY_SIMD': simd} + (simd in ['sse4', 'scalar'] ? sampled : {}) + test_environment,
    suite: ['host'] + (simd in ['sse4', 'scalar'] ? [] : ['address']),
    timeout: 900,
  )
endforeach

if is_thorough
  test(
    'conformance on host, eight emulated lanes',
    find_program('env'),
    args: ['LD_LIBRARY_PATH=' + wide_folder, if_usable.full_path(), client, 'avx512', conformance],
    env: {'FERRY_BACKEND': 'host'} + sampled + test_environment,
    depends: wide_library,
    timeout: 900,
  )
endif

# The core's own routes: composition, and staging through the host.
foreach backend : ['composed', 'declines', 'sparse'] + ('sim' in plugins ? ['sim+nopointwise'] : [])
  test(
    'conformance on ' + backend,
    conformance,
    args: backend in ['composed', 'declines'] ? [] : '[operators],[pointwise],*operators on planes*',
    env: {'FERRY_BACKEND': backend, 'FERRY_PLUGIN_PATH': test_plugin_folder} + sampled + test_environment,
    depends: [test_plugins, plugin_links],
    timeout: 900,
  )
endforeach

foreach backend : ['sim', 'cuda', 'hip']
  test(
    'conformance on ' + backend,
    if_usable,
    args: [client, 'backend=' + backend, conformance],
    env: {'FERRY_BACKEND': backend} + test_environment,
    depends: plugin_links,
    suite: backend == 'sim' ? 'address' : '',
    timeout: 3600,
  )
endforeach

if 'sim' in plugins
  variations = {
    'with the promises of cuFFT': [{'FERRY_SIM_FFT': 'cufft'}, ['[fft],[pw],[operators],[halves]']],
    'without its FFT': [{'FERRY_SIM_FFT': 'off'}, []],
    'with unified mirrors and no pooling': [{'FERRY_UNIFIED': 'on', 'FERRY_POOL_LIMIT': '0'}, ['[mirror],[stream],[memory]']],
  }
  foreach name, variation : is_thorough ? variations : {}
    test(
      'conformance on sim, ' + name,
      conformance,
      args: variation[1],
      env: {'FERRY_BACKEND': 'sim'} + variation[0] + sampled + test_environment,
      depends: plugin_links,
      timeout: 900,
    )
  endforeach
endif

foreach backend : 'sim' in plugins ? ['host', 'sim'] : ['host']
  test(
    'the route of plans past 2^31 cells, on ' + backend,
    conformance,
    args: '[pw],[halves],[partial],[map],[operators]',
    env: {'FERRY_BACKEND': backend, 'FERRY_TEST_MOST_CELLS': '3', 'FERRY_TEST_SAMPLE': '10'} + test_environment,
    depends: plugin_links,
    timeout: 900,
  )
endforeach

# What ThreadSanitizer runs. As a program of their own, they need no other test to be compiled.
threads = executable(
  'threads',
  objects: conformance.extract_objects('../support/array.cpp', 'pool_test.cpp', 'threads_test.cpp'),
  dependencies: conformance_deps,
)
foreach backend : 'sim' in plugins ? ['host', 'sim'] : ['host']
  test(
    'threads on ' + backend,
    threads,
    args: '[threads]',
    env: {'FERRY_BACKEND': backend} + test_environment,
    depends: plugin_links,
    suite: 'threads',
    timeout: 900,
  )
endforeach
