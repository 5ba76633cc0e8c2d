! Arrays as real codes declare them: each is read as it is meant, or refused with the remedy.
module shapes_test
  use, intrinsic :: iso_c_binding
  use checks
  use ferry
  implicit none
  private
  public :: test_shapes

  integer, parameter :: n(3) = [5, 6, 7], points = 210, nnr = 250, npw = 17, npwx = 20

contains

  subroutine test_shapes()
    type(ferry_plan) :: p
    call ferry_pw_plan_create(p, n, half_sphere(), FERRY_PW_COMPLEX)
    call longer_arrays(p)
    call doubtful_transforms(p)
    call doubtful_operators(p)
    call ferry_destroy(p)
  end subroutine

  subroutine longer_arrays(p)
    type(ferry_plan), intent(in) :: p
    type :: tagged
      integer :: tag
      complex(dp) :: value
    end type
    type(tagged) :: members(npw)
    complex(dp) :: psic(nnr), many(2*nnr), columns(nnr, 2), planes(30, 7), spacious(1000)
    complex(dp) :: evc(npwx, 2)
    complex(dp) :: expected(points, 2), long_list(100)
    real(dp) :: reals(2*nnr), gamma(2*npwx, 2)
    integer :: b
    evc = reshape(noise(size(evc)), shape(evc))
    do b = 1, 2
      expected(:, b) = placed(evc(:npw, b), n, half_sphere(), .false.)
    end do
    psic = untouched
    call ferry_backward(p, evc(:, 1), psic)
    call check_close(psic(:points), expected(:, 1), 'psic(nnr)')
    call check_same(psic(points + 1:), untouched, 'the tail of psic')
    call ferry_backward(p, evc, columns)
    call check_close([columns(:points, :)], [expected], 'psic(nnr, nbnd)')
    call ferry_backward(p, evc, many, count=2, output_distance=nnr)
    call check_close(many(nnr + 1:nnr + points), expected(:, 2), 'psic(nnr*nbnd)')
    call ferry_backward(p, evc, psic, count=1)
    call check_close(psic(:points), expected(:, 1), 'the first of several bands')
    call ferry_backward(p, 2*evc(:, 2), planes)
    call check_close([planes], 2*expected(:, 2), 'an expression, to merged dimensions')
    long_list(:npwx) = evc(:, 2)
    call ferry_backward(p, long_list, spacious, stat=stat, errmsg=errmsg)
    call check_refused('Give count, which may be 1')
    call ferry_backward(p, long_list, spacious, count=1)
    call check_close(spacious(:points), expected(:, 2), 'two roomy arrays')
    gamma = reshape(transfer(evc, gamma), shape(gamma))
    call ferry_backward(p, gamma(:, 2), reals)
    call check_close(transfer(reals, psic, points), expected(:, 2), 'flat reals')
    call ferry_backward(p, gamma, columns, 2.0_dp)
    call check_close([columns(:points, :)], [2*expected], 'real columns of 2*npwx')
    members%tag = 3
    call ferry_forward(p, psic, members%value, 1.0_dp/points)
    call check_close(members%value, evc(:npw, 1), 'the components of an array of structures')
    call check(all(members%tag == 3), 'their neighbours')
  end subroutine

  subroutine doubtful_transforms(p)
    type(ferry_plan), intent(in) :: p
    complex(dp) :: psic(2*nnr), evc(npwx, 2), deep(5, 6, 7, 1, 1, 1)
    real(dp) :: fofr(2, 6, 6, 7), stacked(2, 5, 6, 16), cg(2, 2*npw), rho(5, 6, 7)
    complex(c_float_complex) :: narrow(points)
    psic = untouched
    evc = untouched
    cg = 1
    fofr = 1
    stacked = 1
    rho = 1
    deep = 1
    narrow = 1
    call ferry_backward(p, evc(:, 1), psic(:209), stat=stat, errmsg=errmsg)
    call check_refused('grid has the shape (209), which holds 209 elements. This '// &
                       'plan needs at least 210.')
    call ferry_forward(p, psic, cg(:, :16), stat=stat, errmsg=errmsg)
    call check_refused('holds 16 complex elements, as pairs of reals. This plan needs at least 17.')
    call ferry_backward(p, evc, psic(:419), stat=stat, errmsg=errmsg)
    call check_refused('holds 419 elements. This plan needs at least 420, for 2 fields.')
    call ferry_backward(p, evc, psic, stat=stat, errmsg=errmsg)
    call check_refused('more than the 420 of 2 packed fields. Give count and output_distance')
    call ferry_backward(p, evc, psic, output_distance=nnr, stat=stat, errmsg=errmsg)
    call check_refused('has output_distance, but count is absent')
    call ferry_backward(p, evc, psic, count=2, output_distance=291, stat=stat, errmsg=errmsg)
    call check_refused('needs at least 501')
    call ferry_backward(p, cg, stacked, stat=stat, errmsg=errmsg)
    call check_refused('has room for 2 fields, and no dimension that counts them. Give count')
    call ferry_backward(p, cg, fofr, stat=stat, errmsg=errmsg)
    call check_refused('(2, 6, 6, 7). This plan needs the shape (5, 6, 7). For a '// &
                       'padded array, give padded_n.')
    call ferry_forward(p, rho, evc(:, 1), stat=stat, errmsg=errmsg)
    call check_refused('grid is real. This plan needs a complex array')
    call ferry_forward(p, deep, evc(:, 1), stat=stat, errmsg=errmsg)
    call check_refused('grid has rank 6')
    call ferry_forward(p, narrow, narrow(:npw), stat=stat, errmsg=errmsg)
    call check_refused('grid is in single precision. This plan needs double.')
    call through_assumed_size(psic)
    call check_same([psic, evc], untouched, 'refused complex arrays')
    call check_same([complex(dp) :: cg, fofr, stacked], (1.0_dp, 0.0_dp), 'refused real arrays')

  contains

    subroutine through_assumed_size(x)
      complex(dp), intent(inout) :: x(*)
      call ferry_backward(p, evc(:, 1), x, stat=stat, errmsg=errmsg)
      call check_refused('grid has an assumed size')
    end subroutine

  end subroutine

  subroutine doubtful_operators(p)
    type(ferry_plan), intent(in) :: p
    type(ferry_plan) :: other
    complex(dp) :: evc(2*npwx, 2), flat(2*npwx)
    real(dp) :: v(nnr, 4), tight(points, 4), long(4*nnr), kernel(2, npw)
    complex(dp) :: grid(points)
    evc = untouched
    flat = untouched
    grid = untouched
    v = 1
    tight = 1
    long = 1
    kernel = 1
    call ferry_apply(p, flat, flat, v(:, 1), stat=stat, errmsg=errmsg)
    call check_refused('ferry_apply: input has room for 2 fields')
    call ferry_apply(p, evc, evc, v, stat=stat, errmsg=errmsg)
    call check_refused('potential has the shape (250, 4). This plan needs the shape (5, 6, 7).')
    call ferry_apply(p, evc, evc, tight, potential_kind=FERRY_FACTOR_SPINOR, stat=stat, &
                     errmsg=errmsg)
    call check_refused('room for both fields of a spinor in each column')
    call ferry_add_density(p, evc(:npwx, :), v(:200, :), density_kind=FERRY_FACTOR_SPINOR, &
                           stat=stat, errmsg=errmsg)
    call check_refused('density has the shape (200, 4), which holds 200 elements')
    call ferry_add_density(p, evc(:npwx, :), long, density_kind=FERRY_FACTOR_SPINOR, stat=stat, &
                           errmsg=errmsg)
    call check_refused('density has 1000 elements. A spinor needs exactly 840')
    call ferry_add_density(p, evc, long, weights=[1.0_dp], stat=stat, errmsg=errmsg)
    call check_refused('weights has 1 values. Give one for each of the 2 bands.')
    call ferry_apply(p, evc, evc, long, diagonal=long(:16), stat=stat, errmsg=errmsg)
    call check_refused('diagonal has the shape (16)')
    call ferry_convolve(p, grid, grid, kernel, stat=stat, errmsg=errmsg)
    call check_refused('FERRY_FACTOR_COMPLEX')
    call ferry_pointwise(FERRY_TIMES_MIXED, [points], grid, grid, long(:9), stat=stat, &
                         errmsg=errmsg)
    call check_refused('factor has the shape (9)')
    call ferry_apply(p, evc, evc, long, output_plan=other, stat=stat, errmsg=errmsg)
    call check_refused('output_plan does not exist')
    call ferry_fft_plan_create(other, n, FERRY_FFT_COMPLEX)
    call ferry_convolve(other, grid, grid, long, stat=stat, errmsg=errmsg)
    call check_refused('the plan has no operators')
    call ferry_destroy(other)
    call ferry_pw_plan_create(other, n, half_sphere(), FERRY_PW_REAL, stat, errmsg, &
                              padded_n=[6, 8, 9])
    call check_refused('padded_n has 3 values. Give 2.')
    call check_same([evc, flat, grid], untouched, 'refused outputs')
    call check_same([complex(dp) :: v, long], (1.0_dp, 0.0_dp), 'refused densities')
  end subroutine

end module
