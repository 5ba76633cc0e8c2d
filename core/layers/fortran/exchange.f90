! ferry_pw_exchange, for serial and distributed plans. The arrays come as views, from specifics.inc.
module ferry_mod_exchange
  use, intrinsic :: iso_c_binding
  use ferry_mod_array
  use ferry_mod_batch
  use ferry_mod_field, only: field
  use ferry_mod_operands
  use ferry_mod_operators, only: find_operators, find_other_list, copy_weights, launch
  use ferry_mod_plan
  use ferry_mod_status
  use ferry_mod_stream, only: ferry_stream
  implicit none
  private
  public :: run_exchange

  type, bind(c) :: exchange_args
    integer(c_size_t) :: struct_size
    integer(c_int64_t) :: count
    type(c_ptr) :: input
    integer(c_int64_t) :: input_distance
    type(c_ptr) :: output
    integer(c_int64_t) :: output_distance
    type(c_ptr) :: band_plan = c_null_ptr
    integer(c_int64_t) :: orbital_count = 0
    type(c_ptr) :: orbitals = c_null_ptr
    integer(c_int64_t) :: orbital_distance = 0
    type(c_ptr) :: orbital_plan = c_null_ptr, weights = c_null_ptr, kernel
    real(c_double) :: keep
    integer(c_int32_t) :: components = 1, with_itself = 0, flags = 0, unused = 0
    type(c_ptr) :: orbital_output = c_null_ptr
    integer(c_int64_t) :: orbital_output_distance = 0
    type(c_ptr) :: band_weights = c_null_ptr
  end type

contains

  subroutine run_exchange(plan, input, output, kernel, orbitals, weights, scale, keep, band_plan, &
                          orbital_plan, components, with_itself, orbital_output, band_weights, &
                          count, input_distance, output_distance, orbital_count, orbital_distance, &
                          orbital_output_distance, stream, stat, errmsg)
    include 'exchange_options.inc'
    type(array) :: input, output, kernel
    type(array), optional :: orbitals, orbital_output
    character(*), parameter :: caller = 'ferry_exchange'
    type(plan_state), pointer :: p
    type(exchange_args), target :: args
    real(c_double), allocatable, target :: weight_copy(:), band_weight_copy(:)
    integer(c_int32_t) :: status
    integer(c_int64_t) :: fields_per_band
    logical :: is_spinor
    status = find_operators(caller, 'the plan', plan, p)
    if (status == FERRY_SUCCESS) then
      if (present(components)) args%components = int(components, c_int32_t)
      if (present(with_itself)) args%with_itself = merge(1, 0, with_itself)
      is_spinor = args%components == 2
      fields_per_band = merge(2, 1, is_spinor)
      call check_choice()
      call take_bands()
      if (present(orbitals)) call take_orbitals()
      call check_shared(caller, named(p%frequency, 'kernel', .true.), kernel, .false., status)
      call copy_weights(caller, 'weights', weights, merge(args%orbital_count, args%count, &
                        present(orbitals))/fields_per_band, weight_copy, args%weights, status)
      call copy_weights(caller, 'band_weights', band_weights, args%count/fields_per_band, &
                        band_weight_copy, args%band_weights, status)
      args%struct_size = c_sizeof(args)
      args%kernel = kernel%first
      args%keep = value_or(keep, 0)
      call launch(caller, p, p%exchange, c_loc(args), scale, stream, status)
    end if
    call finish(status, stat, errmsg)

  contains

    ! An array that is not allocated counts as absent, so absence alone must not mean with_itself.
    subroutine check_choice()
      if (present(orbitals) .eqv. args%with_itself /= 0) then
        status = refusal(caller//': give either orbitals or with_itself=.true., and not both.')
      else if (present(orbitals)) then
        return
      else if (present(orbital_plan) .or. present(orbital_output) .or. present(orbital_count) .or. &
               present(orbital_distance)) then
        status = refusal(caller//': with_itself takes no argument about the orbitals. Leave it out.')
      end if
    end subroutine

    ! One field of a set: coefficients on the list of `other`, or without it a grid.
    type(field) function field_of(name, other, handle)
      character(*), intent(in) :: name
      type(ferry_plan), intent(in), optional :: other
      type(c_ptr), intent(inout) :: handle
      field_of = p%space
      if (present(other)) call find_other_list(caller, name, other, p, field_of, handle, status)
    end function

    subroutine take_bands()
      type(field) :: f
      type(operand) :: o(2)
      f = field_of('band_plan', band_plan, args%band_plan)
      o(1) = operand_of(named(f, 'input'), input, 'input', input_distance)
      o(2) = operand_of(named(f, 'output'), output, 'output', output_distance)
      call check_batch(caller, o, maybe_one, is_spinor, count, args%count, status)
      args%input = input%first
      args%input_distance = o(1)%distance
      args%output = output%first
      args%output_distance = o(2)%distance
    end subroutine

    subroutine take_orbitals()
      type(field) :: f
      type(operand) :: o(2)
      f = field_of('orbital_plan', orbital_plan, args%orbital_plan)
      o(1) = operand_of(named(f, 'orbitals'), orbitals, 'orbital', orbital_distance)
      if (present(orbital_output)) then
        o(2) = operand_of(named(f, 'orbital_output'), orbital_output, 'orbital_output', &
                          orbital_output_distance)
      end if
      call check_batch(caller, o(:merge(2, 1, present(orbital_output))), maybe_one, is_spinor, &
                       orbital_count, args%orbital_count, status, 'orbital_count')
      args%orbitals = orbitals%first
      args%orbital_distance = o(1)%distance
      if (.not. present(orbital_output)) return
      args%orbital_output = orbital_output%first
      args%orbital_output_distance = o(2)%distance
    end subroutine

  end subroutine

end module
