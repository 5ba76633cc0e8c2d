public_include = include_directories('.')

if builds_core
  install_subdir('ferry', exclude_files: ['mpi.h', 'mpi.hpp'], install_dir: get_option('includedir'))
endif
mpi_header = files('ferry/mpi.h', 'ferry/mpi.hpp')
