gpu_headers_dep = declare_dependency(
  include_directories: [public_include, core_include, include_directories('.')],
  dependencies: [fmt_dep, threads_dep, dl_dep],
)

# The one GPU implementation. Each plugin adds its vendor layer.
gpu_dep = declare_dependency(
  link_whole: static_library(
    'ferry_gpu',
    [
      'gpu/dense_fft.cpp',
      'gpu/device.cpp',
      'gpu/device_map.cpp',
      'gpu/device_tables.cpp',
      'gpu/event.cpp',
      'gpu/life.cpp',
      'gpu/own/axis.cpp',
      'gpu/own/operators.cpp',
      'gpu/own/plan.cpp',
      'gpu/own/selection.cpp',
      'gpu/own/stage.cpp',
      'gpu/own/tuning.cpp',
      'gpu/plan_cache.cpp',
      'gpu/plugin.cpp',
      'gpu/route.cpp',
      'gpu/stick_stage.cpp',
      'gpu/transforms.cpp',
    ],
    dependencies: gpu_headers_dep,
    pic: true,
    cpp_pch: '../core/toolkit/precompiled.hpp',
    override_options: modest_build,
    build_by_default: false,
  ),
  dependencies: gpu_headers_dep,
)

plugin_exports = meson.current_source_dir() / 'exports.map'
plugin_options = {
  'name_prefix': '',
  'link_args': ['-Wl,--version-script=' + plugin_exports],
  'link_depends': plugin_exports,
  'install': true,
  'install_dir': get_option('libdir') / 'ferry',
}

device_compiler_args = [
  ['-std=c++20', '-O3', '-I' + meson.current_source_dir(), '-I' + meson.project_source_root() / 'include', '-I' + meson.project_source_root() / 'core'],
  ['-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@'],
]

# Each object's source and its own arguments. The two precisions of ferry's kernel compile side by side.
device_objects = {
  'launch': ['launch', []],
  'own_double': ['own', ['-DFERRY_REAL=double']],
  'own_float': ['own', ['-DFERRY_REAL=float']],
}

plugins = {}
subdir('cuda')
subdir('hip')
subdir('sim')
subdir('opencl')
subdir('openacc')

if not builds_core
  subdir_done()
endif

# Programs in the build tree look in ferry/ beside the core, as installed ones do.
plugin_links = []
foreach name, plugin : plugins
  plugin_links += custom_target(
    input: plugin,
    output: name + '.linked',
    command: [
      'sh', '-c', 'mkdir -p "$1" && rm -f "$1/ferry-$2".*so && ln -sr "$3" "$1" && touch "$4"',
      'sh', fs.parent(libferry.full_path()) / 'ferry', name, '@INPUT@', '@OUTPUT@',
    ],
    build_by_default: true,
  )
endforeach
alias_target('backends', libferry, plugin_links)
