! The tests of operators.inc, once in each precision.
module double_test
  use, intrinsic :: iso_c_binding
  use checks
  use ferry
  implicit none
  integer, parameter :: wp = c_double, flags = 0
  include 'operators.inc'
end module

module single_test
  use, intrinsic :: iso_c_binding
  use checks
  use ferry
  implicit none
  integer, parameter :: wp = c_float, flags = FERRY_SINGLE
  include 'operators.inc'
end module
