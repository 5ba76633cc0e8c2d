# By language. The tutorial's own commands do not optimise either.
plain = ['optimization=0']
tutorials = {'C++': executable('vpsi', 'vpsi.cpp', dependencies: ferry_dep, override_options: plain)}
mpi_tutorials = {}
if has_mpi
  mpi_tutorials += {'C++': executable('vpsi_mpi', 'vpsi_mpi.cpp', dependencies: ferry_mpi_dep, override_options: plain)}
endif
if not has_fortran
  subdir_done()
endif

plain += fortran_options
tutorials += {
  'Fortran': executable('vpsi_fortran', 'vpsi.f90', dependencies: fortran_deps['ferry-fortran'], override_options: plain),
}

# Only the default MPI is sure to be the same in both languages. Debian's pkg-config file omits its module.
if has_mpi and get_option('mpi_package') == ''
  fortran_mpi_dep = dependency('mpi', language: 'fortran', method: 'config-tool', required: false)
  if fortran_mpi_dep.found() and meson.get_compiler('fortran').compiles('use mpi\nend', dependencies: fortran_mpi_dep, name: 'use mpi')
    mpi_tutorials += {
      'Fortran': executable(
        'vpsi_mpi_fortran',
        'vpsi_mpi.f90',
        dependencies: [fortran_deps['ferry-mpi-fortran'], fortran_mpi_dep],
        override_options: plain,
      ),
    }
  endif
endif
