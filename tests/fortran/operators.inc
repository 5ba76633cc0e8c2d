  ! The options, the operators and ferry_pointwise, in the precision `wp` of the including module,
  ! whose plans take `flags`. Each procedure of specifics.inc is called at least once.
  private
  public :: test_operators

  integer, parameter :: n(3) = [5, 6, 7], points = 210, npw = 17, npwx = 20
  complex(dp), parameter :: unit_i = (0.0_dp, 1.0_dp)

contains

  subroutine test_operators()
    call other_plans()
    call padded_grids()
    call potentials()
    call spinors()
    call convolutions()
    call exchanges()
    call pointwise()
  end subroutine

  subroutine agree(got, expected, what)
    complex(dp), intent(in) :: got(:), expected(:)
    character(*), intent(in) :: what
    call check_close(got, expected, what//merge(', single', ', double', flags /= 0), &
                     merge(2e-6_dp, 2e-15_dp, flags /= 0))
  end subroutine

  pure function to_grid(list)
    complex(wp), intent(in) :: list(:)
    complex(dp) :: to_grid(points)
    to_grid = placed([complex(dp) :: list(:npw)], n, half_sphere(), .false.)
  end function

  pure function to_list(grid)
    complex(dp), intent(in) :: grid(:)
    complex(dp) :: to_list(npw)
    to_list = picked(grid, n, half_sphere())
  end function

  pure function pairs(z)
    complex(wp), intent(in) :: z(:)
    real(wp) :: pairs(2, size(z))
    pairs(1, :) = real(z)
    pairs(2, :) = aimag(z)
  end function

  pure function joined(x)
    real(wp), intent(in) :: x(:)
    complex(dp) :: joined(size(x)/2)
    joined = cmplx(x(1::2), x(2::2), dp)
  end function

  subroutine other_plans()
    integer, parameter :: origin(3, 1) = 0
    type(ferry_plan) :: p
    complex(wp) :: x(6), y(6), padded(3, 4)
    complex(dp) :: sums(6)
    x = cmplx(noise(6), kind=wp)
    sums = dft([complex(dp) :: x], [6, 1, 1], -1)
    call ferry_fft_plan_create(p, [6], FERRY_FFT_COMPLEX, flags=flags + FERRY_ON_HOST)
    call ferry_forward(p, x, y)
    call agree([complex(dp) :: y], sums, 'an FFT on the host')
    call ferry_destroy(p)
    call ferry_map_create(p, 6, [5, 2], flags=flags)
    call ferry_forward(p, x, y)
    call agree([complex(dp) :: y(:2)], [complex(dp) :: x([5, 2])], 'a map')
    call ferry_destroy(p)
    call ferry_partial_plan_create(p, 1, [6], FERRY_FFT_COMPLEX, [3], flags=flags)
    call ferry_forward(p, x, y)
    call agree([complex(dp) :: y(1)], sums(3:3), 'a partial plan')
    call ferry_destroy(p)
    call ferry_stick_plan_create(p, [1, 1, 6], origin(:2, :), origin, FERRY_PW_COMPLEX, flags=flags)
    call ferry_forward(p, x, y)
    call agree([complex(dp) :: y(1)], sums(:1), 'a stick plan')
    call ferry_destroy(p)
    call ferry_plane_plan_create(p, [2, 3], origin(:2, :), FERRY_PW_COMPLEX, flags=flags, &
                                 padded_n=[3, 4])
    padded = 1000
    padded(:2, :3) = reshape(x, [2, 3])
    call ferry_forward(p, padded, y)
    call agree([complex(dp) :: y(1)], sums(:1), 'a padded plane')
    call ferry_destroy(p)
  end subroutine

  ! ABINIT's arrays, in each combination with complex ones.
  subroutine padded_grids()
    type(ferry_plan) :: p
    real(wp) :: cg(2, 2*npw), fofr(2, 6, 8, 9), batch(2, 6, 8, 9, 2)
    complex(wp) :: c(2*npw), psi(6, 8, 7)
    call ferry_pw_plan_create(p, n, half_sphere(), FERRY_PW_COMPLEX, flags=flags, padded_n=[6, 8])
    c = cmplx(noise(2*npw), kind=wp)
    cg = pairs(c)
    fofr = 7
    call ferry_backward(p, cg, fofr, count=1)
    call agree(joined([fofr(:, :5, :6, :7)]), to_grid(c), 'cg to fofr')
    call check(count(abs(fofr - 7) > 0) == 2*points, 'the padding of fofr')
    call ferry_backward(p, cg, batch)
    call agree(joined([batch(:, :5, :6, :7, 2)]), to_grid(c(npw + 1:)), 'cg to a batch')
    call ferry_backward(p, cg(:, npw + 1:), psi)
    call agree([complex(dp) :: psi(:5, :6, :)], to_grid(c(npw + 1:)), 'cg to a complex grid')
    call ferry_backward(p, c, fofr, 2.0_dp, count=1)
    call agree(joined([fofr(:, :5, :6, :7)]), 2*to_grid(c), 'a complex list to fofr')
    call ferry_backward(p, c, psi, count=1)
    cg = 0
    call ferry_forward(p, batch, cg, 1.0_dp/points)
    call agree(joined([cg]), [complex(dp) :: c], 'a batch to cg')
    call ferry_forward(p, psi, cg(:, npw + 1:), 1.0_dp/points)
    call agree(joined([cg(:, npw + 1:)]), [complex(dp) :: c(:npw)], 'a complex grid to cg')
    call ferry_forward(p, fofr, c(npw + 1:), 0.5_dp/points)
    call agree([complex(dp) :: c(npw + 1:)], [complex(dp) :: c(:npw)], 'fofr to a complex list')
    call ferry_destroy(p)
  end subroutine

  subroutine potentials()
    type(ferry_plan) :: p, smaller
    complex(wp) :: evc(npwx, 2), hpsi(npwx, 2), w(5, 6, 7)
    real(wp) :: v(points + 9), g2kin(npwx), cg(2, 2*npw), ghc(2, 2*npw), rho(5, 6, 7)
    complex(dp) :: by_v(npw, 2), by_w(npw, 2), squares(points, 2)
    integer :: miller(3, npw), b
    miller = half_sphere()
    call ferry_pw_plan_create(p, n, miller, FERRY_PW_COMPLEX, flags=flags)
    call ferry_pw_plan_create(smaller, n, miller(:, 4:9), FERRY_PW_COMPLEX, flags=flags)
    evc = reshape(cmplx(noise(size(evc)), kind=wp), shape(evc))
    cg = pairs([evc(:npw, :)])
    w = reshape(cmplx(noise(points), kind=wp), n)
    v = real(noise(size(v)), wp)
    g2kin = real(noise(npwx), wp)
    do b = 1, 2
      by_v(:, b) = to_list(v(:points)*to_grid(evc(:, b)))
      by_w(:, b) = to_list([w]*to_grid(evc(:, b)))
      squares(:, b) = abs(to_grid(evc(:, b)))**2
    end do

    hpsi = 1
    call ferry_apply(p, evc, hpsi, v, 0.5_dp, diagonal=g2kin, keep=3.0_dp)
    call agree([complex(dp) :: hpsi(:npw, :)], &
               [3 + by_v/2 + spread(g2kin(:npw), 2, 2)*evc(:npw, :)], 'H psi')
    call check_same([complex(dp) :: hpsi(npw + 1:, :)], (1.0_dp, 0.0_dp), 'the rows past npw')
    call ferry_apply(p, evc, hpsi, w, output_plan=smaller)
    call agree([complex(dp) :: hpsi(:6, :)], [by_w(4:9, :)], 'a complex potential, to another list')
    call ferry_apply(p, cg, ghc, w, count=2)
    call agree(joined([ghc]), [by_w], 'cg, with a complex potential')
    call ferry_apply(p, cg, ghc, reshape(pairs([w]), [2, n]), 2.0_dp, count=2, &
                     potential_kind=FERRY_FACTOR_COMPLEX)
    call agree(joined([ghc]), [2*by_w], 'cg, with a potential in pairs')

    rho = 1
    call ferry_add_density(p, evc, rho, 0.5_dp, weights=[2.0_dp, 3.0_dp, 9.0_dp])
    call ferry_add_density(p, cg, rho, count=1)
    call agree([complex(dp) :: rho], 1 + 2*squares(:, 1) + 1.5_dp*squares(:, 2), 'a density')
    call ferry_destroy(p)
    call ferry_destroy(smaller)
  end subroutine

  ! With only by set, the potential swaps a spinor's two parts, and turns them by -i and i.
  subroutine spinors()
    type(ferry_plan) :: p
    complex(wp) :: evc(2*npwx, 2), hpsi(2*npwx, 2), split(npwx, 2, 2)
    real(wp) :: v(points, 4), rho(5, 6, 7, 4)
    complex(dp) :: expected(npw, 2, 2), up(points), down(points)
    call ferry_pw_plan_create(p, n, half_sphere(), FERRY_PW_COMPLEX, flags=flags)
    evc = reshape(cmplx(noise(size(evc)), kind=wp), shape(evc))
    split = reshape(evc, shape(split))
    expected(:, 1, :) = -unit_i*split(:npw, 2, :)
    expected(:, 2, :) = unit_i*split(:npw, 1, :)
    up = to_grid(split(:, 1, 2))
    down = to_grid(split(:, 2, 2))
    v = 0
    v(:, 3) = 1
    call ferry_apply(p, evc, hpsi, v, 1.0_dp/points, potential_kind=FERRY_FACTOR_SPINOR, count=4, &
                     input_distance=npwx, output_distance=npwx)
    call agree([complex(dp) :: hpsi(npwx + 1:npwx + npw, :)], [expected(:, 2, :)], 'QE''s spinors')
    rho = 0
    call ferry_add_density(p, split, rho, weights=[0.0_dp, 1.0_dp], &
                           density_kind=FERRY_FACTOR_SPINOR)
    call agree([complex(dp) :: rho], &
               [complex(dp) :: abs(up)**2 + abs(down)**2, 2*real(conjg(up)*down), &
                2*aimag(conjg(up)*down), abs(up)**2 - abs(down)**2], 'a spinor density')
    call ferry_apply(p, split, split, v, 1.0_dp/points, potential_kind=FERRY_FACTOR_SPINOR)
    call agree([complex(dp) :: split(:npw, :, :)], [expected], 'spinors in place')
    call ferry_destroy(p)
  end subroutine

  subroutine convolutions()
    type(ferry_plan) :: p
    complex(wp) :: psi(points, 2), out(points, 2), phi(5, 6, 7), ig(npw)
    real(wp) :: rho(5, 6, 7), vh(5, 6, 7), coulomb(npwx)
    complex(dp) :: list(npw)
    psi = reshape(cmplx(noise(size(psi)), kind=wp), shape(psi))
    phi = reshape(cmplx(noise(points), kind=wp), n)
    ig = cmplx(noise(npw), kind=wp)
    coulomb = real(noise(npwx), wp)
    rho = real(phi)
    call ferry_pw_plan_create(p, n, half_sphere(), FERRY_PW_COMPLEX, flags=flags)
    out = 1
    call ferry_convolve(p, psi, out, coulomb, 0.5_dp, partner=phi, keep=2.0_dp)
    list = coulomb(:npw)*to_list([complex(dp) :: conjg([phi])*psi(:, 2)])
    call agree([complex(dp) :: out(:, 2)], 2 + [phi]*placed(list, n, half_sphere(), .false.)/2, &
               'exact exchange')
    call ferry_convolve(p, psi(:, 1), out(:, 1), ig)
    list = ig*to_list([complex(dp) :: psi(:, 1)])
    call agree([complex(dp) :: out(:, 1)], placed(list, n, half_sphere(), .false.), 'a gradient')
    call ferry_destroy(p)

    call ferry_pw_plan_create(p, n, half_sphere(), FERRY_PW_REAL_HALF, flags=flags)
    list = to_list([complex(dp) :: rho])
    call ferry_convolve(p, rho, vh, coulomb)
    call agree([complex(dp) :: vh], placed(coulomb(:npw)*list, n, half_sphere(), .true.), 'Poisson')
    call ferry_convolve(p, rho, rho, ig)
    call agree([complex(dp) :: rho], &
               [complex(dp) :: real(placed(ig*list, n, half_sphere(), .true.))], &
               'a real gradient, in place')
    call ferry_destroy(p)
  end subroutine

  ! Exchange on one band, whose `parts` fields are the first columns of psi, by direct sums.
  pure function exchanged(psi, phi, weights, kernel, parts) result(sums)
    complex(dp), intent(in) :: psi(:, :), phi(:, :)
    real(dp), intent(in) :: weights(:)
    real(wp), intent(in) :: kernel(:)
    integer, intent(in) :: parts
    complex(dp) :: sums(points, parts), v(points)
    integer :: j
    sums = 0
    do j = 1, size(weights)
      associate (orbital => phi(:, parts*(j - 1) + 1:parts*j))
        v = placed(kernel(:npw)*to_list(sum(conjg(orbital)*psi(:, :parts), dim=2)), n, &
                   half_sphere(), .false.)
        sums = sums + weights(j)*orbital*spread(v, 2, parts)
      end associate
    end do
  end function

  subroutine exchanges()
    real(dp), parameter :: w(2) = [2.0_dp, -0.5_dp]
    type(ferry_plan) :: p
    complex(wp) :: evc(npwx, 2), hpsi(npwx, 2), phi(points, 2), back(points, 2)
    real(wp) :: kernel(npwx), cg(2, 2*npw), ghc(2, 2*npw), phi_pairs(2, points*2)
    complex(dp) :: psi(points, 2), orbitals(points, 2), lists(npw, 2), spinor(points, 2)
    integer :: b
    call ferry_pw_plan_create(p, n, half_sphere(), FERRY_PW_COMPLEX, flags=flags)
    evc = reshape(cmplx(noise(size(evc)), kind=wp), shape(evc))
    phi = reshape(cmplx(noise(size(phi)), kind=wp), shape(phi))
    kernel = real(noise(npwx), wp)
    cg = pairs([evc(:npw, :)])
    phi_pairs = pairs([phi])
    orbitals = phi
    psi = reshape([to_grid(evc(:, 1)), to_grid(evc(:, 2))], shape(psi))
    do b = 1, 2
      lists(:, b) = to_list([exchanged(psi(:, b:), orbitals, w, kernel, 1)])
    end do

    hpsi = 1
    call ferry_exchange(p, evc, hpsi, kernel, phi, w, 0.5_dp, keep=3.0_dp, band_plan=p, &
                        orbital_output=back, band_weights=w(2:1:-1), stat=stat, errmsg=errmsg, &
                        orbital_count=3)
    call check_refused('orbitals has a last dimension of 2, but the batch has 3')
    back = 1
    call ferry_exchange(p, evc, hpsi, kernel, phi, w, 0.5_dp, keep=3.0_dp, band_plan=p, &
                        orbital_output=back, band_weights=w(2:1:-1))
    call agree([complex(dp) :: hpsi(:npw, :)], [3 + lists/2], 'exchange')
    call check_same([complex(dp) :: hpsi(npw + 1:, :)], (1.0_dp, 0.0_dp), 'the rows past npw')
    call agree([complex(dp) :: back(:, 2)], &
               [3 + exchanged(orbitals(:, 2:), psi, w(2:1:-1), kernel, 1)/2], 'the mutual form')
    call ferry_exchange(p, cg, ghc, kernel, phi, w, band_plan=p, count=2)
    call agree(joined([ghc]), [lists], 'exchange on cg')
    call ferry_exchange(p, evc, hpsi, kernel, phi_pairs, w, band_plan=p, orbital_count=2)
    call agree([complex(dp) :: hpsi(:npw, :)], [lists], 'orbitals in pairs')
    call ferry_exchange(p, phi, back, kernel, evc, orbital_plan=p)
    call agree([complex(dp) :: back(:, 1)], [exchanged(orbitals, psi, [1.0_dp, 1.0_dp], kernel, 1)], &
               'orbitals as coefficients')
    call ferry_exchange(p, cg, ghc, kernel, weights=w, band_plan=p, count=2, with_itself=.true.)
    call agree(joined([ghc(:, :npw)]), to_list([exchanged(psi, psi, w, kernel, 1)]), 'with itself')
    call ferry_exchange(p, evc, hpsi, kernel, phi, w(:1), band_plan=p, components=2)
    spinor = exchanged(psi, orbitals, w(:1), kernel, 2)
    call agree([complex(dp) :: hpsi(:npw, 2)], to_list(spinor(:, 2)), 'exchange of spinors')

    call ferry_exchange(p, phi, back, kernel, stat=stat, errmsg=errmsg)
    call check_refused('give either orbitals or with_itself')
    call ferry_exchange(p, phi, back, kernel, phi, w(:1), stat=stat, errmsg=errmsg)
    call check_refused('weights has 1 values. Give one for each of the 2')
    call ferry_exchange(p, phi, back, kernel, phi_pairs, stat=stat, errmsg=errmsg)
    call check_refused('Give orbital_count')
    call ferry_exchange(p, evc, hpsi, kernel, phi, stat=stat, errmsg=errmsg)
    call check_refused('input has the shape (20, 2)')
    call ferry_destroy(p)
  end subroutine

  subroutine pointwise()
    complex(wp) :: z(4, 3, 2), w(4, 3), out(4, 3, 2)
    real(wp) :: x(12), y(12)
    z = reshape(cmplx(noise(size(z)), kind=wp), shape(z))
    w = reshape(cmplx(noise(size(w)), kind=wp), shape(w))
    x = real(noise(12), wp)
    y = 1
    call ferry_pointwise(FERRY_TIMES_REAL, [12], x, y, x, 2.0_dp, keep=3.0_dp)
    call agree([complex(dp) :: y], [complex(dp) :: 3 + 2*x**2], 'a real product')
    call ferry_pointwise(FERRY_TIMES_MIXED, [4, 3], z, out, x, flags=FERRY_ON_HOST)
    call agree([complex(dp) :: out], [complex(dp) :: [x, x]*[z]], 'a mixed product')
    out = 0
    call ferry_pointwise(FERRY_TIMES_CONJUGATE, [2, 3], z, out, w, padded_n=[4, 3])
    call agree([complex(dp) :: out(:2, :, 2)], [complex(dp) :: conjg(w(:2, :))*z(:2, :, 2)], &
               'a conjugate product')
    call check_same([complex(dp) :: out(3:, :, :)], (0.0_dp, 0.0_dp), 'its padding')
    call ferry_pointwise(FERRY_SQUARE_COMPLEX, [4, 3], z, y)
    call agree([complex(dp) :: y], [complex(dp) :: sum(abs(z)**2, dim=3)], 'a sum of squares')
  end subroutine
