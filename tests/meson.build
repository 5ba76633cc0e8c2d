catch_dep = dependency('catch2', required: get_option('tests'), include_type: 'system')
fftw_dep = dependency('fftw3', required: get_option('tests'))
if not catch_dep.found() or not fftw_dep.found()
  subdir_done()
endif

tests_include = include_directories('.')

# Tests need no more than -O1, and build in half the time.
quick_build = modest_build
is_thorough = get_option('thorough')
skip = find_program('tools/skip')

# The sanitizers are for ferry. They would make Catch2 and the oracles several times slower.
unchecked = is_sanitized ? ['-fno-sanitize=address,undefined'] : []

if catch_dep.version().version_compare('>=3')
  catch_dep = declare_dependency(
    dependencies: dependency('catch2-with-main', include_type: 'system'),
    compile_args: '-DFERRY_CATCH2_V3',
  )
else
  catch_dep = declare_dependency(
    dependencies: catch_dep,
    link_with: static_library(
      'catch_main',
      'support/main.cpp',
      cpp_args: unchecked,
      dependencies: catch_dep,
      override_options: ['optimization=0'],
    ),
  )
endif

oracles = static_library(
  'oracles',
  ['support/g_lists.cpp', 'support/oracle.cpp', 'support/pw_oracle.cpp'],
  cpp_args: unchecked,
  include_directories: [public_include, tests_include],
  dependencies: fftw_dep,
)
oracles_dep = declare_dependency(link_with: oracles, include_directories: tests_include)

process_dep = declare_dependency(
  link_with: static_library(
    'process',
    'support/process.cpp',
    cpp_args: [
      '-DFERRY_BUILD_ROOT="@0@"'.format(meson.project_build_root()),
      '-DFERRY_PYTHON="@0@"'.format(find_program('python3').full_path()),
      '-DFERRY_SOURCE_ROOT="@0@"'.format(meson.project_source_root()),
    ],
    include_directories: tests_include,
    override_options: quick_build,
  ),
  include_directories: [public_include, tests_include],
)

# Tests run side by side, so idle threads must not spin. A trial would hide a backend's wrong number
# behind the host's right one, and would choose a route by the clock. So would ferry choose its threads.
test_environment = {
  'FERRY_VERIFY': 'off',
  'FERRY_GPU_FFT': 'vendor',
  'OMP_NUM_THREADS': '2',
  'OMP_WAIT_POLICY': 'passive',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
  # Up to GCC 13, the leak check can misread where a plugin's thread-local data lie, and crash.
  'ASAN_OPTIONS': 'exitcode=99:protect_shadow_gap=0:verify_asan_link_order=0:intercept_tls_get_addr=0',
  'TSAN_OPTIONS': 'ignore_noninstrumented_modules=1',
}
test_settings = {'env': test_environment, 'timeout': 900}

# An MPI library that is built alone can be tested alone.
subdir('mpi')
if not builds_core
  subdir_done()
endif

test('each folder keeps to its layer', find_program('tools/layers'))
subdir('plugins')
subdir('loader')
if is_thorough
  subdir('wide')
endif
subdir('conformance')
subdir('unit')
subdir('lifecycle')
subdir('limits')
subdir('fuzz')
subdir('packaging')
subdir('sim')
subdir('trials')
subdir('drop_in')
if is_thorough or 'cuda' in plugins or 'hip' in plugins
  subdir('vendors')
else
  test('vendors', skip, args: 'tests/run --full checks the vendors\' plugins')
endif
subdir('other_backends')
subdir('fortran')
subdir('qe')
subdir('spfft')
subdir('python')
if builds_examples
  subdir('examples')
endif
subdir('bench')
