! ferry/operators.h, for serial and distributed plans. The arrays come as views, from specifics.inc.
module ferry_mod_operators
  use, intrinsic :: iso_c_binding
  use ferry_mod_array
  use ferry_mod_batch
  use ferry_mod_field, only: field
  use ferry_mod_operands
  use ferry_mod_plan
  use ferry_mod_status
  use ferry_mod_stream, only: ferry_stream, find_stream
  implicit none
  private
  public :: run_apply, run_density, run_convolve
  public :: find_operators, find_other_list, copy_weights, launch

  integer, parameter, public :: FERRY_FACTOR_REAL = 0
  integer, parameter, public :: FERRY_FACTOR_COMPLEX = 1
  integer, parameter, public :: FERRY_FACTOR_SPINOR = 2

  type, bind(c) :: apply_args
    integer(c_size_t) :: struct_size
    integer(c_int64_t) :: count
    type(c_ptr) :: input
    integer(c_int64_t) :: input_distance
    type(c_ptr) :: output
    integer(c_int64_t) :: output_distance
    type(c_ptr) :: potential, diagonal = c_null_ptr, output_plan = c_null_ptr
    real(c_double) :: keep
    integer(c_int32_t) :: potential_kind, flags = 0
    integer(c_int64_t) :: potential_distance = 0
  end type

  type, bind(c) :: density_args
    integer(c_size_t) :: struct_size
    integer(c_int64_t) :: count
    type(c_ptr) :: input
    integer(c_int64_t) :: input_distance
    type(c_ptr) :: weights = c_null_ptr, density
    integer(c_int32_t) :: density_kind, flags = 0
    integer(c_int64_t) :: density_distance = 0
  end type

  type, bind(c) :: convolve_args
    integer(c_size_t) :: struct_size
    integer(c_int64_t) :: count
    type(c_ptr) :: input
    integer(c_int64_t) :: input_distance
    type(c_ptr) :: output
    integer(c_int64_t) :: output_distance
    type(c_ptr) :: kernel, partner = c_null_ptr
    real(c_double) :: keep
    integer(c_int32_t) :: kernel_kind, flags = 0
  end type

contains

  subroutine run_apply(plan, input, output, potential, scale, diagonal, keep, output_plan, &
                       potential_kind, count, input_distance, output_distance, stream, stat, &
                       errmsg)
    type(ferry_plan), intent(in) :: plan
    real(c_double), intent(in), optional :: scale, keep
    type(ferry_plan), intent(in), optional :: output_plan
    integer, intent(in), optional :: potential_kind, count, input_distance, output_distance
    type(ferry_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(array) :: input, output, potential
    type(array), optional :: diagonal
    character(*), parameter :: caller = 'ferry_apply'
    type(plan_state), pointer :: p
    type(field) :: list
    type(apply_args), target :: args
    type(operand) :: o(2)
    integer(c_int32_t) :: status
    logical :: is_spinor
    status = find_operators(caller, 'the plan', plan, p)
    if (status == FERRY_SUCCESS) then
      list = p%frequency
      if (present(output_plan)) then
        call find_other_list(caller, 'output_plan', output_plan, p, list, args%output_plan, status)
      end if
      args%potential_kind = kind_of(potential, potential_kind)
      is_spinor = args%potential_kind == FERRY_FACTOR_SPINOR
      o(1) = operand_of(named(p%frequency, 'input'), input, 'input', input_distance)
      o(2) = operand_of(named(list, 'output'), output, 'output', output_distance)
      call check_batch(caller, o, maybe_one, is_spinor, count, args%count, status)
      call check_shared(caller, named(p%space, 'potential', &
                                      args%potential_kind /= FERRY_FACTOR_COMPLEX), &
                        potential, is_spinor, status, args%potential_distance)
      if (.not. present(potential_kind)) then
        call check_one_real(caller, named(p%space, 'potential'), potential, 'potential_kind', status)
      end if
      if (present(diagonal)) then
        call check_shared(caller, named(p%frequency, 'diagonal', .true.), diagonal, .false., status)
        args%diagonal = diagonal%first
      end if
      args%struct_size = c_sizeof(args)
      args%input = input%first
      args%input_distance = o(1)%distance
      args%output = output%first
      args%output_distance = o(2)%distance
      args%potential = potential%first
      args%keep = value_or(keep, 0)
      call launch(caller, p, p%apply, c_loc(args), scale, stream, status)
    end if
    call finish(status, stat, errmsg)
  end subroutine

  subroutine run_density(plan, input, density, scale, weights, density_kind, count, &
                         input_distance, stream, stat, errmsg)
    type(ferry_plan), intent(in) :: plan
    real(c_double), intent(in), optional :: scale, weights(:)
    integer, intent(in), optional :: density_kind, count, input_distance
    type(ferry_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(array) :: input, density
    character(*), parameter :: caller = 'ferry_add_density'
    type(plan_state), pointer :: p
    type(density_args), target :: args
    type(operand) :: o(1)
    real(c_double), allocatable, target :: copy(:)
    integer(c_int32_t) :: status
    logical :: is_spinor
    status = find_operators(caller, 'the plan', plan, p)
    if (status == FERRY_SUCCESS) then
      args%density_kind = kind_of(density, density_kind)
      is_spinor = args%density_kind == FERRY_FACTOR_SPINOR
      o(1) = operand_of(named(p%frequency, 'input'), input, 'input', input_distance)
      call check_batch(caller, o, maybe_one, is_spinor, count, args%count, status)
      call check_shared(caller, named(p%space, 'density', .true.), density, is_spinor, status, &
                        args%density_distance)
      if (.not. present(density_kind)) then
        call check_one_real(caller, named(p%space, 'density'), density, 'density_kind', status)
      end if
      call copy_weights(caller, 'weights', weights, args%count/merge(2, 1, is_spinor), copy, &
                        args%weights, status)
      args%struct_size = c_sizeof(args)
      args%input = input%first
      args%input_distance = o(1)%distance
      args%density = density%first
      call launch(caller, p, p%add_density, c_loc(args), scale, stream, status)
    end if
    call finish(status, stat, errmsg)
  end subroutine

  subroutine run_convolve(plan, input, output, kernel, scale, partner, keep, kernel_kind, count, &
                          input_distance, output_distance, stream, stat, errmsg)
    type(ferry_plan), intent(in) :: plan
    real(c_double), intent(in), optional :: scale, keep
    integer, intent(in), optional :: kernel_kind, count, input_distance, output_distance
    type(ferry_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(array) :: input, output, kernel
    type(array), optional :: partner
    character(*), parameter :: caller = 'ferry_convolve'
    type(plan_state), pointer :: p
    type(convolve_args), target :: args
    type(operand) :: o(2)
    integer(c_int32_t) :: status
    status = find_operators(caller, 'the plan', plan, p)
    if (status == FERRY_SUCCESS) then
      args%kernel_kind = kind_of(kernel, kernel_kind)
      o(1) = operand_of(named(p%space, 'input'), input, 'input', input_distance)
      o(2) = operand_of(named(p%space, 'output'), output, 'output', output_distance)
      call check_batch(caller, o, maybe_one, .false., count, args%count, status)
      call check_shared(caller, named(p%frequency, 'kernel', &
                                      args%kernel_kind /= FERRY_FACTOR_COMPLEX), &
                        kernel, .false., status)
      if (.not. present(kernel_kind)) then
        call check_one_real(caller, named(p%frequency, 'kernel'), kernel, 'kernel_kind', status)
      end if
      if (present(partner)) then
        call check_shared(caller, named(p%space, 'partner'), partner, .false., status)
        args%partner = partner%first
      end if
      args%struct_size = c_sizeof(args)
      args%input = input%first
      args%input_distance = o(1)%distance
      args%output = output%first
      args%output_distance = o(2)%distance
      args%kernel = kernel%first
      args%keep = value_or(keep, 0)
      call launch(caller, p, p%convolve, c_loc(args), scale, stream, status)
    end if
    call finish(status, stat, errmsg)
  end subroutine

  integer(c_int32_t) function find_operators(caller, name, plan, p) result(status)
    character(*), intent(in) :: caller, name
    type(ferry_plan), intent(in) :: plan
    type(plan_state), pointer, intent(out) :: p
    status = find_plan(caller, name, plan, p)
    if (status /= FERRY_SUCCESS) return
    if (.not. associated(p%apply)) then
      status = refusal(caller//': '//name//' has no operators. Create it with '// &
                       'ferry_pw_plan_create or ferry_mpi_plan_create.')
    end if
  end function

  ! Gives the list and the C handle of a second plan in a call on `p`. Like the next, this keeps an
  ! earlier refusal in `status`.
  subroutine find_other_list(caller, name, plan, p, list, handle, status)
    character(*), intent(in) :: caller, name
    type(ferry_plan), intent(in) :: plan
    type(plan_state), intent(in) :: p
    type(field), intent(inout) :: list
    type(c_ptr), intent(inout) :: handle
    integer(c_int32_t), intent(inout) :: status
    type(plan_state), pointer :: other
    if (status /= FERRY_SUCCESS) return
    status = find_operators(caller, name, plan, other)
    if (status /= FERRY_SUCCESS) return
    if (associated(other%withdraw) .eqv. associated(p%withdraw)) then
      list = other%frequency
      handle = other%handle
    else
      status = refusal(caller//': only one of the plan and '//name//' is distributed. '// &
                       'Create both with the same call.')
    end if
  end subroutine

  ! Points `address` at a contiguous copy of the weights, if there are any.
  subroutine copy_weights(caller, name, weights, bands, copy, address, status)
    character(*), intent(in) :: caller, name
    real(c_double), intent(in), optional :: weights(:)
    integer(c_int64_t), intent(in) :: bands
    real(c_double), allocatable, target, intent(out) :: copy(:)
    type(c_ptr), intent(inout) :: address
    integer(c_int32_t), intent(inout) :: status
    if (.not. present(weights) .or. status /= FERRY_SUCCESS .or. bands <= 0) return
    copy = weights
    if (size(copy) >= bands) then
      address = c_loc(copy)
    else
      status = refusal(caller//': '//name//' has '//trim(text(size(copy, kind=c_int64_t)))// &
                       ' values. Give one for each of the '//trim(text(bands))//' bands.')
    end if
  end subroutine

  ! Unless the caller says otherwise, a factor is real or complex as its array is.
  pure integer(c_int32_t) function kind_of(factor, given)
    type(array), intent(in) :: factor
    integer, intent(in), optional :: given
    kind_of = merge(FERRY_FACTOR_REAL, FERRY_FACTOR_COMPLEX, factor%is_real)
    if (present(given)) kind_of = int(given, c_int32_t)
  end function

  subroutine launch(caller, p, c_call, args, scale, stream, status)
    character(*), intent(in) :: caller
    type(plan_state), intent(in) :: p
    procedure(operator_call) :: c_call
    type(c_ptr), value :: args
    real(c_double), intent(in), optional :: scale
    type(ferry_stream), intent(in), optional :: stream
    integer(c_int32_t), intent(inout) :: status
    type(c_ptr) :: queue
    call find_stream(caller, stream, queue, status)
    if (status == FERRY_SUCCESS) then
      status = c_call(p%handle, args, value_or(scale, 1), queue)
    else if (associated(p%withdraw)) then
      status = p%withdraw(p%handle)
    end if
  end subroutine

end module
