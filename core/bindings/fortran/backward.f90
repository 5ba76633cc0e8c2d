! ferry_backward on addresses, and the procedures of fixed rank that programs compiled against
! release 0.1.0 call. A name gives the type and rank in real space, then the rank in reciprocal
! space. Newly compiled programs reach those of specifics.inc instead.
module ferry_mod_backward
  use, intrinsic :: iso_c_binding
  use ferry_mod_array, only: view
  use ferry_mod_plan, only: ferry_plan, run_addresses, run_arrays
  use ferry_mod_stream, only: ferry_stream
  implicit none
  private
  public :: ferry_backward, addresses

  interface ferry_backward
    module procedure addresses
    module procedure real_1_1, real_2_1, real_3_1, real_2_2
    module procedure real_3_2, real_4_2, real_3_3, real_4_4
    module procedure complex_1_1, complex_2_1, complex_3_1, complex_2_2
    module procedure complex_3_2, complex_4_2, complex_3_3, complex_4_4
  end interface

contains

  subroutine addresses(plan, input, output, scale, stream, count, input_distance, &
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

  subroutine real_1_1(plan, input, output, scale, stream, stat, errmsg)
    type(ferry_plan), intent(in) :: plan
    complex(c_double_complex), intent(in), target :: input(:)
    real(c_double), intent(inout), target :: output(:)
    real(c_double), intent(in), optional :: scale
    type(ferry_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call run_arrays(plan, .false., view(input), view(output), scale, stream, stat, errmsg)
  end subroutine

  subroutine real_2_1(plan, input, output, scale, stream, stat, errmsg)
    type(ferry_plan), intent(in) :: plan
    complex(c_double_complex), intent(in), target :: input(:)
    real(c_double), intent(inout), target :: output(:, :)
    real(c_double), intent(in), optional :: scale
    type(ferry_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call run_arrays(plan, .false., view(input), view(output), scale, stream, stat, errmsg)
  end subroutine

  subroutine real_3_1(plan, input, output, scale, stream, stat, errmsg)
    type(ferry_plan), intent(in) :: plan
    complex(c_double_complex), intent(in), target :: input(:)
    real(c_double), intent(inout), target :: output(:, :, :)
    real(c_double), intent(in), optional :: scale
    type(ferry_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call run_arrays(plan, .false., view(input), view(output), scale, stream, stat, errmsg)
  end subroutine

  subroutine real_2_2(plan, input, output, scale, stream, stat, errmsg)
    type(ferry_plan), intent(in) :: plan
    complex(c_double_complex), intent(in), target :: input(:, :)
    real(c_double), intent(inout), target :: output(:, :)
    real(c_double), intent(in), optional :: scale
    type(ferry_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call run_arrays(plan, .false., view(input), view(output), scale, stream, stat, errmsg)
  end subroutine

  subroutine real_3_2(plan, input, output, scale, stream, stat, errmsg)
    type(ferry_plan), intent(in) :: plan
    complex(c_double_complex), intent(in), target :: input(:, :)
    real(c_double), intent(inout), target :: output(:, :, :)
    real(c_double), intent(in), optional :: scale
    type(ferry_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call run_arrays(plan, .false., view(input), view(output), scale, stream, stat, errmsg)
  end subroutine

  subroutine real_4_2(plan, input, output, scale, stream, stat, errmsg)
    type(ferry_plan), intent(in) :: plan
    complex(c_double_complex), intent(in), target :: input(:, :)
    real(c_double), intent(inout), target :: output(:, :, :, :)
    real(c_double), intent(in), optional :: scale
    type(ferry_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call run_arrays(plan, .false., view(input), view(output), scale, stream, stat, errmsg)
  end subroutine

  subroutine real_3_3(plan, input, output, scale, stream, stat, errmsg)
    type(ferry_plan), intent(in) :: plan
    complex(c_double_complex), intent(in), target :: input(:, :, :)
    real(c_double), intent(inout), target :: output(:, :, :)
    real(c_double), intent(in), optional :: scale
    type(ferry_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call run_arrays(plan, .false., view(input), view(output), scale, stream, stat, errmsg)
  end subroutine

  subroutine real_4_4(plan, input, output, scale, stream, stat, errmsg)
    type(ferry_plan), intent(in) :: plan
    complex(c_double_complex), intent(in), target :: input(:, :, :, :)
    real(c_double), intent(inout), target :: output(:, :, :, :)
    real(c_double), intent(in), optional :: scale
    type(ferry_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call run_arrays(plan, .false., view(input), view(output), scale, stream, stat, errmsg)
  end subroutine

  subroutine complex_1_1(plan, input, output, scale, stream, stat, errmsg)
    type(ferry_plan), intent(in) :: plan
    complex(c_double_complex), intent(in), target :: input(:)
    complex(c_double_complex), intent(inout), target :: output(:)
    real(c_double), intent(in), optional :: scale
    type(ferry_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call run_arrays(plan, .false., view(input), view(output), scale, stream, stat, errmsg)
  end subroutine

  subroutine complex_2_1(plan, input, output, scale, stream, stat, errmsg)
    type(ferry_plan), intent(in) :: plan
    complex(c_double_complex), intent(in), target :: input(:)
    complex(c_double_complex), intent(inout), target :: output(:, :)
    real(c_double), intent(in), optional :: scale
    type(ferry_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call run_arrays(plan, .false., view(input), view(output), scale, stream, stat, errmsg)
  end subroutine

  subroutine complex_3_1(plan, input, output, scale, stream, stat, errmsg)
    type(ferry_plan), intent(in) :: plan
    complex(c_double_complex), intent(in), target :: input(:)
    complex(c_double_complex), intent(inout), target :: output(:, :, :)
    real(c_double), intent(in), optional :: scale
    type(ferry_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call run_arrays(plan, .false., view(input), view(output), scale, stream, stat, errmsg)
  end subroutine

  subroutine complex_2_2(plan, input, output, scale, stream, stat, errmsg)
    type(ferry_plan), intent(in) :: plan
    complex(c_double_complex), intent(in), target :: input(:, :)
    complex(c_double_complex), intent(inout), target :: output(:, :)
    real(c_double), intent(in), optional :: scale
    type(ferry_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call run_arrays(plan, .false., view(input), view(output), scale, stream, stat, errmsg)
  end subroutine

  subroutine complex_3_2(plan, input, output, scale, stream, stat, errmsg)
    type(ferry_plan), intent(in) :: plan
    complex(c_double_complex), intent(in), target :: input(:, :)
    complex(c_double_complex), intent(inout), target :: output(:, :, :)
    real(c_double), intent(in), optional :: scale
    type(ferry_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call run_arrays(plan, .false., view(input), view(output), scale, stream, stat, errmsg)
  end subroutine

  subroutine complex_4_2(plan, input, output, scale, stream, stat, errmsg)
    type(ferry_plan), intent(in) :: plan
    complex(c_double_complex), intent(in), target :: input(:, :)
    complex(c_double_complex), intent(inout), target :: output(:, :, :, :)
    real(c_double), intent(in), optional :: scale
    type(ferry_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call run_arrays(plan, .false., view(input), view(output), scale, stream, stat, errmsg)
  end subroutine

  subroutine complex_3_3(plan, input, output, scale, stream, stat, errmsg)
    type(ferry_plan), intent(in) :: plan
    complex(c_double_complex), intent(in), target :: input(:, :, :)
    complex(c_double_complex), intent(inout), target :: output(:, :, :)
    real(c_double), intent(in), optional :: scale
    type(ferry_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call run_arrays(plan, .false., view(input), view(output), scale, stream, stat, errmsg)
  end subroutine

  subroutine complex_4_4(plan, input, output, scale, stream, stat, errmsg)
    type(ferry_plan), intent(in) :: plan
    complex(c_double_complex), intent(in), target :: input(:, :, :, :)
    complex(c_double_complex), intent(inout), target :: output(:, :, :, :)
    real(c_double), intent(in), optional :: scale
    type(ferry_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call run_arrays(plan, .false., view(input), view(output), scale, stream, stat, errmsg)
  end subroutine

end module
