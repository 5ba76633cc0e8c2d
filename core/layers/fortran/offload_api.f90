! CP2K's offload calls for other Fortran codes. CP2K has a module of this name itself, so this one is
! a library of its own. ferry/cp2k.h says what each call does.
module offload_api
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: error_unit
  implicit none
  private
  public :: offload_init, offload_get_device_count, offload_set_chosen_device, &
            offload_get_chosen_device, offload_activate_chosen_device, offload_device_synchronize, &
            offload_timeset, offload_timestop, offload_mem_info, offload_malloc_pinned_mem, &
            offload_free_pinned_mem, offload_create_buffer, offload_free_buffer, &
            offload_buffer_h2d, offload_buffer_d2h, offload_get_buffer_host_pointer, &
            offload_get_buffer_device_pointer, offload_mempool_stats_print

  type, public :: offload_buffer_type
    real(c_double), pointer, contiguous :: host_buffer(:) => null()
    type(c_ptr) :: c_ptr = c_null_ptr
  end type

  ! What a buffer of length 0 points to.
  real(c_double), target, save :: nothing(0)

  ! For lengths of either kind.
  interface offload_malloc_pinned_mem
    module procedure malloc_pinned_32, malloc_pinned_64
  end interface

  interface
    subroutine offload_init() bind(c)
    end subroutine

    integer(c_int) function offload_get_device_count() bind(c)
      import
    end function

    subroutine offload_set_chosen_device(device_id) bind(c)
      import
      integer(c_int), value :: device_id
    end subroutine

    integer(c_int) function c_chosen_device() bind(c, name='offload_get_chosen_device')
      import
    end function

    subroutine offload_activate_chosen_device() bind(c)
    end subroutine

    subroutine offload_device_synchronize() bind(c)
    end subroutine

    subroutine c_timeset(name) bind(c, name='offload_timeset')
      import
      character(kind=c_char), intent(in) :: name(*)
    end subroutine

    subroutine offload_timestop() bind(c)
    end subroutine

    subroutine offload_mem_info(free, total) bind(c)
      import
      integer(c_size_t), intent(out) :: free, total
    end subroutine

    integer(c_int) function c_host_malloc(buffer, bytes) bind(c, name='offload_host_malloc')
      import
      type(c_ptr), intent(out) :: buffer
      integer(c_size_t), value :: bytes
    end function

    integer(c_int) function offload_free_pinned_mem(buffer) bind(c, name='offload_host_free')
      import
      type(c_ptr), value :: buffer
    end function

    subroutine c_create_buffer(length, buffer) bind(c, name='offload_create_buffer')
      import
      integer(c_int), value :: length
      type(c_ptr), intent(inout) :: buffer
    end subroutine

    subroutine c_free_buffer(buffer) bind(c, name='offload_free_buffer')
      import
      type(c_ptr), value :: buffer
    end subroutine

    subroutine c_upload(buffer, length) bind(c, name='offload_buffer_h2d')
      import
      type(c_ptr), value :: buffer
      integer(c_int), value :: length
    end subroutine

    subroutine c_download(buffer, length) bind(c, name='offload_buffer_d2h')
      import
      type(c_ptr), value :: buffer
      integer(c_int), value :: length
    end subroutine

    type(c_ptr) function c_host_side(buffer) bind(c, name='offload_get_buffer_host_pointer')
      import
      type(c_ptr), value :: buffer
    end function

    type(c_ptr) function c_device_side(buffer) bind(c, name='offload_get_buffer_device_pointer')
      import
      type(c_ptr), value :: buffer
    end function

    subroutine c_stats_print(comm, print, unit) bind(c, name='offload_mempool_stats_print')
      import
      integer(c_int), value :: comm, unit
      type(c_funptr), value :: print
    end subroutine
  end interface

contains

  integer function offload_get_chosen_device() result(device_id)
    device_id = c_chosen_device()
    if (device_id >= 0) return
    write (error_unit, '(a)') 'ferry error: offload_get_chosen_device: no device is chosen. '// &
      'Call offload_set_chosen_device first.'
    flush (error_unit)
    error stop 1
  end function

  subroutine offload_timeset(routineN)
    character(*), intent(in) :: routineN
    call c_timeset(trim(routineN)//c_null_char)
  end subroutine

  ! `length` counts bytes. The result is 0 on success.
  integer function malloc_pinned_64(buffer, length) result(status)
    type(c_ptr), intent(out) :: buffer
    integer(c_int64_t), intent(in) :: length
    status = c_host_malloc(buffer, int(length, c_size_t))
  end function

  integer function malloc_pinned_32(buffer, length) result(status)
    type(c_ptr), intent(out) :: buffer
    integer(c_int32_t), intent(in) :: length
    status = malloc_pinned_64(buffer, int(length, c_int64_t))
  end function

  subroutine offload_create_buffer(length, buffer)
    integer(c_int), intent(in) :: length
    type(offload_buffer_type), intent(inout) :: buffer
    call c_create_buffer(length, buffer%c_ptr)
    buffer%host_buffer => nothing
    if (length > 0) call c_f_pointer(c_host_side(buffer%c_ptr), buffer%host_buffer, [length])
  end subroutine

  subroutine offload_free_buffer(buffer)
    type(offload_buffer_type), intent(inout) :: buffer
    call c_free_buffer(buffer%c_ptr)
    buffer%c_ptr = c_null_ptr
    nullify (buffer%host_buffer)
  end subroutine

  subroutine offload_buffer_h2d(buffer, length)
    type(offload_buffer_type) :: buffer
    integer(c_int), intent(in) :: length
    call c_upload(buffer%c_ptr, length)
  end subroutine

  subroutine offload_buffer_d2h(buffer, length)
    type(offload_buffer_type) :: buffer
    integer(c_int), intent(in) :: length
    call c_download(buffer%c_ptr, length)
  end subroutine

  type(c_ptr) function offload_get_buffer_host_pointer(buffer)
    type(offload_buffer_type), intent(in) :: buffer
    offload_get_buffer_host_pointer = c_host_side(buffer%c_ptr)
  end function

  type(c_ptr) function offload_get_buffer_device_pointer(buffer)
    type(offload_buffer_type), intent(in) :: buffer
    offload_get_buffer_device_pointer = c_device_side(buffer%c_ptr)
  end function

  ! Every rank of `comm` calls it. Those whose unit is 0 or less print nothing.
  subroutine offload_mempool_stats_print(comm, unit)
    integer(c_int), intent(in) :: comm, unit
    call c_stats_print(comm, c_funloc(print_line), unit)
  end subroutine

  ! The line ends in a newline.
  subroutine print_line(line, length, unit) bind(c, name='')
    character(kind=c_char), intent(in) :: line(*)
    integer(c_int), value :: length, unit
    if (unit > 0) write (unit, '(*(a))') line(:length - 1)
  end subroutine

end module
