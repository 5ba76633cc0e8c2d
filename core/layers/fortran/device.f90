! ferry/device.h. Devices count from 0.
module ferry_mod_device
  use, intrinsic :: iso_c_binding
  use ferry_mod_status
  implicit none
  private
  public :: ferry_device_api, ferry_device_count, ferry_device_set, ferry_device_get
  public :: ferry_device_activate, ferry_device_describe, ferry_device_synchronize

  integer, parameter, public :: FERRY_DEVICE_CHOSEN = -2
  public :: ferry_device_override

  type, bind(c) :: device_info
    integer(c_size_t) :: struct_size = 0
    integer(c_int64_t) :: total_bytes = 0, free_bytes = 0
    character(kind=c_char) :: name(256) = c_null_char
  end type

  interface
    integer(c_int32_t) function c_api(api) bind(c, name='ferry_device_api')
      import
      type(c_ptr), intent(inout) :: api
    end function

    integer(c_int32_t) function c_count(count) bind(c, name='ferry_device_count')
      import
      integer(c_int32_t), intent(inout) :: count
    end function

    integer(c_int32_t) function c_set(device) bind(c, name='ferry_device_set')
      import
      integer(c_int32_t), value :: device
    end function

    integer(c_int32_t) function c_get(device) bind(c, name='ferry_device_get')
      import
      integer(c_int32_t), intent(inout) :: device
    end function

    integer(c_int32_t) function c_override(device, before) bind(c, name='ferry_device_override')
      import
      integer(c_int32_t), value :: device
      integer(c_int32_t), intent(inout) :: before
    end function

    integer(c_int32_t) function c_activate() bind(c, name='ferry_device_activate')
      import
    end function

    integer(c_int32_t) function c_describe(info) bind(c, name='ferry_device_describe')
      import
      type(device_info), intent(inout) :: info
    end function

    integer(c_int32_t) function c_synchronize() bind(c, name='ferry_device_synchronize')
      import
    end function
  end interface

contains

  subroutine ferry_device_api(api, stat, errmsg)
    character(:), allocatable, intent(out) :: api
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: address
    address = c_null_ptr
    call finish(c_api(address), stat, errmsg)
    call from_c(address, api)
  end subroutine

  subroutine ferry_device_count(count, stat, errmsg)
    integer, intent(out) :: count
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_int32_t) :: answer
    answer = 0
    call finish(c_count(answer), stat, errmsg)
    count = answer
  end subroutine

  subroutine ferry_device_set(device, stat, errmsg)
    integer, intent(in) :: device
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_set(int(device, c_int32_t)), stat, errmsg)
  end subroutine

  subroutine ferry_device_override(device, before, stat, errmsg)
    integer, intent(in) :: device
    integer, intent(out), optional :: before, stat
    character(*), intent(inout), optional :: errmsg
    integer(c_int32_t) :: answer
    answer = FERRY_DEVICE_CHOSEN
    call finish(c_override(int(device, c_int32_t), answer), stat, errmsg)
    if (present(before)) before = answer
  end subroutine

  subroutine ferry_device_get(device, stat, errmsg)
    integer, intent(out) :: device
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_int32_t) :: answer
    answer = -1
    call finish(c_get(answer), stat, errmsg)
    device = answer
  end subroutine

  subroutine ferry_device_activate(stat, errmsg)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_activate(), stat, errmsg)
  end subroutine

  subroutine ferry_device_describe(name, total_bytes, free_bytes, stat, errmsg)
    character(:), allocatable, intent(out), optional :: name
    integer(c_int64_t), intent(out), optional :: total_bytes, free_bytes
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(device_info), target :: info
    type(c_ptr) :: address
    info%struct_size = c_sizeof(info)
    call finish(c_describe(info), stat, errmsg)
    ! As an argument, c_loc of text makes gfortran 12 pass a length that nobody expects.
    address = c_loc(info%name)
    if (present(name)) call from_c(address, name)
    if (present(total_bytes)) total_bytes = info%total_bytes
    if (present(free_bytes)) free_bytes = info%free_bytes
  end subroutine

  subroutine ferry_device_synchronize(stat, errmsg)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_synchronize(), stat, errmsg)
  end subroutine

end module
