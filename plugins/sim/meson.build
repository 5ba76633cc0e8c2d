if get_option('sim').disabled()
  subdir_done()
endif

# Apart from the plugin, so that the tests can link it with its insides in view.
sim_machine = static_library(
  'sim_machine',
  ['fft.cpp', 'machine.cpp', 'memory.cpp', 'queue.cpp', 'ranges.cpp'],
  dependencies: gpu_headers_dep,
  pic: true,
)
sim_kernels = static_library('sim_kernels', ['block.cpp', 'kernels.cpp', 'own.cpp'], dependencies: gpu_headers_dep, pic: true, override_options: modest_build)
plugins += {
  'sim': shared_module('ferry-sim', link_whole: [sim_machine, sim_kernels], dependencies: gpu_dep, kwargs: plugin_options),
}
