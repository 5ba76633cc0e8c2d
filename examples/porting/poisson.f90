! Poisson's equation in a periodic cell of any shape, in hartree atomic units.
module poisson_recipe
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use ferry
  implicit none
  private
  public :: solve_poisson

  real(dp), parameter :: pi = acos(-1.0_dp)

contains

  ! miller lists one of each pair G, -G. The columns of b are the reciprocal vectors, with their 2 pi.
  ! The caller only keeps the plan between calls, and destroys it in the end.
  subroutine solve_poisson(plan, miller, b, volume, rho, v, energy)
    type(ferry_plan), intent(inout) :: plan
    integer, intent(in) :: miller(:, :)
    real(dp), intent(in) :: b(3, 3), volume, rho(:, :, :)
    real(dp), intent(out) :: v(:, :, :), energy
    real(dp), allocatable :: coulomb(:)
    allocate (coulomb(size(miller, 2)))
    call ferry_pw_plan_update(plan, shape(rho), miller, FERRY_PW_REAL_HALF)
    coulomb = sum(matmul(b, real(miller, dp))**2, dim=1)  ! G squared
    where (coulomb > 0) coulomb = 4*pi/coulomb
    call ferry_convolve(plan, rho, v, coulomb, scale=1.0_dp/size(rho))
    energy = sum(rho*v)*volume/(2*size(rho))
  end subroutine

end module
