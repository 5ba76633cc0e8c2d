! ferry/pool.h.
module ferry_mod_pool
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: output_unit
  use ferry_mod_status
  implicit none
  private
  public :: ferry_pool_stats_get, ferry_pool_print, ferry_pool_trim
  public :: blank_stats

  type, bind(c), public :: ferry_pool_stats
    integer(c_size_t), private :: struct_size = 0
    integer(c_int64_t) :: held = 0, in_use = 0, peak = 0, allocations = 0
  end type

  type :: print_context
    integer :: unit
    integer :: iostat = 0
    character(200) :: iomsg = ''
  end type

  interface
    integer(c_int32_t) function c_stats_get(memtype, stats) bind(c, name='ferry_pool_stats_get')
      import
      integer(c_int32_t), value :: memtype
      type(ferry_pool_stats), intent(inout) :: stats
    end function

    integer(c_int32_t) function c_print(print, context) bind(c, name='ferry_pool_print')
      import
      type(c_funptr), value :: print
      type(c_ptr), value :: context
    end function

    integer(c_int32_t) function c_trim() bind(c, name='ferry_pool_trim')
      import
    end function
  end interface

contains

  ! Ready for C to fill.
  function blank_stats() result(stats)
    type(ferry_pool_stats) :: stats
    stats%struct_size = c_sizeof(stats)
  end function

  subroutine ferry_pool_stats_get(memtype, stats, stat, errmsg)
    integer, intent(in) :: memtype
    type(ferry_pool_stats), intent(out) :: stats
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    stats = blank_stats()
    call finish(c_stats_get(int(memtype, c_int32_t), stats), stat, errmsg)
  end subroutine

  subroutine ferry_pool_print(unit, stat, errmsg)
    integer, intent(in), optional :: unit
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(print_context), target :: context
    integer(c_int32_t) :: status
    context%unit = output_unit
    if (present(unit)) context%unit = unit
    status = c_print(c_funloc(print_line), c_loc(context))
    if (context%iostat /= 0) then
      status = refusal('ferry_pool_print: cannot write to unit '// &
                       trim(text(int(context%unit, c_int64_t)))//' ('//trim(context%iomsg)// &
                       '). Pass a unit that is open for formatted output.')
    end if
    call finish(status, stat, errmsg)
  end subroutine

  subroutine print_line(address, c_line) bind(c, name='')
    type(c_ptr), value :: address, c_line
    type(print_context), pointer :: context
    character(:), allocatable :: line
    call c_f_pointer(address, context)
    if (context%iostat /= 0) return
    call from_c(c_line, line)
    write (context%unit, '(a)', iostat=context%iostat, iomsg=context%iomsg) line
  end subroutine

  subroutine ferry_pool_trim(stat, errmsg)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_trim(), stat, errmsg)
  end subroutine

end module
