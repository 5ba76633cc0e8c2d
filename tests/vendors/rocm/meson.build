stand_in_runtimes = []
foreach version : ['5', '6']
  stand_in_runtimes += shared_library('stand_in_runtime' + version, 'stand_in_runtime.c')
endforeach

# In a folder of its own, so that only these tests have it on their library path.
stand_in_hipfft = shared_library(
  'hipfft',
  'stand_in_hipfft.cpp',
  link_with: [hip_on_sim, stand_in_runtimes[0]],
  dependencies: [gpu_headers_dep, fftw_dep, dependency('fftw3f')],
  override_options: quick_build,
  soversion: '0',
)

test(
  'conformance on the hipFFT binding, over sim',
  find_program('env'),
  args: [
    'LD_LIBRARY_PATH=' + meson.current_build_dir(),
    'FERRY_BACKEND=hipbinding',
    'FERRY_PLUGIN_PATH=' + meson.current_build_dir() / '..',
    'sh', '-c', '! "$0" 2>&1 | grep "staged through" && exec "$1"', client, conformance,
  ],
  depends: stand_in_hipfft,
  kwargs: test_settings + {'env': sampled + test_environment},
)

test(
  'the faults of hipFFT',
  executable(
    'hipfft_faults',
    'hipfft_test.cpp',
    dependencies: [ferry_dep, oracles_dep, process_dep, catch_dep, threads_dep],
    override_options: ['optimization=0'],
  ),
  depends: [client, stand_in_hipfft, stand_in_runtimes],
  kwargs: test_settings,
)
