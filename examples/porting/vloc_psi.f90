! The loops over bands of a code with Quantum ESPRESSO's arrays. The grid has nr(1:3) points, and is
! stored flat with the leading dimensions nrx(1:2). A band is a column of psi.
module vloc_psi_recipe
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use ferry
  implicit none
  private
  public :: make_plan, vloc_psi, vloc_psi_spinors, add_bands

contains

  ! mill holds the Miller indices of every G, and igk picks those of one k point.
  subroutine make_plan(plan, nr, nrx, mill, igk, npw, gamma_only)
    type(ferry_plan), intent(out) :: plan
    integer, intent(in) :: nr(3), nrx(2), mill(:, :), igk(:), npw
    logical, intent(in) :: gamma_only
    call ferry_pw_plan_create(plan, nr, mill(:, igk(:npw)), &
                              merge(FERRY_PW_REAL_HALF, FERRY_PW_COMPLEX, gamma_only), padded_n=nrx)
  end subroutine

  ! Adds V psi to hpsi, for m bands.
  subroutine vloc_psi(plan, nr, lda, m, psi, v, hpsi)
    type(ferry_plan), intent(in) :: plan
    integer, intent(in) :: nr(3), lda, m
    complex(dp), intent(in) :: psi(lda, m)
    real(dp), intent(in) :: v(:)
    complex(dp), intent(inout) :: hpsi(lda, m)
    call ferry_apply(plan, psi, hpsi, v, scale=1.0_dp/product(nr), keep=1.0_dp)
  end subroutine

  ! The same with non-collinear magnetism. The columns of v are the potential and the field B.
  subroutine vloc_psi_spinors(plan, nr, lda, m, psi, v, hpsi)
    type(ferry_plan), intent(in) :: plan
    integer, intent(in) :: nr(3), lda, m
    complex(dp), intent(in) :: psi(2*lda, m)
    real(dp), intent(in) :: v(:, :)
    complex(dp), intent(inout) :: hpsi(2*lda, m)
    call ferry_apply(plan, psi, hpsi, v, scale=1.0_dp/product(nr), keep=1.0_dp, &
                     potential_kind=FERRY_FACTOR_SPINOR, count=2*m, &
                     input_distance=lda, output_distance=lda)
  end subroutine

  ! Adds the bands of one k point to the density. wg holds their weights, and omega is the volume.
  subroutine add_bands(plan, evc, wg, omega, rho)
    type(ferry_plan), intent(in) :: plan
    complex(dp), intent(in) :: evc(:, :)
    real(dp), intent(in) :: wg(:), omega
    real(dp), intent(inout) :: rho(:)
    call ferry_add_density(plan, evc, rho, scale=1/omega, weights=wg)
  end subroutine

end module
