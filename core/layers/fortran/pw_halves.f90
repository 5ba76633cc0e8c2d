! ferry/pw_halves.h. The array between the halves is sticks(stick, plane).
module ferry_mod_pw_halves
  use, intrinsic :: iso_c_binding
  use ferry_mod_creation
  use ferry_mod_field
  use ferry_mod_plan
  use ferry_mod_pw, only: FERRY_PW_COMPLEX
  use ferry_mod_status
  use ferry_mod_stream, only: ferry_stream, find_stream
  implicit none
  private
  public :: ferry_plane_plan_create, ferry_stick_plan_create
  public :: ferry_plane_apply, ferry_plane_add_density

  type, bind(c) :: plane_desc
    integer(c_size_t) :: struct_size
    integer(c_int64_t) :: n(2), stick_count
    type(c_ptr) :: sticks
    integer(c_int32_t) :: kind, flags = 0
    integer(c_int64_t) :: padded_n(2) = 0
  end type

  type, bind(c) :: stick_desc
    integer(c_size_t) :: struct_size
    integer(c_int64_t) :: n(3), stick_count
    type(c_ptr) :: sticks
    integer(c_int64_t) :: count
    type(c_ptr) :: miller
    integer(c_int32_t) :: kind, flags = 0
  end type

  abstract interface
    integer(c_int32_t) function plane_run(handle, count, input, output, stream) bind(c)
      import
      type(c_ptr), value :: handle, input, output, stream
      integer(c_int64_t), value :: count
    end function
  end interface

  interface
    integer(c_int32_t) function c_plane_add_density(handle, count, sticks, density, weight, stream) &
      bind(c, name='ferry_plane_add_density')
      import
      type(c_ptr), value :: handle, sticks, density, stream
      integer(c_int64_t), value :: count
      real(c_double), value :: weight
    end function
  end interface

  procedure(plane_run), bind(c, name='ferry_plane_apply') :: c_plane_apply
  procedure(creation), bind(c, name='ferry_plane_plan_create') :: c_plane_create
  procedure(destruction), bind(c, name='ferry_plane_plan_destroy') :: c_plane_destroy
  procedure(plane_run), bind(c, name='ferry_plane_forward') :: c_plane_forward
  procedure(plane_run), bind(c, name='ferry_plane_backward') :: c_plane_backward
  procedure(creation), bind(c, name='ferry_stick_plan_create') :: c_stick_create
  procedure(destruction), bind(c, name='ferry_stick_plan_destroy') :: c_stick_destroy
  procedure(scaled_run), bind(c, name='ferry_stick_forward') :: c_stick_forward
  procedure(scaled_run), bind(c, name='ferry_stick_backward') :: c_stick_backward

contains

  subroutine ferry_plane_plan_create(plan, n, sticks, kind, stat, errmsg, flags, padded_n)
    type(ferry_plan), intent(out) :: plan
    integer, intent(in) :: n(:), sticks(:, :), kind
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer, intent(in), optional :: flags, padded_n(:)
    character(*), parameter :: caller = 'ferry_plane_plan_create'
    type(plane_desc), target :: desc
    integer(c_int32_t), allocatable, target :: pairs(:, :)
    integer(c_int32_t) :: status
    type(plan_state) :: p
    status = FERRY_SUCCESS
    call copy_lengths(caller, 'n', n, 2, desc%n, status)
    call copy_indices(caller, 'sticks', sticks, 2, pairs, status)
    call copy_padding(caller, padded_n, desc%padded_n, status)
    desc%struct_size = c_sizeof(desc)
    desc%stick_count = size(sticks, 2, c_int64_t)
    desc%sticks = address_of(pairs)
    desc%kind = int(kind, c_int32_t)
    desc%flags = c_flags(flags)
    if (status == FERRY_SUCCESS) status = note_origin(c_plane_create(c_loc(desc), p%handle))
    if (status == FERRY_SUCCESS) then
      p%space = grid_field('planes', kind /= FERRY_PW_COMPLEX, desc%n, desc%padded_n)
      p%frequency = packed_field('sticks', .false., [desc%stick_count])
      p%batches = consecutive_batches
      p%has_scale = .false.
      p%launch => launch_planes
      p%destroy => c_plane_destroy
      call set_precision(p, flags)
      call adopt(plan, p)
    end if
    call finish(status, stat, errmsg)
  end subroutine

  integer(c_int32_t) function launch_planes(handle, w) result(status)
    type(c_ptr), value :: handle
    type(work) :: w
    if (w%is_forward) then
      status = c_plane_forward(handle, w%count, w%input, w%output, w%stream)
    else
      status = c_plane_backward(handle, w%count, w%input, w%output, w%stream)
    end if
  end function

  ! These two take addresses, as the C calls do.
  subroutine ferry_plane_apply(plan, count, potential, sticks, stream, stat, errmsg)
    type(ferry_plan), intent(in) :: plan
    integer, intent(in) :: count
    type(c_ptr), value :: potential, sticks
    type(ferry_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: handle, queue
    integer(c_int32_t) :: status
    status = find_planes('ferry_plane_apply', plan, handle)
    call find_stream('ferry_plane_apply', stream, queue, status)
    if (status == FERRY_SUCCESS) then
      status = c_plane_apply(handle, int(count, c_int64_t), potential, sticks, queue)
    end if
    call finish(status, stat, errmsg)
  end subroutine

  subroutine ferry_plane_add_density(plan, count, sticks, density, weight, stream, stat, errmsg)
    type(ferry_plan), intent(in) :: plan
    integer, intent(in) :: count
    type(c_ptr), value :: sticks, density
    real(c_double), intent(in) :: weight
    type(ferry_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: handle, queue
    integer(c_int32_t) :: status
    status = find_planes('ferry_plane_add_density', plan, handle)
    call find_stream('ferry_plane_add_density', stream, queue, status)
    if (status == FERRY_SUCCESS) then
      status = c_plane_add_density(handle, int(count, c_int64_t), sticks, density, weight, queue)
    end if
    call finish(status, stat, errmsg)
  end subroutine

  integer(c_int32_t) function find_planes(caller, plan, handle) result(status)
    character(*), intent(in) :: caller
    type(ferry_plan), intent(in) :: plan
    type(c_ptr), intent(out) :: handle
    type(plan_state), pointer :: p
    handle = c_null_ptr
    status = find_plan(caller, 'the plan', plan, p)
    if (status /= FERRY_SUCCESS) return
    handle = p%handle
    if (p%batches == consecutive_batches) return
    status = refusal(caller//': this is no plane plan. Create it with ferry_plane_plan_create.')
  end function

  subroutine ferry_stick_plan_create(plan, n, sticks, miller, kind, stat, errmsg, flags)
    type(ferry_plan), intent(out) :: plan
    integer, intent(in) :: n(:), sticks(:, :), miller(:, :), kind
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer, intent(in), optional :: flags
    character(*), parameter :: caller = 'ferry_stick_plan_create'
    type(stick_desc), target :: desc
    integer(c_int32_t), allocatable, target :: pairs(:, :), triplets(:, :)
    integer(c_int32_t) :: status
    type(plan_state) :: p
    status = FERRY_SUCCESS
    call copy_lengths(caller, 'n', n, 3, desc%n, status)
    call copy_indices(caller, 'sticks', sticks, 2, pairs, status)
    call copy_indices(caller, 'miller', miller, 3, triplets, status)
    desc%struct_size = c_sizeof(desc)
    desc%stick_count = size(sticks, 2, c_int64_t)
    desc%sticks = address_of(pairs)
    desc%count = size(miller, 2, c_int64_t)
    desc%miller = address_of(triplets)
    desc%kind = int(kind, c_int32_t)
    desc%flags = c_flags(flags)
    if (status == FERRY_SUCCESS) status = note_origin(c_stick_create(c_loc(desc), p%handle))
    if (status == FERRY_SUCCESS) then
      p%space = packed_field('sticks', .false., [desc%stick_count, desc%n(3)])
      p%frequency = list_field('coefficients', desc%count)
      p%launch => launch_sticks
      p%destroy => c_stick_destroy
      call set_precision(p, flags)
      call adopt(plan, p)
    end if
    call finish(status, stat, errmsg)
  end subroutine

  integer(c_int32_t) function launch_sticks(handle, w) result(status)
    type(c_ptr), value :: handle
    type(work) :: w
    if (w%is_forward) then
      status = c_stick_forward(handle, w%input, w%output, w%scale, w%stream)
    else
      status = c_stick_backward(handle, w%input, w%output, w%scale, w%stream)
    end if
  end function

end module
