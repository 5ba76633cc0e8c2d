other_fftw = get_option('bench_fftw') != '' ? [get_option('bench_fftw') / 'lib'] : []
fftw_threads = c.find_library('fftw3_omp', dirs: other_fftw, required: get_option('benchmark'))
if get_option('benchmark').require(openmp_dep.found()).disabled() or not fftw_threads.found()
  subdir_done()
endif

bench_sources = files(
  'chart.cpp',
  'dense.cpp',
  'device.cpp',
  'drop_in.cpp',
  'ffts.cpp',
  'fftw.cpp',
  'main.cpp',
  'operators.cpp',
  'overheads.cpp',
  'pairs.cpp',
  'plane_waves.cpp',
  'plans.cpp',
  'problem.cpp',
  'report.cpp',
  'settings.cpp',
  'timing.cpp',
  'versions.cpp',
)
bench_args = []
# FFTW comes before MKL, which exports the same names.
bench_deps = [ferry_cp2k_dep, oracles_dep, fmt_dep, dl_dep, openmp_dep, fftw_threads]
foreach name : ['fftw3', 'fftw3f_omp', 'fftw3f']
  bench_deps += c.find_library(name, dirs: other_fftw)
endforeach

spfft_dep = dependency('SpFFT', method: 'pkg-config', required: false)
if spfft_dep.found()
  # Its header includes mpi.h if it was built with MPI.
  bench_deps += [spfft_dep, has_mpi ? ferry_mpi_dep : dependency('mpi', language: 'c', required: false, include_type: 'system')]
  bench_sources += files('spfft.cpp')
  single_spfft = get_option('bench_mkl') / 'spfft/lib/libspfft.so'
  bench_args += ['-DFERRY_BENCH_SPFFT="@0@"'.format(single_spfft), '-DOMPI_SKIP_MPICXX']
  bench_args += '-DFERRY_BENCH_SPFFT_VERSION="@0@"'.format(spfft_dep.version())
endif

fftw_mpi = c.find_library('fftw3_mpi', required: false)
benches_mpi = has_mpi and fftw_mpi.found() and spfft_dep.found() and cpp.has_header_symbol('spfft/config.h', 'SPFFT_MPI', dependencies: spfft_dep)
if benches_mpi
  bench_sources += files('mpi/fftw.cpp', 'mpi/operators.cpp', 'mpi/pairs.cpp', 'mpi/section.cpp', 'mpi/slab.cpp', 'mpi/spfft.cpp')
  bench_args += '-DFERRY_BENCH_MPI'
  bench_deps += fftw_mpi
endif

if 'opencl' in plugins
  bench_args += '-DFERRY_BENCH_OPENCL'
  bench_deps += declare_dependency(
    link_with: static_library(
      'bare_vkfft',
      'vkfft.cpp',
      dependencies: [ferry_dep, oracles_dep, fmt_dep, opencl_dep],
      override_options: ['optimization=0'],
    ),
    dependencies: opencl_loader,
  )
endif

mkl = get_option('bench_mkl')
if mkl != ''
  bench_sources += files('mkl.cpp')
  bench_args += ['-DFERRY_BENCH_MKL', '-isystem', mkl / 'include']
  bench_deps += declare_dependency(
    link_args: [
      '-Wl,-rpath,' + mkl / 'lib',
      '-Wl,--push-state,--no-as-needed',
      '-L' + mkl / 'lib',
      '-lmkl_intel_lp64',
      '-lmkl_gnu_thread',
      '-lmkl_core',
      '-Wl,--pop-state',
    ],
  )
endif

bench = executable('bench', bench_sources, cpp_args: bench_args, dependencies: bench_deps, build_rpath: ':'.join(other_fftw))

# Every contender's answer is checked. No time is.
briefly = ['--most-points', '50000', '--rounds', '1']
test('benchmark answers', bench, args: briefly, kwargs: test_settings)
foreach section : ['single', 'operators', 'pairs', 'drop-in']
  test('benchmark answers, ' + section, bench, args: [section, briefly], kwargs: test_settings)
endforeach
test('benchmark answers, boxes', bench, args: ['boxes', briefly, '--most-points', '13000', '--threads', '1'], kwargs: test_settings)
# FFTW takes minutes to plan the longer lines.
test('benchmark answers, shapes', bench, args: ['shapes', briefly, '--most-points', '5000'], kwargs: test_settings)
if benches_mpi
  foreach section : ['mpi', 'mpi-operators', 'mpi-pairs']
    test('benchmark answers, ' + section, mpiexec, args: ['-n', '2', bench, section, briefly], kwargs: mpi_settings)
  endforeach
endif

subdir('baseline')

# tests/release/gpu-archive rehearses all of tests/gpu-check.
if 'sim' in plugins
  on_sim = {'env': {'FERRY_BACKEND': 'sim'} + test_environment, 'depends': [baselines, plugin_links], 'timeout': 900}
  test('benchmark answers, device', bench, args: ['device', briefly], kwargs: on_sim)
  test('the plans of tests/gpu-check are few', find_program('../gpu-check'), args: ['--count-plans', meson.project_build_root()], kwargs: on_sim)
  test('benchmark answers, GPU routes', gpu_bench, args: '8', kwargs: on_sim)
endif
