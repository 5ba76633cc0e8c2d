! ferry/runtime.h and ferry/range.h.
module ferry_mod_runtime
  use, intrinsic :: iso_c_binding
  use ferry_mod_status
  implicit none
  private
  public :: ferry_init, ferry_finalize, ferry_backend_name, ferry_version, ferry_report
  public :: ferry_range_push, ferry_range_pop

  abstract interface
    subroutine visitor(section, item, key, value)
      character(*), intent(in) :: section, item, key, value
    end subroutine
  end interface

  type :: report_context
    procedure(visitor), pointer, nopass :: visit
  end type

  interface
    integer(c_int32_t) function c_init() bind(c, name='ferry_init')
      import
    end function

    integer(c_int32_t) function c_finalize() bind(c, name='ferry_finalize')
      import
    end function

    integer(c_int32_t) function c_backend_name(name) bind(c, name='ferry_backend_name')
      import
      type(c_ptr), intent(inout) :: name
    end function

    type(c_ptr) function c_version() bind(c, name='ferry_version')
      import
    end function

    integer(c_int32_t) function c_report(visit, context) bind(c, name='ferry_report')
      import
      type(c_funptr), value :: visit
      type(c_ptr), value :: context
    end function

    subroutine c_range_push(name) bind(c, name='ferry_range_push')
      import
      character(kind=c_char), intent(in) :: name(*)
    end subroutine

    subroutine c_range_pop() bind(c, name='ferry_range_pop')
    end subroutine
  end interface

contains

  subroutine ferry_init(stat, errmsg)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_init(), stat, errmsg)
  end subroutine

  subroutine ferry_finalize(stat, errmsg)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_finalize(), stat, errmsg)
  end subroutine

  subroutine ferry_backend_name(name, stat, errmsg)
    character(:), allocatable, intent(out) :: name
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: address
    address = c_null_ptr
    call finish(c_backend_name(address), stat, errmsg)
    call from_c(address, name)
  end subroutine

  subroutine ferry_version(version)
    character(:), allocatable, intent(out) :: version
    call from_c(c_version(), version)
  end subroutine

  subroutine ferry_report(visit, stat, errmsg)
    procedure(visitor) :: visit
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(report_context), target :: context
    context%visit => visit
    call finish(c_report(c_funloc(pass_fact), c_loc(context)), stat, errmsg)
  end subroutine

  subroutine pass_fact(address, c_section, c_item, c_key, c_value) bind(c, name='')
    type(c_ptr), value :: address, c_section, c_item, c_key, c_value
    type(report_context), pointer :: context
    character(:), allocatable :: section, item, key, value
    call c_f_pointer(address, context)
    call from_c(c_section, section)
    call from_c(c_item, item)
    call from_c(c_key, key)
    call from_c(c_value, value)
    call context%visit(section, item, key, value)
  end subroutine

  subroutine ferry_range_push(name)
    character(*), intent(in) :: name
    call c_range_push(to_c(name))
  end subroutine

  subroutine ferry_range_pop()
    call c_range_pop()
  end subroutine

end module
