! Quantum ESPRESSO's loops of FFTs, done by ferry. docs/qe.md says where pw.x calls each routine.
!
! It takes QE's arrays as they are, and uses none of QE's modules. `mill` holds the Miller indices of
! this rank's G vectors. Every routine updates its plan from them first, so a list may change at any
! time. Call them from one thread, on all ranks of the grid's communicator.
module ferry_qe
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use ferry
  use ferry_mpi
  implicit none
  private
  public :: qe_vloc_psi, qe_add_bands, qe_exchange, qe_release
  public :: qe_to_g, qe_to_r, qe_gradient, qe_divergence

  ! What ferry needs of an FFT descriptor, under QE's names. The offsets count from 0.
  type, public :: qe_grid
    integer :: nr(3), nr1x
    integer :: my_i0r3p, my_nr3p  ! this rank's planes
    integer :: my_i0r2p, my_nr2p  ! and its rows of them
    logical :: lgamma  ! the lists have one of each pair G, -G
    logical :: lpara  ! the grid is shared among the ranks of `comm`
    integer :: comm
  end type

  type(ferry_plan), allocatable :: k_plans(:)
  ! For real fields. A plan is found by its grid's size, which every rank sees alike.
  type(ferry_plan) :: field_plans(2)
  integer :: field_sizes(3, 2) = 0, newer_field = 1
  type(ferry_plan) :: exchange_waves, exchange_pairs

contains

  ! Adds V psi to hpsi. The columns of v are QE's spin components. With `domag`, all four act on a
  ! spinor. Otherwise the column `spin` acts on each of a band's `npol` fields.
  subroutine qe_vloc_psi(grid, ik, mill, npol, domag, spin, v, psi, hpsi)
    type(qe_grid), intent(in) :: grid
    integer, intent(in) :: ik, mill(:, :), npol, spin
    logical, intent(in) :: domag
    real(dp), intent(in) :: v(:, :)
    complex(dp), intent(in), contiguous :: psi(:, :)
    complex(dp), intent(inout), contiguous :: hpsi(:, :)
    integer :: fields, lda
    fields = npol*size(psi, 2)
    lda = size(psi, 1)/npol
    call update_k_plan(grid, ik, mill)
    if (npol == 2 .and. domag) then
      call ferry_apply(k_plans(ik), psi, hpsi, v, scale=norm(grid), keep=1.0_dp, count=fields, &
                       potential_kind=FERRY_FACTOR_SPINOR, input_distance=lda, output_distance=lda)
    else
      call ferry_apply(k_plans(ik), psi, hpsi, v(:, spin), scale=norm(grid), keep=1.0_dp, &
                       count=fields, potential_kind=FERRY_FACTOR_REAL, input_distance=lda, &
                       output_distance=lda)
    end if
  end subroutine

  ! Adds bands to the density, whose columns are as v's above. A band group passes only its own
  ! bands, with their weights. `omega` is the cell's volume.
  subroutine qe_add_bands(grid, ik, mill, npol, domag, spin, omega, weights, evc, rho)
    type(qe_grid), intent(in) :: grid
    integer, intent(in) :: ik, mill(:, :), npol, spin
    logical, intent(in) :: domag
    real(dp), intent(in) :: omega, weights(:)
    complex(dp), intent(in), contiguous :: evc(:, :)
    real(dp), intent(inout) :: rho(:, :)
    integer :: fields, lda
    fields = npol*size(evc, 2)
    lda = size(evc, 1)/npol
    call update_k_plan(grid, ik, mill)
    if (npol == 2 .and. domag) then
      call ferry_add_density(k_plans(ik), evc, rho, scale=1/omega, weights=weights, count=fields, &
                             density_kind=FERRY_FACTOR_SPINOR, input_distance=lda)
    else
      call ferry_add_density(k_plans(ik), evc, rho(:, spin), scale=1/omega, count=fields, &
                             weights=[spread(weights, 1, npol)], density_kind=FERRY_FACTOR_REAL, &
                             input_distance=lda)
    end if
  end subroutine

  ! Adds one q point's exact exchange to hpsi:
  !
  !   hpsi += factor * sum over j of occupations(j) * orbital_j * (kernel * (conj(orbital_j) psi))
  !
  ! `mill` and `kernel` cover the pair densities' G vectors, of which `igk` picks the k point's. The
  ! orbitals are grids. At Gamma a column holds two, as its real and imaginary parts.
  subroutine qe_exchange(grid, mill, igk, kernel, orbitals, occupations, factor, psi, hpsi)
    type(qe_grid), intent(in) :: grid
    integer, intent(in) :: mill(:, :), igk(:)
    real(dp), intent(in) :: kernel(:), occupations(:), factor
    complex(dp), intent(in) :: orbitals(:, :), psi(:, :)
    complex(dp), intent(inout) :: hpsi(:, :)
    ! Bands go in groups, which bounds the memory and keeps their grids in the cache.
    integer, parameter :: group = 8
    ! A complex grid is pairs of reals here, so that Gamma and k points share the code.
    real(dp), allocatable :: bands(:, :), sums(:, :), orbital(:)
    complex(dp), allocatable :: terms(:, :)
    integer :: cells, reals, first, m, j
    call update(exchange_waves, grid, mill(:, igk), FERRY_PW_COMPLEX)
    call update(exchange_pairs, grid, mill, FERRY_PW_COMPLEX)
    cells = grid%nr1x*grid%my_nr2p*grid%my_nr3p
    reals = merge(1, 2, grid%lgamma)*max(cells, 2)
    allocate (bands(reals, group), sums(reals, group), source=0.0_dp)
    allocate (terms(size(igk), group))
    do first = 1, size(psi, 2), group
      m = min(group, size(psi, 2) - first + 1)
      call ferry_backward(exchange_waves, psi(:, first:first + m - 1), bands(:, :m), count=m)
      sums = 0
      do j = 1, size(occupations)
        if (abs(occupations(j)) <= 0) cycle
        if (grid%lgamma) then
          orbital = real(orbitals(:cells, (j + 1)/2)*merge((1, 0), (0, -1), mod(j, 2) == 1))
        else
          orbital = transfer(orbitals(:cells, j), 0.0_dp, 2*cells)
        end if
        call ferry_convolve(exchange_pairs, bands(:, :m), sums(:, :m), kernel, partner=orbital, &
                            scale=occupations(j)*norm(grid), keep=1.0_dp, count=m, &
                            kernel_kind=FERRY_FACTOR_REAL)
      end do
      call ferry_forward(exchange_waves, sums(:, :m), terms(:, :m), factor*norm(grid), count=m)
      hpsi(:size(igk), first:first + m - 1) = hpsi(:size(igk), first:first + m - 1) + terms(:, :m)
    end do
  end subroutine

  ! The coefficients of a real field, or of its sum with `addend`. Any after the list's are zero.
  subroutine qe_to_g(grid, mill, field, coefficients, addend)
    type(qe_grid), intent(in) :: grid
    integer, intent(in) :: mill(:, :)
    real(dp), intent(in) :: field(:)
    complex(dp), intent(out) :: coefficients(:)
    real(dp), intent(in), optional :: addend(:)
    integer :: cells
    cells = grid%nr1x*grid%my_nr2p*grid%my_nr3p
    if (present(addend)) then
      call forward(grid, field_plan(grid, mill), field(:cells) + addend(:cells), coefficients)
    else
      call forward(grid, field_plan(grid, mill), field, coefficients)
    end if
    coefficients(size(mill, 2) + 1:) = 0
  end subroutine

  ! The real field of some coefficients.
  subroutine qe_to_r(grid, mill, coefficients, field)
    type(qe_grid), intent(in) :: grid
    integer, intent(in) :: mill(:, :)
    complex(dp), intent(in) :: coefficients(:)
    real(dp), intent(out) :: field(:)
    call backward(field_plan(grid, mill), coefficients, field)
  end subroutine

  ! The gradient of a field that is given by its coefficients. The G vectors are tpiba*g.
  subroutine qe_gradient(grid, mill, tpiba, g, coefficients, gradient)
    type(qe_grid), intent(in) :: grid
    integer, intent(in) :: mill(:, :)
    real(dp), intent(in) :: tpiba, g(:, :)
    complex(dp), intent(in) :: coefficients(:)
    real(dp), intent(out) :: gradient(:, :)
    real(dp), allocatable :: part(:)
    type(ferry_plan) :: plan
    integer :: axis
    plan = field_plan(grid, mill)
    allocate (part(size(gradient, 2)))
    do axis = 1, 3
      call backward(plan, cmplx(0, tpiba*g(axis, :), dp)*coefficients, part)
      gradient(axis, :) = part
    end do
  end subroutine

  ! The divergence of a field of vectors.
  subroutine qe_divergence(grid, mill, tpiba, g, vectors, divergence)
    type(qe_grid), intent(in) :: grid
    integer, intent(in) :: mill(:, :)
    real(dp), intent(in) :: tpiba, g(:, :), vectors(:, :)
    real(dp), intent(out) :: divergence(:)
    complex(dp), allocatable :: part(:), total(:)
    type(ferry_plan) :: plan
    integer :: axis
    plan = field_plan(grid, mill)
    allocate (part(size(mill, 2)), total(size(mill, 2)), source=(0.0_dp, 0.0_dp))
    do axis = 1, 3
      call forward(grid, plan, vectors(axis, :), part)
      total = total + cmplx(0, tpiba*g(axis, :), dp)*part
    end do
    call backward(plan, total, divergence)
  end subroutine

  ! Frees the plans. A later call makes them again.
  subroutine qe_release()
    integer :: i
    if (allocated(k_plans)) then
      do i = 1, size(k_plans)
        call ferry_destroy(k_plans(i))
      end do
    end if
    call ferry_destroy(field_plans(1))
    call ferry_destroy(field_plans(2))
    call ferry_destroy(exchange_waves)
    call ferry_destroy(exchange_pairs)
  end subroutine

  pure real(dp) function norm(grid)
    type(qe_grid), intent(in) :: grid
    norm = 1/product(real(grid%nr, dp))
  end function

  ! `whole_kind` is the plan's kind, unless the list is a half.
  subroutine update(plan, grid, mill, whole_kind)
    type(ferry_plan), intent(inout) :: plan
    type(qe_grid), intent(in) :: grid
    integer, intent(in) :: mill(:, :), whole_kind
    integer :: kind
    kind = merge(FERRY_PW_REAL_HALF, whole_kind, grid%lgamma)
    if (grid%lpara) then
      call ferry_mpi_plan_update(plan, grid%nr, grid%my_i0r3p + 1, &
                                 merge(grid%my_nr3p, 0, grid%my_nr2p > 0), mill, kind, grid%comm, &
                                 padded_n=[grid%nr1x, 0], first_row=grid%my_i0r2p + 1, &
                                 row_count=grid%my_nr2p)
    else
      call ferry_pw_plan_update(plan, grid%nr, mill, kind, padded_n=[grid%nr1x, 0])
    end if
  end subroutine

  subroutine update_k_plan(grid, ik, mill)
    type(qe_grid), intent(in) :: grid
    integer, intent(in) :: ik, mill(:, :)
    type(ferry_plan) :: none
    if (.not. allocated(k_plans)) allocate (k_plans(0))
    if (ik > size(k_plans)) k_plans = [k_plans, spread(none, 1, ik)]
    call update(k_plans(ik), grid, mill, FERRY_PW_COMPLEX)
  end subroutine

  ! QE goes back and forth between its smooth grid and its dense one, so two plans are kept.
  type(ferry_plan) function field_plan(grid, mill)
    type(qe_grid), intent(in) :: grid
    integer, intent(in) :: mill(:, :)
    if (any(field_sizes(:, newer_field) /= grid%nr)) newer_field = 3 - newer_field
    field_sizes(:, newer_field) = grid%nr
    call update(field_plans(newer_field), grid, mill, FERRY_PW_REAL)
    field_plan = field_plans(newer_field)
  end function

  subroutine forward(grid, plan, field, coefficients)
    type(qe_grid), intent(in) :: grid
    type(ferry_plan), intent(in) :: plan
    real(dp), intent(in), contiguous :: field(:)
    complex(dp), intent(inout), contiguous :: coefficients(:)
    call ferry_forward(plan, field, coefficients, norm(grid), count=1)
  end subroutine

  ! QE sums over a grid's padding too, which ferry does not write.
  subroutine backward(plan, coefficients, field)
    type(ferry_plan), intent(in) :: plan
    complex(dp), intent(in), contiguous :: coefficients(:)
    real(dp), intent(out), contiguous :: field(:)
    field = 0
    call ferry_backward(plan, coefficients, field, count=1)
  end subroutine

end module
