has_mpi = false
wanted = get_option('mpi').require(ferry_dep.found(), error_message: 'pkg-config finds no ferry')
if wanted.disabled()
  subdir_done()
endif

if get_option('mpi_package') != ''
  found_mpi = dependency(get_option('mpi_package'), method: 'pkg-config')
elif cpp.has_function('MPI_Init')
  # The compiler is MPI's wrapper, as on a Cray.
  found_mpi = declare_dependency()
else
  # Meson 1.0 knows only Open MPI and Intel's.
  found_mpi = dependency('mpi', language: 'c', required: false)
  if not found_mpi.found()
    found_mpi = dependency('mpich', required: wanted)
  endif
endif
if not found_mpi.found()
  subdir_done()
endif
has_mpi = true
mpi_dep = declare_dependency(
  dependencies: found_mpi.as_system(),
  compile_args: ['-DOMPI_SKIP_MPICXX', '-DMPICH_SKIP_MPICXX'],
)

# These call no MPI, so the tests can run them for thousands of ranks.
mpi_sharing = files('plan/share.cpp', 'plan/sticks.cpp')
# The tests give this one stand-ins for MPI libraries.
mpi_gpu_aware = files('wire/gpu_aware.cpp')

libferry_mpi = shared_library(
  'ferry_mpi',
  [
    'wire/block.cpp', 'wire/collective.cpp', 'wire/communicator.cpp', 'wire/nodes.cpp', 'wire/transfer.cpp', mpi_gpu_aware,
    'plan/claims.cpp', 'plan/plan.cpp', 'plan/processor.cpp', 'plan/transpose.cpp', mpi_sharing,
    'calls/regroup.cpp', 'calls/request.cpp', 'calls/site.cpp',
    'slabs/halves.cpp', 'slabs/pairs.cpp', 'slabs/slabs.cpp',
    'bands/bands.cpp', 'bands/memory.cpp', 'bands/model.cpp', 'bands/paces.cpp', 'bands/pairs.cpp',
    'bands/schedule.cpp', 'bands/tables.cpp', 'bands/tiles.cpp', 'bands/wholes.cpp',
    'api.cpp', 'run.cpp',
  ],
  dependencies: [declare_dependency(include_directories: public_include), ferry_dep, mpi_dep, toolkit_dep, dl_dep, openmp_dep],
  cpp_pch: '../../toolkit/precompiled.hpp',
  kwargs: layer_options,
)
install_headers(mpi_header, subdir: 'ferry')

ferry_mpi_dep = declare_dependency(
  link_with: libferry_mpi,
  include_directories: public_include,
  dependencies: [ferry_dep, mpi_dep],
)
meson.override_dependency('ferry-mpi', ferry_mpi_dep)

pkgconfig.generate(
  libferry_mpi,
  name: 'ferry-mpi',
  description: 'ferry\'s plane-wave transform, distributed over MPI',
  requires: 'ferry',
  libraries: run_path,
)
