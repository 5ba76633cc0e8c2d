! vpsi.f90, with the grid and the G list shared among MPI ranks.
program vpsi_mpi
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use mpi
  use ferry
  use ferry_mpi
  implicit none
  integer, parameter :: n = 16, npwx = 200
  real(dp), parameter :: pi = acos(-1.0_dp)
  integer :: whole(3, npwx), npw, h, k, l, x, z, g, first, planes, rank, threading, error
  integer, allocatable :: owners(:), miller(:, :)
  complex(dp), allocatable :: psi(:), v_psi(:)
  real(dp), allocatable :: v(:, :, :)
  type(ferry_plan) :: plan
  character(:), allocatable :: backend

  call MPI_Init_thread(MPI_THREAD_FUNNELED, threading, error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  npw = 0
  do l = -3, 3
    do k = -3, 3
      do h = -3, 3
        if (h**2 + k**2 + l**2 > 9) cycle
        npw = npw + 1
        whole(:, npw) = [h, k, l]
      end do
    end do
  end do

  ! 1. ferry proposes this rank's planes, and an owner for each G.
  call ferry_mpi_share([n, n, n], whole(:, :npw), FERRY_PW_COMPLEX, MPI_COMM_WORLD, &
                       first, planes, owners)

  ! 2. Each rank fills only its own share.
  npw = count(owners == rank)
  allocate (miller(3, npw), psi(npw), v_psi(npw), v(0:n - 1, 0:n - 1, first - 1:first + planes - 2))
  miller(:, :) = whole(:, pack([(g, g=1, size(owners))], owners == rank))
  psi(:) = [(merge(1, 0, all(miller(:, g) == [0, 1, 0])), g=1, npw)]
  do concurrent(x=0:n - 1, z=first - 1:first + planes - 2)
    v(x, :, z) = 2*cos(2*pi*(x + 2*z)/n)
  end do

  ! 3. All ranks make the plan together, and apply the potential together.
  call ferry_mpi_plan_create(plan, [n, n, n], first, planes, miller, FERRY_PW_COMPLEX, &
                             MPI_COMM_WORLD)
  call ferry_apply(plan, psi, v_psi, v, scale=1.0_dp/n**3)
  call ferry_destroy(plan)

  call ferry_backend_name(backend)
  print '(i0, 2a)', npw, ' plane waves on ', backend
  do g = 1, npw
    if (abs(v_psi(g)) > 1e-12_dp) print '(a, 3(1x, i0), a, f9.6)', 'G =', miller(:, g), ':', v_psi(g)%re
  end do
  call MPI_Finalize(error)
end program
