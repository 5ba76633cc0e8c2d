libferry_cp2k = shared_library(
  'ferry_cp2k',
  ['buffer.cpp', 'cache.cpp', 'device.cpp', 'memory.cpp', 'pw_gpu.cpp', 'statistics.cpp', 'transform.cpp'],
  dependencies: [ferry_dep, fmt_dep, threads_dep, dl_dep],
  kwargs: layer_options,
)

ferry_cp2k_dep = declare_dependency(link_with: libferry_cp2k, dependencies: ferry_dep)
meson.override_dependency('ferry-cp2k', ferry_cp2k_dep)

pkgconfig.generate(
  libferry_cp2k,
  name: 'ferry-cp2k',
  description: 'CP2K\'s pw_gpu and offload calls on ferry',
  requires: libferry,
)
