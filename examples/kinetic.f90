! The kinetic energies of a harmonic oscillator's three lowest states along x, as one batch of
! bands, and then their total energies. The exact values are 3/4, 5/4 and 7/4 hartree, and twice
! those.
program kinetic
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use ferry
  implicit none
  integer, parameter :: n = 40, nbnd = 3, npwx = 16000
  real(dp), parameter :: side = 16, unit_g = 2*acos(-1.0_dp)/side
  real(dp), allocatable :: psi(:, :, :, :), v(:, :, :), g2(:)
  complex(dp), allocatable :: evc(:, :), hpsi(:, :)
  integer, allocatable :: miller(:, :)
  type(ferry_plan) :: plan
  real(dp) :: r(3), norm
  integer :: npw, band, h, k, l, x, y, z

  ! One of each pair G, -G in a sphere, with G = 0 first.
  allocate (miller(3, npwx), psi(n, n, n, nbnd), v(n, n, n), evc(npwx, nbnd), hpsi(npwx, nbnd))
  npw = 0
  do l = 0, n/2 - 1
    do k = merge(0, 1 - n/2, l == 0), n/2 - 1
      do h = merge(0, 1 - n/2, l == 0 .and. k == 0), n/2 - 1
        if (h**2 + k**2 + l**2 > (n/2 - 1)**2) cycle
        npw = npw + 1
        miller(:, npw) = [h, k, l]
      end do
    end do
  end do

  do concurrent(x=1:n, y=1:n, z=1:n)
    r = ([x, y, z] - 1 - n/2)*side/n
    psi(x, y, z, :) = [1.0_dp, r(1), 2*r(1)**2 - 1]*exp(-sum(r**2)/2)
    v(x, y, z) = sum(r**2)/2
  end do
  g2 = unit_g**2*sum(miller(:, :npw)**2, dim=1)

  ! With no `stat`, a failure prints its message and stops.
  call ferry_pw_plan_create(plan, [n, n, n], miller(:, :npw), FERRY_PW_REAL_HALF)
  call ferry_forward(plan, psi, evc, scale=1.0_dp/n**3)
  call ferry_apply(plan, evc, hpsi, v, scale=1.0_dp/n**3, diagonal=g2/2)
  call ferry_destroy(plan)

  do band = 1, nbnd
    norm = 2*sum(abs(evc(:npw, band))**2) - abs(evc(1, band))**2
    print '(a, i0, a, f12.10, a)', 'Kinetic energy of band ', band, ': ', &
      sum(g2*abs(evc(:npw, band))**2)/norm, ' Ha'
    print '(a, i0, a, f12.10, a)', 'Total energy of state ', band, ': ', &
      (2*real(dot_product(evc(:npw, band), hpsi(:npw, band))) - real(evc(1, band)*hpsi(1, band))) &
      /norm, ' Ha'
  end do
  deallocate (miller, psi, v, evc, hpsi, g2)
end program
