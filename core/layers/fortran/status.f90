! Status codes, error text, and the handling of `stat` and `errmsg` that every call shares.
module ferry_mod_status
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: error_unit, output_unit
  implicit none
  private
  public :: ferry_last_error, ferry_set_last_error
  public :: finish, refusal, from_c, to_c, text

  integer, parameter, public :: FERRY_SUCCESS = 0
  integer, parameter, public :: FERRY_INVALID_ARGUMENT = 1
  integer, parameter, public :: FERRY_UNSUPPORTED = 2
  integer, parameter, public :: FERRY_OUT_OF_MEMORY = 3
  integer, parameter, public :: FERRY_UNAVAILABLE = 4
  integer, parameter, public :: FERRY_FAILURE = 5

  ! No function here has a result of deferred length: gfortran keeps that length in a static
  ! variable, which threads would share.
  interface text
    module procedure number_text, shape_text
  end interface

  interface
    type(c_ptr) function c_last_error() bind(c, name='ferry_last_error')
      import
    end function

    integer(c_int32_t) function c_set_last_error(status, message) &
      bind(c, name='ferry_set_last_error')
      import
      integer(c_int32_t), value :: status
      character(kind=c_char), intent(in) :: message(*)
    end function

    integer(c_size_t) function c_strlen(string) bind(c, name='strlen')
      import
      type(c_ptr), value :: string
    end function
  end interface

contains

  subroutine ferry_last_error(message)
    character(:), allocatable, intent(out) :: message
    call from_c(c_last_error(), message)
  end subroutine

  subroutine ferry_set_last_error(message)
    character(*), intent(in) :: message
    integer(c_int32_t) :: ignored
    ignored = refusal(message)
  end subroutine

  ! Makes `message` the thread's last error, and gives the status for a wrong argument.
  integer(c_int32_t) function refusal(message)
    character(*), intent(in) :: message
    refusal = c_set_last_error(int(FERRY_INVALID_ARGUMENT, c_int32_t), to_c(message))
  end function

  ! Ends a call as ALLOCATE does: a failure goes to `stat` and `errmsg`, or else stops the program.
  subroutine finish(status, stat, errmsg)
    integer(c_int32_t), intent(in) :: status
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: message
    if (present(stat)) stat = status
    if (status == FERRY_SUCCESS) return
    call ferry_last_error(message)
    if (present(errmsg)) errmsg = message
    if (present(stat)) return
    flush (output_unit)
    write (error_unit, '(a)') message
    flush (error_unit)
    error stop 1
  end subroutine

  ! A null pointer gives an empty string.
  subroutine from_c(address, string)
    type(c_ptr), intent(in) :: address
    character(:), allocatable, intent(out) :: string
    character(kind=c_char), pointer :: letters(:)
    string = ''
    if (.not. c_associated(address)) return
    call c_f_pointer(address, letters, [c_strlen(address)])
    string = transfer(letters, repeat(' ', size(letters)))
  end subroutine

  pure function to_c(string)
    character(*), intent(in) :: string
    character(len_trim(string) + 1, c_char) :: to_c
    to_c = trim(string)//c_null_char
  end function

  pure character(20) function number_text(number)
    integer(c_int64_t), intent(in) :: number
    write (number_text, '(i0)') number
  end function

  pure character(90) function shape_text(extents)
    integer(c_int64_t), intent(in) :: extents(:)
    write (shape_text, '("(", *(i0, :, ", "))') extents
    shape_text = trim(shape_text)//')'
  end function

end module
