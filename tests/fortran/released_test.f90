! The procedures that programs compiled against release 0.1.0 call, and newer programs do not.
module released_test
  use checks
  use ferry_mod_backward, only: ferry_backward
  use ferry_mod_fft
  use ferry_mod_forward, only: ferry_forward
  use ferry_mod_map, only: ferry_map_create
  use ferry_mod_partial, only: ferry_partial_plan_create
  use ferry_mod_plan, only: ferry_plan, ferry_destroy
  use ferry_mod_pw
  use ferry_mod_pw_halves
  implicit none
  private
  public :: test_released

contains

  ! On one point every transform is a copy, so a value passes unchanged through arrays of each rank.
  ! Each step doubles it first, which shows a call that did nothing.
  subroutine test_released()
    integer, parameter :: origin(3, 1) = 0
    type(ferry_plan) :: p(6), pw, fft
    real(dp) :: r1(1), r2(1, 1), r3(1, 1, 1), r4(1, 1, 1, 1)
    complex(dp) :: z1(1), z2(1, 1), z3(1, 1, 1), z4(1, 1, 1, 1)
    complex(dp) :: c1(1), c2(1, 1), c3(1, 1, 1), c4(1, 1, 1, 1)
    integer :: i
    call ferry_pw_plan_create(pw, [1, 1, 1], origin, FERRY_PW_REAL, stat, errmsg)
    call ferry_fft_plan_create(fft, [1, 1, 1], FERRY_FFT_REAL)
    c1 = 1
    call ferry_backward(pw, 2*c1, r1)
    call ferry_forward(pw, r1, c1)
    call ferry_backward(pw, 2*c1, r2)
    call ferry_forward(pw, r2, c1)
    call ferry_backward(pw, 2*c1, r3)
    call ferry_forward(pw, r3, c1)
    c2 = sum(c1)
    call ferry_backward(pw, 2*c2, r2)
    call ferry_forward(pw, r2, c2)
    call ferry_backward(pw, 2*c2, r3)
    call ferry_forward(pw, r3, c2)
    call ferry_backward(pw, 2*c2, r4)
    call ferry_forward(pw, r4, c2)
    c3 = sum(c2)
    call ferry_backward(fft, 2*c3, r3)
    call ferry_forward(fft, r3, c3)
    c4 = sum(c3)
    call ferry_backward(fft, 2*c4, r4)
    call ferry_forward(fft, r4, c4)
    call check_same([c4], (256.0_dp, 0.0_dp), 'each rank of real array')
    call ferry_destroy(pw)
    call ferry_destroy(fft)

    call ferry_pw_plan_create(pw, [1, 1, 1], origin, FERRY_PW_COMPLEX)
    call ferry_fft_plan_create(fft, [1, 1, 1], FERRY_FFT_COMPLEX)
    c1 = 1
    call ferry_backward(pw, 2*c1, z1)
    call ferry_forward(pw, z1, c1)
    call ferry_backward(pw, 2*c1, z2)
    call ferry_forward(pw, z2, c1)
    call ferry_backward(pw, 2*c1, z3)
    call ferry_forward(pw, z3, c1)
    c2 = sum(c1)
    call ferry_backward(pw, 2*c2, z2)
    call ferry_forward(pw, z2, c2)
    call ferry_backward(pw, 2*c2, z3)
    call ferry_forward(pw, z3, c2)
    call ferry_backward(pw, 2*c2, z4)
    call ferry_forward(pw, z4, c2)
    c3 = sum(c2)
    call ferry_backward(fft, 2*c3, z3)
    call ferry_forward(fft, z3, c3)
    c4 = sum(c3)
    call ferry_backward(fft, 2*c4, z4)
    call ferry_forward(fft, z4, c4)
    call check_same([c4], (256.0_dp, 0.0_dp), 'each rank of complex array')
    call ferry_destroy(fft)

    p(1) = pw
    call ferry_plane_plan_create(p(2), [1, 1], origin(:2, :), FERRY_PW_COMPLEX)
    call ferry_stick_plan_create(p(3), [1, 1, 1], origin(:2, :), origin, FERRY_PW_COMPLEX)
    call ferry_partial_plan_create(p(4), 1, [1], FERRY_FFT_COMPLEX, [1])
    call ferry_fft_plan_create(p(5), [1], FERRY_FFT_COMPLEX, [1], [1])
    call ferry_map_create(p(6), 1, [1])
    c1 = 1
    do i = 1, size(p)
      call ferry_forward(p(i), 2*c1, c1)
      call ferry_destroy(p(i))
    end do
    call check_same(c1, (64.0_dp, 0.0_dp), 'each kind of plan')
  end subroutine

end module
