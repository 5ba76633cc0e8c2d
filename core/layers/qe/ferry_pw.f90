! Gathers what ferry_qe needs from pw.x's modules, and shares exact exchange among its band groups.
! ferry-port-qe copies this to PW/src/, and only QE's build compiles it.
!
! Each band group holds some of the orbitals, and passes them round a ring. QE may cut one band's
! pairs between two groups. Here the group with a band's first pair does all of them.
module ferry_pw
  use cell_base, only: omega, tpiba
  use exx_band, only: evc_exx, igk_exx, result_sum
  use exx_base, only: coulomb_fac, g2_convolution_all, index_xk, index_xkq, nqs, xkq_collect
  use ferry_fields
  use fft_base, only: dffts
  use gvect, only: g
  use kinds, only: dp
  use klist, only: igk_k, ngk, nkstot, xk
  use lsda_mod, only: current_spin
  use mp, only: mp_circular_shift_left, mp_sum
  use mp_exx, only: all_end, all_start, egrp_pairs, ibands, iexx_iend, iexx_istart, &
                    inter_egrp_comm, intra_egrp_comm, me_egrp, my_egrp_id, negrp
  use noncollin_module, only: domag, npol
  use wvfct, only: current_k, nbnd, wg
  implicit none
  private
  public :: ferry_vloc_psi, ferry_meta_psi, ferry_add_bands, ferry_add_kinetic
  public :: ferry_vexx, ferry_pair_energy, ferry_pair_stress

  ! QE counts an orbital with less than this as empty.
  real(dp), parameter :: least_occupation = 1e-8_dp

contains

  subroutine ferry_vloc_psi(n, v, psi, hpsi)
    integer, intent(in) :: n
    real(dp), intent(in) :: v(:, :)
    complex(dp), intent(in), contiguous :: psi(:, :)
    complex(dp), intent(inout), contiguous :: hpsi(:, :)
    call qe_vloc_psi(grid_of(dffts), current_k, miller_of(dffts, igk_k(:n, current_k)), npol, domag, &
                     current_spin, v, psi, hpsi)
  end subroutine

  subroutine ferry_meta_psi(n, kedtau, psi, hpsi)
    integer, intent(in) :: n
    real(dp), intent(in) :: kedtau(:, :)
    complex(dp), intent(in) :: psi(:, :)
    complex(dp), intent(inout) :: hpsi(:, :)
    call qe_meta_psi(grid_of(dffts), current_k, miller_of(dffts, igk_k(:n, current_k)), &
                     k_plus_g(current_k, n), kedtau(:, current_spin), psi, hpsi)
  end subroutine

  subroutine ferry_add_bands(ik, first, last, evc, rho)
    integer, intent(in) :: ik, first, last
    complex(dp), intent(in), contiguous :: evc(:, :)
    real(dp), intent(inout) :: rho(:, :)
    call qe_add_bands(grid_of(dffts), ik, miller_of(dffts, igk_k(:ngk(ik), ik)), npol, domag, &
                      current_spin, omega, wg(first:last, ik), evc(:, first:last), rho)
  end subroutine

  ! QE leaves the kinetic density of spinors at zero.
  subroutine ferry_add_kinetic(ik, first, last, evc, kinetic)
    integer, intent(in) :: ik, first, last
    complex(dp), intent(in) :: evc(:, :)
    real(dp), intent(inout) :: kinetic(:, :)
    if (npol == 2) return
    call qe_add_kinetic(grid_of(dffts), ik, miller_of(dffts, igk_k(:ngk(ik), ik)), &
                        k_plus_g(ik, ngk(ik)), omega, wg(first:last, ik), evc(:, first:last), &
                        kinetic(:, current_spin))
  end subroutine

  function k_plus_g(ik, n)
    integer, intent(in) :: ik, n
    real(dp) :: k_plus_g(3, n)
    k_plus_g = tpiba*(spread(xk(:, ik), 2, n) + g(:, igk_k(:n, ik)))
  end function

  ! Adds exchange to the m bands of the current k point. With band groups, the columns of psi are the
  ! bands of this group's pairs, and those of hpsi the bands that it returns to the other ranks.
  subroutine ferry_vexx(d, gt, orbitals, occupations, fraction, n, m, psi, hpsi)
    type(fft_type_descriptor), intent(in) :: d
    real(dp), intent(in) :: gt(:, :), occupations(:, :), fraction
    complex(dp), intent(inout), contiguous :: orbitals(:, :, :), hpsi(:, :)
    integer, intent(in) :: n, m
    complex(dp), intent(in), contiguous :: psi(:, :)
    integer, external :: global_kpoint_index
    complex(dp), allocatable :: terms(:, :), whole(:, :, :)
    integer :: first, last, lda, part
    if (negrp == 1) then
      call add_each_q(psi(:, :m), hpsi(:, :m))
      return
    end if

    call find_columns(m, first, last)
    lda = size(psi, 1)/npol
    allocate (terms(size(psi, 1), first:last), whole(n, npol, m), source=(0.0_dp, 0.0_dp))
    call add_each_q(psi(:, first:last), terms)
    do part = 1, npol
      whole(:, part, ibands(first:last, my_egrp_id + 1)) = terms((part - 1)*lda + 1:(part - 1)*lda + n, :)
    end do
    call result_sum(n*npol, m, whole)
    first = iexx_istart(my_egrp_id + 1)
    last = iexx_iend(my_egrp_id + 1)
    if (first < 1) return
    do part = 1, npol
      associate (h => hpsi((part - 1)*lda + 1:(part - 1)*lda + n, :last - first + 1))
        h = h + whole(:, part, first:last)
      end associate
    end do

  contains

    subroutine add_each_q(bands, sums)
      complex(dp), intent(in), contiguous :: bands(:, :)
      complex(dp), intent(inout), contiguous :: sums(:, :)
      integer, allocatable :: mill(:, :)
      real(dp), allocatable :: held(:)
      integer :: q, kq, turn, doubts
      mill = miller_of(d)
      do q = 1, nqs
        kq = index_xkq(global_kpoint_index(nkstot, current_k), q)
        call g2_convolution_all(d%ngm, gt, xk(:, current_k), xkq_collect(:, kq), q, current_k)
        do turn = 1, negrp
          held = held_occupations(d, occupations(:, index_xk(kq)), turn)
          doubts = 1
          if (negrp == 1 .and. norm2(xk(:, current_k) - xkq_collect(:, kq)) < 1e-8_dp) then
            if (qe_are_orbitals(grid_of(d), mill, igk_exx(:n, current_k), orbitals(:, :, kq), held, &
                                bands, npol)) doubts = 0
            call mp_sum(doubts, intra_egrp_comm)
          end if
          call qe_exchange(grid_of(d), mill, igk_exx(:n, current_k), coulomb_fac(:, q, current_k), &
                           orbitals(:, :, kq), held, -fraction/(omega*nqs), bands, sums, npol, &
                           same=doubts == 0)
          call pass_on(orbitals(:, :, kq))
        end do
      end do
    end subroutine

  end subroutine

  ! This rank's share of the energy between the bands of k point `ik` and one q point's orbitals, for
  ! a fraction of 1. At Gamma the kernel must already count each G twice where it stands for -G too.
  real(dp) function ferry_pair_energy(d, ik, orbitals, occupations, kernel)
    type(fft_type_descriptor), intent(in) :: d
    integer, intent(in) :: ik
    complex(dp), intent(inout), contiguous :: orbitals(:, :)
    real(dp), intent(in) :: occupations(:), kernel(:)
    ferry_pair_energy = -dot_product(pair_power(d, ik, orbitals, occupations), kernel)/(omega*nqs)
  end function

  ! The same for the stress. `slope` is -2 times the kernel's derivative by |q + G|^2, and `dyads`
  ! holds the outer products of q + G.
  function ferry_pair_stress(d, ik, orbitals, occupations, kernel, slope, dyads) result(stress)
    type(fft_type_descriptor), intent(in) :: d
    integer, intent(in) :: ik
    complex(dp), intent(inout), contiguous :: orbitals(:, :)
    real(dp), intent(in) :: occupations(:), kernel(:), slope(:), dyads(:, :, :)
    real(dp) :: stress(3, 3)
    real(dp), allocatable :: power(:)
    integer :: a, b
    power = pair_power(d, ik, orbitals, occupations)/(4*omega**2*nqs)
    do b = 1, 3
      do a = 1, 3
        stress(a, b) = sum(power*slope*dyads(a, b, :))/2
      end do
      stress(b, b) = stress(b, b) - sum(power*kernel)
    end do
  end function

  function pair_power(d, ik, orbitals, occupations) result(power)
    type(fft_type_descriptor), intent(in) :: d
    integer, intent(in) :: ik
    complex(dp), intent(inout), contiguous :: orbitals(:, :)
    real(dp), intent(in) :: occupations(:)
    real(dp), allocatable :: power(:)
    integer :: first, last, turn
    allocate (power(d%ngm), source=0.0_dp)
    call find_columns(nbnd, first, last)
    do turn = 1, negrp
      call qe_add_pair_power(grid_of(d), miller_of(d), igk_exx(:ngk(ik), ik), orbitals, &
                             held_occupations(d, occupations, turn), &
                             wg(ibands(first:last, my_egrp_id + 1), ik), evc_exx(:, first:last), &
                             npol, power)
      call pass_on(orbitals)
    end do
  end function

  ! The columns, among this group's share of m bands, that it does the pairs of.
  subroutine find_columns(m, first, last)
    integer, intent(in) :: m
    integer, intent(out) :: first, last
    first = merge(2, 1, egrp_pairs(2, 1, my_egrp_id + 1) > 1)
    last = count(ibands(:, my_egrp_id + 1) >= 1 .and. ibands(:, my_egrp_id + 1) <= m)
  end subroutine

  ! Those of the orbitals that this group holds at that turn of the ring. At Gamma an even orbital is
  ! the second of its column.
  function held_occupations(d, occupations, turn) result(held)
    type(fft_type_descriptor), intent(in) :: d
    real(dp), intent(in) :: occupations(:)
    integer, intent(in) :: turn
    real(dp), allocatable :: held(:)
    integer :: owner
    owner = 1 + mod(my_egrp_id + turn - 1, negrp)
    held = occupations(max(all_start(owner), 1):all_end(owner))
    where (abs(held) < least_occupation) held = 0
    if (d%lgamma .and. mod(all_start(owner), 2) == 0) held = [0.0_dp, held]
  end function

  subroutine pass_on(orbitals)
    complex(dp), intent(inout), contiguous :: orbitals(:, :)
    if (negrp > 1) call mp_circular_shift_left(orbitals, me_egrp, inter_egrp_comm)
  end subroutine

end module
