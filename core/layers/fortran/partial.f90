! ferry/partial.h. The map, if there is one, is given as to ferry_map_create.
module ferry_mod_partial
  use, intrinsic :: iso_c_binding
  use ferry_mod_creation
  use ferry_mod_fft, only: FERRY_FFT_REAL
  use ferry_mod_field
  use ferry_mod_map, only: describe_map, map_desc
  use ferry_mod_plan
  use ferry_mod_status
  implicit none
  private
  public :: ferry_partial_plan_create

  type, bind(c) :: partial_desc
    integer(c_size_t) :: struct_size
    integer(c_int64_t) :: lines, rank, n(3)
    type(c_ptr) :: map = c_null_ptr
    integer(c_int32_t) :: kind, flags = 0
  end type

  procedure(creation), bind(c, name='ferry_partial_plan_create') :: c_create
  procedure(destruction), bind(c, name='ferry_partial_plan_destroy') :: c_destroy
  procedure(scaled_run), bind(c, name='ferry_partial_forward') :: c_forward
  procedure(scaled_run), bind(c, name='ferry_partial_backward') :: c_backward

contains

  subroutine ferry_partial_plan_create(plan, lines, n, kind, index, mirror, average, stat, errmsg, &
                                       flags)
    type(ferry_plan), intent(out) :: plan
    integer, intent(in) :: lines, n(:), kind
    integer, intent(in), optional :: index(:), mirror(:)
    logical, intent(in), optional :: average
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer, intent(in), optional :: flags
    character(*), parameter :: caller = 'ferry_partial_plan_create'
    type(partial_desc), target :: desc
    type(map_desc), target :: map
    integer(c_int64_t), allocatable, target :: lists(:, :)
    integer(c_int32_t) :: status
    type(plan_state) :: p
    status = FERRY_SUCCESS
    call copy_lengths(caller, 'n', n, 1, desc%n, status)
    desc%struct_size = c_sizeof(desc)
    desc%lines = lines
    desc%rank = size(n)
    desc%kind = int(kind, c_int32_t)
    desc%flags = c_flags(flags)
    if (status == FERRY_SUCCESS .and. present(index)) then
      call describe_map(caller, cells([lines, n]), index, mirror, average, map, lists, status)
      desc%map = c_loc(map)
    else if (status == FERRY_SUCCESS .and. present(mirror)) then
      status = refusal(caller//': mirror is given without index. Give both, or neither.')
    end if
    if (status == FERRY_SUCCESS) status = note_origin(c_create(c_loc(desc), p%handle))
    if (status == FERRY_SUCCESS) then
      p%space = packed_field('signal', kind == FERRY_FFT_REAL, int([lines, n], c_int64_t), &
                             divisible=1)
      p%frequency = packed_field('spectrum', .false., int([n, lines], c_int64_t), &
                                 divisible=size(n) + 1)
      if (present(index)) p%frequency = list_field('list', map%count)
      p%launch => launch
      p%destroy => c_destroy
      call set_precision(p, flags)
      call adopt(plan, p)
    end if
    call finish(status, stat, errmsg)
  end subroutine

  ! Exact for every valid shape. Any other gives more than an index can be, so that it is the shape
  ! that gets refused.
  pure integer(c_int64_t) function cells(extent)
    integer, intent(in) :: extent(:)
    cells = huge(cells)
    if (any(extent < 0) .or. product(real(extent, c_double)) > 2.0_c_double**53) return
    cells = int(product(real(extent, c_double)), c_int64_t)
  end function

  integer(c_int32_t) function launch(handle, w) result(status)
    type(c_ptr), value :: handle
    type(work) :: w
    if (w%is_forward) then
      status = c_forward(handle, w%input, w%output, w%scale, w%stream)
    else
      status = c_backward(handle, w%input, w%output, w%scale, w%stream)
    end if
  end function

end module
