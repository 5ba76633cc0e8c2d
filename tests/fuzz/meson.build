if cpp.get_id() != 'clang' or is_sanitized
  subdir_done()
endif

# Each has its own instrumented copy of the code under test.
fuzzed = {
  'settings': ['../../core/vtable/request.cpp', '../../core/runtime/launcher.cpp', '../../core/runtime/settings.cpp'],
  'descriptors': ['../../core/toolkit/layout.cpp', '../../core/transform/plans/descriptors.cpp', '../../core/transform/plans/index_checks.cpp'],
  'cube': ['../../examples/poisson/cube.cpp', '../../examples/poisson/number_reader.cpp'],
}
sanitize = ['-fsanitize=fuzzer,address,undefined', '-fno-sanitize-recover=all']
fuzzers = []
foreach name, sources : fuzzed
  fuzzers += executable(
    name,
    [name + '.cpp', sources],
    cpp_args: sanitize,
    link_args: sanitize,
    include_directories: [public_include, core_include, include_directories('../../examples')],
    dependencies: fmt_dep,
    override_options: ['b_lundef=false', 'optimization=1'],
    build_by_default: false,
  )
  test(
    'fuzzing the ' + name,
    fuzzers[-1],
    args: ['-seed=1', '-runs=200000', '-max_len=512', '-timeout=10', '-malloc_limit_mb=64', '-dict=' + meson.current_source_dir() / 'words.dict'],
    suite: 'fuzz',
    timeout: 900,
  )
endforeach
alias_target('fuzzers', fuzzers)
