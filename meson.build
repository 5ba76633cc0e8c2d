project(
  'ferry',
  ['c', 'cpp'],
  version: '0.4.0',
  license: 'BSD-3-Clause',
  meson_version: '>=1.0',
  default_options: ['c_std=c99', 'cpp_std=c++20', 'buildtype=release', 'warning_level=2', 'pkgconfig.relocatable=true'],
)

fs = import('fs')
c = meson.get_compiler('c')
cpp = meson.get_compiler('cpp')

# Clang 19 warns of a deprecated call inside libstdc++ 12's own stable_sort.
if cpp.get_id() == 'clang'
  add_project_arguments('-Wno-deprecated-declarations', language: 'cpp')
endif

# Built from its headers, so that nodes need no fmt of their own. GCC 12 sees an overflow in fmt 9
# that is not there.
fmt_headers = declare_dependency(
  dependencies: dependency('fmt', version: '>=9', include_type: 'system').partial_dependency(
    compile_args: true,
    includes: true,
  ),
  compile_args: ['-UFMT_SHARED', cpp.get_supported_arguments('-Wno-stringop-overflow')],
)
fmt_dep = declare_dependency(
  dependencies: fmt_headers,
  link_with: static_library(
    'ferry_fmt',
    'core/toolkit/fmt_library.cpp',
    dependencies: fmt_headers,
    override_options: ['optimization=1'],
    gnu_symbol_visibility: 'hidden',
    pic: true,
  ),
)

# Meson 1.0's own lookup misses the OpenMP of compilers newer than itself.
has_openmp = cpp.links(
  '#include <omp.h>\nint main() { return omp_in_parallel() + _OPENMP; }',
  args: '-fopenmp',
  name: 'OpenMP',
)
if get_option('openmp').require(has_openmp).allowed()
  openmp_dep = declare_dependency(compile_args: '-fopenmp', link_args: '-fopenmp')
else
  openmp_dep = dependency('', required: false)
endif

threads_dep = dependency('threads')
dl_dep = dependency('dl')
math_dep = c.find_library('m', required: false)

# For code that only decides and queues work, which is no faster for more.
modest_build = get_option('optimization') in ['2', '3'] ? ['optimization=1'] : []

pkgconfig = import('pkgconfig')
is_sanitized = get_option('b_sanitize') != 'none'
builds_core = get_option('core')
is_whole_project = builds_core and not meson.is_subproject()
builds_examples = get_option('examples').require(builds_core).disable_auto_if(not is_whole_project).allowed()

subdir('include')
subdir('core')
if builds_core
  subdir('include/cmake')
  subdir('core/layers/cp2k')
  subdir('core/layers/yaxt')
  subdir('core/layers/info')
endif
subdir('core/layers/mpi')
subdir('core/layers/spfft')
subdir('core/layers/fortran')
subdir('core/layers/qe')
subdir('plugins')
subdir('core/layers/python')
if builds_examples
  subdir('examples')
endif
if get_option('tests').disable_auto_if(not is_whole_project).allowed()
  subdir('tests')
endif
