  ! The procedures that take arrays, for the kind `wp` of the module that includes this. There is
  ! one for each combination of types, and it takes any rank. A name's letters say which of its
  ! arrays are real and which complex. Outputs are intent(inout), as their gaps are kept.
  !
  ! class(*) would need only one procedure for each call, but gfortran 12 then gives wrong addresses
  ! for arrays whose bounds do not start at 1.
  private
  public :: ferry_forward, ferry_backward, ferry_apply, ferry_add_density, ferry_convolve
  public :: ferry_exchange, ferry_pointwise

  interface ferry_forward
    module procedure forward_rr, forward_rc, forward_cr, forward_cc
  end interface

  interface ferry_backward
    module procedure backward_rr, backward_rc, backward_cr, backward_cc
  end interface

  interface ferry_apply
    module procedure apply_rr, apply_rc, apply_cr, apply_cc
  end interface

  interface ferry_add_density
    module procedure density_r, density_c
  end interface

  interface ferry_convolve
    module procedure convolve_rr, convolve_rc, convolve_cr, convolve_cc
  end interface

  interface ferry_exchange
    module procedure exchange_rr, exchange_rc, exchange_cr, exchange_cc
  end interface

  interface ferry_pointwise
    module procedure pointwise_rrr, pointwise_crr, pointwise_ccr, pointwise_ccc
  end interface

  interface view_any
    module procedure view_r, view_c
  end interface

contains

  type(array) function view_r(x) result(a)
    real(wp), intent(in), target :: x(..)
    logical, parameter :: is_real = .true.
    include 'view.inc'
  end function

  type(array) function view_c(x) result(a)
    complex(wp), intent(in), target :: x(..)
    logical, parameter :: is_real = .false.
    include 'view.inc'
  end function

  subroutine forward_rr(plan, input, output, scale, stream, stat, errmsg, count, input_distance, &
                        output_distance)
    real(wp), intent(in), target :: input(..)
    real(wp), intent(inout), target :: output(..)
    logical, parameter :: is_forward = .true.
    include 'transform.inc'
  end subroutine

  subroutine forward_rc(plan, input, output, scale, stream, stat, errmsg, count, input_distance, &
                        output_distance)
    real(wp), intent(in), target :: input(..)
    complex(wp), intent(inout), target :: output(..)
    logical, parameter :: is_forward = .true.
    include 'transform.inc'
  end subroutine

  subroutine forward_cr(plan, input, output, scale, stream, stat, errmsg, count, input_distance, &
                        output_distance)
    complex(wp), intent(in), target :: input(..)
    real(wp), intent(inout), target :: output(..)
    logical, parameter :: is_forward = .true.
    include 'transform.inc'
  end subroutine

  subroutine forward_cc(plan, input, output, scale, stream, stat, errmsg, count, input_distance, &
                        output_distance)
    complex(wp), intent(in), target :: input(..)
    complex(wp), intent(inout), target :: output(..)
    logical, parameter :: is_forward = .true.
    include 'transform.inc'
  end subroutine

  subroutine backward_rr(plan, input, output, scale, stream, stat, errmsg, count, input_distance, &
                         output_distance)
    real(wp), intent(in), target :: input(..)
    real(wp), intent(inout), target :: output(..)
    logical, parameter :: is_forward = .false.
    include 'transform.inc'
  end subroutine

  subroutine backward_rc(plan, input, output, scale, stream, stat, errmsg, count, input_distance, &
                         output_distance)
    real(wp), intent(in), target :: input(..)
    complex(wp), intent(inout), target :: output(..)
    logical, parameter :: is_forward = .false.
    include 'transform.inc'
  end subroutine

  subroutine backward_cr(plan, input, output, scale, stream, stat, errmsg, count, input_distance, &
                         output_distance)
    complex(wp), intent(in), target :: input(..)
    real(wp), intent(inout), target :: output(..)
    logical, parameter :: is_forward = .false.
    include 'transform.inc'
  end subroutine

  subroutine backward_cc(plan, input, output, scale, stream, stat, errmsg, count, input_distance, &
                         output_distance)
    complex(wp), intent(in), target :: input(..)
    complex(wp), intent(inout), target :: output(..)
    logical, parameter :: is_forward = .false.
    include 'transform.inc'
  end subroutine

  subroutine apply_rr(plan, input, output, potential, scale, diagonal, keep, output_plan, &
                      potential_kind, count, input_distance, output_distance, stream, stat, errmsg)
    real(wp), intent(in), target :: input(..)
    real(wp), intent(inout), target :: output(..)
    real(wp), intent(in), target :: potential(..)
    real(wp), intent(in), target, optional :: diagonal(..)
    include 'apply.inc'
  end subroutine

  subroutine apply_rc(plan, input, output, potential, scale, diagonal, keep, output_plan, &
                      potential_kind, count, input_distance, output_distance, stream, stat, errmsg)
    real(wp), intent(in), target :: input(..)
    real(wp), intent(inout), target :: output(..)
    complex(wp), intent(in), target :: potential(..)
    real(wp), intent(in), target, optional :: diagonal(..)
    include 'apply.inc'
  end subroutine

  subroutine apply_cr(plan, input, output, potential, scale, diagonal, keep, output_plan, &
                      potential_kind, count, input_distance, output_distance, stream, stat, errmsg)
    complex(wp), intent(in), target :: input(..)
    complex(wp), intent(inout), target :: output(..)
    real(wp), intent(in), target :: potential(..)
    real(wp), intent(in), target, optional :: diagonal(..)
    include 'apply.inc'
  end subroutine

  subroutine apply_cc(plan, input, output, potential, scale, diagonal, keep, output_plan, &
                      potential_kind, count, input_distance, output_distance, stream, stat, errmsg)
    complex(wp), intent(in), target :: input(..)
    complex(wp), intent(inout), target :: output(..)
    complex(wp), intent(in), target :: potential(..)
    real(wp), intent(in), target, optional :: diagonal(..)
    include 'apply.inc'
  end subroutine

  subroutine density_r(plan, input, density, scale, weights, density_kind, count, input_distance, &
                       stream, stat, errmsg)
    real(wp), intent(in), target :: input(..)
    real(wp), intent(inout), target :: density(..)
    include 'density.inc'
  end subroutine

  subroutine density_c(plan, input, density, scale, weights, density_kind, count, input_distance, &
                       stream, stat, errmsg)
    complex(wp), intent(in), target :: input(..)
    real(wp), intent(inout), target :: density(..)
    include 'density.inc'
  end subroutine

  subroutine convolve_rr(plan, input, output, kernel, scale, partner, keep, kernel_kind, count, &
                         input_distance, output_distance, stream, stat, errmsg)
    real(wp), intent(in), target :: input(..)
    real(wp), intent(inout), target :: output(..)
    real(wp), intent(in), target :: kernel(..)
    real(wp), intent(in), target, optional :: partner(..)
    include 'convolve.inc'
  end subroutine

  subroutine convolve_rc(plan, input, output, kernel, scale, partner, keep, kernel_kind, count, &
                         input_distance, output_distance, stream, stat, errmsg)
    real(wp), intent(in), target :: input(..)
    real(wp), intent(inout), target :: output(..)
    complex(wp), intent(in), target :: kernel(..)
    real(wp), intent(in), target, optional :: partner(..)
    include 'convolve.inc'
  end subroutine

  subroutine convolve_cr(plan, input, output, kernel, scale, partner, keep, kernel_kind, count, &
                         input_distance, output_distance, stream, stat, errmsg)
    complex(wp), intent(in), target :: input(..)
    complex(wp), intent(inout), target :: output(..)
    real(wp), intent(in), target :: kernel(..)
    complex(wp), intent(in), target, optional :: partner(..)
    include 'convolve.inc'
  end subroutine

  subroutine convolve_cc(plan, input, output, kernel, scale, partner, keep, kernel_kind, count, &
                         input_distance, output_distance, stream, stat, errmsg)
    complex(wp), intent(in), target :: input(..)
    complex(wp), intent(inout), target :: output(..)
    complex(wp), intent(in), target :: kernel(..)
    complex(wp), intent(in), target, optional :: partner(..)
    include 'convolve.inc'
  end subroutine

  subroutine exchange_rr(plan, input, output, kernel, orbitals, weights, scale, keep, band_plan, &
                         orbital_plan, components, with_itself, orbital_output, band_weights, &
                         count, input_distance, output_distance, orbital_count, orbital_distance, &
                         orbital_output_distance, stream, stat, errmsg)
    real(wp), intent(in), target :: input(..)
    real(wp), intent(inout), target :: output(..)
    real(wp), intent(in), target :: kernel(..)
    real(wp), intent(in), target, optional :: orbitals(..)
    real(wp), intent(inout), target, optional :: orbital_output(..)
    include 'exchange_options.inc'
    type(array), allocatable :: orbital_view, orbital_output_view
    if (present(orbitals)) orbital_view = view_any(orbitals)
    include 'exchange.inc'
  end subroutine

  subroutine exchange_rc(plan, input, output, kernel, orbitals, weights, scale, keep, band_plan, &
                         orbital_plan, components, with_itself, orbital_output, band_weights, &
                         count, input_distance, output_distance, orbital_count, orbital_distance, &
                         orbital_output_distance, stream, stat, errmsg)
    real(wp), intent(in), target :: input(..)
    real(wp), intent(inout), target :: output(..)
    real(wp), intent(in), target :: kernel(..)
    complex(wp), intent(in), target :: orbitals(..)
    complex(wp), intent(inout), target, optional :: orbital_output(..)
    include 'exchange_options.inc'
    type(array), allocatable :: orbital_view, orbital_output_view
    orbital_view = view_any(orbitals)
    include 'exchange.inc'
  end subroutine

  subroutine exchange_cr(plan, input, output, kernel, orbitals, weights, scale, keep, band_plan, &
                         orbital_plan, components, with_itself, orbital_output, band_weights, &
                         count, input_distance, output_distance, orbital_count, orbital_distance, &
                         orbital_output_distance, stream, stat, errmsg)
    complex(wp), intent(in), target :: input(..)
    complex(wp), intent(inout), target :: output(..)
    real(wp), intent(in), target :: kernel(..)
    real(wp), intent(in), target :: orbitals(..)
    real(wp), intent(inout), target, optional :: orbital_output(..)
    include 'exchange_options.inc'
    type(array), allocatable :: orbital_view, orbital_output_view
    orbital_view = view_any(orbitals)
    include 'exchange.inc'
  end subroutine

  subroutine exchange_cc(plan, input, output, kernel, orbitals, weights, scale, keep, band_plan, &
                         orbital_plan, components, with_itself, orbital_output, band_weights, &
                         count, input_distance, output_distance, orbital_count, orbital_distance, &
                         orbital_output_distance, stream, stat, errmsg)
    complex(wp), intent(in), target :: input(..)
    complex(wp), intent(inout), target :: output(..)
    real(wp), intent(in), target :: kernel(..)
    complex(wp), intent(in), target, optional :: orbitals(..)
    complex(wp), intent(inout), target, optional :: orbital_output(..)
    include 'exchange_options.inc'
    type(array), allocatable :: orbital_view, orbital_output_view
    if (present(orbitals)) orbital_view = view_any(orbitals)
    include 'exchange.inc'
  end subroutine

  subroutine pointwise_rrr(operation, n, input, output, factor, scale, keep, padded_n, flags, &
                           count, input_distance, output_distance, stream, stat, errmsg)
    real(wp), intent(in), target :: input(..)
    real(wp), intent(inout), target :: output(..)
    real(wp), intent(in), target, optional :: factor(..)
    include 'pointwise.inc'
    if (present(factor)) factor_view = view_any(factor)
    call run_pointwise(operation, n, view_any(input), view_any(output), factor_view, scale, keep, &
                       padded_n, flags, count, input_distance, output_distance, stream, stat, &
                       errmsg)
  end subroutine

  subroutine pointwise_crr(operation, n, input, output, factor, scale, keep, padded_n, flags, &
                           count, input_distance, output_distance, stream, stat, errmsg)
    complex(wp), intent(in), target :: input(..)
    real(wp), intent(inout), target :: output(..)
    real(wp), intent(in), target, optional :: factor(..)
    include 'pointwise.inc'
    if (present(factor)) factor_view = view_any(factor)
    call run_pointwise(operation, n, view_any(input), view_any(output), factor_view, scale, keep, &
                       padded_n, flags, count, input_distance, output_distance, stream, stat, &
                       errmsg)
  end subroutine

  subroutine pointwise_ccr(operation, n, input, output, factor, scale, keep, padded_n, flags, &
                           count, input_distance, output_distance, stream, stat, errmsg)
    complex(wp), intent(in), target :: input(..)
    complex(wp), intent(inout), target :: output(..)
    real(wp), intent(in), target, optional :: factor(..)
    include 'pointwise.inc'
    if (present(factor)) factor_view = view_any(factor)
    call run_pointwise(operation, n, view_any(input), view_any(output), factor_view, scale, keep, &
                       padded_n, flags, count, input_distance, output_distance, stream, stat, &
                       errmsg)
  end subroutine

  subroutine pointwise_ccc(operation, n, input, output, factor, scale, keep, padded_n, flags, &
                           count, input_distance, output_distance, stream, stat, errmsg)
    complex(wp), intent(in), target :: input(..)
    complex(wp), intent(inout), target :: output(..)
    complex(wp), intent(in), target :: factor(..)
    include 'pointwise.inc'
    factor_view = view_any(factor)
    call run_pointwise(operation, n, view_any(input), view_any(output), factor_view, scale, keep, &
                       padded_n, flags, count, input_distance, output_distance, stream, stat, &
                       errmsg)
  end subroutine
