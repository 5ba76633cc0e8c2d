! Quantum ESPRESSO's loops of FFTs, done by ferry. ferry_fields.f90 and ferry_pw.f90 call these for QE.
!
! It takes QE's arrays as they are, and uses none of QE's modules. `mill` holds the Miller indices of
! this rank's G vectors. Every routine updates its plan from them first, so a list may change at any
! time. Call them from one thread, on all ranks of the grid's communicator. Their time goes to
! QE's clock `ferry`, and their errors to QE's errore.
module ferry_qe
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use ferry
  use ferry_mpi
  implicit none
  private
  public :: qe_miller, qe_vloc_psi, qe_add_bands, qe_meta_psi, qe_add_kinetic, qe_release
  public :: qe_exchange, qe_are_orbitals, qe_add_pair_power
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

  ! Bands and orbitals that need a copy go in groups of this many, which bounds the memory.
  integer, parameter :: group = 32
  integer :: stat = 0
  character(1000) :: errmsg

  interface
    subroutine errore(routine, message, code)
      character(*), intent(in) :: routine, message
      integer, intent(in) :: code
    end subroutine

    subroutine start_clock(label)
      character(*) :: label
    end subroutine

    subroutine stop_clock(label)
      character(*) :: label
    end subroutine
  end interface

contains

  ! The Miller indices of the G vectors that a descriptor keeps at the places `nl` of its arrays. These
  ! are the cells that QE's own transforms use, whichever program made the descriptor. A shared grid
  ! is stored as sticks of nr3x elements, and `isind` numbers this rank's sticks in a plane.
  function qe_miller(grid, nr2x, nr3x, isind, nl) result(mill)
    type(qe_grid), intent(in) :: grid
    integer, intent(in) :: nr2x, nr3x, isind(:), nl(:)
    integer :: mill(3, size(nl))
    integer, allocatable :: sticks(:, :)
    integer :: x, y, z, stick, g
    character(60) :: place
    mill = 0
    if (nr2x /= grid%nr(2)) call errore('ferry', 'a descriptor has nr2x /= nr2, as none in QE 7.5 has', 1)
    allocate (sticks(2, grid%nr1x*nr2x), source=huge(x))
    do y = 0, nr2x - 1
      do x = 0, grid%nr(1) - 1
        stick = 1 + x + grid%nr1x*y
        if (grid%lpara) stick = isind(stick)
        if (stick >= 1 .and. stick <= size(sticks, 2)) sticks(:, stick) = signed([x, y], grid%nr(:2))
      end do
    end do
    do g = 1, size(nl)
      if (grid%lpara) then
        stick = 1 + (nl(g) - 1)/nr3x
        z = mod(nl(g) - 1, nr3x)
      else
        stick = 1 + mod(nl(g) - 1, size(sticks, 2))
        z = (nl(g) - 1)/size(sticks, 2)
      end if
      if (nl(g) < 1 .or. stick > size(sticks, 2) .or. z >= grid%nr(3)) exit
      if (sticks(1, stick) == huge(x)) exit
      mill(:2, g) = sticks(:, stick)
      mill(3, g) = signed(z, grid%nr(3))
    end do
    if (g > size(nl)) return
    write (place, '("G vector ", i0, " has nl = ", i0)') g, nl(g)
    call errore('ferry', trim(place)//', which is no cell of this rank. Run this program '// &
                'from a tree that is not ported', 1)
  end function

  elemental integer function signed(cell, n)
    integer, intent(in) :: cell, n
    signed = merge(cell - n, cell, 2*cell > n)
  end function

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
    call start_clock('ferry')
    fields = npol*size(psi, 2)
    lda = size(psi, 1)/npol
    call update_k_plan(grid, ik, mill)
    if (npol == 2 .and. domag) then
      call ferry_apply(k_plans(ik), psi, hpsi, v, scale=norm(grid), keep=1.0_dp, count=fields, &
                       potential_kind=FERRY_FACTOR_SPINOR, input_distance=lda, output_distance=lda, &
                       stat=stat, errmsg=errmsg)
    else
      call ferry_apply(k_plans(ik), psi, hpsi, v(:, spin), scale=norm(grid), keep=1.0_dp, &
                       count=fields, potential_kind=FERRY_FACTOR_REAL, input_distance=lda, &
                       output_distance=lda, stat=stat, errmsg=errmsg)
    end if
    call check()
    call stop_clock('ferry')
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
    call start_clock('ferry')
    fields = npol*size(evc, 2)
    lda = size(evc, 1)/npol
    call update_k_plan(grid, ik, mill)
    if (npol == 2 .and. domag) then
      call ferry_add_density(k_plans(ik), evc, rho, scale=1/omega, weights=weights, count=fields, &
                             density_kind=FERRY_FACTOR_SPINOR, input_distance=lda, &
                             stat=stat, errmsg=errmsg)
    else
      call ferry_add_density(k_plans(ik), evc, rho(:, spin), scale=1/omega, count=fields, &
                             weights=[spread(weights, 1, npol)], density_kind=FERRY_FACTOR_REAL, &
                             input_distance=lda, stat=stat, errmsg=errmsg)
    end if
    call check()
    call stop_clock('ferry')
  end subroutine

  ! Adds meta-GGA's term, -div(kedtau grad psi), to hpsi. `q` holds the Cartesian vectors k + G.
  subroutine qe_meta_psi(grid, ik, mill, q, kedtau, psi, hpsi)
    type(qe_grid), intent(in) :: grid
    integer, intent(in) :: ik, mill(:, :)
    real(dp), intent(in) :: q(:, :), kedtau(:)
    complex(dp), intent(in) :: psi(:, :)
    complex(dp), intent(inout) :: hpsi(:, :)
    complex(dp), allocatable :: slopes(:, :), fluxes(:, :)
    integer :: first, last, b
    call start_clock('ferry')
    call update_k_plan(grid, ik, mill)
    allocate (fluxes(size(q, 2), 3*min(group, size(psi, 2))))
    do first = 1, size(psi, 2), group
      last = min(first + group - 1, size(psi, 2))
      call differentiate(q, psi(:, first:last), slopes)
      call ferry_apply(k_plans(ik), slopes, fluxes, kedtau, norm(grid), count=size(slopes, 2), &
                       potential_kind=FERRY_FACTOR_REAL, stat=stat, errmsg=errmsg)
      call check()
      do b = first, last
        associate (f => fluxes(:, 3*(b - first) + 1:), h => hpsi(:size(q, 2), b))
          h = h - (0, 1)*(q(1, :)*f(:, 1) + q(2, :)*f(:, 2) + q(3, :)*f(:, 3))
        end associate
      end do
    end do
    call stop_clock('ferry')
  end subroutine

  ! Adds the bands' |grad psi|^2 to the kinetic density. The rest is as in the two routines above.
  subroutine qe_add_kinetic(grid, ik, mill, q, omega, weights, evc, kinetic)
    type(qe_grid), intent(in) :: grid
    integer, intent(in) :: ik, mill(:, :)
    real(dp), intent(in) :: q(:, :), omega, weights(:)
    complex(dp), intent(in) :: evc(:, :)
    real(dp), intent(inout) :: kinetic(:)
    complex(dp), allocatable :: slopes(:, :)
    integer :: first, last
    call start_clock('ferry')
    call update_k_plan(grid, ik, mill)
    do first = 1, size(evc, 2), group
      last = min(first + group - 1, size(evc, 2))
      call differentiate(q, evc(:, first:last), slopes)
      call ferry_add_density(k_plans(ik), slopes, kinetic, 1/omega, count=size(slopes, 2), &
                             weights=[spread(weights(first:last), 1, 3)], &
                             density_kind=FERRY_FACTOR_REAL, stat=stat, errmsg=errmsg)
      call check()
    end do
    call stop_clock('ferry')
  end subroutine

  ! Adds one q point's exact exchange to hpsi:
  !
  !   hpsi += factor * sum over j of occupations(j) * orbital_j * (kernel * (conj(orbital_j) psi))
  !
  ! `mill` and `kernel` cover the pair densities' G vectors, of which `igk` picks the k point's. The
  ! orbitals are grids. At Gamma a column holds two, as its real and imaginary parts, and with
  ! npol = 2 it holds a spinor's two fields. Set `same` only if qe_are_orbitals holds on every rank.
  subroutine qe_exchange(grid, mill, igk, kernel, orbitals, occupations, factor, psi, hpsi, npol, same)
    type(qe_grid), intent(in) :: grid
    integer, intent(in) :: mill(:, :), igk(:)
    real(dp), intent(in) :: kernel(:), occupations(:), factor
    complex(dp), intent(in), contiguous :: orbitals(:, :), psi(:, :)
    complex(dp), intent(inout), contiguous :: hpsi(:, :)
    integer, intent(in), optional :: npol
    logical, intent(in), optional :: same
    real(dp), allocatable :: weights(:)
    real(dp) :: scale
    integer :: parts, fields, lda, occupied, first, last
    logical :: with_itself
    call start_clock('ferry')
    parts = 1
    if (present(npol)) parts = npol
    with_itself = .false.
    if (present(same)) with_itself = same
    fields = parts*size(psi, 2)
    lda = size(psi, 1)/parts
    occupied = last_used(occupations)
    scale = factor*norm(grid)**2
    call update_exchange_plans(grid, mill, igk)
    if (with_itself) then
      weights = [occupations(:occupied), spread(0.0_dp, 1, size(psi, 2) - occupied)]
      call ferry_exchange(exchange_pairs, psi, hpsi, kernel, weights=weights, scale=scale, &
                          keep=1.0_dp, band_plan=exchange_waves, components=parts, &
                          with_itself=.true., count=fields, input_distance=lda, output_distance=lda, &
                          stat=stat, errmsg=errmsg)
      call check()
    else if (grid%lgamma) then
      do first = 1, occupied, 4*group
        last = min(first + 4*group - 1, occupied)
        call ferry_exchange(exchange_pairs, psi, hpsi, kernel, unpacked(grid, orbitals, first, last), &
                            occupations(first:last), scale, 1.0_dp, exchange_waves, count=fields, &
                            orbital_count=last - first + 1, stat=stat, errmsg=errmsg)
        call check()
      end do
    else
      call ferry_exchange(exchange_pairs, psi, hpsi, kernel, orbitals, occupations, scale, 1.0_dp, &
                          exchange_waves, components=parts, count=fields, input_distance=lda, &
                          output_distance=lda, orbital_count=parts*occupied, &
                          orbital_distance=size(orbitals, 1)/parts, stat=stat, errmsg=errmsg)
      call check()
    end if
    call stop_clock('ferry')
  end subroutine

  ! Whether, on this rank's cells, each occupied orbital is the band of the same number. QE's FFT
  ! made the orbitals, so the two may differ by rounding. Bands have the norm 1, and grids of order 1.
  logical function qe_are_orbitals(grid, mill, igk, orbitals, occupations, psi, npol) result(same)
    type(qe_grid), intent(in) :: grid
    integer, intent(in) :: mill(:, :), igk(:), npol
    real(dp), intent(in) :: occupations(:)
    complex(dp), intent(in), contiguous :: orbitals(:, :), psi(:, :)
    real(dp), parameter :: rounding = 1e-12_dp
    real(dp), allocatable :: reals(:, :)
    complex(dp), allocatable :: grids(:, :)
    integer :: occupied, first, last, part, lda, nnr
    occupied = last_used(occupations)
    same = occupied <= size(psi, 2)
    if (.not. same) return
    call start_clock('ferry')
    lda = size(psi, 1)/npol
    nnr = size(orbitals, 1)/npol
    call update_exchange_plans(grid, mill, igk)
    do first = 1, occupied, group
      last = min(first + group - 1, occupied)
      do part = 0, npol - 1
        ! ferry leaves the padding alone, so a copy of the orbitals makes that compare equal.
        if (grid%lgamma) then
          reals = unpacked(grid, orbitals, first, last)
          call ferry_backward(exchange_waves, psi(:, first:last), reals, count=last - first + 1, &
                              stat=stat, errmsg=errmsg)
          call check()
          same = same .and. all(abs(reals - unpacked(grid, orbitals, first, last)) <= rounding)
        else
          associate (given => orbitals(part*nnr + 1:(part + 1)*nnr, first:last))
            grids = given
            call ferry_backward(exchange_waves, psi(part*lda + 1:(part + 1)*lda, first:last), grids, &
                                count=last - first + 1, stat=stat, errmsg=errmsg)
            call check()
            same = same .and. all(squared(grids - given) <= rounding**2)
          end associate
        end if
      end do
    end do
    call stop_clock('ferry')
  end function

  ! The exchange energy and stress are sums over G of a kernel times this, for one q point:
  !
  !   power(G) += sum over i and j of weights(i) * occupations(j) * |(conj(orbital_j) psi_i)(G)|^2
  !
  ! The other arguments are as in qe_exchange.
  subroutine qe_add_pair_power(grid, mill, igk, orbitals, occupations, weights, psi, npol, power)
    type(qe_grid), intent(in) :: grid
    integer, intent(in) :: mill(:, :), igk(:), npol
    real(dp), intent(in) :: occupations(:), weights(:)
    complex(dp), intent(in), contiguous :: orbitals(:, :), psi(:, :)
    real(dp), intent(inout) :: power(:)
    complex(dp), allocatable :: pairs(:, :)
    real(dp), allocatable :: reals(:, :)
    integer :: bands, first, last, i, j, part, lda, nnr
    call start_clock('ferry')
    bands = last_used(weights)
    lda = size(psi, 1)/npol
    nnr = size(orbitals, 1)/npol
    call update_exchange_plans(grid, mill, igk)
    allocate (pairs(size(mill, 2), min(group, bands)))
    do j = 1, size(occupations)
      if (abs(occupations(j)) <= 0) cycle
      if (grid%lgamma) reals = unpacked(grid, orbitals, j, j)
      do first = 1, bands, group
        last = min(first + group - 1, bands)
        do part = 0, npol - 1
          if (grid%lgamma) then
            call ferry_apply(exchange_waves, psi(:, first:last), pairs, reals(:, 1), norm(grid), &
                             count=last - first + 1, output_plan=exchange_pairs, &
                             potential_kind=FERRY_FACTOR_REAL, stat=stat, errmsg=errmsg)
          else
            call ferry_apply(exchange_waves, psi(part*lda + 1:(part + 1)*lda, first:last), pairs, &
                             conjg(orbitals(part*nnr + 1:(part + 1)*nnr, j)), norm(grid), &
                             keep=real(part, dp), count=last - first + 1, output_plan=exchange_pairs, &
                             stat=stat, errmsg=errmsg)
          end if
          call check()
        end do
        do i = first, last
          power = power + weights(i)*occupations(j)*squared(pairs(:, i - first + 1))
        end do
      end do
    end do
    call stop_clock('ferry')
  end subroutine

  ! The coefficients of a real field, or of its sum with `addend`. Any after the list's are zero.
  subroutine qe_to_g(grid, mill, field, coefficients, addend)
    type(qe_grid), intent(in) :: grid
    integer, intent(in) :: mill(:, :)
    real(dp), intent(in) :: field(:)
    complex(dp), intent(out) :: coefficients(:)
    real(dp), intent(in), optional :: addend(:)
    integer :: cells
    call start_clock('ferry')
    cells = grid%nr1x*grid%my_nr2p*grid%my_nr3p
    if (present(addend)) then
      call forward(grid, field_plan(grid, mill), field(:cells) + addend(:cells), coefficients)
    else
      call forward(grid, field_plan(grid, mill), field, coefficients)
    end if
    coefficients(size(mill, 2) + 1:) = 0
    call stop_clock('ferry')
  end subroutine

  ! The real field of some coefficients.
  subroutine qe_to_r(grid, mill, coefficients, field)
    type(qe_grid), intent(in) :: grid
    integer, intent(in) :: mill(:, :)
    complex(dp), intent(in) :: coefficients(:)
    real(dp), intent(out) :: field(:)
    call start_clock('ferry')
    call backward(field_plan(grid, mill), coefficients, field)
    call stop_clock('ferry')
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
    call start_clock('ferry')
    plan = field_plan(grid, mill)
    allocate (part(size(gradient, 2)))
    do axis = 1, 3
      call backward(plan, cmplx(0, tpiba*g(axis, :), dp)*coefficients, part)
      gradient(axis, :) = part
    end do
    call stop_clock('ferry')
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
    call start_clock('ferry')
    plan = field_plan(grid, mill)
    allocate (part(size(mill, 2)), total(size(mill, 2)), source=(0.0_dp, 0.0_dp))
    do axis = 1, 3
      call forward(grid, plan, vectors(axis, :), part)
      total = total + cmplx(0, tpiba*g(axis, :), dp)*part
    end do
    call backward(plan, total, divergence)
    call stop_clock('ferry')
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

  elemental real(dp) function squared(z)
    complex(dp), intent(in) :: z
    squared = z%re**2 + z%im**2
  end function

  pure integer function last_used(weights)
    real(dp), intent(in) :: weights(:)
    last_used = findloc(abs(weights) <= 0, .false., dim=1, back=.true.)
  end function

  ! Three columns for each band: the coefficients of its derivatives along x, y and z.
  subroutine differentiate(q, psi, slopes)
    real(dp), intent(in) :: q(:, :)
    complex(dp), intent(in) :: psi(:, :)
    complex(dp), allocatable, intent(out) :: slopes(:, :)
    integer :: b, axis
    allocate (slopes(size(q, 2), 3*size(psi, 2)))
    do b = 1, size(psi, 2)
      do axis = 1, 3
        slopes(:, 3*(b - 1) + axis) = cmplx(0, q(axis, :), dp)*psi(:size(q, 2), b)
      end do
    end do
  end subroutine

  ! Gamma's real orbitals from `first` to `last`, each in a column of its own.
  function unpacked(grid, orbitals, first, last) result(reals)
    type(qe_grid), intent(in) :: grid
    complex(dp), intent(in) :: orbitals(:, :)
    integer, intent(in) :: first, last
    real(dp), allocatable :: reals(:, :)
    integer :: j
    allocate (reals(grid%nr1x*grid%my_nr2p*grid%my_nr3p, last - first + 1))
    do j = first, last
      associate (both => orbitals(:size(reals, 1), (j + 1)/2))
        reals(:, j - first + 1) = merge(real(both), aimag(both), mod(j, 2) == 1)
      end associate
    end do
  end function

  subroutine check()
    if (stat /= FERRY_SUCCESS) call errore('ferry', trim(errmsg), stat)
  end subroutine

  subroutine update_exchange_plans(grid, mill, igk)
    type(qe_grid), intent(in) :: grid
    integer, intent(in) :: mill(:, :), igk(:)
    call update(exchange_waves, grid, mill(:, igk), FERRY_PW_COMPLEX)
    call update(exchange_pairs, grid, mill, FERRY_PW_COMPLEX)
  end subroutine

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
                                 row_count=grid%my_nr2p, stat=stat, errmsg=errmsg)
    else
      call ferry_pw_plan_update(plan, grid%nr, mill, kind, padded_n=[grid%nr1x, 0], &
                                stat=stat, errmsg=errmsg)
    end if
    call check()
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
    call ferry_forward(plan, field, coefficients, norm(grid), count=1, stat=stat, errmsg=errmsg)
    call check()
  end subroutine

  ! QE sums over a grid's padding too, which ferry does not write.
  subroutine backward(plan, coefficients, field)
    type(ferry_plan), intent(in) :: plan
    complex(dp), intent(in), contiguous :: coefficients(:)
    real(dp), intent(out), contiguous :: field(:)
    field = 0
    call ferry_backward(plan, coefficients, field, count=1, stat=stat, errmsg=errmsg)
    call check()
  end subroutine

end module
