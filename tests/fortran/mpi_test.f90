! Runs on three ranks.
program mpi_test
  use, intrinsic :: iso_c_binding
  use checks
  use ferry
  use ferry_mpi
  use offload_api
  implicit none
  interface
    subroutine start_mpi(comm, rank) bind(c)
      import
      integer(c_int), intent(out) :: comm, rank
    end subroutine

    subroutine stop_mpi() bind(c)
    end subroutine
  end interface
  integer, parameter :: n(3) = [5, 6, 8]
  integer :: comm, rank, first, planes, whole(3, 17), g
  integer, allocatable :: owners(:), mine(:)
  type(ferry_plan) :: plan

  call start_mpi(comm, rank)
  whole = half_sphere()
  call ferry_mpi_share(n, whole, FERRY_PW_REAL_HALF, comm, first, planes, owners, &
                       weight=merge(2.0_dp, 1.0_dp, rank == 0))
  call check(first == merge(1, 3 + 2*rank, rank == 0) .and. planes == merge(4, 2, rank == 0), &
             'the share of planes')
  mine = pack([(g, g=1, 17)], owners == rank)
  call ferry_mpi_plan_create(plan, n, first, planes, whole(:, mine), FERRY_PW_REAL_HALF, comm)
  call test_transforms()
  call test_operators()
  call test_exchange()
  call test_rows()
  call test_refusals()
  call test_statistics()
  call stop_mpi()
  call ferry_destroy(plan)
  call conclude()

contains

  subroutine test_transforms()
    real(dp) :: grids(5, 6, 8, 2), slabs(5, 6, planes, 2)
    complex(dp) :: lists(20, 2), expected(17, 2), back(5, 6, 8)
    integer :: field
    grids = reshape(real(noise(size(grids))), shape(grids))
    slabs = grids(:, :, first:first + planes - 1, :)
    lists = untouched
    call ferry_forward(plan, slabs, lists)
    do field = 1, 2
      expected(:, field) = picked([complex(dp) :: grids(:, :, :, field)], n, whole)
      call check_close(lists(:size(mine), field), expected(mine, field), 'a forward batch')
    end do
    call check_same(lists(size(mine) + 1:, 1), untouched, 'the gap between fields')
    call ferry_backward(plan, expected(mine, 2), slabs(:, :, :, 1), scale=0.5_dp)
    back = reshape(0.5_dp*placed(expected(:, 2), n, whole, .true.), n)
    call check_close([complex(dp) :: slabs(:, :, :, 1)], &
                     [complex(dp) :: real(back(:, :, first:first + planes - 1))], 'backward')
  end subroutine

  ! In single precision, on padded planes. Rank 2 runs on the host, and rank 0 has no padding.
  subroutine test_operators()
    type(ferry_plan) :: p, padded, serial
    real(c_float) :: v(5 + rank, 6 + rank, planes), rho(5 + rank, 6 + rank, planes), k(17)
    complex(c_float_complex) :: lists(20, 1)
    complex(dp) :: c(17), list(17), psi(5, 6, 8), expected(5, 6, 8)
    real(dp) :: grid(5, 6, 8), wide(6, 7, planes)
    integer :: last
    last = first + planes - 1
    call ferry_mpi_plan_create(p, n, first, planes, whole(:, mine), FERRY_PW_REAL_HALF, comm, &
                               flags=FERRY_SINGLE + merge(FERRY_ON_HOST, 0, rank == 2), &
                               padded_n=n(:2) + rank)
    c = noise(17)
    grid = reshape(real(noise(size(grid))), n)
    psi = real(reshape(placed(c, n, whole, .true.), n))
    v = 0
    v(:5, :6, :) = real(grid(:, :, first:last), c_float)
    lists(:size(mine), 1) = cmplx(c(mine), kind=c_float)
    rho = 0
    call ferry_add_density(p, lists, rho, weights=[2.0_dp])
    call check_close([complex(dp) :: rho(:5, :6, :)], [2*psi(:, :, first:last)**2], 'a density', &
                     2e-6_dp)
    call ferry_apply(p, lists, lists, v, output_plan=p)
    list = picked([grid*psi], n, whole)
    call check_close([complex(dp) :: lists(:size(mine), 1)], list(mine), 'V psi', 2e-6_dp)
    k = real(rank + 1, c_float)
    call ferry_convolve(p, v, rho, k)
    list = picked([complex(dp) :: grid], n, whole)
    expected = reshape(placed((owners + 1)*list, n, whole, .true.), n)
    call check_close([complex(dp) :: rho(:5, :6, :)], [expected(:, :, first:last)], &
                     'a convolution', &
                     2e-6_dp)

    call ferry_pw_plan_create(serial, n, whole, FERRY_PW_REAL_HALF, flags=FERRY_SINGLE)
    if (rank == 1) call ferry_apply(p, lists, lists, v, output_plan=serial, stat=stat, &
        errmsg=errmsg)
    if (rank /= 1) call ferry_apply(p, lists, lists, v, stat=stat, errmsg=errmsg)
    call check_refused('rank 1: ferry_apply: only one of the plan and output_plan is distributed')
    call ferry_destroy(serial)
    call ferry_destroy(p)

    call ferry_mpi_plan_create(padded, n, first, planes, whole(:, mine), FERRY_PW_REAL_HALF, comm, &
                               padded_n=[6, 7])
    call ferry_backward(padded, c(mine), wide)
    call check_close([complex(dp) :: wide(:5, :6, :)], [psi(:, :, first:last)], 'padded planes')
    call ferry_destroy(padded)
  end subroutine

  ! Two bands as coefficients, with themselves, and then with their grids as the orbitals.
  subroutine test_exchange()
    real(dp), parameter :: w(2) = [2.0_dp, -0.5_dp]
    complex(dp) :: c(17, 2), expected(17, 2), evc(20, 2), hpsi(20, 2)
    real(dp) :: psi(240, 2), grids(5, 6, 8, 2), phi(5, 6, planes, 2), k(17), potential(240)
    integer :: i, j
    c = reshape(noise(34), shape(c))
    k = 1/(1.0_dp + sum(whole**2, 1))
    do i = 1, 2
      psi(:, i) = real(placed(c(:, i), n, whole, .true.))
    end do
    expected = 0
    do i = 1, 2
      do j = 1, 2
        potential = real(placed(k*picked([complex(dp) :: psi(:, j)*psi(:, i)], n, whole), n, &
                                whole, .true.))
        expected(:, i) = expected(:, i) + w(j)*picked([complex(dp) :: psi(:, j)*potential], n, whole)
      end do
    end do
    evc(:size(mine), :) = c(mine, :)
    call ferry_exchange(plan, evc, hpsi, k(mine), weights=w, band_plan=plan, with_itself=.true.)
    call check_close([hpsi(:size(mine), :)], [expected(mine, :)], 'exchange with itself')
    grids = reshape(psi, shape(grids))
    phi = grids(:, :, first:first + planes - 1, :)
    call ferry_exchange(plan, evc, hpsi, k(mine), phi, w, 0.5_dp, keep=1.0_dp, band_plan=plan)
    call check_close([hpsi(:size(mine), :)], [1.5_dp*expected(mine, :)], 'exchange of two sets')
  end subroutine

  ! Each rank holds two rows of every plane. Messages count planes and rows from 1, as the calls do.
  subroutine test_rows()
    type(ferry_plan) :: p
    complex(dp) :: c(17), psi(5, 6, 8)
    real(dp) :: rows(5, 2, 8)
    integer :: turn
    c = noise(17)
    psi = real(reshape(placed(c, n, whole, .true.), n))
    do turn = 1, 3
      if (turn == 3 .and. rank == 1) mine = mine(size(mine):1:-1)
      call ferry_mpi_plan_update(p, n, 1, 8, whole(:, mine), FERRY_PW_REAL_HALF, comm, &
                                 first_row=2*rank + 1, row_count=2)
      call ferry_backward(p, c(mine), rows)
      call check_close([complex(dp) :: rows], [psi(:, 2*rank + 1:2*rank + 2, :)], 'rows')
    end do
    call ferry_mpi_plan_update(p, n, 1, 8, whole(:, mine), FERRY_PW_REAL_HALF, comm, stat, errmsg, &
                               first_row=2*rank + 1, row_count=merge(3, 2, rank == 0))
    call check_refused('row 3 of plane 1')
    call ferry_backward(p, c(mine), rows, stat=stat, errmsg=errmsg)
    call check_refused('the plan does not exist')
  end subroutine

  ! What the module refuses on one rank reaches the others.
  subroutine test_refusals()
    real(dp) :: slab(5, merge(7, 6, rank == 1), planes)
    complex(dp) :: list(size(mine))
    type(ferry_plan) :: other
    integer :: ignored(2)
    integer, allocatable :: none(:)
    slab = 0
    call ferry_forward(plan, slab, list, stat=stat, errmsg=errmsg)
    call check_refused('rank 1: ferry_forward: planes has the shape (5, 7, 2)')
    call ferry_mpi_plan_create(other, n(:merge(2, 3, rank == 2)), first, planes, whole(:, mine), &
                               FERRY_PW_REAL_HALF, comm, stat, errmsg)
    call check_refused('rank 2: ferry_mpi_plan_create: n has 2 values')
    call ferry_mpi_share(n, whole(:merge(2, 3, rank == 0), :), FERRY_PW_REAL_HALF, comm, &
                         ignored(1), ignored(2), none, stat=stat, errmsg=errmsg)
    call check_refused('rank 0: ferry_mpi_share: miller has the shape (2, 17)')
  end subroutine

  subroutine test_statistics()
    type(ferry_pool_stats) :: most, total
    type(c_ptr) :: block
    character(80) :: lines(3)
    real(dp) :: used
    integer :: allocations
    call check(offload_malloc_pinned_mem(block, (rank + 1)*2**20) == 0, 'a pinned block')
    call ferry_mpi_pool_stats_get(FERRY_MEMORY_PINNED, comm, most, total)
    call check(most%in_use == 3*2**20 .and. total%in_use == 6*2**20, 'the reduced statistics')
    open (10, status='scratch')
    call offload_mempool_stats_print(comm, 10)
    rewind (10)
    read (10, '(a)') lines
    close (10)
    read (lines(3) (6:), *) allocations, used
    call check(index(lines(1), 'maxima over ranks') > 0 .and. nint(used) == 3, 'CP2K''s table')
    call check(offload_free_pinned_mem(block) == 0, 'freeing it')
  end subroutine

end program
