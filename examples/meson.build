bundled_density = meson.current_source_dir() / 'data' / 'silicon-density.cube'
poisson_dep = declare_dependency(
  link_with: static_library(
    'poisson',
    ['poisson/coulomb.cpp', 'poisson/cube.cpp', 'poisson/number_reader.cpp'],
    dependencies: [ferry_dep, fmt_dep],
  ),
  compile_args: '-DBUNDLED_DENSITY="@0@"'.format(bundled_density),
  dependencies: [ferry_dep, fmt_dep],
)

hartree = executable('hartree', 'hartree.cpp', dependencies: poisson_dep)
examples = [
  hartree,
  executable('bands', ['bands/eigensolver.cpp', 'bands/main.cpp', 'bands/picture.cpp'], dependencies: [ferry_dep, fmt_dep]),
  executable('exchange', 'exchange.cpp', dependencies: ferry_dep),
  executable('madelung', 'madelung.cpp', dependencies: ferry_dep),
  executable('overlap', 'overlap.cpp', dependencies: ferry_dep),
  executable('derivative', 'derivative.c', dependencies: [ferry_dep, math_dep]),
]

if has_fortran
  examples += executable(
    'kinetic',
    'kinetic.f90',
    dependencies: fortran_deps['ferry-fortran'],
    override_options: fortran_options,
  )
  porting = static_library(
    'porting',
    ['porting/fourwf.f90', 'porting/poisson.f90'],
    dependencies: fortran_deps['ferry-fortran'],
    override_options: fortran_options,
  )
endif

if has_mpi
  hartree_mpi = executable('hartree_mpi', 'hartree_mpi.cpp', dependencies: [poisson_dep, ferry_mpi_dep])
endif

has_openacc = c.links('#include <openacc.h>\nint main(void) { return acc_on_device(acc_device_none); }', args: '-fopenacc', name: 'OpenACC')
if has_openacc
  examples += executable('openacc', 'openacc.c', c_args: '-fopenacc', link_args: '-fopenacc', dependencies: ferry_dep)
endif

subdir('tutorial')
subdir('plugin')
examples += count_plugin
