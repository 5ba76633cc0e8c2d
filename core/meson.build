core_include = include_directories('.')
exports = meson.current_source_dir() / 'exports.map'

# Raised by each release that changes a struct's layout or a constant, so that an old binary fails to load.
soversion = '3'
library_version = soversion + '.0.0'

toolkit_sources = files('toolkit/description.cpp', 'toolkit/layout.cpp', 'toolkit/operand.cpp', 'toolkit/operators.cpp')
toolkit_dep = declare_dependency(
  dependencies: fmt_dep,
  link_with: static_library(
    'ferry_toolkit',
    toolkit_sources,
    include_directories: [public_include, core_include],
    dependencies: fmt_headers,
    gnu_symbol_visibility: 'hidden',
    pic: true,
  ),
)

# In each pkg-config file, so that programs need no LD_LIBRARY_PATH.
run_path = '-Wl,-rpath,${libdir}'

# A library that is layered on libferry finds it beside itself, or where it was when built alone.
layer_rpath = '$ORIGIN'
if not builds_core
  ferry_dep = dependency('ferry', method: 'pkg-config', required: false)
  if ferry_dep.found()
    layer_rpath += ':' + ferry_dep.get_variable('libdir')
  endif
endif
layer_options = {
  'include_directories': core_include,
  'link_args': ['-Wl,--version-script=' + exports, '-Wl,-z,nodelete'],
  'link_depends': exports,
  'gnu_symbol_visibility': 'inlineshidden',
  'version': library_version,
  'install': true,
  'install_rpath': layer_rpath,
}

if not builds_core
  subdir_done()
endif

# Its headers alone, so that nodes need no Highway of their own.
highway_dep = dependency('libhwy', version: '>=1.0', include_type: 'system').partial_dependency(
  compile_args: true,
  includes: true,
)

# Highway's other targets would add size and no speed, or have vectors of no fixed length.
highway_names = []
foreach name : get_option('simd')
  highway_names += name == 'avx512' ? 'HWY_AVX3' : 'HWY_' + name.to_upper()
endforeach
highway_targets = '(@0@)'.format('|'.join(highway_names + ['HWY_EMU128', 'HWY_SCALAR']))
kernel_args = ['-DHWY_COMPILE_ALL_ATTAINABLE', '-DHWY_DISABLED_TARGETS=~' + highway_targets, '-DHWY_IS_DEBUG_BUILD=0']
# The prefetch for writing. An x86-64 processor that lacks it does nothing.
kernel_args += cpp.get_supported_arguments('-mprfchw')
sanitized_kernel_args = []
if is_sanitized
  # Unrolled and with every check, they take over seven minutes to compile. Bounds are still checked.
  sanitized_kernel_args = [
    '-DFERRY_UNROLL=',
    '-fno-sanitize=null,alignment,pointer-overflow,object-size',
    cpp.get_supported_arguments('-fno-sanitize-address-use-after-scope'),
  ]
elif cpp.get_id() == 'gcc'
  # Otherwise GCC keeps the source's order on x86, and the odd radices spill their registers.
  kernel_args += ['-fschedule-insns', '-fsched-pressure']
endif
kernel_source = files('host/exchange/kernels.cpp', 'host/simd/batch_kernels.cpp', 'host/simd/kernels.cpp')
host_kernels = []
foreach real : ['double', 'float']
  host_kernels += static_library(
    'ferry_kernels_' + real,
    kernel_source,
    cpp_args: [kernel_args, sanitized_kernel_args, '-DFERRY_REAL=' + real],
    include_directories: [public_include, core_include],
    dependencies: highway_dep,
    gnu_symbol_visibility: 'inlineshidden',
    pic: true,
  )
endforeach

core_sources = files(
  'host/backend.cpp',
  'host/device.cpp',
  'host/exchange/exchange.cpp',
  'host/exchange/pairing.cpp',
  'host/exchange/stages.cpp',
  'host/fft/box.cpp',
  'host/fft/lane_pass.cpp',
  'host/fft/long_line.cpp',
  'host/fft/long_pass.cpp',
  'host/fft/plan.cpp',
  'host/fft/short_pass.cpp',
  'host/line_fft.cpp',
  'host/map.cpp',
  'host/partial/plan.cpp',
  'host/pointwise.cpp',
  'host/prime_pass.cpp',
  'host/pw/band_lanes.cpp',
  'host/pw/columns.cpp',
  'host/pw/plane_operators.cpp',
  'host/pw/plane_stage.cpp',
  'host/pw/planes_half.cpp',
  'host/pw/selection.cpp',
  'host/pw/selection_moves.cpp',
  'host/pw/stick_stage.cpp',
  'host/pw/sticks_half.cpp',
  'host/pw/whole.cpp',
  'host/pw/whole_operators.cpp',
  'host/radices.cpp',
  'host/simd/choice.cpp',
  'host/team.cpp',
  'memory/api.cpp',
  'memory/ledger.cpp',
  'memory/location.cpp',
  'memory/mirror.cpp',
  'memory/pending.cpp',
  'memory/pool.cpp',
  'memory/pool_api.cpp',
  'memory/services.cpp',
  'memory/staging.cpp',
  'runtime/device.cpp',
  'runtime/error.cpp',
  'runtime/launcher.cpp',
  'runtime/log.cpp',
  'runtime/loss.cpp',
  'runtime/plan_settings.cpp',
  'runtime/range.cpp',
  'runtime/facts.cpp',
  'runtime/runtime.cpp',
  'runtime/services.cpp',
  'runtime/settings.cpp',
  'runtime/stream.cpp',
  'runtime/trace.cpp',
  'transform/api/operators.cpp',
  'transform/api/plane_operators.cpp',
  'transform/api/pointwise.cpp',
  'transform/api/report.cpp',
  'transform/api/transforms.cpp',
  'transform/calls/call.cpp',
  'transform/calls/copy_lanes.cpp',
  'transform/calls/execute.cpp',
  'transform/calls/pipeline.cpp',
  'transform/calls/staging.cpp',
  'transform/operators/composed.cpp',
  'transform/operators/even_kernel.cpp',
  'transform/operators/exchange.cpp',
  'transform/operators/pairs.cpp',
  'transform/operators/run.cpp',
  'transform/plans/backend_operation.cpp',
  'transform/plans/chain.cpp',
  'transform/plans/composition.cpp',
  'transform/plans/descriptors.cpp',
  'transform/plans/index_checks.cpp',
  'transform/plans/partial.cpp',
  'transform/plans/plan.cpp',
  'transform/plans/plan_routes.cpp',
  'transform/plans/pointwise.cpp',
  'transform/plans/routes.cpp',
  'transform/trials/contest.cpp',
  'transform/trials/pace.cpp',
  'transform/trials/placing.cpp',
  'transform/trials/sample.cpp',
  'transform/trials/trial.cpp',
  'transform/trials/verdicts.cpp',
  'vtable/backend_choice.cpp',
  'vtable/invoke.cpp',
  'vtable/plugin_file.cpp',
  'vtable/request.cpp',
  'vtable/table.cpp',
)

core_args = ['-DFERRY_VERSION="@0@"'.format(meson.project_version())]
if get_option('b_sanitize').contains('address')
  core_args += '-DFERRY_ASAN'
endif

json_dep = dependency('nlohmann_json', version: '>=3.9', include_type: 'system')
core_deps = [toolkit_dep, json_dep, openmp_dep, threads_dep, dl_dep]

# nodelete: plugins and fork handlers point into the library, so dlclose must leave it in place.
libferry = shared_library(
  'ferry',
  core_sources,
  cpp_args: core_args,
  cpp_pch: 'toolkit/precompiled.hpp',
  include_directories: [public_include, core_include],
  dependencies: core_deps,
  link_with: host_kernels,
  link_args: ['-Wl,--version-script=' + exports, '-Wl,-z,nodelete', '-Wl,-Bsymbolic-functions'],
  link_depends: exports,
  gnu_symbol_visibility: 'inlineshidden',
  version: library_version,
  install: true,
)

ferry_dep = declare_dependency(link_with: libferry, include_directories: public_include)
meson.override_dependency('ferry', ferry_dep)

pkgconfig.generate(
  libferry,
  description: 'Plane-wave transforms and device memory on a backend chosen at run time',
  libraries: run_path,
)
