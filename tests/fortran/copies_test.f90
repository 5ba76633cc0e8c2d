! Assignment copies a handle. A copy is the same object, and is refused once that is destroyed.
module copies_test
  use, intrinsic :: iso_c_binding
  use checks
  use ferry
  implicit none
  private
  public :: test_copies

  integer, parameter :: n(3) = [5, 6, 7]
  character(*), parameter :: stale = ' is a copy of one that has been destroyed'

contains

  subroutine test_copies()
    call plans()
    call streams()
    call events_and_mirrors()
    call parts_of_complex_arrays()
  end subroutine

  ! In each test a newer object is made after the destruction, and so may take the old one's address.
  subroutine plans()
    type(ferry_plan) :: plan, copy, newer, planes
    complex(dp) :: c(17), h(17), grid(product(n))
    real(dp) :: v(product(n))
    c = noise(17)
    v = 1
    call ferry_pw_plan_create(plan, n, half_sphere(), FERRY_PW_COMPLEX)
    copy = plan
    call ferry_pw_plan_update(plan, n, -half_sphere(), FERRY_PW_COMPLEX)
    call ferry_backward(copy, c, grid)
    call check_close(grid, placed(c, n, -half_sphere(), .false.), 'a copy follows an update')
    call ferry_destroy(plan)
    call ferry_pw_plan_create(newer, n, half_sphere(), FERRY_PW_COMPLEX)

    grid = untouched
    call ferry_backward(copy, c, grid, stat=stat, errmsg=errmsg)
    call check_refused('ferry_backward: the plan'//stale)
    call ferry_forward(copy, c_null_ptr, c_null_ptr, stat=stat, errmsg=errmsg)
    call check_refused('ferry_forward: the plan'//stale)
    call ferry_add_density(copy, c, v, stat=stat, errmsg=errmsg)
    call check_refused('ferry_add_density: the plan'//stale)
    call ferry_apply(newer, c, h, v, output_plan=copy, stat=stat, errmsg=errmsg)
    call check_refused('ferry_apply: output_plan'//stale)
    call ferry_plane_apply(copy, 0, c_null_ptr, c_null_ptr, stat=stat, errmsg=errmsg)
    call check_refused('ferry_plane_apply: the plan'//stale)
    call check_same(grid, untouched, 'the output of a stale plan')

    plan = copy
    planes = copy
    call ferry_destroy(planes)
    call ferry_pw_plan_update(copy, n, -half_sphere(), FERRY_PW_COMPLEX)
    call ferry_backward(copy, c, grid)
    call check_close(grid, placed(c, n, -half_sphere(), .false.), 'updating a stale copy creates')
    call ferry_backward(plan, c, grid, stat=stat, errmsg=errmsg)
    call check_refused(stale)
    call ferry_backward(newer, c, grid)
    call check_close(grid, placed(c, n, half_sphere(), .false.), 'the newer plan is unharmed')

    plan = copy
    call ferry_pw_plan_update(plan, n, half_sphere(), 7, stat)
    call ferry_backward(copy, c, grid, stat=stat, errmsg=errmsg)
    call check_refused(stale)
    call ferry_destroy(newer)
  end subroutine

  subroutine streams()
    type(ferry_stream) :: stream, copy, newer
    type(ferry_plan) :: plan
    type(ferry_event) :: event
    type(ferry_mirror) :: mirror
    complex(dp), target :: c(17), grid(product(n))
    real(dp) :: v(product(n))
    type(c_ptr) :: address
    c = 1
    v = 1
    grid = untouched
    call ferry_pw_plan_create(plan, n, half_sphere(), FERRY_PW_COMPLEX)
    call ferry_event_create(event)
    call ferry_mirror_create(mirror, 8_c_size_t)
    call ferry_stream_create(stream)
    copy = stream
    call ferry_stream_synchronize(copy)
    call ferry_destroy(stream)
    call ferry_stream_create(newer)

    call ferry_stream_synchronize(copy, stat, errmsg)
    call check_refused('ferry_stream_synchronize: the stream'//stale)
    call ferry_stream_handle(copy, 'host', address, stat, errmsg)
    call check_refused('ferry_stream_handle: the stream'//stale)
    call ferry_stream_wait(copy, event, stat, errmsg)
    call check_refused('ferry_stream_wait: the stream'//stale)
    call ferry_event_record(event, copy, stat, errmsg)
    call check_refused('ferry_event_record: the stream'//stale)
    call ferry_mirror_upload(mirror, stream=copy, stat=stat, errmsg=errmsg)
    call check_refused('ferry_mirror_upload: the stream'//stale)
    call ferry_backward(plan, c, grid, stream=copy, stat=stat, errmsg=errmsg)
    call check_refused('ferry_backward: the stream'//stale)
    call ferry_add_density(plan, c, v, stream=copy, stat=stat, errmsg=errmsg)
    call check_refused('ferry_add_density: the stream'//stale)
    call ferry_pointwise(FERRY_SQUARE_COMPLEX, [product(n)], grid, v, stream=copy, stat=stat, &
                         errmsg=errmsg)
    call check_refused('ferry_pointwise: the stream'//stale)
    call ferry_memcpy(c_loc(grid), c_loc(c), 16_c_size_t, copy, stat, errmsg)
    call check_refused('ferry_memcpy: the stream'//stale)
    call ferry_memset(c_loc(grid), 0, 16_c_size_t, copy, stat, errmsg)
    call check_refused('ferry_memset: the stream'//stale)
    call ferry_malloc(address, 8_c_size_t, FERRY_MEMORY_DEVICE)
    call ferry_free_async(address, copy, stat, errmsg)
    call check_refused('ferry_free_async: the stream'//stale)
    call ferry_free(address)
    call check_same(grid, untouched, 'the output on a stale stream')

    call ferry_destroy(copy)
    call ferry_stream_synchronize(newer, stat)
    call check(stat == FERRY_SUCCESS, 'the newer stream is unharmed')
    call ferry_destroy(newer)
    call ferry_destroy(mirror)
    call ferry_destroy(event)
    call ferry_destroy(plan)
  end subroutine

  subroutine events_and_mirrors()
    type(ferry_event) :: event, event_copy
    type(ferry_mirror) :: mirror, mirror_copy
    type(ferry_stream) :: null_stream
    integer(c_size_t) :: bytes
    logical :: complete
    call ferry_event_create(event)
    event_copy = event
    call ferry_destroy(event)
    call ferry_event_create(event)
    call ferry_event_record(event_copy, stat=stat, errmsg=errmsg)
    call check_refused('ferry_event_record: the event'//stale)
    call ferry_event_query(event_copy, complete, stat, errmsg)
    call check_refused('ferry_event_query: the event'//stale)
    call ferry_event_synchronize(event_copy, stat, errmsg)
    call check_refused('ferry_event_synchronize: the event'//stale)
    call ferry_stream_wait(null_stream, event_copy, stat, errmsg)
    call check_refused('ferry_stream_wait: the event'//stale)
    call ferry_destroy(event_copy)
    call ferry_event_query(event, complete)
    call check(complete, 'the newer event is unharmed')
    call ferry_destroy(event)

    call ferry_mirror_create(mirror, 8_c_size_t)
    mirror_copy = mirror
    call ferry_destroy(mirror)
    call ferry_mirror_create(mirror, 24_c_size_t)
    call ferry_mirror_describe(mirror_copy, bytes=bytes, stat=stat, errmsg=errmsg)
    call check_refused('ferry_mirror_describe: the mirror'//stale)
    call ferry_mirror_resize(mirror_copy, 16_c_size_t, stat, errmsg)
    call check_refused('ferry_mirror_resize: the mirror'//stale)
    call ferry_mirror_download(mirror_copy, stat=stat, errmsg=errmsg)
    call check_refused('ferry_mirror_download: the mirror'//stale)
    call ferry_destroy(mirror_copy)
    call ferry_mirror_describe(mirror, bytes=bytes)
    call check(bytes == 24, 'the newer mirror is unharmed')
    call ferry_destroy(mirror)
  end subroutine

  ! The compiler either shows the gaps of z%re, or copies it in and out. The manual describes both.
  subroutine parts_of_complex_arrays()
    type(ferry_plan) :: plan
    type(ferry_stream) :: stream
    complex(dp) :: c(17), z(product(n))
    c = noise(17)
    z = untouched
    call ferry_pw_plan_create(plan, n, half_sphere(), FERRY_PW_REAL_HALF)
    call ferry_stream_create(stream)
    call ferry_backward(plan, c, z%re, stream=stream, stat=stat, errmsg=errmsg)
    if (stat == FERRY_SUCCESS) then
      call check_close(z, cmplx(real(placed(c, n, half_sphere(), .true.)), untouched%im, dp), 'z%re')
    else
      call check_refused('grid is not contiguous')
    end if
    call ferry_destroy(stream)
    call ferry_destroy(plan)
  end subroutine

end module
