! ferry/pw.h.
module ferry_mod_pw
  use, intrinsic :: iso_c_binding
  use ferry_mod_creation
  use ferry_mod_field
  use ferry_mod_plan
  use ferry_mod_status
  implicit none
  private
  public :: ferry_pw_plan_create, ferry_pw_plan_update
  public :: describe_pw

  integer, parameter, public :: FERRY_PW_REAL = 0
  integer, parameter, public :: FERRY_PW_REAL_HALF = 1
  integer, parameter, public :: FERRY_PW_COMPLEX = 2

  type, bind(c), public :: pw_desc
    integer(c_size_t) :: struct_size
    integer(c_int64_t) :: n(3), count
    type(c_ptr) :: miller
    integer(c_int32_t) :: kind, flags = 0
    integer(c_int64_t) :: padded_n(2) = 0
  end type

  procedure(creation), bind(c, name='ferry_pw_plan_create') :: c_create
  procedure(creation), bind(c, name='ferry_pw_plan_update') :: c_update
  procedure(destruction), bind(c, name='ferry_pw_plan_destroy') :: c_destroy
  procedure(scaled_run), bind(c, name='ferry_pw_forward') :: c_forward
  procedure(scaled_run), bind(c, name='ferry_pw_backward') :: c_backward
  procedure(scaled_batch), bind(c, name='ferry_pw_forward_many') :: c_forward_many
  procedure(scaled_batch), bind(c, name='ferry_pw_backward_many') :: c_backward_many
  procedure(operator_call), bind(c, name='ferry_pw_apply') :: c_apply
  procedure(operator_call), bind(c, name='ferry_pw_add_density') :: c_add_density
  procedure(operator_call), bind(c, name='ferry_pw_convolve') :: c_convolve
  procedure(operator_call), bind(c, name='ferry_pw_exchange') :: c_exchange

contains

  subroutine ferry_pw_plan_create(plan, n, miller, kind, stat, errmsg, flags, padded_n)
    type(ferry_plan), intent(out) :: plan
    integer, intent(in) :: n(:), miller(:, :), kind
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer, intent(in), optional :: flags, padded_n(:)
    call make('ferry_pw_plan_create', c_create, plan, n, miller, kind, stat, errmsg, flags, padded_n)
  end subroutine

  subroutine ferry_pw_plan_update(plan, n, miller, kind, stat, errmsg, flags, padded_n)
    type(ferry_plan), intent(inout) :: plan
    integer, intent(in) :: n(:), miller(:, :), kind
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer, intent(in), optional :: flags, padded_n(:)
    call make('ferry_pw_plan_update', c_update, plan, n, miller, kind, stat, errmsg, flags, padded_n)
  end subroutine

  subroutine make(caller, c_make, plan, n, miller, kind, stat, errmsg, flags, padded_n)
    character(*), intent(in) :: caller
    procedure(creation) :: c_make
    type(ferry_plan), intent(inout) :: plan
    integer, intent(in) :: n(:), miller(:, :), kind
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer, intent(in), optional :: flags, padded_n(:)
    type(pw_desc), target :: desc
    integer(c_int32_t), allocatable, target :: indices(:, :)
    integer(c_int32_t) :: status
    type(plan_state) :: p
    call describe_pw(caller, n, miller, kind, desc, indices, status)
    call copy_padding(caller, padded_n, desc%padded_n, status)
    desc%flags = c_flags(flags)
    if (status == FERRY_SUCCESS) then
      p%handle = take_handle(plan, c_destroy)
      status = note_origin(c_make(c_loc(desc), p%handle))
    end if
    if (status == FERRY_SUCCESS) then
      p%space = grid_field('grid', kind /= FERRY_PW_COMPLEX, desc%n, desc%padded_n)
      p%frequency = list_field('coefficients', desc%count)
      p%batches = spaced_batches
      p%launch => launch
      p%apply => c_apply
      p%add_density => c_add_density
      p%convolve => c_convolve
      p%exchange => c_exchange
      p%destroy => c_destroy
      call set_precision(p, flags)
    end if
    call renew(plan, p)
    call finish(status, stat, errmsg)
  end subroutine

  ! `desc` points into `indices`.
  subroutine describe_pw(caller, n, miller, kind, desc, indices, status)
    character(*), intent(in) :: caller
    integer, intent(in) :: n(:), miller(:, :), kind
    type(pw_desc), intent(out) :: desc
    integer(c_int32_t), allocatable, target, intent(out) :: indices(:, :)
    integer(c_int32_t), intent(out) :: status
    status = FERRY_SUCCESS
    call copy_lengths(caller, 'n', n, 3, desc%n, status)
    call copy_indices(caller, 'miller', miller, 3, indices, status)
    desc%struct_size = c_sizeof(desc)
    desc%count = size(miller, 2, c_int64_t)
    desc%miller = address_of(indices)
    desc%kind = int(kind, c_int32_t)
  end subroutine

  integer(c_int32_t) function launch(handle, w)
    type(c_ptr), value :: handle
    type(work) :: w
    launch = launch_scaled(handle, w, c_forward, c_backward, c_forward_many, c_backward_many)
  end function

end module
