! The calls on arrays in double precision.
module ferry_mod_double
  use, intrinsic :: iso_c_binding
  use ferry_mod_array, only: array, most_rank, place
  use ferry_mod_exchange, only: run_exchange
  use ferry_mod_operators, only: run_apply, run_density, run_convolve
  use ferry_mod_plan, only: ferry_plan, run_arrays
  use ferry_mod_pointwise, only: run_pointwise
  use ferry_mod_stream, only: ferry_stream
  implicit none
  integer, parameter :: wp = c_double
  include 'specifics.inc'
end module
