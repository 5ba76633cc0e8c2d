! ferry/map.h. Cells count from 1, and 0 is "not in the box". Forward gathers, backward scatters.
module ferry_mod_map
  use, intrinsic :: iso_c_binding
  use ferry_mod_creation
  use ferry_mod_field
  use ferry_mod_plan
  use ferry_mod_status
  implicit none
  private
  public :: ferry_map_create
  public :: describe_map

  integer, parameter :: FERRY_MAP_AVERAGE = 4

  type, bind(c), public :: map_desc
    integer(c_size_t) :: struct_size
    integer(c_int64_t) :: cells, count
    type(c_ptr) :: index = c_null_ptr, mirror = c_null_ptr
    integer(c_int64_t) :: flags = 0
  end type

  procedure(creation), bind(c, name='ferry_map_create') :: c_create
  procedure(destruction), bind(c, name='ferry_map_destroy') :: c_destroy
  procedure(scaled_run), bind(c, name='ferry_gather') :: c_gather
  procedure(scaled_run), bind(c, name='ferry_scatter') :: c_scatter

contains

  subroutine ferry_map_create(plan, cells, index, mirror, average, stat, errmsg, flags)
    type(ferry_plan), intent(out) :: plan
    integer, intent(in) :: cells, index(:)
    integer, intent(in), optional :: mirror(:)
    logical, intent(in), optional :: average
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer, intent(in), optional :: flags
    type(map_desc), target :: desc
    integer(c_int64_t), allocatable, target :: lists(:, :)
    integer(c_int32_t) :: status
    type(plan_state) :: p
    call describe_map('ferry_map_create', int(cells, c_int64_t), index, mirror, average, desc, &
                      lists, status)
    desc%flags = ior(desc%flags, int(c_flags(flags), c_int64_t))
    if (status == FERRY_SUCCESS) status = note_origin(c_create(c_loc(desc), p%handle))
    if (status == FERRY_SUCCESS) then
      p%space = packed_field('box', .false., [desc%cells], divisible=1)
      p%frequency = list_field('list', desc%count)
      p%launch => launch
      p%destroy => c_destroy
      call set_precision(p, flags)
      call adopt(plan, p)
    end if
    call finish(status, stat, errmsg)
  end subroutine

  ! `desc` points into `lists`, which count from 0.
  subroutine describe_map(caller, cells, index, mirror, average, desc, lists, status)
    character(*), intent(in) :: caller
    integer(c_int64_t), intent(in) :: cells
    integer, intent(in) :: index(:)
    integer, intent(in), optional :: mirror(:)
    logical, intent(in), optional :: average
    type(map_desc), intent(out) :: desc
    integer(c_int64_t), allocatable, target, intent(out) :: lists(:, :)
    integer(c_int32_t), intent(out) :: status
    status = FERRY_SUCCESS
    desc%struct_size = c_sizeof(desc)
    desc%cells = cells
    desc%count = size(index, kind=c_int64_t)
    if (present(average)) desc%flags = merge(FERRY_MAP_AVERAGE, 0, average)
    allocate (lists(desc%count, merge(2, 1, present(mirror))))
    call take('index', index, 1, desc%index)
    if (present(mirror)) call take('mirror', mirror, 2, desc%mirror)

  contains

    subroutine take(name, given, column, address)
      character(*), intent(in) :: name
      integer, intent(in) :: given(:), column
      type(c_ptr), intent(inout) :: address
      integer(c_int64_t) :: g
      if (size(given, kind=c_int64_t) /= desc%count) then
        status = refusal(caller//': '//name//' has '//trim(text(size(given, kind=c_int64_t)))// &
                         ' values. Give as many as index has, '//trim(text(desc%count))//'.')
      end if
      do g = 1, desc%count
        if (status /= FERRY_SUCCESS) return
        lists(g, column) = int(given(g), c_int64_t) - 1
        if (given(g) >= merge(0, 1, size(lists, 2) == 2) .and. given(g) <= cells) cycle
        status = refusal(caller//': '//name//'('//trim(text(g))//') is '// &
                         trim(text(lists(g, column) + 1))//'. Give a cell from 1 to '// &
                         trim(text(cells))//'.')
      end do
      if (desc%count > 0) address = c_loc(lists(1, column))
    end subroutine

  end subroutine

  integer(c_int32_t) function launch(handle, w) result(status)
    type(c_ptr), value :: handle
    type(work) :: w
    if (w%is_forward) then
      status = c_gather(handle, w%input, w%output, w%scale, w%stream)
    else
      status = c_scatter(handle, w%input, w%output, w%scale, w%stream)
    end if
  end function

end module
