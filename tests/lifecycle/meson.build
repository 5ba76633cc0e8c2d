lifecycle = executable(
  'lifecycle',
  ['bound_test.cpp', 'exit_test.cpp', 'resident_test.cpp', 'threads_test.cpp', 'trace_test.cpp'],
  cpp_pch: '../support/precompiled.hpp',
  include_directories: core_include,
  cpp_args: is_sanitized ? ['-DFERRY_SANITIZED'] : [],
  dependencies: [ferry_dep, process_dep, catch_dep, openmp_dep, threads_dep],
  override_options: quick_build,
)
late_loader = []
if openmp_dep.found()
  late_loader = executable('late_loader', 'late_loader.c', include_directories: public_include, dependencies: [openmp_dep, dl_dep])
endif
test('lifecycle', lifecycle, depends: [ferry_info, late_loader, plugin_links], kwargs: test_settings)
test('resident memory', lifecycle, args: '[resident]', kwargs: test_settings)
