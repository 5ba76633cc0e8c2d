! The module for Quantum ESPRESSO against direct sums, in each of its modes. It runs on four ranks.
! Every rank draws the same whole arrays, and passes its own part of them.
program qe_test
  use, intrinsic :: iso_c_binding, only: c_int
  use direct_sums
  use ferry_qe
  use qe_records
  implicit none
  interface
    subroutine start_mpi(comm, rank) bind(c)
      import
      integer(c_int), intent(out) :: comm, rank
    end subroutine

    subroutine stop_mpi() bind(c)
    end subroutine
  end interface
  ! Grids are as long as a denser grid's, and bands as the longest k point's.
  integer, parameter :: nr1x = 7, nnr = 400, lda = 70, bands = 35
  type(qe_grid) :: grid
  integer :: comm, rank, layout, half, fill
  integer, allocatable :: mine(:), at(:)  ! this rank's points, and their places in its arrays
  integer, allocatable :: whole(:, :), own(:), mill(:, :)  ! the list, and this rank's part of it

  call start_mpi(comm, rank)
  call seed_noise()
  do layout = 1, 4
    do half = 0, 1
      call lay_out(layout, half == 1)
      call choose_list(5)
      call check_descriptor()
      do fill = 1, 2
        call check_bands(npol=1, domag=.false., spin=fill)
        if (half == 0) call check_bands(npol=2, domag=.false., spin=1)
        if (half == 0) call check_bands(npol=2, domag=.true., spin=1)
        call check_fields()
        call check_meta()
        call check_exchange(npol=1)
        if (half == 0 .and. fill == 1) call check_exchange(npol=2)
        ! The same arrays get other G vectors, as after a change of cell.
        whole(3, :) = -whole(3, :)
        mill(:, :) = whole(:, own)
      end do
    end do
  end do
  call check_errors()
  if (is_timing .or. timed_calls == 0) error stop 'wrong: the clock'
  call qe_release()
  call stop_mpi()

contains

  ! One rank alone; slabs; ranks that split y; and the same with a rank that has no rows.
  subroutine lay_out(layout, lgamma)
    integer, intent(in) :: layout
    logical, intent(in) :: lgamma
    integer :: z(2), y(2), p
    z = [0, n(3)]
    y = [0, n(2)]
    if (layout == 2) z = [2*rank, 2]
    if (layout >= 3) z = [4*(rank/2), 4]
    if (layout >= 3) y = merge([0, 3], [3, 2], mod(rank, 2) == 0)
    if (layout == 4 .and. rank >= 2) y = merge([0, 5], [5, 0], rank == 2)
    grid = qe_grid(n, nr1x, z(1), z(2), y(1), y(2), lgamma, layout > 1, comm)
    mine = pack([(p, p=1, points)], r(3, :) >= z(1) .and. r(3, :) < sum(z) .and. &
                r(2, :) >= y(1) .and. r(2, :) < sum(y))
    at = 1 + r(1, mine) + nr1x*(r(2, mine) - y(1) + y(2)*(r(3, mine) - z(1)))
  end subroutine

  ! In the last layout, rank 3 has no G vectors either.
  subroutine choose_list(radius_squared)
    integer, intent(in) :: radius_squared
    integer :: g
    whole = box(:, sphere(merge(63, 1, grid%lgamma), radius_squared))
    own = pack([(g, g=1, size(whole, 2))], .not. grid%lpara .or. &
               mod(abs(whole(1, :) + 5*whole(2, :)), merge(3, 4, layout == 4)) == rank)
    mill = whole(:, own)
  end subroutine

  function fields_of(list, coefficients) result(fields)
    integer, intent(in) :: list(:, :)
    complex(dp), intent(in) :: coefficients(:, :)
    complex(dp) :: fields(points, size(coefficients, 2))
    fields = on_grid(list, coefficients)
    if (grid%lgamma) fields = 2*real(fields) - spread(real(coefficients(1, :)), 1, points)
  end function

  function placed(values, elsewhere)
    real(dp), intent(in) :: values(:, :), elsewhere
    real(dp) :: placed(nnr, size(values, 2))
    placed = elsewhere
    placed(at, :) = values(mine, :)
  end function

  ! A band's fields are neighbouring columns of `lists`.
  function columns(lists, npol)
    complex(dp), intent(in) :: lists(:, :)
    integer, intent(in) :: npol
    complex(dp) :: columns(lda*npol, size(lists, 2)/npol), padded(lda, size(lists, 2))
    padded = marker
    padded(:size(own), :) = lists(own, :)
    columns = reshape(padded, shape(columns))
  end function

  subroutine check_bands(npol, domag, spin)
    integer, intent(in) :: npol, spin
    logical, intent(in) :: domag
    real(dp), parameter :: omega = 3
    complex(dp), dimension(size(whole, 2), npol*bands) :: lists, old
    complex(dp) :: fields(points, npol*bands), products(points, npol*bands), b_plus(points)
    complex(dp), dimension(lda*npol, bands) :: psi, hpsi
    real(dp) :: v(points, 4), exact(points, 4), rho(nnr, 4), weights(bands)
    integer :: b
    lists = noise(size(whole, 2), npol*bands)
    old = noise(size(whole, 2), npol*bands)
    call random_number(v)
    call random_number(weights)
    fields = fields_of(whole, lists)
    products = spread(v(:, spin), 2, npol*bands)*fields
    b_plus = cmplx(v(:, 2), v(:, 3), dp)
    exact = marker
    do b = 1, bands
      associate (up => fields(:, npol*(b - 1) + 1), down => fields(:, npol*b), w => weights(b)/omega)
        exact(:, spin) = exact(:, spin) + w*sum(abs(fields(:, npol*(b - 1) + 1:npol*b))**2, dim=2)
        if (.not. domag) cycle
        products(:, 2*b - 1) = (v(:, 1) + v(:, 4))*up + conjg(b_plus)*down
        products(:, 2*b) = b_plus*up + (v(:, 1) - v(:, 4))*down
        exact(:, 2) = exact(:, 2) + 2*w*real(conjg(up)*down)
        exact(:, 3) = exact(:, 3) + 2*w*aimag(conjg(up)*down)
        exact(:, 4) = exact(:, 4) + w*(abs(up)**2 - abs(down)**2)
      end associate
    end do

    psi = columns(lists, npol)
    hpsi = columns(old, npol)
    call qe_vloc_psi(grid, 3, mill, npol, domag, spin, placed(v, marker), psi, hpsi)
    call expect('V psi', abs(hpsi - columns(old + on_list(whole, products), npol)))
    ! Three band groups, of which one is empty.
    rho = marker
    call qe_add_bands(grid, 3, mill, npol, domag, spin, omega, weights(:2), psi(:, :2), rho)
    call qe_add_bands(grid, 3, mill, npol, domag, spin, omega, weights(3:2), psi(:, 3:2), rho)
    call qe_add_bands(grid, 3, mill, npol, domag, spin, omega, weights(3:), psi(:, 3:), rho)
    call expect('the density', abs(rho - placed(exact, marker)))
  end subroutine

  subroutine check_fields()
    real(dp), parameter :: tpiba = 0.7_dp, b(3, 3) = reshape([2, 0, 0, 1, 2, 0, 0, -1, 3], [3, 3])
    complex(dp) :: list(size(whole, 2), 1), ig(size(whole, 2), 3), lists(size(whole, 2), 3), got(lda)
    real(dp) :: g(3, size(whole, 2)), values(points, 3), given(nnr, 3), field(nnr, 1), gradient(3, nnr)
    g = matmul(b, real(whole, dp))
    ig = transpose(cmplx(0, tpiba*g, dp))
    call random_number(values)
    given = placed(values, marker)
    lists = on_list(whole, cmplx(values, kind=dp))
    call qe_to_g(grid, mill, given(:, 1), got)
    call expect('to G', abs(got - [lists(own, 1), spread((0.0_dp, 0.0_dp), 1, lda - size(own))]))
    call qe_to_g(grid, mill, given(:, 1), got, given(:, 2))
    call expect('a sum to G', abs(got(:size(own)) - lists(own, 1) - lists(own, 2)))
    call qe_divergence(grid, mill, tpiba, g(:, own), transpose(given), field(:, 1))
    list(:, 1) = sum(ig*lists, dim=2)
    call expect('the divergence', abs(field - placed(real(fields_of(whole, list)), 0.0_dp)))

    list = noise(size(whole, 2), 1)
    call qe_to_r(grid, mill, list(own, 1), field(:, 1))
    call expect('to r', abs(field - placed(real(fields_of(whole, list)), 0.0_dp)))
    call qe_gradient(grid, mill, tpiba, g(:, own), list(own, 1), gradient)
    call expect('the gradient', abs(transpose(gradient) - &
                placed(real(fields_of(whole, ig*spread(list(:, 1), 2, 3))), 0.0_dp)))
  end subroutine

  subroutine check_meta()
    real(dp), parameter :: omega = 3
    complex(dp), dimension(size(whole, 2), bands) :: lists, iq, terms
    complex(dp), allocatable :: slopes(:, :)
    complex(dp) :: psi(lda, bands), hpsi(lda, bands)
    real(dp) :: q(3, size(whole, 2)), kedtau(points, 1), given(nnr, 1), exact(points, 1), weights(bands)
    integer :: axis
    q = 0.3_dp*whole + merge(0.0_dp, 0.1_dp, grid%lgamma)
    lists = noise(size(whole, 2), bands)
    call random_number(kedtau)
    call random_number(weights)
    terms = 0
    allocate (slopes(points, bands))
    exact = marker
    do axis = 1, 3
      iq = spread(cmplx(0, q(axis, :), dp), 2, bands)
      slopes = fields_of(whole, iq*lists)
      terms = terms - iq*on_list(whole, spread(kedtau(:, 1), 2, bands)*slopes)
      exact(:, 1) = exact(:, 1) + matmul(abs(slopes)**2, weights)/omega
    end do
    psi = columns(lists, 1)
    hpsi = psi
    given = placed(kedtau, marker)
    call qe_meta_psi(grid, 2, mill, q(:, own), given(:, 1), psi, hpsi)
    call expect('meta-GGA', abs(hpsi - columns(lists + terms, 1)))
    given = marker
    call qe_add_kinetic(grid, 2, mill, q(:, own), omega, weights, psi, given(:, 1))
    call expect('the kinetic density', abs(given - placed(exact, marker)))
  end subroutine

  ! The orbitals are the first bands, and the last of them leaves half a column at Gamma.
  subroutine check_exchange(npol)
    integer, intent(in) :: npol
    real(dp), parameter :: occupations(4) = [1.0_dp, 0.0_dp, 0.25_dp, 0.0_dp], factor = -1e-3_dp
    complex(dp), dimension(size(whole, 2), npol*bands) :: lists, terms
    complex(dp), dimension(points, npol*bands) :: fields, sums
    complex(dp) :: orbitals(points, 4*npol), pairs(size(whole, 2), bands)
    complex(dp), dimension(lda, npol*bands) :: padded, exact
    complex(dp) :: given(nnr*npol, 4), psi(lda*npol, bands), hpsi(lda*npol, bands)
    complex(dp), allocatable :: densities(:, :)
    real(dp) :: kernel(size(whole, 2)), weights(bands), power(size(whole, 2)), own_power(size(own))
    logical :: is_wave(size(whole, 2)), same
    integer, allocatable :: igk(:)
    integer :: j, part
    is_wave = sum(whole**2, dim=1) <= 2
    igk = pack([(j, j=1, size(own))], is_wave(own))
    lists = merge(noise(size(whole, 2), npol*bands), (0.0_dp, 0.0_dp), spread(is_wave, 2, npol*bands))
    kernel = 1/(1.0_dp + sum(whole**2, dim=1))
    call random_number(weights)
    fields = fields_of(whole, lists)
    orbitals = fields(:, :4*npol)
    sums = 0
    power = 1
    allocate (densities(points, bands))
    do j = 1, 4
      densities = 0
      do part = 1, npol
        densities = densities + spread(conjg(orbitals(:, npol*(j - 1) + part)), 2, bands)*fields(:, part::npol)
      end do
      pairs = on_list(whole, densities)
      power = power + occupations(j)*matmul(abs(pairs)**2, weights)
      densities = occupations(j)*fields_of(whole, spread(kernel, 2, bands)*pairs)
      do part = 1, npol
        sums(:, part::npol) = sums(:, part::npol) + spread(orbitals(:, npol*(j - 1) + part), 2, bands)*densities
      end do
    end do
    terms = on_list(whole, sums)
    exact = marker
    exact(:size(igk), :) = marker + factor*terms(own(igk), :)

    if (grid%lgamma) orbitals(:, :2) = orbitals(:, 1::2) + (0, 1)*orbitals(:, 2::2)
    given = reshape(cmplx(placed(real(orbitals), marker), placed(aimag(orbitals), marker), dp), shape(given))
    padded = marker
    padded(:size(igk), :) = lists(own(igk), :)
    psi = reshape(padded, shape(psi))
    do j = 0, 1
      hpsi = marker
      call qe_exchange(grid, mill, igk, kernel(own), given, occupations, factor, psi, hpsi, npol, same=j == 1)
      call expect('exact exchange', abs(hpsi - reshape(exact, shape(hpsi))))
    end do
    own_power = 1
    call qe_add_pair_power(grid, mill, igk, given, occupations, weights, psi, npol, own_power)
    call expect('the power of the pairs', abs(own_power - power(own)))

    if (.not. qe_are_orbitals(grid, mill, igk, given, occupations, psi, npol)) error stop 'wrong: same bands'
    if (qe_are_orbitals(grid, mill, igk, given, occupations, psi(:, :2), npol)) error stop 'wrong: too few bands'
    psi(lda*(npol - 1) + 1:, 3) = (1 + 1e-9_dp)*psi(lda*(npol - 1) + 1:, 3)
    same = qe_are_orbitals(grid, mill, igk, given, occupations, psi, npol)
    if (same .and. size(mine) > 0) error stop 'wrong: other bands'
  end subroutine

  ! QE numbers this rank's sticks in `isind`, or on one rank keeps the whole box.
  subroutine check_descriptor()
    integer, parameter :: nr3x = 9
    integer :: isind(nr1x*n(2)), nl(size(own)), cell(3), g
    isind = 0
    do g = 1, size(own)
      cell = modulo(mill(:, g), n)
      associate (stick => isind(1 + cell(1) + nr1x*cell(2)))
        if (stick == 0) stick = maxval(isind) + 1
        nl(g) = 1 + merge(cell(3) + nr3x*(stick - 1), cell(1) + nr1x*(cell(2) + n(2)*cell(3)), grid%lpara)
      end associate
    end do
    if (any(qe_miller(grid, n(2), nr3x, isind, nl) /= mill)) error stop 'wrong: the Miller indices'

    ! The padding of a stick or of a row, a stick of another rank, and no place at all.
    call check_refused(nr3x, isind, merge(nr3x, nr1x, grid%lpara))
    call check_refused(nr3x, isind, merge(nr3x*maxval(isind) + 1, nr1x*n(2)*n(3) + 1, grid%lpara))
    call check_refused(nr3x, isind, 0)
  end subroutine

  subroutine check_refused(nr3x, isind, place)
    integer, intent(in) :: nr3x, isind(:), place
    integer :: ignored(3, 1)
    errors_are_expected = .true.
    last_error = ''
    ignored = qe_miller(grid, n(2), nr3x, isind, [place])
    if (index(last_error, 'no cell of this rank') == 0) error stop 'wrong: a stray G vector'
    errors_are_expected = .false.
  end subroutine

  subroutine check_errors()
    real(dp) :: short(5)
    complex(dp) :: coefficients(lda)
    call lay_out(1, .true.)
    call choose_list(2)
    short = 0
    errors_are_expected = .true.
    call qe_to_g(grid, mill, short, coefficients)
    if (index(last_error, 'ferry: ferry_forward: grid has the shape (5)') /= 1) error stop 'wrong: errore'
  end subroutine

end program
