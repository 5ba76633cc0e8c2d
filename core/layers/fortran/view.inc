    ! The body of view_any, for an array `x` of any type. It leaves a rank that is too high or an
    ! assumed size for the checks to refuse. gfortran 12 starts a temporary array's bounds at 0.
    integer(c_int64_t) :: l(most_rank), u(most_rank)
    a = array(is_real, rank(x), storage_size(x)/8)
    if (a%rank > most_rank) return
    a%extent(:a%rank) = shape(x, c_int64_t)
    if (any(a%extent <= 0)) return
    select rank (x)
    rank (1)
      l(:1) = lbound(x, kind=c_int64_t)
      u(:1) = ubound(x, kind=c_int64_t)
      call place(a, c_loc(x(l(1))), [c_loc(x(u(1)))])
    rank (2)
      l(:2) = lbound(x, kind=c_int64_t)
      u(:2) = ubound(x, kind=c_int64_t)
      call place(a, c_loc(x(l(1), l(2))), [c_loc(x(u(1), l(2))), c_loc(x(l(1), u(2)))])
    rank (3)
      l(:3) = lbound(x, kind=c_int64_t)
      u(:3) = ubound(x, kind=c_int64_t)
      call place(a, c_loc(x(l(1), l(2), l(3))), [c_loc(x(u(1), l(2), l(3))), &
                 c_loc(x(l(1), u(2), l(3))), c_loc(x(l(1), l(2), u(3)))])
    rank (4)
      l(:4) = lbound(x, kind=c_int64_t)
      u(:4) = ubound(x, kind=c_int64_t)
      call place(a, c_loc(x(l(1), l(2), l(3), l(4))), [c_loc(x(u(1), l(2), l(3), l(4))), &
                 c_loc(x(l(1), u(2), l(3), l(4))), c_loc(x(l(1), l(2), u(3), l(4))), &
                 c_loc(x(l(1), l(2), l(3), u(4)))])
    rank (5)
      l(:5) = lbound(x, kind=c_int64_t)
      u(:5) = ubound(x, kind=c_int64_t)
      call place(a, c_loc(x(l(1), l(2), l(3), l(4), l(5))), &
                 [c_loc(x(u(1), l(2), l(3), l(4), l(5))), c_loc(x(l(1), u(2), l(3), l(4), l(5))), &
                 c_loc(x(l(1), l(2), u(3), l(4), l(5))), c_loc(x(l(1), l(2), l(3), u(4), l(5))), &
                 c_loc(x(l(1), l(2), l(3), l(4), u(5)))])
    end select
