opencl_loader = dependency('OpenCL', required: get_option('opencl'), include_type: 'system')
if not opencl_loader.found() or not cpp.has_header('vkFFT.h', required: get_option('opencl'))
  subdir_done()
endif

opencl_dep = declare_dependency(
  dependencies: opencl_loader,
  compile_args: ['-DCL_TARGET_OPENCL_VERSION=200', '-DCL_USE_DEPRECATED_OPENCL_1_2_APIS', '-DVKFFT_BACKEND=3'],
)

# VkFFT only writes the kernels' text, and is slow to optimise.
vkfft = static_library(
  'ferry_vkfft',
  'vkfft.cpp',
  dependencies: [gpu_headers_dep, opencl_dep],
  override_options: ['optimization=0'],
  pic: true,
)

plugins += {
  'opencl': shared_module(
    'ferry-opencl',
    ['device.cpp', 'discovery.cpp', 'fft.cpp', 'kernels.cpp', 'map.cpp', 'memory.cpp', 'plan_cache.cpp', 'plugin.cpp', 'pointwise.cpp', 'streams.cpp'],
    link_with: vkfft,
    dependencies: [gpu_headers_dep, opencl_dep],
    kwargs: plugin_options,
  ),
}
