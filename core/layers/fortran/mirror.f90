! ferry/mirror.h. Sizes and offsets are bytes, and offsets count from 0.
module ferry_mod_mirror
  use, intrinsic :: iso_c_binding
  use ferry_mod_status
  use ferry_mod_stream, only: ferry_stream, c_stream
  implicit none
  private
  public :: ferry_mirror_create, ferry_mirror_describe, ferry_mirror_resize
  public :: ferry_mirror_upload, ferry_mirror_download, ferry_destroy

  type, public :: ferry_mirror
    private
    type(c_ptr) :: handle = c_null_ptr
  end type

  type, bind(c) :: mirror_info
    integer(c_size_t) :: struct_size = 0, bytes = 0, capacity = 0
    type(c_ptr) :: host = c_null_ptr, device = c_null_ptr
  end type

  interface ferry_destroy
    module procedure destroy_mirror
  end interface

  interface
    integer(c_int32_t) function c_create(bytes, mirror) bind(c, name='ferry_mirror_create')
      import
      integer(c_size_t), value :: bytes
      type(c_ptr), intent(out) :: mirror
    end function

    subroutine c_destroy(mirror) bind(c, name='ferry_mirror_destroy')
      import
      type(c_ptr), value :: mirror
    end subroutine

    integer(c_int32_t) function c_describe(mirror, info) bind(c, name='ferry_mirror_describe')
      import
      type(c_ptr), value :: mirror
      type(mirror_info), intent(inout) :: info
    end function

    integer(c_int32_t) function c_resize(mirror, bytes) bind(c, name='ferry_mirror_resize')
      import
      type(c_ptr), value :: mirror
      integer(c_size_t), value :: bytes
    end function
  end interface

  abstract interface
    integer(c_int32_t) function copying(mirror, offset, bytes, stream) bind(c)
      import
      type(c_ptr), value :: mirror, stream
      integer(c_size_t), value :: offset, bytes
    end function
  end interface

  procedure(copying), bind(c, name='ferry_mirror_upload') :: c_upload
  procedure(copying), bind(c, name='ferry_mirror_download') :: c_download

contains

  subroutine ferry_mirror_create(mirror, bytes, stat, errmsg)
    type(ferry_mirror), intent(out) :: mirror
    integer(c_size_t), intent(in) :: bytes
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_create(bytes, mirror%handle), stat, errmsg)
  end subroutine

  subroutine destroy_mirror(mirror)
    type(ferry_mirror), intent(inout) :: mirror
    call c_destroy(mirror%handle)
    mirror%handle = c_null_ptr
  end subroutine

  subroutine ferry_mirror_describe(mirror, host, device, bytes, capacity, stat, errmsg)
    type(ferry_mirror), intent(in) :: mirror
    type(c_ptr), intent(out), optional :: host, device
    integer(c_size_t), intent(out), optional :: bytes, capacity
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(mirror_info) :: info
    info%struct_size = c_sizeof(info)
    call finish(c_describe(mirror%handle, info), stat, errmsg)
    if (present(host)) host = info%host
    if (present(device)) device = info%device
    if (present(bytes)) bytes = info%bytes
    if (present(capacity)) capacity = info%capacity
  end subroutine

  subroutine ferry_mirror_resize(mirror, bytes, stat, errmsg)
    type(ferry_mirror), intent(in) :: mirror
    integer(c_size_t), intent(in) :: bytes
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_resize(mirror%handle, bytes), stat, errmsg)
  end subroutine

  subroutine ferry_mirror_upload(mirror, offset, bytes, stream, stat, errmsg)
    type(ferry_mirror), intent(in) :: mirror
    integer(c_size_t), intent(in), optional :: offset, bytes
    type(ferry_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(copy(c_upload, mirror, offset, bytes, stream), stat, errmsg)
  end subroutine

  subroutine ferry_mirror_download(mirror, offset, bytes, stream, stat, errmsg)
    type(ferry_mirror), intent(in) :: mirror
    integer(c_size_t), intent(in), optional :: offset, bytes
    type(ferry_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(copy(c_download, mirror, offset, bytes, stream), stat, errmsg)
  end subroutine

  ! By default the range runs from the start, and to the end.
  integer(c_int32_t) function copy(c_copy, mirror, offset, bytes, stream) result(status)
    procedure(copying) :: c_copy
    type(ferry_mirror), intent(in) :: mirror
    integer(c_size_t), intent(in), optional :: offset, bytes
    type(ferry_stream), intent(in), optional :: stream
    type(mirror_info) :: info
    integer(c_size_t) :: first, length
    first = 0
    if (present(offset)) first = offset
    if (present(bytes)) then
      length = bytes
    else
      info%struct_size = c_sizeof(info)
      status = c_describe(mirror%handle, info)
      if (status /= FERRY_SUCCESS) return
      length = max(info%bytes - first, 0_c_size_t)
    end if
    status = c_copy(mirror%handle, first, length, c_stream(stream))
  end function

end module
