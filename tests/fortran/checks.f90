! Assertions, seeded noise, and the direct sums that every transform is compared with.
module checks
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: check, check_close, check_same, check_refused, conclude
  public :: noise, dft, picked, placed, half_sphere

  integer, parameter, public :: dp = c_double
  complex(dp), parameter, public :: untouched = (7.0_dp, -7.0_dp)

  ! For the calls that are meant to fail.
  integer, public :: stat = 0
  character(600), public :: errmsg = ''

  integer :: passed = 0, failed = 0
  integer(c_int64_t) :: seed = 20240229

contains

  subroutine check(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (holds) then
      passed = passed + 1
    else
      failed = failed + 1
      print '(2a)', 'FAILED: ', what
    end if
  end subroutine

  ! Pass arrays of any type and rank as [complex(dp) :: array].
  subroutine check_close(got, expected, what, tolerance)
    complex(dp), intent(in) :: got(:), expected(:)
    character(*), intent(in) :: what
    real(dp), intent(in), optional :: tolerance
    real(dp) :: most
    most = 2e-15_dp
    if (present(tolerance)) most = tolerance
    call check(size(got) == size(expected) .and. size(got) > 0, what//': size')
    call check(norm2(abs(got - expected)) <= most*norm2(abs(expected)), what)
  end subroutine

  subroutine check_same(got, expected, what)
    complex(dp), intent(in) :: got(:), expected
    character(*), intent(in) :: what
    call check(all(abs(got - expected) <= 0), what)
  end subroutine

  ! The last call must have given FERRY_INVALID_ARGUMENT, with these words.
  subroutine check_refused(words)
    character(*), intent(in) :: words
    call check(stat == 1 .and. index(errmsg, words) > 0, '"'//words//'" in "'//trim(errmsg)//'"')
    stat = 0
    errmsg = ''
  end subroutine

  subroutine conclude()
    print '(i0, a, i0, a)', passed, ' passed, ', failed, ' failed'
    if (failed > 0 .or. passed == 0) error stop 2
  end subroutine

  function noise(count) result(values)
    integer, intent(in) :: count
    complex(dp) :: values(count)
    real(dp) :: parts(2*count)
    integer :: at
    do at = 1, 2*count
      seed = mod(seed*48271, 2147483647_c_int64_t)
      parts(at) = real(seed, dp)/2147483647 - 0.5_dp
    end do
    values = cmplx(parts(1::2), parts(2::2), dp)
  end function

  ! The sum over every point of an n(1) x n(2) x n(3) box, with exp(sign 2 pi i j.k / n).
  pure function dft(box, n, sign) result(sums)
    complex(dp), intent(in) :: box(:)
    integer, intent(in) :: n(3), sign
    complex(dp) :: sums(size(box)), roots(0:size(box) - 1)
    integer :: j, k, total
    total = size(box)
    roots = [(exp(cmplx(0, sign*2*acos(-1.0_dp)*(j - merge(total, 0, 2*j > total))/total, dp)), &
              j=0, total - 1)]
    do k = 1, total
      sums(k) = sum([(box(j)*roots(mod(sum(point(j)*point(k)*(total/n)), total)), j=1, total)])
    end do
  contains
    pure function point(at)
      integer, intent(in) :: at
      integer :: point(3)
      point = mod((at - 1)/[1, n(1), n(1)*n(2)], n)
    end function
  end function

  pure function cells(n, miller)
    integer, intent(in) :: n(3), miller(:, :)
    integer :: cells(size(miller, 2)), g
    cells = [(1 + sum(modulo(miller(:, g), n)*[1, n(1), n(1)*n(2)]), g=1, size(miller, 2))]
  end function

  ! The forward plane-wave transform.
  pure function picked(grid, n, miller)
    complex(dp), intent(in) :: grid(:)
    integer, intent(in) :: n(3), miller(:, :)
    complex(dp) :: picked(size(miller, 2)), box(size(grid))
    box = dft(grid, n, -1)
    picked = box(cells(n, miller))
  end function

  ! The backward one. A half list implies the conjugates at -G.
  pure function placed(coefficients, n, miller, is_half) result(grid)
    complex(dp), intent(in) :: coefficients(:)
    integer, intent(in) :: n(3), miller(:, :)
    logical, intent(in) :: is_half
    complex(dp) :: grid(product(n))
    grid = 0
    if (is_half) grid(cells(n, -miller)) = conjg(coefficients)
    grid(cells(n, miller)) = coefficients
    grid = dft(grid, n, 1)
  end function

  ! One of each pair G, -G with |G|^2 <= 4, for grids of 5 points or more each way.
  pure function half_sphere() result(miller)
    integer :: miller(3, 17), at, g, hkl(3)
    g = 0
    do at = 62, 124
      hkl = mod(at/[25, 5, 1], 5) - 2
      if (sum(hkl**2) > 4) cycle
      g = g + 1
      miller(:, g) = hkl
    end do
  end function

end module
