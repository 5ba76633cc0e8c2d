# In a folder of its own, so that only this test has it on its library path.
stand_in_hipfft = shared_library(
  'hipfft',
  'stand_in_hipfft.cpp',
  link_with: hip_on_sim,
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
