! What one side of a plan holds for one transform, and whether an array fits it.
module ferry_mod_field
  use, intrinsic :: iso_c_binding
  use ferry_mod_array
  use ferry_mod_status
  implicit none
  private
  public :: packed_field, strided_field, list_field, grid_field, check_array
  public :: as_elements, size_text

  type, public :: field
    character(14) :: name
    logical :: is_real
    integer :: rank
    integer(c_int64_t) :: extent(4) = 1
    integer(c_int64_t) :: elements = 0  ! from the first to the last, gaps included
    integer(c_int64_t) :: stride(4) = 0 ! 0 if packed
    integer :: divisible = 0            ! a dimension that an array may split into several
    logical :: is_single = .false.
    logical :: is_grid = .false.        ! whether padded_n sets its first two extents
    logical :: is_list = .false.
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
    f = packed_field(name, .false., [count])
    f%is_list = .true.
  end function

  ! A grid or a plane with its padding, for which 0 means none.
  pure type(field) function grid_field(name, is_real, n, padded_n) result(f)
    character(*), intent(in) :: name
    logical, intent(in) :: is_real
    integer(c_int64_t), intent(in) :: n(:), padded_n(2)
    f = packed_field(name, is_real, [max(n(:2), padded_n), n(3:)])
    if (any(n <= 0)) f%elements = 0
    f%is_grid = .true.
  end function

  ! A real array may hold a complex field as pairs, along a first dimension of 2 as in
  ! cg(2, npw), or along its one doubled first dimension. This gives the view of those pairs.
  pure type(array) function as_elements(f, given) result(a)
    type(field), intent(in) :: f
    type(array), intent(in) :: given
    a = given
    if (f%is_real .or. .not. a%is_real .or. a%rank < 1 .or. a%rank > most_rank) return
    if (.not. is_packed(a, 1) .or. (a%rank > 1 .and. mod(a%extent(1), 2_c_int64_t) /= 0)) return
    a%is_real = .false.
    a%element_bytes = 2*a%element_bytes
    if (a%rank > 1 .and. a%extent(1) == 2) then
      a%rank = a%rank - 1
      a%extent = [a%extent(2:), 1_c_int64_t]
      a%stride = [a%stride(2:), 0_c_int64_t]
    else
      a%extent(1) = a%extent(1)/2
      a%stride(1) = a%element_bytes
    end if
  end function

  ! Whether each index of an array that is long enough means what the plan takes it to mean. Only
  ! the last dimension may be longer than the plan's, and neighbouring dimensions may be merged.
  pure logical function fits(f, extent)
    type(field), intent(in) :: f
    integer(c_int64_t), intent(in) :: extent(:)
    integer :: d, e, last, rank
    rank = size(extent)
    if (f%stride(1) /= 0) then
      fits = any(rank == [1, f%rank]) .and. &
             all([(f%stride(d) == product(extent(:d - 1)), d=2, min(rank, f%rank))])
    else if (rank > f%rank .and. f%divisible > 0) then
      last = f%divisible + rank - f%rank
      fits = all([extent(:f%divisible - 1), product(extent(f%divisible:last)), extent(last + 1:)] &
                 == f%extent(:f%rank))
    else
      rank = findloc(extent /= 1, .true., dim=1, back=.true.)
      fits = all([(any(product(extent(:d)) == [(product(f%extent(:e)), e=1, f%rank - 1)]), &
                   d=1, rank - 1)])
    end if
  end function

  ! The start of a message on an array that holds `has` elements, where `needs` are wanted.
  pure character(240) function size_text(f, given, has, needs)
    type(field), intent(in) :: f
    type(array), intent(in) :: given
    integer(c_int64_t), intent(in) :: has, needs
    character(:), allocatable :: elements
    elements = ' elements'
    if (given%is_real .and. .not. f%is_real) elements = ' complex elements, as pairs of reals'
    size_text = 'has the shape '//trim(text(given%extent(:given%rank)))//', which holds '// &
                trim(text(has))//elements//'. This plan needs at least '//trim(text(needs))
  end function

  ! In a batch the last dimension counts the fields, and `distance` is the step along it. An array
  ! with gaps is refused, not copied: the copy would be made before the stream's earlier work.
  subroutine check_array(caller, f, given, is_batch, distance, status)
    character(*), intent(in) :: caller
    type(field), intent(in) :: f
    type(array), intent(in) :: given
    logical, intent(in) :: is_batch
    integer(c_int64_t), intent(out) :: distance
    integer(c_int32_t), intent(inout) :: status
    character(*), parameter :: gapped = 'is not contiguous. Copy it to an array that is.'
    character(:), allocatable :: ending
    type(array) :: a
    integer :: rank
    distance = f%elements
    if (status /= FERRY_SUCCESS) return
    a = as_elements(f, given)
    rank = merge(a%rank - 1, a%rank, is_batch)
    ending = '.'
    if (is_batch) ending = ', for each index of the last dimension.'

    if (a%rank < 1 .or. a%rank > most_rank) then
      call refuse('has rank '//trim(text(int(a%rank, c_int64_t)))//'. Pass a rank from 1 to 5.')
    else if (any(given%extent < 0)) then
      call refuse('has an assumed size. Pass a section with an upper bound, such as x(:n).')
    else if (is_single(a) .neqv. f%is_single) then
      call refuse('is in '//merge('double', 'single', f%is_single)//' precision. '// &
                  'This plan needs '//merge('single', 'double', f%is_single)//'.')
    else if (f%is_real .and. .not. a%is_real) then
      call refuse('is complex. This plan needs a real array.')
    else if (f%elements == 0) then
      return
    else if (.not. is_packed(a, 1)) then
      call refuse(gapped)
    else if (a%is_real .and. .not. f%is_real) then
      call refuse('is real. This plan needs a complex array, or pairs of reals.')
    else if (product(a%extent(:rank)) < f%elements) then
      call refuse(trim(size_text(f, given, product(a%extent(:rank)), f%elements))//ending)
    else if (.not. fits(f, a%extent(:rank))) then
      call refuse_shape()
    else if (.not. is_packed(a, rank)) then
      call refuse(gapped)
    else if (is_batch .and. a%extent(a%rank) > 1) then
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
      if (f%rank == 1 .or. f%stride(1) /= 0) then
        need = 'at least '//trim(text(f%elements))//' elements in one dimension'
        if (f%rank > 1) need = need//', or in an array with the strides '// &
                               trim(text(f%stride(:f%rank)))
      end if
      if (f%is_grid .and. all(a%extent(:2) >= f%extent(:2)) .and. rank >= f%rank) then
        if (any(a%extent(:2) > f%extent(:2))) ending = ending//' For a padded array, give padded_n.'
      end if
      if (f%is_real .and. a%rank > 1 .and. a%extent(1) == 2) then
        ending = ending//' Pairs of reals need a complex plan, or FERRY_FACTOR_COMPLEX.'
      end if
      call refuse('has the shape '//trim(text(given%extent(:given%rank)))//'. This plan needs '// &
                  need//ending)
    end subroutine

  end subroutine

end module
