! ferry/mpi.h. A communicator is MPI's integer handle: with mpi_f08, pass comm%mpi_val. The plan is
! a ferry_plan, for the transforms, the operators and ferry_destroy of the module ferry.
module ferry_mpi
  use, intrinsic :: iso_c_binding
  use ferry_mod_creation
  use ferry_mod_field
  use ferry_mod_plan
  use ferry_mod_pool, only: ferry_pool_stats, blank_stats
  use ferry_mod_pw, only: FERRY_PW_COMPLEX, pw_desc, describe_pw
  use ferry_mod_status
  implicit none
  private
  public :: ferry_mpi_share, ferry_mpi_plan_create, ferry_mpi_plan_update, ferry_mpi_pool_stats_get

  type, bind(c) :: mpi_desc
    integer(c_size_t) :: struct_size
    integer(c_int64_t) :: n(3), first_plane, plane_count, count
    type(c_ptr) :: miller
    integer(c_int32_t) :: kind, flags = 0
    integer(c_int64_t) :: padded_n(2) = 0, first_row = 0, row_count = 0
  end type

  abstract interface
    integer(c_int32_t) function making(desc, comm, handle) bind(c)
      import
      type(mpi_desc), intent(in) :: desc
      integer(c_int32_t), value :: comm
      type(c_ptr), intent(inout) :: handle
    end function
  end interface

  procedure(making), bind(c, name='ferry_mpi_plan_create_f') :: c_create
  procedure(making), bind(c, name='ferry_mpi_plan_update_f') :: c_update
  procedure(destruction), bind(c, name='ferry_mpi_plan_destroy') :: c_destroy
  procedure(scaled_run), bind(c, name='ferry_mpi_forward') :: c_forward
  procedure(scaled_run), bind(c, name='ferry_mpi_backward') :: c_backward
  procedure(scaled_batch), bind(c, name='ferry_mpi_forward_many') :: c_forward_many
  procedure(scaled_batch), bind(c, name='ferry_mpi_backward_many') :: c_backward_many
  procedure(operator_call), bind(c, name='ferry_mpi_apply') :: c_apply
  procedure(operator_call), bind(c, name='ferry_mpi_add_density') :: c_add_density
  procedure(operator_call), bind(c, name='ferry_mpi_convolve') :: c_convolve
  procedure(operator_call), bind(c, name='ferry_mpi_exchange') :: c_exchange

  interface
    integer(c_int32_t) function c_share(whole, weight, comm, first_plane, plane_count, owners) &
      bind(c, name='ferry_mpi_share_f')
      import
      type(pw_desc), intent(in) :: whole
      real(c_double), value :: weight
      integer(c_int32_t), value :: comm
      integer(c_int64_t), intent(out) :: first_plane, plane_count
      integer(c_int32_t), intent(out) :: owners(*)
    end function

    integer(c_int32_t) function c_stats_get(memtype, comm, most, total) &
      bind(c, name='ferry_mpi_pool_stats_get_f')
      import
      integer(c_int32_t), value :: memtype, comm
      type(ferry_pool_stats), intent(inout) :: most, total
    end function

    integer(c_int32_t) function c_withdraw(handle, comm) bind(c, name='ferry_mpi_withdraw_f')
      import
      type(c_ptr), value :: handle
      integer(c_int32_t), value :: comm
    end function
  end interface

contains

  ! Planes count from 1, and ranks from 0.
  subroutine ferry_mpi_share(n, miller, kind, comm, first_plane, plane_count, owners, weight, &
                             stat, errmsg)
    integer, intent(in) :: n(:), miller(:, :), kind, comm
    integer, intent(out) :: first_plane, plane_count
    integer, allocatable, intent(out) :: owners(:)
    real(c_double), intent(in), optional :: weight
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(pw_desc) :: whole
    integer(c_int32_t), allocatable, target :: indices(:, :)
    integer(c_int32_t), allocatable :: ranks(:)
    integer(c_int64_t) :: first, planes
    integer(c_int32_t) :: status
    real(c_double) :: own_weight
    own_weight = 1
    if (present(weight)) own_weight = weight
    call describe_pw('ferry_mpi_share', n, miller, kind, whole, indices, status)
    allocate (ranks(whole%count))
    if (status == FERRY_SUCCESS) then
      status = c_share(whole, own_weight, int(comm, c_int32_t), first, planes, ranks)
    else
      status = c_withdraw(c_null_ptr, int(comm, c_int32_t))
    end if
    if (status == FERRY_SUCCESS) then
      first_plane = int(first) + 1
      plane_count = int(planes)
      owners = int(ranks)
    end if
    call finish(status, stat, errmsg)
  end subroutine

  ! This rank holds grid(:, :, first_plane:first_plane + plane_count - 1), and the G in `miller`.
  ! With first_row and row_count it holds only those rows, which count from 1 too.
  subroutine ferry_mpi_plan_create(plan, n, first_plane, plane_count, miller, kind, comm, stat, &
                                   errmsg, flags, padded_n, first_row, row_count)
    type(ferry_plan), intent(out) :: plan
    integer, intent(in) :: n(:), first_plane, plane_count, miller(:, :), kind, comm
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer, intent(in), optional :: flags, padded_n(:), first_row, row_count
    call make('ferry_mpi_plan_create', c_create, plan, n, first_plane, plane_count, miller, kind, &
              comm, stat, errmsg, flags, padded_n, first_row, row_count)
  end subroutine

  subroutine ferry_mpi_plan_update(plan, n, first_plane, plane_count, miller, kind, comm, stat, &
                                   errmsg, flags, padded_n, first_row, row_count)
    type(ferry_plan), intent(inout) :: plan
    integer, intent(in) :: n(:), first_plane, plane_count, miller(:, :), kind, comm
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer, intent(in), optional :: flags, padded_n(:), first_row, row_count
    call make('ferry_mpi_plan_update', c_update, plan, n, first_plane, plane_count, miller, kind, &
              comm, stat, errmsg, flags, padded_n, first_row, row_count)
  end subroutine

  subroutine make(caller, c_make, plan, n, first_plane, plane_count, miller, kind, comm, stat, &
                  errmsg, flags, padded_n, first_row, row_count)
    character(*), intent(in) :: caller
    procedure(making) :: c_make
    type(ferry_plan), intent(inout) :: plan
    integer, intent(in) :: n(:), first_plane, plane_count, miller(:, :), kind, comm
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer, intent(in), optional :: flags, padded_n(:), first_row, row_count
    type(pw_desc) :: list
    type(mpi_desc) :: desc
    integer(c_int32_t), allocatable, target :: indices(:, :)
    integer(c_int32_t) :: status
    type(plan_state) :: p
    character(:), allocatable :: message
    call describe_pw(caller, n, miller, kind, list, indices, status)
    call copy_padding(caller, padded_n, list%padded_n, status)
    if (status == FERRY_SUCCESS .and. (present(first_row) .neqv. present(row_count))) then
      status = refusal(caller//': only one of first_row and row_count is given. Give both.')
    end if
    if (status == FERRY_SUCCESS) then
      desc = mpi_desc(c_sizeof(desc), list%n, first_plane - 1_c_int64_t, plane_count, list%count, &
                      list%miller, list%kind, c_flags(flags), list%padded_n)
      if (present(first_row)) desc%first_row = first_row - 1_c_int64_t
      if (present(row_count)) desc%row_count = row_count
      p%handle = take_handle(plan, c_destroy)
      status = c_make(desc, int(comm, c_int32_t), p%handle)
      if (status /= FERRY_SUCCESS) then
        call ferry_last_error(message)
        if (index(message, 'G vector') > 0) status = note_origin(status)
      end if
    else
      status = c_withdraw(c_null_ptr, int(comm, c_int32_t))
    end if
    if (status == FERRY_SUCCESS) then
      p%space = grid_field('planes', kind /= FERRY_PW_COMPLEX, &
                           [desc%n(1), merge(desc%row_count, desc%n(2), desc%row_count /= 0), &
                            desc%plane_count], desc%padded_n)
      p%frequency = list_field('coefficients', desc%count)
      p%batches = spaced_batches
      p%launch => launch
      p%withdraw => withdraw
      p%apply => c_apply
      p%add_density => c_add_density
      p%convolve => c_convolve
      p%exchange => c_exchange
      p%destroy => c_destroy
      call set_precision(p, flags)
    end if
    call renew(plan, p)
    call finish(status, stat, errmsg)
  end subroutine

  subroutine ferry_mpi_pool_stats_get(memtype, comm, most, total, stat, errmsg)
    integer, intent(in) :: memtype, comm
    type(ferry_pool_stats), intent(out), optional :: most, total
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(ferry_pool_stats) :: maxima, sums
    maxima = blank_stats()
    sums = blank_stats()
    call finish(c_stats_get(int(memtype, c_int32_t), int(comm, c_int32_t), maxima, sums), &
                stat, errmsg)
    if (present(most)) most = maxima
    if (present(total)) total = sums
  end subroutine

  integer(c_int32_t) function launch(handle, w)
    type(c_ptr), value :: handle
    type(work) :: w
    launch = launch_scaled(handle, w, c_forward, c_backward, c_forward_many, c_backward_many)
  end function

  integer(c_int32_t) function withdraw(handle)
    type(c_ptr), value :: handle
    withdraw = c_withdraw(handle, 0_c_int32_t)
  end function

end module
