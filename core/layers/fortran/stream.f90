! ferry/stream.h. A stream that is absent, or not created, is C's null stream.
module ferry_mod_stream
  use, intrinsic :: iso_c_binding
  use ferry_mod_handle
  use ferry_mod_status
  implicit none
  private
  public :: ferry_stream_create, ferry_stream_wrap, ferry_stream_handle, ferry_stream_synchronize
  public :: ferry_stream_wait, ferry_event_create, ferry_event_record, ferry_event_query
  public :: ferry_event_synchronize, ferry_destroy
  public :: find_stream

  type, public :: ferry_stream
    private
    type(shared_handle) :: handle
  end type

  type, public :: ferry_event
    private
    type(shared_handle) :: handle
  end type

  interface ferry_destroy
    module procedure destroy_stream, destroy_event
  end interface

  abstract interface
    integer(c_int32_t) function creation(handle) bind(c)
      import
      type(c_ptr), intent(inout) :: handle
    end function

    integer(c_int32_t) function on_one(handle) bind(c)
      import
      type(c_ptr), value :: handle
    end function

    integer(c_int32_t) function on_two(first, second) bind(c)
      import
      type(c_ptr), value :: first, second
    end function

    subroutine destruction(handle) bind(c)
      import
      type(c_ptr), value :: handle
    end subroutine
  end interface

  procedure(creation), bind(c, name='ferry_stream_create') :: c_stream_create
  procedure(on_one), bind(c, name='ferry_stream_synchronize') :: c_stream_synchronize
  procedure(on_two), bind(c, name='ferry_stream_wait') :: c_stream_wait
  procedure(destruction), bind(c, name='ferry_stream_destroy') :: c_stream_destroy
  procedure(creation), bind(c, name='ferry_event_create') :: c_event_create
  procedure(on_two), bind(c, name='ferry_event_record') :: c_event_record
  procedure(on_one), bind(c, name='ferry_event_synchronize') :: c_event_synchronize
  procedure(destruction), bind(c, name='ferry_event_destroy') :: c_event_destroy

  interface
    integer(c_int32_t) function c_wrap(api, handle, stream) bind(c, name='ferry_stream_wrap')
      import
      character(kind=c_char), intent(in) :: api(*)
      type(c_ptr), value :: handle
      type(c_ptr), intent(inout) :: stream
    end function

    integer(c_int32_t) function c_handle(stream, api, handle) bind(c, name='ferry_stream_handle')
      import
      type(c_ptr), value :: stream
      character(kind=c_char), intent(in) :: api(*)
      type(c_ptr), intent(inout) :: handle
    end function

    integer(c_int32_t) function c_query(event, complete) bind(c, name='ferry_event_query')
      import
      type(c_ptr), value :: event
      integer(c_int32_t), intent(inout) :: complete
    end function
  end interface

contains

  ! Gives C's stream, and refuses a copy of a destroyed one. It keeps an earlier refusal in `status`.
  subroutine find_stream(caller, stream, queue, status)
    character(*), intent(in) :: caller
    type(ferry_stream), intent(in), optional :: stream
    type(c_ptr), intent(out) :: queue
    integer(c_int32_t), intent(inout) :: status
    queue = c_null_ptr
    if (present(stream)) call find_object(caller, 'the stream', stream%handle, queue, status)
  end subroutine

  subroutine ferry_stream_create(stream, stat, errmsg)
    type(ferry_stream), intent(out) :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: queue
    queue = c_null_ptr
    call finish(c_stream_create(queue), stat, errmsg)
    stream%handle = handle_for(queue)
  end subroutine

  subroutine ferry_stream_wrap(stream, api, handle, stat, errmsg)
    type(ferry_stream), intent(out) :: stream
    character(*), intent(in) :: api
    type(c_ptr), intent(in) :: handle
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: queue
    queue = c_null_ptr
    call finish(c_wrap(to_c(api), handle, queue), stat, errmsg)
    stream%handle = handle_for(queue)
  end subroutine

  subroutine ferry_stream_handle(stream, api, handle, stat, errmsg)
    type(ferry_stream), intent(in) :: stream
    character(*), intent(in) :: api
    type(c_ptr), intent(out) :: handle
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: queue
    integer(c_int32_t) :: status
    handle = c_null_ptr
    status = FERRY_SUCCESS
    call find_stream('ferry_stream_handle', stream, queue, status)
    if (status == FERRY_SUCCESS) status = c_handle(queue, to_c(api), handle)
    call finish(status, stat, errmsg)
  end subroutine

  subroutine ferry_stream_synchronize(stream, stat, errmsg)
    type(ferry_stream), intent(in) :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: queue
    integer(c_int32_t) :: status
    status = FERRY_SUCCESS
    call find_stream('ferry_stream_synchronize', stream, queue, status)
    if (status == FERRY_SUCCESS) status = c_stream_synchronize(queue)
    call finish(status, stat, errmsg)
  end subroutine

  subroutine ferry_stream_wait(stream, event, stat, errmsg)
    type(ferry_stream), intent(in) :: stream
    type(ferry_event), intent(in) :: event
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: queue, mark
    integer(c_int32_t) :: status
    status = FERRY_SUCCESS
    call find_stream('ferry_stream_wait', stream, queue, status)
    call find_object('ferry_stream_wait', 'the event', event%handle, mark, status)
    if (status == FERRY_SUCCESS) status = c_stream_wait(queue, mark)
    call finish(status, stat, errmsg)
  end subroutine

  subroutine destroy_stream(stream)
    type(ferry_stream), intent(inout) :: stream
    call c_stream_destroy(retire(stream%handle))
  end subroutine

  subroutine ferry_event_create(event, stat, errmsg)
    type(ferry_event), intent(out) :: event
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: mark
    mark = c_null_ptr
    call finish(c_event_create(mark), stat, errmsg)
    event%handle = handle_for(mark)
  end subroutine

  subroutine ferry_event_record(event, stream, stat, errmsg)
    type(ferry_event), intent(in) :: event
    type(ferry_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: queue, mark
    integer(c_int32_t) :: status
    status = FERRY_SUCCESS
    call find_object('ferry_event_record', 'the event', event%handle, mark, status)
    call find_stream('ferry_event_record', stream, queue, status)
    if (status == FERRY_SUCCESS) status = c_event_record(mark, queue)
    call finish(status, stat, errmsg)
  end subroutine

  subroutine ferry_event_query(event, complete, stat, errmsg)
    type(ferry_event), intent(in) :: event
    logical, intent(out) :: complete
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: mark
    integer(c_int32_t) :: answer, status
    answer = 0
    status = FERRY_SUCCESS
    call find_object('ferry_event_query', 'the event', event%handle, mark, status)
    if (status == FERRY_SUCCESS) status = c_query(mark, answer)
    call finish(status, stat, errmsg)
    complete = answer /= 0
  end subroutine

  subroutine ferry_event_synchronize(event, stat, errmsg)
    type(ferry_event), intent(in) :: event
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: mark
    integer(c_int32_t) :: status
    status = FERRY_SUCCESS
    call find_object('ferry_event_synchronize', 'the event', event%handle, mark, status)
    if (status == FERRY_SUCCESS) status = c_event_synchronize(mark)
    call finish(status, stat, errmsg)
  end subroutine

  subroutine destroy_event(event)
    type(ferry_event), intent(inout) :: event
    call c_event_destroy(retire(event%handle))
  end subroutine

end module
