# libferry again, with the stand-in for Highway. LD_LIBRARY_PATH puts it under the same tests.
wide_kernels = []
foreach real : ['double', 'float']
  wide_kernels += static_library(
    'wide_kernels_' + real,
    kernel_source,
    cpp_args: [sanitized_kernel_args, '-DFERRY_UNROLL=', '-DFERRY_REAL=' + real],
    include_directories: [public_include, core_include],
    override_options: quick_build,
    pic: true,
  )
endforeach
wide_library = shared_library(
  'ferry',
  objects: libferry.extract_objects(core_sources),
  link_with: wide_kernels,
  dependencies: core_deps,
  soversion: soversion,
)
wide_folder = meson.current_build_dir()
