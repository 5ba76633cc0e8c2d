! What the kinds of plan share: the forms of their C calls, and the checks on their descriptions.
module ferry_mod_creation
  use, intrinsic :: iso_c_binding
  use ferry_mod_plan, only: plan_state, work, destruction
  use ferry_mod_status
  implicit none
  private
  public :: creation, destruction, scaled_run, scaled_batch
  public :: copy_lengths, copy_indices, address_of, note_origin, launch_scaled
  public :: c_flags, copy_padding, set_precision

  integer, parameter, public :: FERRY_SINGLE = 1
  integer, parameter, public :: FERRY_ON_HOST = 2

  abstract interface
    integer(c_int32_t) function creation(desc, handle) bind(c)
      import
      type(c_ptr), value :: desc
      type(c_ptr), intent(inout) :: handle
    end function

    integer(c_int32_t) function scaled_run(handle, input, output, scale, stream) bind(c)
      import
      type(c_ptr), value :: handle, input, output, stream
      real(c_double), value :: scale
    end function

    integer(c_int32_t) function scaled_batch(handle, count, input, input_distance, output, &
                                             output_distance, scale, stream) bind(c)
      import
      type(c_ptr), value :: handle, input, output, stream
      integer(c_int64_t), value :: count, input_distance, output_distance
      real(c_double), value :: scale
    end function
  end interface

contains

  ! `given` has from `fewest` values to as many as `copy`. Like the next, this keeps an earlier
  ! refusal in `status`.
  subroutine copy_lengths(caller, name, given, fewest, copy, status)
    character(*), intent(in) :: caller, name
    integer, intent(in) :: given(:), fewest
    integer(c_int64_t), intent(out) :: copy(:)
    integer(c_int32_t), intent(inout) :: status
    character(:), allocatable :: need
    copy = 0
    if (status /= FERRY_SUCCESS) return
    if (size(given) >= fewest .and. size(given) <= size(copy)) then
      copy(:size(given)) = given
    else
      need = trim(text(size(copy, kind=c_int64_t)))
      if (fewest < size(copy)) need = trim(text(int(fewest, c_int64_t)))//' to '//need
      status = refusal(caller//': '//name//' has '//trim(text(size(given, kind=c_int64_t)))// &
                       ' values. Give '//need//'.')
    end if
  end subroutine

  subroutine copy_padding(caller, given, copy, status)
    character(*), intent(in) :: caller
    integer, intent(in), optional :: given(:)
    integer(c_int64_t), intent(out) :: copy(2)
    integer(c_int32_t), intent(inout) :: status
    copy = 0
    if (present(given)) call copy_lengths(caller, 'padded_n', given, 2, copy, status)
  end subroutine

  pure integer(c_int32_t) function c_flags(flags)
    integer, intent(in), optional :: flags
    c_flags = 0
    if (present(flags)) c_flags = int(flags, c_int32_t)
  end function

  ! Call this once both of the plan's fields are set.
  subroutine set_precision(p, flags)
    type(plan_state), intent(inout) :: p
    integer, intent(in), optional :: flags
    p%space%is_single = iand(int(c_flags(flags)), FERRY_SINGLE) /= 0
    p%frequency%is_single = p%space%is_single
  end subroutine

  ! `given` has a column of `width` Miller indices for each vector.
  subroutine copy_indices(caller, name, given, width, copy, status)
    character(*), intent(in) :: caller, name
    integer, intent(in) :: given(:, :), width
    integer(c_int32_t), allocatable, intent(out) :: copy(:, :)
    integer(c_int32_t), intent(inout) :: status
    integer, parameter :: most = huge(0_c_int32_t)
    ! If default integers have 64 bits, a wild index must stay invalid and not wrap.
    copy = int(max(min(given, most), -most), c_int32_t)
    if (status /= FERRY_SUCCESS .or. size(given, 1) == width) return
    status = refusal(caller//': '//name//' has the shape '//trim(text(shape(given, c_int64_t)))// &
                     '. Give one column of '//trim(text(int(width, c_int64_t)))// &
                     ' indices for each vector.')
  end subroutine

  type(c_ptr) function address_of(indices)
    integer(c_int32_t), intent(in), target :: indices(:, :)
    address_of = c_null_ptr
    if (size(indices, kind=c_int64_t) > 0) address_of = c_loc(indices(1, 1))
  end function

  ! For the plans whose C calls have the form of pw.h's.
  integer(c_int32_t) function launch_scaled(handle, w, forward, backward, forward_many, &
                                            backward_many) result(status)
    type(c_ptr), value :: handle
    type(work) :: w
    procedure(scaled_run) :: forward, backward
    procedure(scaled_batch) :: forward_many, backward_many
    if (w%is_batch .and. w%is_forward) then
      status = forward_many(handle, w%count, w%input, w%input_distance, w%output, &
                            w%output_distance, w%scale, w%stream)
    else if (w%is_batch) then
      status = backward_many(handle, w%count, w%input, w%input_distance, w%output, &
                             w%output_distance, w%scale, w%stream)
    else if (w%is_forward) then
      status = forward(handle, w%input, w%output, w%scale, w%stream)
    else
      status = backward(handle, w%input, w%output, w%scale, w%stream)
    end if
  end function

  ! Passes on the status of a C call whose refusal may cite a position in a list, or a cell.
  integer(c_int32_t) function note_origin(c_status) result(status)
    integer(c_int32_t), intent(in) :: c_status
    character(:), allocatable :: message
    status = c_status
    if (status /= FERRY_INVALID_ARGUMENT) return
    call ferry_last_error(message)
    status = refusal(message//' (Positions here count from 0, as in C.)')
  end function

end module
