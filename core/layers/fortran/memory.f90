! ferry/memory.h. Sizes are bytes of kind c_size_t, so that 16*n cannot overflow unnoticed.
module ferry_mod_memory
  use, intrinsic :: iso_c_binding
  use ferry_mod_status
  use ferry_mod_stream
  implicit none
  private
  public :: ferry_malloc, ferry_malloc_on, ferry_free, ferry_free_async, ferry_free_sync
  public :: ferry_memcpy, ferry_memset, ferry_memtype_of

  integer, parameter, public :: FERRY_MEMORY_HOST = 0
  integer, parameter, public :: FERRY_MEMORY_PINNED = 1
  integer, parameter, public :: FERRY_MEMORY_DEVICE = 2
  integer, parameter, public :: FERRY_MEMORY_UNIFIED = 3
  integer, parameter, public :: FERRY_DEVICE_CURRENT = -1

  interface
    integer(c_int32_t) function c_malloc(block, bytes, memtype) bind(c, name='ferry_malloc')
      import
      type(c_ptr), intent(out) :: block
      integer(c_size_t), value :: bytes
      integer(c_int32_t), value :: memtype
    end function

    integer(c_int32_t) function c_malloc_on(block, bytes, memtype, device) &
      bind(c, name='ferry_malloc_on')
      import
      type(c_ptr), intent(out) :: block
      integer(c_size_t), value :: bytes
      integer(c_int32_t), value :: memtype, device
    end function

    integer(c_int32_t) function c_free(block) bind(c, name='ferry_free')
      import
      type(c_ptr), value :: block
    end function

    integer(c_int32_t) function c_free_async(block, stream) bind(c, name='ferry_free_async')
      import
      type(c_ptr), value :: block, stream
    end function

    integer(c_int32_t) function c_free_sync(block) bind(c, name='ferry_free_sync')
      import
      type(c_ptr), value :: block
    end function

    integer(c_int32_t) function c_memcpy(to, from, bytes, stream) bind(c, name='ferry_memcpy')
      import
      type(c_ptr), value :: to, from, stream
      integer(c_size_t), value :: bytes
    end function

    integer(c_int32_t) function c_memset(to, value, bytes, stream) bind(c, name='ferry_memset')
      import
      type(c_ptr), value :: to, stream
      integer(c_int32_t), value :: value
      integer(c_size_t), value :: bytes
    end function

    integer(c_int32_t) function c_memtype_of(address, memtype) bind(c, name='ferry_memtype_of')
      import
      type(c_ptr), value :: address
      integer(c_int32_t), intent(inout) :: memtype
    end function
  end interface

contains

  subroutine ferry_malloc(block, bytes, memtype, stat, errmsg)
    type(c_ptr), intent(out) :: block
    integer(c_size_t), intent(in) :: bytes
    integer, intent(in) :: memtype
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_malloc(block, bytes, int(memtype, c_int32_t)), stat, errmsg)
  end subroutine

  subroutine ferry_malloc_on(block, bytes, memtype, device, stat, errmsg)
    type(c_ptr), intent(out) :: block
    integer(c_size_t), intent(in) :: bytes
    integer, intent(in) :: memtype, device
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_malloc_on(block, bytes, int(memtype, c_int32_t), int(device, c_int32_t)), &
                stat, errmsg)
  end subroutine

  subroutine ferry_free(block, stat, errmsg)
    type(c_ptr), intent(inout) :: block
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish_free(c_free(block), block, stat, errmsg)
  end subroutine

  subroutine ferry_free_async(block, stream, stat, errmsg)
    type(c_ptr), intent(inout) :: block
    type(ferry_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: queue
    integer(c_int32_t) :: status
    status = FERRY_SUCCESS
    call find_stream('ferry_free_async', stream, queue, status)
    if (status == FERRY_SUCCESS) status = c_free_async(block, queue)
    call finish_free(status, block, stat, errmsg)
  end subroutine

  subroutine ferry_free_sync(block, stat, errmsg)
    type(c_ptr), intent(inout) :: block
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish_free(c_free_sync(block), block, stat, errmsg)
  end subroutine

  subroutine finish_free(status, block, stat, errmsg)
    integer(c_int32_t), intent(in) :: status
    type(c_ptr), intent(inout) :: block
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (status == FERRY_SUCCESS) block = c_null_ptr
    call finish(status, stat, errmsg)
  end subroutine

  ! Addresses that are written through go by value: with intent(in), gfortran may assume that what
  ! they point to is unchanged.
  subroutine ferry_memcpy(to, from, bytes, stream, stat, errmsg)
    type(c_ptr), value :: to, from
    integer(c_size_t), intent(in) :: bytes
    type(ferry_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: queue
    integer(c_int32_t) :: status
    status = FERRY_SUCCESS
    call find_stream('ferry_memcpy', stream, queue, status)
    if (status == FERRY_SUCCESS) status = c_memcpy(to, from, bytes, queue)
    call finish(status, stat, errmsg)
  end subroutine

  subroutine ferry_memset(to, value, bytes, stream, stat, errmsg)
    type(c_ptr), value :: to
    integer, intent(in) :: value
    integer(c_size_t), intent(in) :: bytes
    type(ferry_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: queue
    integer(c_int32_t) :: status
    status = FERRY_SUCCESS
    call find_stream('ferry_memset', stream, queue, status)
    if (status == FERRY_SUCCESS) status = c_memset(to, int(value, c_int32_t), bytes, queue)
    call finish(status, stat, errmsg)
  end subroutine

  subroutine ferry_memtype_of(address, memtype, stat, errmsg)
    type(c_ptr), value :: address
    integer, intent(out) :: memtype
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_int32_t) :: answer
    answer = FERRY_MEMORY_HOST
    call finish(c_memtype_of(address, answer), stat, errmsg)
    memtype = answer
  end subroutine

end module
