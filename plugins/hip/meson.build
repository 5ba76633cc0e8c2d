# These need no ROCm, so the tests can try them anywhere.
hip_binding = files('fft.cpp', 'ranges.cpp')

wanted = get_option('hip')
hipcc = find_program('hipcc', '/opt/rocm/bin/hipcc', required: wanted)
if not hipcc.found()
  subdir_done()
endif

rocm = fs.parent(fs.parent(run_command('realpath', hipcc.full_path(), check: true).stdout().strip()))
hip_args = ['-D__HIP_PLATFORM_AMD__']
rocm_libraries = []
if rocm != '/usr'
  hip_args += '-isystem' + rocm / 'include'
  rocm_libraries += rocm / 'lib'
endif
amdhip = cpp.find_library('amdhip64', dirs: rocm_libraries, required: wanted)
if not amdhip.found() or not cpp.has_header('hip/hip_version.h', args: hip_args, required: wanted)
  subdir_done()
endif

hip_major = cpp.get_define('HIP_VERSION_MAJOR', prefix: '#include <hip/hip_version.h>', args: hip_args)
amd_targets = get_option('amd_targets')
if amd_targets.length() == 0
  amd_targets = ['gfx908', 'gfx90a', 'gfx1030'] + (hip_major.to_int() >= 6 ? ['gfx942', 'gfx1100'] : [])
  foreach target : hip_major.to_int() >= 6 ? ['gfx950', 'gfx1200', 'gfx1201'] : []
    trial = [hipcc, '--offload-arch=' + target, '--cuda-device-only', '-fsyntax-only', '-x', 'hip', '/dev/null']
    amd_targets += run_command(trial, env: {'HIP_PLATFORM': 'amd'}, check: false).returncode() == 0 ? [target] : []
  endforeach
endif
offload = []
processors = []
foreach target : amd_targets
  offload += '--offload-arch=' + target
  processors += target.split(':')[0]
endforeach

# Moving constants out of loops would spill scalar registers in ferry's own kernel.
hip_compile = [hipcc, device_compiler_args, offload, '-fPIC', '-fvisibility=hidden', '-mllvm', '-disable-machine-licm']
hip_kernels = []
foreach name, object : device_objects
  hip_kernels += custom_target(
    'hip_' + name,
    input: object[0] + '.hip',
    output: name + '.o',
    depfile: name + '.d',
    command: [hip_compile, object[1]],
    env: {'HIP_PLATFORM': 'amd'},
  )
endforeach

hip_plugin = shared_module(
  'ferry-hip' + (get_option('amd_variant') == '' ? '' : '.' + get_option('amd_variant')),
  ['header_check.cpp', 'runtime.cpp', hip_binding, hip_kernels],
  cpp_args: hip_args + ['-DFERRY_HIP_MAJOR="@0@"'.format(hip_major), '-DFERRY_AMD_TARGETS="@0@"'.format(','.join(processors))],
  dependencies: [gpu_dep, amdhip],
  build_rpath: ':'.join(rocm_libraries),
  install_rpath: ':'.join(rocm_libraries),
  kwargs: plugin_options,
)
plugins += {'hip': hip_plugin}
