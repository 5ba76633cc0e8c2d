lifecycle = executable(
  'lifecycle',
  ['bound_test.cpp', 'exit_test.cpp', 'resident_test.cpp', 'trace_test.cpp'],
  cpp_args: is_sanitized ? ['-DFERRY_SANITIZED'] : [],
  dependencies: [ferry_dep, process_dep, catch_dep, openmp_dep, threads_dep],
  override_options: quick_build,
)
test('lifecycle', lifecycle, depends: [ferry_info, plugin_links], kwargs: test_settings)
test('resident memory', lifecycle, args: '[resident]', kwargs: test_settings)
