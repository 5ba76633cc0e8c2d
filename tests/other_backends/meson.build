# The OpenACC runtime in the test programs is GCC's, which comes with its OpenMP.
runs_openacc = 'openacc' in plugins and builds_examples and has_openacc and openmp_dep.found()
stand_ins = []
if 'opencl' in plugins
  stand_ins += shared_module(
    'spoil_opencl',
    'spoil_opencl.c',
    dependencies: [opencl_dep, dl_dep],
    link_args: '-Wl,--no-as-needed',
  )
endif

on_opencl = test_environment + {'FERRY_BACKEND': 'opencl', 'POCL_CACHE_DIR': meson.current_build_dir() / 'pocl'}

# Each is skipped where its backend was not built.
test(
  'conformance on opencl',
  if_usable,
  args: [client, 'backend=opencl', conformance],
  env: on_opencl + {'FERRY_TEST_SAMPLE': '2'},
  depends: plugin_links,
  priority: 1,
  timeout: 3600,
)
test(
  'long FFTs on opencl',
  if_usable,
  args: [
    client,
    'backend=opencl',
    executable(
      'opencl_lengths',
      'opencl_lengths_test.cpp',
      dependencies: [ferry_dep, oracles_dep, catch_dep],
      override_options: ['optimization=0'],
    ),
  ],
  env: on_opencl,
  depends: plugin_links,
  timeout: 900,
)
test(
  'conformance on openacc',
  if_usable,
  args: [client, 'backend=openacc', conformance],
  env: {'FERRY_BACKEND': 'openacc'} + test_environment,
  depends: plugin_links,
  timeout: 900,
)

if builds_examples
  other_backends = executable(
    'other_backends',
    'other_backends_test.cpp',
    cpp_args: runs_openacc ? ['-DFERRY_RUNS_OPENACC'] : [],
    dependencies: [process_dep, catch_dep],
    override_options: ['optimization=0'],
  )
  foreach stack : ['opencl', 'openacc', 'sim+openacc', 'count', 'sim+count']
    test(
      'examples on ' + stack,
      other_backends,
      args: '[@0@]'.format(stack),
      depends: [client, ferry_info, examples, plugin_links, stand_ins],
      kwargs: test_settings,
    )
  endforeach
endif
