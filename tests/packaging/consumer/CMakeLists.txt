cmake_minimum_required(VERSION 3.18)
project(consumer C CXX Fortran)
set(CMAKE_CXX_STANDARD 20)
enable_testing()

find_package(ferry 0.4 REQUIRED COMPONENTS fortran)
add_executable(line line.f90)
target_link_libraries(line PRIVATE ferry::fortran)

add_executable(native native.c)
target_link_libraries(native PRIVATE ferry::ferry)

add_executable(bands bands.cpp)
target_link_libraries(bands PRIVATE ferry::ferry)

add_executable(drop_in drop_in.c)
target_link_libraries(drop_in PRIVATE ferry::cp2k ferry::yaxt)

find_package(MPI REQUIRED COMPONENTS C)
find_package(ferry REQUIRED COMPONENTS mpi mpi_fortran offload_api)
add_executable(slabs slabs.c)
target_link_libraries(slabs PRIVATE ferry::mpi)

foreach(program line native bands drop_in slabs)
  add_test(NAME ${program} COMMAND ${program})
endforeach()
