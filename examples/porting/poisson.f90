! Poisson's equation in a periodic cell of any shape, in hartree atomic units.
module poisson_recipe
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use ferry
  implicit none
  private
  public :: prepare_poisson, solve_poisson

  real(dp), parameter :: pi = acos(-1.0_dp)

contains

  ! miller lists one of each pair G, -G. The columns of b are the reciprocal vectors, with their 2 pi.
  subroutine prepare_poisson(plan, coulomb, n, miller, b)
    type(ferry_plan), intent(out) :: plan
    real(dp), allocatable, intent(out) :: coulomb(:)
    integer, intent(in) :: n(3), miller(:, :)
    real(dp), intent(in) :: b(3, 3)
    call ferry_pw_plan_create(plan, n, miller, FERRY_PW_REAL_HALF)
    coulomb = sum(matmul(b, real(miller, dp))**2, dim=1)  ! G squared
    where (coulomb > 0) coulomb = 4*pi/coulomb
  end subroutine

  subroutine solve_poisson(plan, coulomb, volume, rho, v, energy)
    type(ferry_plan), intent(in) :: plan
    real(dp), intent(in) :: coulomb(:), volume, rho(:, :, :)
    real(dp), intent(out) :: v(:, :, :), energy
    call ferry_convolve(plan, rho, v, coulomb, scale=1.0_dp/size(rho))
    energy = sum(rho*v)*volume/(2*size(rho))
  end subroutine

end module
