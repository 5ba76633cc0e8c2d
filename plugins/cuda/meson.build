wanted = get_option('cuda')
nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: wanted)
if not nvcc.found()
  subdir_done()
endif

toolkit = fs.parent(fs.parent(run_command('realpath', nvcc.full_path(), check: true).stdout().strip()))
prefixes = [toolkit]

# NVIDIA's HPC SDK has an nvcc in compilers/ and another in cuda/<version>/. It keeps the runtime in
# the second, and cuFFT in math_libs/<version>/.
sdk = fs.name(toolkit) == 'compilers' ? fs.parent(toolkit) : fs.parent(fs.parent(toolkit))
if fs.is_dir(sdk / 'math_libs')
  cuda_version = run_command(nvcc, '--version', check: true).stdout().split('release ')[-1].split(',')[0]
  prefixes = [sdk / 'cuda' / cuda_version, sdk / 'math_libs' / cuda_version]
endif

toolkit_target = 'targets' / (host_machine.cpu_family() == 'aarch64' ? 'sbsa-linux' : 'x86_64-linux')
toolkit_libraries = []
cuda_args = []
foreach prefix : prefixes
  foreach folder : [prefix, prefix / toolkit_target]
    if folder != '/usr' and fs.is_dir(folder / 'include')
      cuda_args += '-isystem' + folder / 'include'
      toolkit_libraries += fs.is_dir(folder / 'lib64') ? folder / 'lib64' : folder / 'lib'
    endif
  endforeach
endforeach

cudart = cpp.find_library('cudart_static', dirs: toolkit_libraries, required: wanted)
cufft = cpp.find_library('cufft', dirs: toolkit_libraries, required: wanted)
has_nvtx = cpp.has_header('nvtx3/nvToolsExt.h', args: cuda_args, required: wanted)
has_cufft = cpp.has_header('cufft.h', args: cuda_args, required: wanted)
known_codes = run_command(nvcc, '--list-gpu-code', check: wanted.enabled())
if not (cudart.found() and cufft.found() and has_nvtx and has_cufft and known_codes.returncode() == 0)
  subdir_done()
endif

nvidia_targets = get_option('nvidia_targets')
if nvidia_targets.length() == 0
  foreach code : ['sm_75', 'sm_80', 'sm_90', 'sm_100', 'sm_120']
    nvidia_targets += code in known_codes.stdout().split() ? [code] : []
  endforeach
endif
oldest_sm = 10000
foreach code : nvidia_targets
  if code not in known_codes.stdout().split() or code.endswith('a') or code.endswith('f')
    error('nvidia_targets has "@0@". Choose from: @1@'.format(code, ' '.join(known_codes.stdout().split())))
  endif
  oldest_sm = code.substring(3).to_int() < oldest_sm ? code.substring(3).to_int() : oldest_sm
endforeach

# The PTX of the oldest target is assembled for each, and is kept for every other card from it on.
gencode = ['-arch=compute_@0@'.format(oldest_sm), '-code=compute_@0@,@1@'.format(oldest_sm, ','.join(nvidia_targets))]

# Meson's own CUDA support tracks no headers, and ignores visibility.
cuda_compile = [nvcc, device_compiler_args, gencode, '-Xcompiler=-fPIC,-fvisibility=hidden']
cuda_kernels = []
foreach name, object : device_objects
  cuda_kernels += custom_target(
    'cuda_' + name,
    input: object[0] + '.cu',
    output: name + '.o',
    depfile: name + '.d',
    command: [cuda_compile, object[1]],
  )
endforeach

cufft_major = cpp.get_define('CUFFT_VER_MAJOR', prefix: '#include <cufft.h>', args: cuda_args)
cuda_libraries = [cudart, cufft, cpp.find_library('rt', required: false)]
cuda_plugin = shared_module(
  'ferry-cuda' + (get_option('nvidia_variant') == '' ? '' : '.' + get_option('nvidia_variant')),
  ['driver.cpp', 'fft.cpp', 'ranges.cpp', 'runtime.cpp', cuda_kernels],
  cpp_args: cuda_args + ['-DFERRY_NVIDIA_TARGETS=' + ','.join(nvidia_targets).replace('sm_', ''), '-DFERRY_CUFFT_MAJOR="@0@"'.format(cufft_major)],
  dependencies: [gpu_dep, cuda_libraries],
  build_rpath: ':'.join(toolkit_libraries),
  install_rpath: ':'.join(toolkit_libraries),
  kwargs: plugin_options,
)
plugins += {'cuda': cuda_plugin}
