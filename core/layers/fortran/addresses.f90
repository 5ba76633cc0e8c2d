! ferry_forward and ferry_backward on addresses. Those on arrays are in specifics.inc.
module ferry_mod_addresses
  use, intrinsic :: iso_c_binding
  use ferry_mod_plan, only: ferry_plan, run_addresses
  use ferry_mod_stream, only: ferry_stream
  implicit none
  private
  public :: ferry_forward, ferry_backward

  interface ferry_forward
    module procedure forward_addresses
  end interface

  interface ferry_backward
    module procedure backward_addresses
  end interface

contains

  subroutine forward_addresses(plan, input, output, scale, stream, count, input_distance, &
                               output_distance, stat, errmsg)
    type(ferry_plan), intent(in) :: plan
    type(c_ptr), value :: input, output
    real(c_double), intent(in), optional :: scale
    type(ferry_stream), intent(in), optional :: stream
    integer, intent(in), optional :: count, input_distance, output_distance
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call run_addresses(plan, .true., input, output, scale, stream, count, input_distance, &
                       output_distance, stat, errmsg)
  end subroutine

  subroutine backward_addresses(plan, input, output, scale, stream, count, input_distance, &
                                output_distance, stat, errmsg)
    type(ferry_plan), intent(in) :: plan
    type(c_ptr), value :: input, output
    real(c_double), intent(in), optional :: scale
    type(ferry_stream), intent(in), optional :: stream
    integer, intent(in), optional :: count, input_distance, output_distance
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call run_addresses(plan, .false., input, output, scale, stream, count, input_distance, &
                       output_distance, stat, errmsg)
  end subroutine

end module
