! How many fields a call's arrays hold, and how far apart they are. A dimension after a field's own
! counts fields. An array without one is read as fields in a row only where that is certain, or
! where the caller has said so with `count` and a distance.
module ferry_mod_batch
  use, intrinsic :: iso_c_binding
  use ferry_mod_array
  use ferry_mod_field
  use ferry_mod_status
  implicit none
  private
  public :: operand_of, check_batch

  ! An array that holds one field for each of the batch.
  type, public :: operand
    type(field) :: f
    type(array) :: a
    character(23) :: distance_name
    logical :: has_distance = .false.  ! whether the caller gave it
    integer(c_int64_t) :: distance = 0
    logical :: has_spin_dimension = .false.
  end type

  ! What check_batch may assume where the caller gives no count and no dimension counts fields.
  integer, parameter, public :: only_one = 0  ! the plan takes no batches
  integer, parameter, public :: likely_one = 1  ! one, unless the arrays look made for more
  integer, parameter, public :: maybe_one = 2  ! one, unless the arrays have room for more

contains

  type(operand) function operand_of(f, a, role, distance) result(o)
    type(field), intent(in) :: f
    type(array), intent(in) :: a
    character(*), intent(in) :: role
    integer, intent(in), optional :: distance
    o = operand(f, a, role//'_distance', present(distance))
    if (present(distance)) o%distance = distance
  end function

  ! Sets `fields`, and each operand's distance. A spinor's two fields are a band.
  subroutine check_batch(caller, operands, assumption, is_spinor, count, fields, status, count_name)
    character(*), intent(in) :: caller
    type(operand), intent(inout) :: operands(:)
    integer, intent(in) :: assumption
    logical, intent(in) :: is_spinor
    integer, intent(in), optional :: count
    integer(c_int64_t), intent(out) :: fields
    integer(c_int32_t), intent(inout) :: status
    character(*), intent(in), optional :: count_name  ! what the caller calls `count`, if not that
    character(13) :: counter
    type(array) :: views(size(operands))
    logical :: counts(size(operands))  ! whether the last dimension counts fields
    integer(c_int64_t) :: last(size(operands)), room(size(operands))
    logical :: all_have_room
    integer :: i

    counter = 'count'
    if (present(count_name)) counter = count_name
    fields = 1
    if (present(count)) fields = count
    if (status /= FERRY_SUCCESS .or. fields <= 0) return
    do i = 1, size(operands)
      if (is_spinor) call merge_spinors(operands(i))
      views(i) = as_elements(operands(i)%f, operands(i)%a)
      last(i) = views(i)%extent(min(max(views(i)%rank, 1), most_rank))
      room(i) = product(views(i)%extent)/max(operands(i)%f%elements, 1_c_int64_t)
    end do
    counts = views%rank == operands%f%rank + 1 .and. assumption /= only_one
    counts = counts .or. (views%rank == 2 .and. views%extent(1) >= operands%f%elements .and. &
                          (operands%f%rank == 3 .or. any(counts)) .and. assumption /= only_one)
    if (any(counts) .and. .not. present(count)) fields = last(findloc(counts, .true., dim=1))

    do i = 1, size(operands)
      call check_operand(operands(i), views(i), counts(i), last(i))
    end do
    if (status /= FERRY_SUCCESS .or. present(count) .or. any(counts)) return
    if (assumption == only_one) return
    all_have_room = .not. any(room < 2 .and. operands%f%elements > 0)
    do i = 1, size(operands)
      associate (f => operands(i)%f)
        if (f%elements == 0 .or. f%stride(1) /= 0 .or. room(i) < 2) cycle
        ! A longer output alone is only a roomy one, but a longer input would lose its other fields.
        if (.not. all_have_room .and. i > 1) cycle
        if (room(i)*f%elements /= product(views(i)%extent) .and. .not. (f%is_list .and. i == 1) &
            .and. .not. (all_have_room .and. assumption == maybe_one)) cycle
        call refuse(f, 'has room for '//trim(text(room(i)))//' fields, and no dimension that '// &
                    'counts them. Give '//trim(counter)//', which may be 1.')
      end associate
    end do

  contains

    subroutine refuse(f, reason)
      type(field), intent(in) :: f
      character(*), intent(in) :: reason
      if (status == FERRY_SUCCESS) status = refusal(caller//': '//trim(f%name)//' '//reason)
    end subroutine

    subroutine check_operand(o, a, has_dimension, length)
      type(operand), intent(inout) :: o
      type(array), intent(in) :: a
      logical, intent(in) :: has_dimension
      integer(c_int64_t), intent(in) :: length
      integer(c_int64_t) :: found, total, needed
      character(:), allocatable :: remedy
      remedy = 'Give '//trim(counter)//' and '//trim(o%distance_name)//', to say where the fields are.'
      call check_array(caller, o%f, o%a, has_dimension, found, status)
      if (.not. o%has_distance) o%distance = found
      total = product(a%extent)
      needed = (fields - 1)*o%distance + o%f%elements
      if (o%has_distance .and. .not. present(count)) then
        call refuse(o%f, 'has '//trim(o%distance_name)//', but '//trim(counter)//' is absent. Give both.')
      else if (status /= FERRY_SUCCESS .or. o%f%elements == 0) then
        return
      else if (has_dimension .and. .not. o%has_distance) then
        if (is_spinor .and. .not. o%has_spin_dimension .and. &
            product(a%extent(:a%rank - 1)) >= 2*o%f%elements) then
          call refuse(o%f, 'has room for both fields of a spinor in each column. '//remedy)
        else if (length < fields .or. (length > fields .and. .not. present(count))) then
          call refuse(o%f, 'has a last dimension of '//trim(text(length))//', but the batch '// &
                      'has '//trim(text(fields))//' fields. Pass as many in each array.')
        end if
      else if (.not. is_packed(a, a%rank)) then
        call refuse(o%f, 'is not contiguous. Pass the whole array, with '// &
                    trim(o%distance_name)//'.')
      else if (total < needed) then
        call refuse(o%f, trim(size_text(o%f, o%a, total, needed))//', for '//trim(text(fields))// &
                    ' fields.')
      else if (total > needed .and. fields > 1 .and. .not. o%has_distance) then
        call refuse(o%f, 'holds '//trim(text(total))//' elements, more than the '// &
                    trim(text(needed))//' of '//trim(text(fields))//' packed fields. '//remedy)
      end if
    end subroutine

  end subroutine

  ! Views psi(npwx, 2, nbnd) as psi(npwx, 2*nbnd).
  subroutine merge_spinors(o)
    type(operand), intent(inout) :: o
    type(array) :: a
    integer :: d
    a = as_elements(o%f, o%a)
    d = o%f%rank + 1
    if (a%rank /= d + 1 .or. a%rank > most_rank) return
    if (a%extent(d) /= 2) return
    if (a%extent(d + 1) > 1 .and. a%stride(d + 1) /= 2*a%stride(d)) return
    a%rank = d
    a%extent(d:d + 1) = [2*a%extent(d + 1), 1_c_int64_t]
    o%a = a
    o%has_spin_dimension = .true.
  end subroutine

end module
