! What the module refuses, with the words that it uses. Nothing may be written.
module refusals_test
  use, intrinsic :: iso_c_binding
  use checks
  use ferry
  implicit none
  private
  public :: test_refusals

  integer, parameter :: n(3) = [5, 6, 7]

contains

  subroutine test_refusals()
    call descriptions()
    call plane_wave_arrays()
    call other_arrays()
    call guesses()
  end subroutine

  ! Each of these arrays could mean two things.
  subroutine guesses()
    type(ferry_plan) :: p
    complex(c_double_complex) :: lists(3*17), grid(product(n))
    real(c_double) :: factor(4*product(n))
    lists = 1
    factor = 1
    call ferry_pw_plan_create(p, n, half_sphere(), FERRY_PW_COMPLEX)
    call ferry_backward(p, lists, grid, stat=stat, errmsg=errmsg)
    call check_refused('coefficients has room for 3 fields')
    call ferry_backward(p, lists(:40), grid, stat=stat, errmsg=errmsg)
    call check_refused('Give count')
    call ferry_apply(p, lists(18:), lists(:17), factor(:product(n)), stat=stat, errmsg=errmsg)
    call check_refused('input has room for 2 fields')
    call ferry_apply(p, lists(:17), lists(:17), factor, stat=stat, errmsg=errmsg)
    call check_refused('Give potential_kind')
    call ferry_apply(p, lists(:17), lists(:17), factor(:2*product(n)), stat=stat, errmsg=errmsg)
    call check_refused('potential holds exactly 2 times')
    call ferry_add_density(p, lists(:17), factor, stat=stat, errmsg=errmsg)
    call check_refused('Give density_kind')
    call ferry_convolve(p, grid, grid, factor(:34), stat=stat, errmsg=errmsg)
    call check_refused('Give kernel_kind')
    call ferry_apply(p, lists, lists, factor, count=1, potential_kind=FERRY_FACTOR_REAL)
    call check_close(lists(:17), spread(cmplx(product(n), 0, c_double), 1, 17), 'a stated kind')
    call ferry_destroy(p)
  end subroutine

  subroutine descriptions()
    type(ferry_plan) :: p
    character(:), allocatable :: message
    character(12) :: short
    integer :: miller(3, 17)
    miller = half_sphere()
    call ferry_pw_plan_create(p, n(:2), miller, FERRY_PW_REAL, stat, errmsg)
    call ferry_last_error(message)
    call check(message == errmsg, 'the last error is the refusal')
    call check_refused('ferry_pw_plan_create: n has 2 values. Give 3.')
    call ferry_pw_plan_create(p, n, transpose(miller), FERRY_PW_REAL, stat, errmsg)
    call check_refused('miller has the shape (17, 3). Give one column of 3')
    call ferry_pw_plan_create(p, n, miller(:, [1, 2, 2]), FERRY_PW_REAL, stat, errmsg)
    call check_refused('(Positions here count from 0, as in C.)')
    call ferry_pw_plan_create(p, n, miller, 7, stat, short)
    call check(stat == FERRY_INVALID_ARGUMENT .and. short == 'ferry_pw_pla', 'a short errmsg')
    call ferry_plane_plan_create(p, n, miller(:2, :1), FERRY_PW_REAL, stat, errmsg)
    call check_refused('n has 3 values. Give 2.')
    call ferry_stick_plan_create(p, n, miller, miller, FERRY_PW_REAL, stat, errmsg)
    call check_refused('sticks has the shape (3, 17). Give one column of 2')
    call ferry_fft_plan_create(p, [n, 2], FERRY_FFT_REAL, stat=stat, errmsg=errmsg)
    call check_refused('n has 4 values. Give 1 to 3.')
    call ferry_fft_plan_create(p, n, FERRY_FFT_REAL, [1, 5], stat=stat, errmsg=errmsg)
    call check_refused('signal_stride has 2 values. Give 3.')
    call ferry_map_create(p, 4, [1, 0], stat=stat, errmsg=errmsg)
    call check_refused('index(2) is 0. Give a cell from 1 to 4.')
    call ferry_map_create(p, 4, [1, 2], [1, 5], stat=stat, errmsg=errmsg)
    call check_refused('mirror(2) is 5. Give a cell from 1 to 4.')
    call ferry_map_create(p, 4, [1, 2], [1], stat=stat, errmsg=errmsg)
    call check_refused('mirror has 1 values. Give as many as index has, 2.')
    call ferry_map_create(p, 4, [0, 1], [0, 3], stat=stat, errmsg=errmsg)
    call check_refused('index[0] and mirror[0]')
    call ferry_partial_plan_create(p, 2, [3], FERRY_FFT_REAL, [7], stat=stat, errmsg=errmsg)
    call check_refused('index(1) is 7. Give a cell from 1 to 6.')
    call ferry_partial_plan_create(p, -2, [3], FERRY_FFT_REAL, [1], stat=stat, errmsg=errmsg)
    call check_refused('lines is -2')
    call ferry_partial_plan_create(p, 2, [3], FERRY_FFT_REAL, mirror=[1], stat=stat, errmsg=errmsg)
    call check_refused('mirror is given without index')
    call ferry_backward(p, c_null_ptr, c_null_ptr, stat=stat, errmsg=errmsg)
    call check_refused('ferry_backward: the plan does not exist')
  end subroutine

  subroutine plane_wave_arrays()
    type(ferry_plan) :: p
    real(dp) :: grids(5, 6, 7, 2), turned(7, 6, 5), halo(6, 6, 7), flat(209)
    complex(dp) :: evc(34, 2), box(5, 6, 7)
    grids = 1
    turned = 1
    halo = 1
    flat = 1
    box = 1
    evc = untouched
    call ferry_pw_plan_create(p, n, half_sphere(), FERRY_PW_REAL)
    call ferry_forward(p, turned, evc(:, 1), stat=stat, errmsg=errmsg)
    call check_refused('grid has the shape (7, 6, 5). This plan needs the shape (5, 6, 7).')
    call ferry_forward(p, flat, evc(:, 1), stat=stat, errmsg=errmsg)
    call check_refused('grid has the shape (209)')
    call ferry_forward(p, halo(:5, :, :), evc(:, 1), stat=stat, errmsg=errmsg)
    call check_refused('ferry_forward: grid is not contiguous')
    call ferry_forward(p, box, evc(:, 1), stat=stat, errmsg=errmsg)
    call check_refused('grid is complex. This plan needs a real array.')
    call ferry_forward(p, grids, evc(:16, :), stat=stat, errmsg=errmsg)
    call check_refused('coefficients has the shape (16, 2), which holds 16 elements. This plan '// &
                       'needs at least 17, for each index of the last dimension.')
    call ferry_forward(p, grids, evc(::2, :), stat=stat, errmsg=errmsg)
    call check_refused('coefficients is not contiguous')
    call ferry_forward(p, grids, evc(:, 2:1:-1), stat=stat, errmsg=errmsg)
    call check_refused('coefficients steps by -544 bytes')
    call ferry_forward(p, grids(:, :, :, 1), evc, stat=stat, errmsg=errmsg)
    call check_refused('needs at least 420, for 2 fields')
    call ferry_forward(p, grids(:, :, :, 1), box, stat=stat, errmsg=errmsg)
    call check_refused('in one dimension')
    call ferry_backward(p, evc(:, :1), grids, stat=stat, errmsg=errmsg)
    call check_refused('grid has a last dimension of 2, but the batch has 1 fields')
    call ferry_destroy(p)
    call ferry_forward(p, grids, evc, stat=stat, errmsg=errmsg)
    call check_refused('ferry_forward: the plan does not exist')
    call check_same([evc], untouched, 'refused coefficients')
    call check_same([complex(dp) :: grids, box], (1.0_dp, 0.0_dp), 'refused grids')
  end subroutine

  subroutine other_arrays()
    integer, parameter :: origin(3, 1) = 0
    type(ferry_plan) :: p
    real(dp) :: signal(6, 4)
    complex(dp), target :: x(6, 4), y(6, 4), cube(2, 3, 4)
    signal = 1
    x = 1
    cube = 1
    y = untouched
    call ferry_fft_plan_create(p, [6, 4], FERRY_FFT_COMPLEX)
    call ferry_forward(p, signal, y, stat=stat, errmsg=errmsg)
    call check_refused('holds 12 complex elements, as pairs of reals. This plan needs at least 24.')
    call ferry_forward(p, x, y, 0.5_dp, stat=stat, errmsg=errmsg)
    call check_refused('has no scale')
    call ferry_destroy(p)
    call ferry_fft_plan_create(p, [6, 4], FERRY_FFT_REAL)
    call ferry_forward(p, signal, y, stat=stat, errmsg=errmsg)
    call check_refused('spectrum has the shape (6, 4). This plan needs the shape (4, 4).')
    call ferry_destroy(p)
    call ferry_fft_plan_create(p, [4, 4], FERRY_FFT_COMPLEX, [1, 5], [1, 6])
    call ferry_forward(p, x, y, stat=stat, errmsg=errmsg)
    call check_refused('19 elements in one dimension, or in an array with the strides (1, 5)')
    call ferry_destroy(p)

    call ferry_partial_plan_create(p, 8, [3], FERRY_FFT_COMPLEX)
    call ferry_forward(p, cube, y, stat=stat, errmsg=errmsg)
    call check_refused('signal has the shape (2, 3, 4). This plan needs the shape (8, 3).')
    call ferry_forward(p, c_loc(x), c_loc(y), count=2, stat=stat, errmsg=errmsg)
    call check_refused('count is 2, but this plan takes no batches')
    call ferry_destroy(p)
    call ferry_stick_plan_create(p, [2, 2, 4], origin(:2, :), origin, FERRY_PW_COMPLEX)
    call ferry_forward(p, reshape(x(:4, 1), [1, 4]), y, stat=stat, errmsg=errmsg)
    call check_refused('coefficients has the shape (6, 4)')
    call ferry_destroy(p)
    call ferry_plane_plan_create(p, [2, 3], origin(:2, :), FERRY_PW_COMPLEX)
    call ferry_forward(p, cube, y(:1, :), stat=stat, errmsg=errmsg)
    call check_refused('the distances are (6, 6). This plan needs (6, 1)')
    call ferry_destroy(p)
    call check_same([y], untouched, 'a refused output')
  end subroutine

end module
