! ferry/mirror.h. Sizes and offsets are bytes, and offsets count from 0.
module ferry_mod_mirror
  use, intrinsic :: iso_c_binding
  use ferry_mod_handle
  use ferry_mod_status
  use ferry_mod_stream, only: ferry_stream, find_stream
  implicit none
  private
  public :: ferry_mirror_create, ferry_mirror_describe, ferry_mirror_resize
  public :: ferry_mirror_upload, ferry_mirror_download, ferry_destroy

  type, public :: ferry_mirror
    private
    type(shared_handle) :: handle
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
      type(c_ptr), intent(inout) :: mirror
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
    type(c_ptr) :: buffer
    buffer = c_null_ptr
    call finish(c_create(bytes, buffer), stat, errmsg)
    mirror%handle = handle_for(buffer)
  end subroutine

  subroutine destroy_mirror(mirror)
    type(ferry_mirror), intent(inout) :: mirror
    call c_destroy(retire(mirror%handle))
  end subroutine

  subroutine ferry_mirror_describe(mirror, host, device, bytes, capacity, stat, errmsg)
    type(ferry_mirror), intent(in) :: mirror
    type(c_ptr), intent(out), optional :: host, device
    integer(c_size_t), intent(out), optional :: bytes, capacity
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(mirror_info) :: info
    type(c_ptr) :: buffer
    integer(c_int32_t) :: status
    status = FERRY_SUCCESS
    call find_object('ferry_mirror_describe', 'the mirror', mirror%handle, buffer, status)
    info%struct_size = c_sizeof(info)
    if (status == FERRY_SUCCESS) status = c_describe(buffer, info)
    call finish(status, stat, errmsg)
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
    type(c_ptr) :: buffer
    integer(c_int32_t) :: status
    status = FERRY_SUCCESS
    call find_object('ferry_mirror_resize', 'the mirror', mirror%handle, buffer, status)
    if (status == FERRY_SUCCESS) status = c_resize(buffer, bytes)
    call finish(status, stat, errmsg)
  end subroutine

  subroutine ferry_mirror_upload(mirror, offset, bytes, stream, stat, errmsg)
    type(ferry_mirror), intent(in) :: mirror
    integer(c_size_t), intent(in), optional :: offset, bytes
    type(ferry_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(copy('ferry_mirror_upload', c_upload, mirror, offset, bytes, stream), stat, errmsg)
  end subroutine

  subroutine ferry_mirror_download(mirror, offset, bytes, stream, stat, errmsg)
    type(ferry_mirror), intent(in) :: mirror
    integer(c_size_t), intent(in), optional :: offset, bytes
    type(ferry_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(copy('ferry_mirror_download', c_download, mirror, offset, bytes, stream), &
                stat, errmsg)
  end subroutine

  ! By default the range runs from the start, and to the end.
  integer(c_int32_t) function copy(caller, c_copy, mirror, offset, bytes, stream) result(status)
    character(*), intent(in) :: caller
    procedure(copying) :: c_copy
    type(ferry_mirror), intent(in) :: mirror
    integer(c_size_t), intent(in), optional :: offset, bytes
    type(ferry_stream), intent(in), optional :: stream
    type(mirror_info) :: info
    integer(c_size_t) :: first, length
    type(c_ptr) :: buffer, queue
    status = FERRY_SUCCESS
    call find_object(caller, 'the mirror', mirror%handle, buffer, status)
    call find_stream(caller, stream, queue, status)
    if (status /= FERRY_SUCCESS) return
    first = 0
    if (present(offset)) first = offset
    if (present(bytes)) then
      length = bytes
    else
      info%struct_size = c_sizeof(info)
      status = c_describe(buffer, info)
      if (status /= FERRY_SUCCESS) return
      length = max(info%bytes - first, 0_c_size_t)
    end if
    status = c_copy(buffer, first, length, queue)
  end function

end module
