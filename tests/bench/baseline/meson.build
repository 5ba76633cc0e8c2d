# For each vendor: its layer without the GPU implementation above it, and the baseline's kernels.
layers = {}
if 'sim' in plugins
  layers += {'sim': {'sources': files('on_sim.cpp'), 'link_whole': sim_machine, 'dependencies': fftw_dep}}
endif
if 'cuda' in plugins
  layers += {
    'cuda': {
      'sources': custom_target(input: 'launch.cu', output: 'cuda.o', depfile: 'cuda.d', command: cuda_compile),
      'objects': cuda_plugin.extract_objects('fft.cpp', 'runtime.cpp', 'driver.cpp'),
      'dependencies': cuda_libraries,
      'build_rpath': ':'.join(toolkit_libraries),
    },
  }
endif
if 'hip' in plugins
  layers += {
    'hip': {
      'sources': custom_target(
        input: 'launch.cu',
        output: 'hip.o',
        depfile: 'hip.d',
        command: hip_compile + ['-include', 'hip/hip_runtime.h'],
        env: {'HIP_PLATFORM': 'amd'},
      ),
      'objects': hip_plugin.extract_objects('fft.cpp', 'runtime.cpp'),
      'dependencies': amdhip,
      'build_rpath': ':'.join(rocm_libraries),
    },
  }
endif

baselines = []
if layers.keys().length() == 0
  subdir_done()
endif
recipe = static_library(
  'recipe',
  ['recipe.cpp', 'services.cpp', 'waves.cpp'],
  dependencies: [gpu_headers_dep, oracles_dep.partial_dependency(includes: true)],
  pic: true,
)
foreach name, layer : layers
  baselines += shared_library(
    name,
    layer['sources'],
    name_prefix: '',
    objects: layer.get('objects', []),
    link_whole: [recipe, layer.get('link_whole', [])],
    dependencies: [gpu_headers_dep, oracles_dep, layer['dependencies']],
    build_rpath: layer.get('build_rpath', ''),
  )
endforeach

# Apart from the main benchmark, so that tests/gpu-check can pack it without the peers' libraries.
gpu_bench = executable(
  'gpu-bench',
  ['../timing.cpp', 'contest.cpp', 'routes.cpp'],
  dependencies: [ferry_dep, gpu_headers_dep, oracles_dep],
  override_options: quick_build,
)
host_threads = executable(
  'host-threads',
  ['../timing.cpp', 'host_threads.cpp'],
  dependencies: [ferry_dep, fmt_dep, oracles_dep, openmp_dep],
  override_options: quick_build,
)
baselines += [gpu_bench, host_threads, own_lengths]
