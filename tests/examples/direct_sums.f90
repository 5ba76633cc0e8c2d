! Sums over every point and every G, on one small grid.
module direct_sums
  use, intrinsic :: iso_fortran_env, only: dp => real64
  implicit none
  integer, parameter :: n(3) = [6, 5, 8], points = product(n)
  real(dp), parameter :: pi = acos(-1.0_dp), marker = 77
  integer, private :: x, y, z
  integer, parameter :: r(3, points) = &
    reshape([((([x, y, z], x=0, n(1) - 1), y=0, n(2) - 1), z=0, n(3) - 1)], [3, points])
  ! G = 0 is entry 63, and the entries after it are the mirrors of those before it.
  integer, protected :: box(3, 125) = &
    reshape([((([x, y, z], x=-2, 2), y=-2, 2), z=-2, 2)], [3, 125])

contains

  subroutine seed_noise()
    integer :: seeds, i
    call random_seed(size=seeds)
    call random_seed(put=[(i, i=1, seeds)])
  end subroutine

  subroutine expect(what, error)
    character(*), intent(in) :: what
    real(dp), intent(in) :: error(..)
    logical :: holds
    holds = size(error) <= 0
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

end module
