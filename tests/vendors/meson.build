vendor_args = []
stand_ins = [client, plugin_links]

if 'cuda' in plugins
  vendor_args += '-DFERRY_CUDA_PLUGIN="@0@"'.format(plugins['cuda'].full_path())
  stand_ins += shared_module('nvtx_listener', 'nvtx_listener.c', c_args: cuda_args)
endif

if 'hip' in plugins and get_option('b_sanitize') == 'none'
  vendor_args += '-DFERRY_HIP_PLUGIN="@0@"'.format(processors[0])  # a card for which it has code
  stand_ins += shared_module('stand_in_card', 'stand_in_card.cpp', cpp_args: hip_args)
endif

if 'sim' in plugins
  # The HIP plugin's binding of hipFFT and rocTX, over the simulated device in place of a card.
  vendor_args += '-DFERRY_HIP_BINDING'
  hip_on_sim = shared_library(
    'ferry-hipbinding',
    hip_binding,
    name_prefix: '',
    objects: sim_machine.extract_objects('machine.cpp', 'memory.cpp', 'queue.cpp'),
    link_whole: sim_kernels,
    dependencies: gpu_dep,
  )
  stand_ins += [hip_on_sim, shared_module('stand_in_roctx', 'stand_in_roctx.c')]
  subdir('rocm')

  test(
    'streams and devices as the vendors have them',
    executable(
      'vendor_streams',
      'streams_test.cpp',
      link_with: open_sim,
      dependencies: [ferry_dep, gpu_headers_dep, oracles_dep, process_dep, catch_dep],
      override_options: ['optimization=0'],
    ),
    env: {'FERRY_BACKEND': 'sim.open', 'FERRY_PLUGIN_PATH': fs.parent(open_sim.full_path())} + test_environment,
    depends: shared_module('stand_in_mpich', 'stand_in_mpich.c'),
    timeout: 900,
  )
endif

test('cuFFT in a mock of the HPC SDK', find_program('hpc-sdk'), kwargs: test_settings)

vendors = executable(
  'vendors',
  'vendors_test.cpp',
  cpp_args: vendor_args,
  dependencies: [ferry_dep, gpu_headers_dep, process_dep, catch_dep],
  override_options: quick_build,
)
test('vendors', vendors, depends: stand_ins, kwargs: test_settings)
foreach lack : ['no driver', 'no hipFFT']
  test('vendors with ' + lack, vendors, args: '[@0@]'.format(lack), depends: stand_ins, kwargs: test_settings)
endforeach
