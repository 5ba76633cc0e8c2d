! The porting recipes, against direct sums. Padding holds a marker, which must stay.
program porting_test
  use direct_sums
  use ferry
  implicit none
  integer, parameter :: padded(3) = [7, 6, 9], bands = 3
  integer, parameter :: at(points) = 1 + r(1, :) + padded(1)*(r(2, :) + padded(2)*r(3, :))

  call seed_noise()
  call check_fourwf()
  call check_poisson()

contains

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

    call fourwf(0, plan_in, plan_out, ngfft, kg_in, kg_out, bands, 1, 0.0_dp, denpot, &
                fofgin, fofgout, fofr)
    exact = cmplx(marker, marker, dp)
    exact(at, :) = grids
    call expect('option 0', abs(joined(fofr, cells, bands) - exact))

    call fourwf(1, plan_in, plan_out, ngfft, kg_in, kg_out, bands, 1, 0.25_dp, denpot, &
                fofgin, fofgout, fofr)
    rho = marker
    rho(at) = marker + sum(abs(grids)**2, dim=2)/4
    call expect('option 1', abs(reshape(denpot, [cells]) - rho))

    do cplex = 1, 2
      deallocate (denpot)
      allocate (denpot(cplex*padded(1), padded(2), padded(3)))
      call random_number(denpot)
      if (cplex == 1) v = reshape(denpot, shape(v))
      if (cplex == 2) v = joined(denpot, cells, 1)
      call fourwf(2, plan_in, plan_out, ngfft, kg_in, kg_out, bands, cplex, 0.0_dp, denpot, &
                fofgin, fofgout, fofr)
      call expect('option 2', abs(joined(fofgout, npwout, bands) - &
                                  on_list(kg_out, spread(v(at, 1), 2, bands)*grids)))
    end do

    call fourwf(3, plan_in, plan_out, ngfft, kg_in, kg_out, bands, 1, 0.0_dp, denpot, &
                fofgin, fofgout, fofr)
    call expect('option 3', abs(joined(fofgout, npwout, bands) - on_list(kg_out, grids)))

    kg_out(:, :) = -kg_out
    call fourwf(3, plan_in, plan_out, ngfft, kg_in, kg_out, bands, 1, 0.0_dp, denpot, &
                fofgin, fofgout, fofr)
    call expect('a refilled list', abs(joined(fofgout, npwout, bands) - on_list(kg_out, grids)))
    call ferry_destroy(plan_in)
    call ferry_destroy(plan_out)
  end subroutine

  ! The density 1 + cos(G.r), with G = b1 - 2 b2 + b3 = (0, -4, 3) in a skew cell, has the potential
  ! 4 pi cos(G.r) / 25, and the energy pi / 25 for each unit of volume.
  subroutine check_poisson()
    use poisson_recipe
    real(dp), parameter :: b(3, 3) = reshape([2, 0, 0, 1, 2, 0, 0, 0, 3], [3, 3])
    real(dp), parameter :: volume = (2*pi)**3/12
    real(dp) :: wave(n(1), n(2), n(3)), v(n(1), n(2), n(3)), energy
    type(ferry_plan) :: plan
    wave = reshape(real(waves(reshape([1, -2, 1], [3, 1]))), n)
    call solve_poisson(plan, box(:, 63:), b, volume, 1 + wave, v, energy)
    call ferry_destroy(plan)
    call expect('the potential', abs(reshape(v - 4*pi*wave/25, [points])))
    call expect('the energy', abs(energy - pi*volume/25))
  end subroutine

end program
