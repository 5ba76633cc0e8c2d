! Turns Quantum ESPRESSO's FFT descriptors into the arguments of ferry_qe. ferry-port-qe copies this
! to Modules/, and only QE's build compiles it.
#if defined(__CUDA)
#error A tree that ferry-port-qe has changed builds for CPUs only. Run ferry-port-qe --undo.
#endif
module ferry_fields
  use fft_types, only: fft_type_descriptor
  use ferry_qe
  implicit none

contains

  type(qe_grid) function grid_of(d)
    type(fft_type_descriptor), intent(in) :: d
    grid_of = qe_grid([d%nr1, d%nr2, d%nr3], d%nr1x, d%my_i0r3p, d%my_nr3p, d%my_i0r2p, d%my_nr2p, &
                      d%lgamma, d%lpara, d%comm)
  end function

  ! The Miller indices of the descriptor's G vectors, or of those that `igk` picks.
  function miller_of(d, igk) result(mill)
    type(fft_type_descriptor), intent(in) :: d
    integer, intent(in), optional :: igk(:)
    integer, allocatable :: mill(:, :)
    if (present(igk)) then
      mill = qe_miller(grid_of(d), d%nr2x, d%nr3x, d%isind, d%nl(igk))
    else
      mill = qe_miller(grid_of(d), d%nr2x, d%nr3x, d%isind, d%nl(:d%ngm))
    end if
  end function

end module
