libferry_yaxt = shared_library(
  'ferry_yaxt',
  'xt_gpu.cpp',
  dependencies: [ferry_dep, fmt_dep],
  kwargs: layer_options,
)

ferry_yaxt_dep = declare_dependency(link_with: libferry_yaxt, dependencies: ferry_dep)
meson.override_dependency('ferry-yaxt', ferry_yaxt_dep)

pkgconfig.generate(
  libferry_yaxt,
  name: 'ferry-yaxt',
  description: 'yaxt\'s xt_gpu calls on ferry',
  requires: libferry,
)
