! Where a Fortran array lies in memory. No element is read, so it may be device memory.
module ferry_mod_array
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: is_packed, is_single, place

  ! As in fofr(2, n4, n5, n6, ndat).
  integer, parameter, public :: most_rank = 5

  type, public :: array
    logical :: is_real = .true.
    integer :: rank = 0
    integer(c_int64_t) :: element_bytes = 8
    integer(c_int64_t) :: extent(most_rank) = 1
    type(c_ptr) :: first = c_null_ptr            ! null if the array is empty
    integer(c_int64_t) :: stride(most_rank) = 0  ! in bytes; 0 where there is no second element
  end type

contains

  pure logical function is_single(a)
    type(array), intent(in) :: a
    is_single = a%element_bytes == merge(4, 8, a%is_real)
  end function

  ! Whether the first `rank` dimensions are contiguous.
  pure logical function is_packed(a, rank)
    type(array), intent(in) :: a
    integer, intent(in) :: rank
    integer :: d
    is_packed = .true.
    if (any(a%extent == 0)) return
    do d = 1, rank
      if (a%extent(d) == 1) cycle
      if (a%stride(d) /= a%element_bytes*product(a%extent(:d - 1))) is_packed = .false.
    end do
  end function

  ! `last` holds the address of the last element along each dimension.
  subroutine place(a, first, last)
    type(array), intent(inout) :: a
    type(c_ptr), value :: first
    type(c_ptr), intent(in) :: last(:)
    integer :: d
    a%first = first
    do d = 1, a%rank
      a%stride(d) = (transfer(last(d), 0_c_intptr_t) - transfer(first, 0_c_intptr_t)) &
                    /max(a%extent(d) - 1, 1_c_int64_t)
    end do
  end subroutine

end module
