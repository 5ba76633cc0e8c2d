! Starting, strings, devices, streams and events.
module runtime_test
  use, intrinsic :: iso_c_binding
  use checks
  use ferry
  implicit none
  private
  public :: test_runtime, on_sim

  character(:), allocatable :: facts

contains

  logical function on_sim()
    character(20) :: asked
    call get_environment_variable('FERRY_BACKEND', asked)
    on_sim = asked == 'sim'
  end function

  subroutine test_runtime()
    call strings()
    call devices()
    call wrapped_streams()
  end subroutine

  subroutine note_fact(section, item, key, value)
    character(*), intent(in) :: section, item, key, value
    facts = facts//'['//section//'|'//item//'|'//key//'|'//value//']'
  end subroutine

  subroutine strings()
    character(:), allocatable :: name, version, message
    character(20) :: built
    errmsg = 'kept'
    stat = -1
    call ferry_init(stat, errmsg)
    call check(stat == FERRY_SUCCESS .and. errmsg == 'kept', 'success leaves errmsg alone')
    call ferry_backend_name(name)
    call check(index(name, trim(merge('sim ', 'host', on_sim()))) == 1, 'the backend is '//name)
    call ferry_version(version)
    call get_environment_variable('BUILT_VERSION', built)
    call check(version == built .and. len(version) == len_trim(built), 'the version is '//version)
    call ferry_set_last_error('my own words   ')
    call ferry_last_error(message)
    call check(message//'.' == 'my own words.', 'the last error is '//message)
    facts = ''
    call ferry_report(note_fact)
    call check(index(facts, '[settings|FERRY_LOG|value|warn]') > 0, 'the report is '//facts)
  end subroutine

  subroutine devices()
    character(:), allocatable :: name
    integer(c_int64_t) :: total, free
    integer :: count, device, before
    call ferry_device_count(count)
    call check(count == merge(2, 1, on_sim()), 'the device count')
    call ferry_device_set(count - 1)
    call ferry_device_get(device)
    call check(device == count - 1, 'the chosen device')
    call ferry_device_set(count, stat, errmsg)
    call check_refused('ferry_device_set: ')
    call ferry_device_override(0, before)
    call ferry_device_get(device)
    call check(device == 0 .and. before == FERRY_DEVICE_CHOSEN, 'this thread''s own device')
    call ferry_device_override(before)
    call ferry_device_get(device)
    call check(device == count - 1, 'the chosen device again')
    call ferry_device_set(0)
    call ferry_device_activate(stat)
    call check(stat == FERRY_SUCCESS, 'activation')
    call ferry_device_describe(name, total, free)
    call check(len(name) > 0 .and. index(name, c_null_char) == 0, 'the device is '//name)
    call check(0 < free .and. free <= total, 'free memory')
    call ferry_device_describe(total_bytes=total)
    if (on_sim()) call check(total == 4*1024_c_int64_t**3, 'total memory')
  end subroutine

  subroutine wrapped_streams()
    character(:), allocatable :: api
    type(ferry_stream) :: stream, wrapper
    type(c_ptr) :: handle, again
    call ferry_device_api(api)
    call check(api == merge('sim ', 'host', on_sim()), 'the API is '//api)
    call ferry_stream_create(stream)
    call ferry_stream_handle(stream, api//'   ', handle)
    call ferry_stream_wrap(wrapper, api//'   ', handle)
    call ferry_stream_handle(wrapper, api, again)
    call check(transfer(handle, 0_c_intptr_t) == transfer(again, 0_c_intptr_t), 'a wrapped handle')
    if (on_sim()) call check(c_associated(handle), 'a device has real streams')
    call ferry_destroy(wrapper)
    call ferry_stream_wrap(wrapper, 'cuda', handle, stat, errmsg)
    call check_refused('cuda')
    call ferry_destroy(wrapper)
    call ferry_destroy(stream)
    call ferry_destroy(stream)
  end subroutine

end module
