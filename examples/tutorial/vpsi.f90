! Applies the potential V = 2 cos(x + 2z) to the wave function exp(iy), in a cube of side 2 pi.
program vpsi
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use ferry
  implicit none
  integer, parameter :: n = 16, npwx = 200
  real(dp), parameter :: pi = acos(-1.0_dp)
  integer :: miller(3, npwx), npw, h, k, l, x, z, g
  complex(dp) :: psi(npwx), v_psi(npwx)
  real(dp) :: v(n, n, n)
  type(ferry_plan) :: plan
  character(:), allocatable :: backend

  ! The G list is a sphere of radius 3, and psi has one coefficient for each G.
  npw = 0
  do l = -3, 3
    do k = -3, 3
      do h = -3, 3
        if (h**2 + k**2 + l**2 > 9) cycle
        npw = npw + 1
        miller(:, npw) = [h, k, l]
        psi(npw) = merge(1, 0, all([h, k, l] == [0, 1, 0]))
      end do
    end do
  end do

  do concurrent(x=0:n - 1, z=0:n - 1)
    v(x + 1, :, z + 1) = 2*cos(2*pi*(x + 2*z)/n)
  end do

  call ferry_pw_plan_create(plan, [n, n, n], miller(:, :npw), FERRY_PW_COMPLEX)
  call ferry_apply(plan, psi, v_psi, v, scale=1.0_dp/n**3)
  call ferry_destroy(plan)

  call ferry_backend_name(backend)
  print '(i0, 2a)', npw, ' plane waves on ', backend
  do g = 1, npw
    if (abs(v_psi(g)) > 1e-12_dp) print '(a, 3(1x, i0), a, f9.6)', 'G =', miller(:, g), ':', v_psi(g)%re
  end do
  deallocate (backend)
end program
