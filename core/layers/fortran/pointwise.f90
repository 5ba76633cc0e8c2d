! ferry/pointwise.h. The arrays come as views, from specifics.inc, and set the precision.
module ferry_mod_pointwise
  use, intrinsic :: iso_c_binding
  use ferry_mod_array
  use ferry_mod_batch
  use ferry_mod_creation
  use ferry_mod_field
  use ferry_mod_operands
  use ferry_mod_status
  use ferry_mod_stream, only: ferry_stream, find_stream
  implicit none
  private
  public :: run_pointwise

  integer, parameter, public :: FERRY_TIMES_REAL = 0
  integer, parameter, public :: FERRY_TIMES_MIXED = 1
  integer, parameter, public :: FERRY_TIMES_COMPLEX = 2
  integer, parameter, public :: FERRY_TIMES_CONJUGATE = 3
  integer, parameter, public :: FERRY_TIMES_SPINOR = 4
  integer, parameter, public :: FERRY_SQUARE_REAL = 5
  integer, parameter, public :: FERRY_SQUARE_COMPLEX = 6
  integer, parameter, public :: FERRY_SQUARE_SPINOR = 7

  type, bind(c) :: pointwise_args
    integer(c_size_t) :: struct_size
    integer(c_int64_t) :: n(3), padded_n(2), count
    type(c_ptr) :: input
    integer(c_int64_t) :: input_distance
    type(c_ptr) :: output
    integer(c_int64_t) :: output_distance
    type(c_ptr) :: factor = c_null_ptr
    real(c_double) :: keep
    integer(c_int32_t) :: operation, flags
  end type

  interface
    integer(c_int32_t) function c_pointwise(args, scale, stream) bind(c, name='ferry_pointwise')
      import
      type(c_ptr), value :: args, stream
      real(c_double), value :: scale
    end function
  end interface

contains

  subroutine run_pointwise(operation, n, input, output, factor, scale, keep, padded_n, flags, &
                           count, input_distance, output_distance, stream, stat, errmsg)
    integer, intent(in) :: operation, n(:)
    real(c_double), intent(in), optional :: scale, keep
    integer, intent(in), optional :: padded_n(:), flags, count, input_distance, output_distance
    type(ferry_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(array) :: input, output
    type(array), optional :: factor
    character(*), parameter :: caller = 'ferry_pointwise'
    type(pointwise_args), target :: args
    type(field) :: f
    type(operand) :: o(2)
    type(c_ptr) :: queue
    integer(c_int32_t) :: status
    logical :: is_spinor, is_square, has_real_factor
    status = FERRY_SUCCESS
    call copy_lengths(caller, 'n', n, 1, args%n, status)
    call copy_padding(caller, padded_n, args%padded_n, status)
    args%n(size(n) + 1:) = 1
    args%flags = ior(c_flags(flags), int(merge(FERRY_SINGLE, 0, is_single(input)), c_int32_t))
    is_spinor = any(operation == [FERRY_TIMES_SPINOR, FERRY_SQUARE_SPINOR])
    is_square = operation >= FERRY_SQUARE_REAL
    has_real_factor = all(operation /= [FERRY_TIMES_COMPLEX, FERRY_TIMES_CONJUGATE])

    f = grid_field('input', any(operation == [FERRY_TIMES_REAL, FERRY_SQUARE_REAL]), args%n, &
                   args%padded_n)
    f%rank = min(max(size(n), 1), 3)
    f%is_single = iand(int(args%flags), FERRY_SINGLE) /= 0
    o(1) = operand_of(f, input, 'input', input_distance)
    o(2) = operand_of(named(f, 'output'), output, 'output', output_distance)
    call check_batch(caller, o(:merge(1, 2, is_square)), maybe_one, is_spinor, count, args%count, &
                     status)
    if (is_square) call check_shared(caller, named(f, 'output', .true.), output, is_spinor, status)
    if (present(factor)) then
      call check_shared(caller, named(f, 'factor', has_real_factor), factor, is_spinor, status)
      args%factor = factor%first
    end if

    args%struct_size = c_sizeof(args)
    args%input = input%first
    args%input_distance = o(1)%distance
    args%output = output%first
    args%output_distance = o(2)%distance
    args%keep = value_or(keep, 0)
    args%operation = int(operation, c_int32_t)
    call find_stream(caller, stream, queue, status)
    if (status == FERRY_SUCCESS) status = c_pointwise(c_loc(args), value_or(scale, 1), queue)
    call finish(status, stat, errmsg)
  end subroutine

end module
