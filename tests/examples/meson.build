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
