! The porting recipes, against sums over every point and every G. Padding holds a marker, which
! must stay.
program porting_test
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use ferry
  implicit none
  integer, parameter :: n(3) = [6, 5, 8], padded(3) = [7, 6, 9], points = product(n), bands = 3
  real(dp), parameter :: pi = acos(-1.0_dp), marker = 77
  integer :: r(3, points), at(points), box(3, 125), x, y, z, seeds

  call random_seed(size=seeds)
  call random_seed(put=[(x, x=1, seeds)])
  r = reshape([((([x, y, z], x=0, n(1) - 1), y=0, n(2) - 1), z=0, n(3) - 1)], shape(r))
  at = 1 + r(1, :) + padded(1)*(r(2, :) + padded(2)*r(3, :))
  ! G = 0 is entry 63, and the entries after it are the mirrors of those before it.
  box = reshape([((([x, y, z], x=-2, 2), y=-2, 2), z=-2, 2)], shape(box))

  call check_vloc_psi(gamma_only=.false.)
  call check_vloc_psi(gamma_only=.true.)
  call check_spinors()
  call check_fourwf()
  call check_poisson()

contains

  subroutine expect(what, error)
    character(*), intent(in) :: what
    real(dp), intent(in) :: error(..)
    logical :: holds
    holds = .false.
    select rank (error)
    rank (0)
      holds = error < 1e-11_dp
    rank (1)
      holds = all(error < 1e-11_dp)
    rank (2)
      holds = all(error < 1e-11_dp)
    end select
    if (.not. holds) error stop 'wrong: '//what
  end subroutine

  function noise(rows, columns) result(values)
    integer, intent(in) :: rows, columns
    complex(dp) :: values(rows, columns)
    real(dp) :: parts(rows, columns, 2)
    call random_number(parts)
    values = cmplx(parts(:, :, 1) - 0.5_dp, parts(:, :, 2) - 0.5_dp, dp)
  end function

  ! exp(i G.r), with a row for each point and a column for each G.
  function waves(miller)
    integer, intent(in) :: miller(:, :)
    complex(dp) :: waves(points, size(miller, 2))
    integer :: p, g
    do concurrent(p=1:points, g=1:size(miller, 2))
      waves(p, g) = exp(cmplx(0, 2*pi*sum(real(r(:, p)*miller(:, g), dp)/n), dp))
    end do
  end function

  function on_grid(miller, coefficients)
    integer, intent(in) :: miller(:, :)
    complex(dp), intent(in) :: coefficients(:, :)
    complex(dp) :: on_grid(points, size(coefficients, 2))
    on_grid = matmul(waves(miller), coefficients)
  end function

  function on_list(miller, grids)
    integer, intent(in) :: miller(:, :)
    complex(dp), intent(in) :: grids(:, :)
    complex(dp) :: on_list(size(miller, 2), size(grids, 2))
    on_list = matmul(transpose(conjg(waves(miller))), grids)/points
  end function

  ! The indices of the box's entries from `first` on that lie in a sphere.
  function sphere(first, radius_squared)
    integer, intent(in) :: first, radius_squared
    integer, allocatable :: sphere(:)
    integer :: g
    sphere = pack([(g, g=first, 125)], sum(box(:, first:)**2, dim=1) <= radius_squared)
  end function

  subroutine check_vloc_psi(gamma_only)
    use vloc_psi_recipe
    logical, intent(in) :: gamma_only
    integer, parameter :: lda = 60
    real(dp), parameter :: wg(bands) = [2.0_dp, 1.5_dp, 0.25_dp], omega = 3
    integer, allocatable :: igk(:)
    complex(dp) :: psi(lda, bands), hpsi(lda, bands), exact(lda, bands), grids(points, bands)
    real(dp), dimension(product(padded)) :: v, rho, exact_rho
    type(ferry_plan) :: plan
    integer :: npw
    allocate (igk, source=sphere(merge(63, 1, gamma_only), 5))
    npw = size(igk)
    psi = noise(lda, bands)
    if (gamma_only) psi(1, :) = real(psi(1, :))
    grids = on_grid(box(:, igk), psi(:npw, :))
    if (gamma_only) grids = 2*real(grids) - spread(psi(1, :), 1, points)
    call random_number(v)
    hpsi = noise(lda, bands)
    exact = hpsi
    exact(:npw, :) = hpsi(:npw, :) + on_list(box(:, igk), spread(v(at), 2, bands)*grids)
    rho = marker
    exact_rho = marker
    exact_rho(at) = marker + sum(spread(wg, 1, points)*abs(grids)**2, dim=2)/omega

    call make_plan(plan, n, padded(:2), box, igk, npw, gamma_only)
    call vloc_psi(plan, n, lda, bands, psi, v, hpsi)
    call add_bands(plan, psi, wg, omega, rho)
    call ferry_destroy(plan)
    call expect('vloc_psi', abs(hpsi - exact))
    call expect('add_bands', abs(rho - exact_rho))
  end subroutine

  subroutine check_spinors()
    use vloc_psi_recipe
    integer, parameter :: lda = 60
    integer, allocatable :: igk(:)
    complex(dp), dimension(2*lda, bands) :: psi, hpsi, exact
    complex(dp), dimension(points, bands) :: up, down, v0, bz, b_plus
    real(dp) :: v(padded(1)*padded(2)*n(3), 4)
    type(ferry_plan) :: plan
    integer :: npw
    allocate (igk, source=sphere(1, 5))
    npw = size(igk)
    psi = noise(2*lda, bands)
    up = on_grid(box(:, igk), psi(:npw, :))
    down = on_grid(box(:, igk), psi(lda + 1:lda + npw, :))
    call random_number(v)
    v0 = spread(v(at, 1), 2, bands)
    b_plus = spread(cmplx(v(at, 2), v(at, 3), dp), 2, bands)
    bz = spread(v(at, 4), 2, bands)
    hpsi = marker
    exact = marker
    exact(:npw, :) = marker + on_list(box(:, igk), (v0 + bz)*up + conjg(b_plus)*down)
    exact(lda + 1:lda + npw, :) = marker + on_list(box(:, igk), b_plus*up + (v0 - bz)*down)

    call make_plan(plan, n, padded(:2), box, igk, npw, .false.)
    call vloc_psi_spinors(plan, n, lda, bands, psi, v, hpsi)
    call ferry_destroy(plan)
    call expect('vloc_psi_spinors', abs(hpsi - exact))
  end subroutine

  ! Pairs of reals, as a column of complex values for each field.
  function joined(pairs, rows, columns)
    integer, intent(in) :: rows, columns
    real(dp), intent(in) :: pairs(2, rows, columns)
    complex(dp) :: joined(rows, columns)
    joined = cmplx(pairs(1, :, :), pairs(2, :, :), dp)
  end function

  subroutine check_fourwf()
    use fourwf_recipe
    integer, parameter :: ngfft(6) = [n, padded], cells = product(padded)
    integer, allocatable :: kg_in(:, :), kg_out(:, :)
    real(dp), allocatable :: fofgin(:, :), fofgout(:, :), fofr(:, :, :, :), denpot(:, :, :)
    complex(dp) :: grids(points, bands), exact(cells, bands), v(cells, 1)
    real(dp) :: rho(cells)
    type(ferry_plan) :: plan_in, plan_out
    integer :: cplex, npwout
    allocate (kg_in, source=box(:, sphere(1, 5)))
    allocate (kg_out, source=box(:, sphere(30, 6)))
    npwout = size(kg_out, 2)
    allocate (fofgin(2, size(kg_in, 2)*bands), fofgout(2, npwout*bands))
    allocate (fofr(2, padded(1), padded(2), padded(3)*bands), source=marker)
    allocate (denpot(padded(1), padded(2), padded(3)), source=marker)
    call random_number(fofgin)
    grids = on_grid(kg_in, joined(fofgin, size(kg_in, 2), bands))
    call make_plan(plan_in, ngfft, kg_in)
    call make_plan(plan_out, ngfft, kg_out)

    call fourwf(0, plan_in, plan_out, ngfft, bands, 1, 0.0_dp, denpot, fofgin, fofgout, fofr)
    exact = cmplx(marker, marker, dp)
    exact(at, :) = grids
    call expect('option 0', abs(joined(fofr, cells, bands) - exact))

    call fourwf(1, plan_in, plan_out, ngfft, bands, 1, 0.25_dp, denpot, fofgin, fofgout, fofr)
    rho = marker
    rho(at) = marker + sum(abs(grids)**2, dim=2)/4
    call expect('option 1', abs(reshape(denpot, [cells]) - rho))

    do cplex = 1, 2
      deallocate (denpot)
      allocate (denpot(cplex*padded(1), padded(2), padded(3)))
      call random_number(denpot)
      if (cplex == 1) v = reshape(denpot, shape(v))
      if (cplex == 2) v = joined(denpot, cells, 1)
      call fourwf(2, plan_in, plan_out, ngfft, bands, cplex, 0.0_dp, denpot, fofgin, fofgout, fofr)
      call expect('option 2', abs(joined(fofgout, npwout, bands) - &
                                  on_list(kg_out, spread(v(at, 1), 2, bands)*grids)))
    end do

    call fourwf(3, plan_in, plan_out, ngfft, bands, 1, 0.0_dp, denpot, fofgin, fofgout, fofr)
    call expect('option 3', abs(joined(fofgout, npwout, bands) - on_list(kg_out, grids)))
    call ferry_destroy(plan_in)
    call ferry_destroy(plan_out)
  end subroutine

  ! The density 1 + cos(G.r), with G = b1 - 2 b2 + b3 = (0, -4, 3) in a skew cell, has the potential
  ! 4 pi cos(G.r) / 25, and the energy pi / 25 for each unit of volume.
  subroutine check_poisson()
    use poisson_recipe
    real(dp), parameter :: b(3, 3) = reshape([2, 0, 0, 1, 2, 0, 0, 0, 3], [3, 3])
    real(dp), parameter :: volume = (2*pi)**3/12
    real(dp), allocatable :: coulomb(:)
    real(dp) :: wave(n(1), n(2), n(3)), v(n(1), n(2), n(3)), energy
    type(ferry_plan) :: plan
    wave = reshape(real(waves(reshape([1, -2, 1], [3, 1]))), n)
    call prepare_poisson(plan, coulomb, n, box(:, 63:), b)
    call solve_poisson(plan, coulomb, volume, 1 + wave, v, energy)
    call ferry_destroy(plan)
    call expect('the potential', abs(reshape(v - 4*pi*wave/25, [points])))
    call expect('the energy', abs(energy - pi*volume/25))
  end subroutine

end program
