! The one type for every kind of plan. Each kind gives its two fields and its C calls, and the
! arguments of a transform are checked against them here.
module ferry_mod_plan
  use, intrinsic :: iso_c_binding
  use ferry_mod_array
  use ferry_mod_batch
  use ferry_mod_field
  use ferry_mod_handle
  use ferry_mod_status
  use ferry_mod_stream, only: ferry_stream, find_stream
  implicit none
  private
  public :: ferry_destroy
  public :: destruction, operator_call, adopt, find_plan, take_handle, renew, run_arrays, run_addresses

  ! Which batches a kind of plan takes.
  integer, parameter, public :: no_batches = 0, consecutive_batches = 1, spaced_batches = 2

  ! One call's arguments, as C takes them. Whatever carries an output's address to C has no
  ! intent(in), from which a compiler could conclude that the output is unchanged.
  type, public :: work
    logical :: is_forward
    type(c_ptr) :: input, output, stream
    logical :: is_batch = .false.
    integer(c_int64_t) :: count = 1, input_distance = 0, output_distance = 0
    real(c_double) :: scale = 1
  end type

  abstract interface
    integer(c_int32_t) function launcher(handle, w)
      import
      type(c_ptr), value :: handle
      type(work) :: w
    end function

    integer(c_int32_t) function withdrawal(handle)
      import
      type(c_ptr), value :: handle
    end function

    subroutine destruction(handle) bind(c)
      import
      type(c_ptr), value :: handle
    end subroutine

    integer(c_int32_t) function operator_call(handle, args, scale, stream) bind(c)
      import
      type(c_ptr), value :: handle, args, stream
      real(c_double), value :: scale
    end function
  end interface

  type, public :: plan_state
    type(c_ptr) :: handle = c_null_ptr
    type(field) :: space, frequency
    integer :: batches = no_batches
    logical :: has_scale = .true.
    procedure(launcher), pointer, nopass :: launch => null()
    procedure(destruction), pointer, nopass :: destroy => null()
    ! For a collective plan: takes the place of `launch` after a refusal, and tells the other ranks.
    procedure(withdrawal), pointer, nopass :: withdraw => null()
    ! Only plane-wave plans have these.
    procedure(operator_call), pointer, nopass :: apply => null(), add_density => null(), &
                                                 convolve => null(), exchange => null()
  end type

  ! Only a handle to a plan_state, so that a copy of a plan is the same plan.
  type, public :: ferry_plan
    private
    type(shared_handle) :: handle
  end type

  interface ferry_destroy
    module procedure destroy_plan
  end interface

contains

  subroutine adopt(plan, state)
    type(ferry_plan), intent(out) :: plan
    type(plan_state), intent(in) :: state
    type(plan_state), pointer :: p
    allocate (p, source=state)
    plan%handle = handle_for(c_loc(p))
  end subroutine

  ! For an update: the handle of a plan that `destroy` would destroy. Any other plan is destroyed.
  type(c_ptr) function take_handle(plan, destroy) result(handle)
    type(ferry_plan), intent(inout) :: plan
    procedure(destruction) :: destroy
    type(plan_state), pointer :: p
    handle = c_null_ptr
    p => state_at(object_of(plan%handle))
    if (.not. associated(p)) return
    if (associated(p%destroy, destroy)) then
      handle = p%handle
      p%handle = c_null_ptr
    else
      call destroy_plan(plan)
    end if
  end function

  ! After an update. A copy of the plan stays the same plan, unless the update has failed.
  subroutine renew(plan, state)
    type(ferry_plan), intent(inout) :: plan
    type(plan_state), intent(in) :: state
    type(plan_state), pointer :: p
    p => state_at(object_of(plan%handle))
    if (.not. c_associated(state%handle)) then
      call destroy_plan(plan)
    else if (associated(p)) then
      p = state
    else
      call adopt(plan, state)
    end if
  end subroutine

  function state_at(address) result(p)
    type(c_ptr), value :: address
    type(plan_state), pointer :: p
    p => null()
    if (c_associated(address)) call c_f_pointer(address, p)
  end function

  ! Refuses a plan that does not exist. `name` is what the message calls it.
  integer(c_int32_t) function find_plan(caller, name, plan, p) result(status)
    character(*), intent(in) :: caller, name
    type(ferry_plan), intent(in) :: plan
    type(plan_state), pointer, intent(out) :: p
    type(c_ptr) :: address
    status = FERRY_SUCCESS
    call find_object(caller, name, plan%handle, address, status)
    p => state_at(address)
    if (status /= FERRY_SUCCESS .or. associated(p)) return
    status = refusal(caller//': '//name//' does not exist. Create it first.')
  end function

  subroutine destroy_plan(plan)
    type(ferry_plan), intent(inout) :: plan
    type(plan_state), pointer :: p
    p => state_at(retire(plan%handle))
    if (.not. associated(p)) return
    call p%destroy(p%handle)
    deallocate (p)
  end subroutine

  subroutine run_arrays(plan, is_forward, input, output, scale, stream, stat, errmsg, count, &
                        input_distance, output_distance)
    type(ferry_plan), intent(in) :: plan
    logical, intent(in) :: is_forward
    type(array) :: input, output
    real(c_double), intent(in), optional :: scale
    type(ferry_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer, intent(in), optional :: count, input_distance, output_distance
    type(plan_state), pointer :: p
    type(work) :: w
    type(operand) :: o(2)
    integer(c_int32_t) :: status
    w = work(is_forward, input%first, output%first, c_null_ptr)
    status = find_plan(trim(caller(w)), 'the plan', plan, p)
    if (status == FERRY_SUCCESS) then
      o(1) = operand_of(merge(p%space, p%frequency, is_forward), input, 'input', input_distance)
      o(2) = operand_of(merge(p%frequency, p%space, is_forward), output, 'output', output_distance)
      call check_batch(trim(caller(w)), o, merge(only_one, likely_one, p%batches == no_batches), &
                       .false., count, w%count, status)
      w%is_batch = w%count /= 1
      w%input_distance = o(1)%distance
      w%output_distance = o(2)%distance
      call run(p, w, scale, stream, status)
    end if
    call finish(status, stat, errmsg)
  end subroutine

  subroutine run_addresses(plan, is_forward, input, output, scale, stream, count, &
                           input_distance, output_distance, stat, errmsg)
    type(ferry_plan), intent(in) :: plan
    logical, intent(in) :: is_forward
    type(c_ptr), value :: input, output
    real(c_double), intent(in), optional :: scale
    type(ferry_stream), intent(in), optional :: stream
    integer, intent(in), optional :: count, input_distance, output_distance
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(plan_state), pointer :: p
    type(work) :: w
    integer(c_int32_t) :: status
    w = work(is_forward, input, output, c_null_ptr, is_batch=present(count))
    status = find_plan(trim(caller(w)), 'the plan', plan, p)
    if (status == FERRY_SUCCESS) then
      call set_packed_distances(p, w)
      if (present(count)) w%count = count
      if (present(input_distance)) w%input_distance = input_distance
      if (present(output_distance)) w%output_distance = output_distance
      call run(p, w, scale, stream, status)
    end if
    call finish(status, stat, errmsg)
  end subroutine

  subroutine set_packed_distances(p, w)
    type(plan_state), intent(in) :: p
    type(work), intent(inout) :: w
    w%input_distance = merge(p%space%elements, p%frequency%elements, w%is_forward)
    w%output_distance = merge(p%frequency%elements, p%space%elements, w%is_forward)
  end subroutine

  pure character(14) function caller(w)
    type(work), intent(in) :: w
    caller = merge('ferry_forward ', 'ferry_backward', w%is_forward)
  end function

  ! Refuses what this kind's C calls have no argument for.
  integer(c_int32_t) function check_offered(p, w) result(status)
    type(plan_state), intent(in) :: p
    type(work), intent(in) :: w
    type(work) :: packed
    status = FERRY_SUCCESS
    packed = w
    call set_packed_distances(p, packed)
    if (.not. (p%has_scale .or. (w%scale >= 1 .and. w%scale <= 1))) then
      status = refusal(trim(caller(w))//': an FFT or plane plan has no scale. Leave it out.')
    else if (p%batches == no_batches .and. w%count /= 1) then
      status = refusal(trim(caller(w))//': count is '//trim(text(w%count))// &
                       ', but this plan takes no batches. Make one call for each field.')
    else if (p%batches == consecutive_batches .and. w%count > 1 .and. &
             (w%input_distance /= packed%input_distance .or. &
              w%output_distance /= packed%output_distance)) then
      status = refusal(trim(caller(w))//': the distances are '// &
                       trim(text([w%input_distance, w%output_distance]))//'. This plan needs '// &
                       trim(text([packed%input_distance, packed%output_distance]))// &
                       ', with no gaps between planes.')
    end if
  end function

  subroutine run(p, w, scale, stream, status)
    type(plan_state), intent(in) :: p
    type(work), intent(inout) :: w
    real(c_double), intent(in), optional :: scale
    type(ferry_stream), intent(in), optional :: stream
    integer(c_int32_t), intent(inout) :: status
    if (present(scale)) w%scale = scale
    call find_stream(trim(caller(w)), stream, w%stream, status)
    if (status == FERRY_SUCCESS) status = check_offered(p, w)
    if (status == FERRY_SUCCESS) then
      status = p%launch(p%handle, w)
    else if (associated(p%withdraw)) then
      status = p%withdraw(p%handle)
    end if
  end subroutine

end module
