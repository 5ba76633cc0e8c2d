! The plane-wave transform and its two halves, in every shape of array that they take.
module pw_test
  use, intrinsic :: iso_c_binding
  use checks
  use ferry
  implicit none
  private
  public :: test_pw

  integer, parameter :: n(3) = [5, 6, 7], points = 210, npw = 17, npwx = 20, nbnd = 3

contains

  subroutine test_pw()
    call real_grids(FERRY_PW_REAL)
    call real_grids(FERRY_PW_REAL_HALF)
    call complex_grids()
    call halves()
    call empty_shapes()
  end subroutine

  subroutine real_grids(kind)
    integer, intent(in) :: kind
    type(ferry_plan) :: plan
    real(dp) :: grids(0:4, -3:2, 7, nbnd), flat(points, nbnd), expected(points, nbnd)
    complex(dp) :: evc(npwx, nbnd), sums(npw, nbnd)
    integer :: b
    call ferry_pw_plan_create(plan, n, half_sphere(), kind)
    flat = reshape(real(noise(size(flat))), shape(flat))
    grids = reshape(flat, shape(grids))
    do b = 1, nbnd
      sums(:, b) = picked([complex(dp) :: flat(:, b)], n, half_sphere())
    end do

    evc = untouched
    call ferry_forward(plan, grids(:, :, :, 1), evc(:, 1))
    call ferry_forward(plan, flat(:, 2), evc(:npw, 2))
    call ferry_forward(plan, grids(:, :, :, 3:3), evc(:npw, 3:3))
    call check_close([evc(:npw, :)], [sums], 'real grids, one at a time')
    call ferry_forward(plan, grids, evc, scale=0.5_dp)
    call check_close([evc(:npw, :)], [sums/2], 'a batch of real grids')
    call ferry_forward(plan, flat(:, 1:3:2), evc(:npw, 1:3:2))
    call check_close([evc(:npw, :)], [sums(:, 1), sums(:, 2)/2, sums(:, 3)], 'every other band')
    call check_same([evc(npw + 1:, :)], untouched, 'the rows past npw')

    evc = reshape(noise(size(evc)), shape(evc))
    do b = 1, nbnd
      expected(:, b) = real(placed(evc(:npw, b), n, half_sphere(), kind == FERRY_PW_REAL_HALF))
    end do
    call ferry_backward(plan, evc(:, 1), grids(:, :, :, 1))
    call ferry_backward(plan, evc(:, 2:), grids(:, :, :, 2:))
    call check_close([complex(dp) :: grids], [complex(dp) :: expected], 'back to real grids')
    call ferry_backward(plan, evc(:, 1), flat(:, 1), -2.0_dp)
    call ferry_backward(plan, evc(:npw, 2:), flat(:, 2:), -2.0_dp)
    call check_close([complex(dp) :: flat], [complex(dp) :: -2*expected], 'back to flat grids')
    call ferry_destroy(plan)
    call ferry_destroy(plan)
  end subroutine

  subroutine complex_grids()
    type(ferry_plan) :: plan
    complex(dp), target :: grids(5, 6, 7, nbnd), evc(npwx, nbnd)
    complex(dp) :: sums(npw, nbnd), expected(points, nbnd)
    integer :: rows(4, npw), b
    rows(2:, :) = half_sphere()
    call ferry_pw_plan_update(plan, n, -rows(2:, :), FERRY_PW_COMPLEX)
    call ferry_pw_plan_update(plan, n, rows(2:, :), FERRY_PW_COMPLEX)
    grids = reshape(noise(size(grids)), shape(grids))
    do b = 1, nbnd
      sums(:, b) = picked([grids(:, :, :, b)], n, half_sphere())
      expected(:, b) = placed(sums(:, b), n, half_sphere(), .false.)
    end do

    call ferry_forward(plan, grids(:, :, :, 1), evc(:, 1))
    call ferry_forward(plan, grids(:, :, :, 2:), evc(:, 2:))
    call check_close([evc(:npw, :)], [sums], 'complex grids')
    call ferry_forward(plan, c_loc(grids), c_loc(evc), 2.0_dp, count=nbnd, output_distance=npwx)
    call check_close([evc(:npw, :)], [2*sums], 'a batch by address')
    call ferry_backward(plan, evc(:, 1), grids(:, :, :, 1))
    call ferry_backward(plan, evc(:, 2:), grids(:, :, :, 2:))
    call check_close([grids], [2*expected], 'back to complex grids')
    call ferry_backward(plan, c_loc(evc), c_loc(grids), count=2, input_distance=2*npwx)
    call check_close([grids], 2*[expected(:, [1, 3, 3])], 'back by address')
    call ferry_destroy(plan)
  end subroutine

  subroutine halves()
    integer, parameter :: columns(2, 7) = &
      reshape([0, 0, 0, 1, 0, 2, 1, -1, 1, 0, 1, 1, 2, 0], [2, 7])
    type(ferry_plan) :: planes, sticks
    real(dp), target :: grid(5, 6, 7)
    complex(dp) :: boxes(5, 6, 7), coefficients(npwx)
    complex(dp), target :: middle(7, 7)
    integer :: triplets(3, 7)
    triplets(:2, :) = columns
    triplets(3, :) = 0
    call ferry_plane_plan_create(planes, n(:2), columns, FERRY_PW_REAL_HALF)
    call ferry_stick_plan_create(sticks, n, columns, half_sphere(), FERRY_PW_REAL_HALF)
    grid = reshape(real(noise(points)), n)
    call ferry_forward(planes, grid(:, :, 1), middle(:, 1))
    call ferry_forward(planes, grid(:, :, 2:), middle(:, 2:))
    call check_close(middle(:, 4), picked([complex(dp) :: grid(:, :, 4)], [5, 6, 1], triplets), &
                     'the sticks of one plane')
    call ferry_forward(sticks, middle, coefficients, 3.0_dp)
    call check_close(coefficients(:npw), 3*picked([complex(dp) :: grid], n, half_sphere()), &
                     'the two halves')

    coefficients = noise(npwx)
    call ferry_backward(sticks, coefficients, middle)
    call ferry_backward(planes, middle(:, 1), grid(:, :, 1))
    call ferry_backward(planes, middle(:, 2:), grid(:, :, 2:))
    call check_close([complex(dp) :: grid], &
                     [complex(dp) :: real(placed(coefficients(:npw), n, half_sphere(), .true.))], &
                     'the two halves, backward')
    call ferry_destroy(planes)
    call ferry_destroy(sticks)

    call ferry_plane_plan_create(planes, n(:2), columns, FERRY_PW_COMPLEX)
    call ferry_backward(planes, middle, boxes)
    call check_close([boxes(:, :, 7)], placed(middle(:, 7), [5, 6, 1], triplets, .false.), &
                     'complex planes, backward')
    call ferry_forward(planes, boxes, middle)
    call check_close(middle(:, 2), picked([boxes(:, :, 2)], [5, 6, 1], triplets), 'complex planes')
    call ferry_backward(planes, middle, boxes)
    grid = 0
    call ferry_plane_add_density(planes, 7, c_loc(middle), c_loc(grid), 2.0_dp)
    call check_close([complex(dp) :: grid], [complex(dp) :: 2*abs(boxes)**2], 'a density on planes')
    call ferry_plane_apply(planes, 7, c_loc(grid), c_loc(middle))
    call check_close(middle(:, 2), picked([grid(:, :, 2)*boxes(:, :, 2)], [5, 6, 1], triplets), &
                     'a potential on planes')
    call ferry_destroy(planes)
  end subroutine

  subroutine empty_shapes()
    type(ferry_plan) :: plan
    integer :: none(3, 0)
    real(dp) :: grids(5, 6, 7, 2)
    complex(dp) :: evc(0, 2)
    call ferry_pw_plan_create(plan, n, none, FERRY_PW_REAL)
    grids = 1
    call ferry_forward(plan, grids, evc)
    call ferry_backward(plan, evc(:, :0), grids(:, :, :, :0))
    call check_same([complex(dp) :: grids], (1.0_dp, 0.0_dp), 'an empty batch')
    call ferry_backward(plan, evc, grids)
    call check_same([complex(dp) :: grids], (0.0_dp, 0.0_dp), 'no G vectors')
    call ferry_destroy(plan)
  end subroutine

end module
