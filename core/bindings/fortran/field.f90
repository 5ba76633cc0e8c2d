! What one side of a plan holds for one transform, and whether an array fits it.
module ferry_mod_field
  use, intrinsic :: iso_c_binding
  use ferry_mod_array
  use ferry_mod_status
  implicit none
  private
  public :: packed_field, strided_field, list_field, check_array

  type, public :: field
    character(12) :: name
    logical :: is_real
    integer :: rank
    integer(c_int64_t) :: extent(4) = 1
    integer(c_int64_t) :: elements = 0  ! from the first to the last, gaps included
    integer(c_int64_t) :: stride(4) = 0 ! 0 if packed. With strides, an array may be longer.
    integer :: divisible = 0            ! a dimension that an array may split into several
  end type

contains

  pure type(field) function packed_field(name, is_real, extent, divisible) result(f)
    character(*), intent(in) :: name
    logical, intent(in) :: is_real
    integer(c_int64_t), intent(in) :: extent(:)
    integer, intent(in), optional :: divisible
    f = field(name, is_real, size(extent))
    f%extent(:f%rank) = extent
    if (all(extent > 0)) f%elements = product(extent)
    if (present(divisible)) f%divisible = divisible
  end function

  pure type(field) function strided_field(name, is_real, extent, stride) result(f)
    character(*), intent(in) :: name
    logical, intent(in) :: is_real
    integer(c_int64_t), intent(in) :: extent(:), stride(:)
    f = packed_field(name, is_real, extent)
    f%stride(:f%rank) = stride
    if (stride(1) /= 0 .and. f%elements > 0) f%elements = 1 + sum((extent - 1)*stride)
  end function

  ! Lists are kept in arrays as long as the longest, as in evc(npwx, nbnd).
  pure type(field) function list_field(name, count) result(f)
    character(*), intent(in) :: name
    integer(c_int64_t), intent(in) :: count
    f = strided_field(name, .false., [count], [1_c_int64_t])
  end function

  pure logical function fits(f, extent)
    type(field), intent(in) :: f
    integer(c_int64_t), intent(in) :: extent(:)
    integer :: d, first, last
    if (f%stride(1) /= 0) then
      fits = product(extent) >= f%elements .and. any(size(extent) == [1, f%rank]) .and. &
             all([(f%stride(d) == product(extent(:d - 1)), d=2, size(extent))])
    else if (size(extent) == 1) then
      fits = extent(1) == f%elements
    else if (size(extent) == f%rank) then
      fits = all(extent == f%extent(:f%rank))
    else if (size(extent) > f%rank .and. f%divisible > 0) then
      first = f%divisible
      last = first + size(extent) - f%rank
      fits = all([extent(:first - 1), product(extent(first:last)), extent(last + 1:)] &
                 == f%extent(:f%rank))
    else
      fits = .false.
    end if
  end function

  ! In a batch the last dimension counts the fields, and `distance` is the step along it. An array
  ! with gaps is refused, not copied: the copy would be made before the stream's earlier work.
  subroutine check_array(caller, f, a, is_batch, distance, status)
    character(*), intent(in) :: caller
    type(field), intent(in) :: f
    type(array), intent(in) :: a
    logical, intent(in) :: is_batch
    integer(c_int64_t), intent(out) :: distance
    integer(c_int32_t), intent(inout) :: status
    integer :: rank
    distance = f%elements
    if (status /= FERRY_SUCCESS) return
    rank = merge(a%rank - 1, a%rank, is_batch)

    if (a%is_real .and. .not. f%is_real) then
      call refuse('is real. This plan needs a complex array.')
    else if (f%is_real .and. .not. a%is_real) then
      call refuse('is complex. This plan needs a real array.')
    else if (.not. fits(f, a%extent(:rank))) then
      call refuse_shape()
    else if (.not. is_packed(a, rank)) then
      call refuse('is not contiguous. Copy it to an array that is.')
    else if (is_batch .and. all(a%extent > 0) .and. a%extent(a%rank) > 1) then
      distance = a%stride(a%rank)/a%element_bytes
      if (distance < 0 .or. distance*a%element_bytes /= a%stride(a%rank)) then
        call refuse('steps by '//trim(text(a%stride(a%rank)))//' bytes from field to field. '// &
                    'Copy it to a contiguous array.')
      end if
    end if

  contains

    subroutine refuse(reason)
      character(*), intent(in) :: reason
      status = refusal(caller//': '//trim(f%name)//' '//reason)
    end subroutine

    subroutine refuse_shape()
      character(:), allocatable :: need
      need = 'the shape '//trim(text(f%extent(:f%rank)))
      if (f%stride(1) /= 0) then
        need = 'at least '//trim(text(f%elements))//' elements in one dimension'
        if (f%rank > 1) need = need//', or in an array with the strides '// &
                               trim(text(f%stride(:f%rank)))
      end if
      if (is_batch) need = need//', for each index of the last dimension'
      call refuse('has the shape '//trim(text(a%extent(:a%rank)))//'. This plan needs '//need//'.')
    end subroutine

  end subroutine

end module
