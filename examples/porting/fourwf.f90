! The four options of ABINIT's fourwf, for istwf_k = 1. ngfft(1:3) is the grid, and ngfft(4:6) holds
! its allocated extents. A complex value is a pair of reals.
module fourwf_recipe
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use ferry
  implicit none
  private
  public :: fourwf

contains

  ! The arrays are fofgin(2, npwin*ndat), fofgout(2, npwout*ndat), fofr(2, n4, n5, n6*ndat) and
  ! denpot(cplex*n4, n5, n6). kg_in holds the Miller indices of fofgin, and kg_out those of fofgout.
  ! The caller only keeps the two plans between calls, and destroys them in the end.
  subroutine fourwf(option, plan_in, plan_out, ngfft, kg_in, kg_out, ndat, cplex, weight, denpot, &
                    fofgin, fofgout, fofr)
    integer, intent(in) :: option, ngfft(:), kg_in(:, :), kg_out(:, :), ndat, cplex
    type(ferry_plan), intent(inout) :: plan_in, plan_out
    real(dp), intent(in) :: weight, fofgin(:, :)
    real(dp), intent(inout) :: denpot(:, :, :), fofgout(:, :), fofr(:, :, :, :)
    real(dp) :: norm
    integer :: box

    if (option /= 3) &
      call ferry_pw_plan_update(plan_in, ngfft(1:3), kg_in, FERRY_PW_COMPLEX, padded_n=ngfft(4:5))
    if (option >= 2) &
      call ferry_pw_plan_update(plan_out, ngfft(1:3), kg_out, FERRY_PW_COMPLEX, padded_n=ngfft(4:5))

    norm = 1.0_dp/product(ngfft(1:3))
    box = product(ngfft(4:6))
    select case (option)
    case (0)  ! from the sphere to the grid
      call ferry_backward(plan_in, fofgin, fofr, count=ndat, output_distance=box)
    case (1)  ! add to the density
      call ferry_add_density(plan_in, fofgin, denpot, scale=weight, count=ndat)
    case (2)  ! apply the potential, which is complex if cplex is 2
      call ferry_apply(plan_in, fofgin, fofgout, denpot, scale=norm, count=ndat, &
                       output_plan=plan_out, &
                       potential_kind=merge(FERRY_FACTOR_COMPLEX, FERRY_FACTOR_REAL, cplex == 2))
    case (3)  ! from the grid to the sphere
      call ferry_forward(plan_out, fofr, fofgout, scale=norm, count=ndat, input_distance=box)
    case default
      error stop 'fourwf: give an option from 0 to 3'
    end select
  end subroutine

end module
