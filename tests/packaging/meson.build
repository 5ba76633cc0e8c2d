# The scripts here build these against installed files. These targets are for the linters.
consumers = ['consumer/bands.cpp', 'consumer/drop_in.c', 'consumer/native.c', 'consumer/operators.c'] + (has_mpi ? ['consumer/slabs.c'] : [])
static_library('consumers', consumers, dependencies: has_mpi ? ferry_mpi_dep : ferry_dep, build_by_default: false)
