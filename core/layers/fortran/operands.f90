! What the operators and ferry_pointwise share: the check of an array that all fields use.
module ferry_mod_operands
  use, intrinsic :: iso_c_binding
  use ferry_mod_array
  use ferry_mod_field
  use ferry_mod_status
  implicit none
  private
  public :: named, check_shared, check_one_real, value_or

contains

  ! The same shape under another name, and with `is_real` of another type.
  pure type(field) function named(f, name, is_real)
    type(field), intent(in) :: f
    character(*), intent(in) :: name
    logical, intent(in), optional :: is_real
    named = f
    named%name = name
    if (present(is_real)) named%is_real = is_real
  end function

  ! A spinor's four grids are the array's last dimension, along which `distance` is the step. Without
  ! such a dimension they must fill the array, since nothing else says where they start.
  subroutine check_shared(caller, f, a, is_spinor, status, distance)
    character(*), intent(in) :: caller
    type(field), intent(in) :: f
    type(array), intent(in) :: a
    logical, intent(in) :: is_spinor
    integer(c_int32_t), intent(inout) :: status
    integer(c_int64_t), intent(out), optional :: distance
    type(field) :: whole
    integer(c_int64_t) :: step
    logical :: has_columns
    has_columns = is_spinor .and. a%rank > 1 .and. a%rank <= most_rank
    if (has_columns) has_columns = a%extent(a%rank) == 4
    if (has_columns) has_columns = product(a%extent) /= 4*f%elements .or. .not. is_packed(a, a%rank)
    whole = f
    if (is_spinor .and. .not. has_columns) then
      whole%rank = f%rank + 1
      whole%extent(whole%rank) = 4
      whole%elements = 4*f%elements
    end if
    call check_array(caller, whole, a, has_columns, step, status)
    if (present(distance)) distance = merge(step, 0_c_int64_t, has_columns)
    if (status /= FERRY_SUCCESS .or. .not. is_spinor .or. has_columns .or. f%elements == 0) return
    if (product(a%extent) == whole%elements) return
    status = refusal(caller//': '//trim(f%name)//' has '//trim(text(product(a%extent)))// &
                     ' elements. A spinor needs exactly '//trim(text(whole%elements))// &
                     ', or a last dimension of 4 that counts its grids.')
  end subroutine

  ! For a real array whose kind the caller has left out. Two of `f` may be pairs of reals, and four
  ! grids may be a spinor's.
  subroutine check_one_real(caller, f, a, kind_name, status)
    character(*), intent(in) :: caller, kind_name
    type(field), intent(in) :: f
    type(array), intent(in) :: a
    integer(c_int32_t), intent(inout) :: status
    integer(c_int64_t) :: times
    if (status /= FERRY_SUCCESS .or. .not. a%is_real .or. f%elements == 0) return
    times = product(a%extent)/f%elements
    if (times*f%elements /= product(a%extent)) return
    if (times /= 2 .and. .not. (times == 4 .and. f%is_grid)) return
    status = refusal(caller//': '//trim(f%name)//' holds exactly '//trim(text(times))// &
                     ' times the '//trim(text(f%elements))//' reals that the plan needs. Give '// &
                     kind_name//', which may be FERRY_FACTOR_REAL.')
  end subroutine

  pure real(c_double) function value_or(given, otherwise)
    real(c_double), intent(in), optional :: given
    integer, intent(in) :: otherwise
    value_or = otherwise
    if (present(given)) value_or = given
  end function

end module
