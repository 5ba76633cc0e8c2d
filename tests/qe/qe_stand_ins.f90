! What QE gives the module: an error handler and clocks. These record their calls, and return.
module qe_records
  implicit none
  character(1000) :: last_error = ''
  logical :: errors_are_expected = .false., is_timing = .false.
  integer :: timed_calls = 0
end module

subroutine errore(routine, message, code)
  use qe_records
  implicit none
  character(*), intent(in) :: routine, message
  integer, intent(in) :: code
  if (code > 0) last_error = routine//': '//message
  if (.not. errors_are_expected) error stop trim(last_error)
end subroutine

subroutine start_clock(label)
  use qe_records
  implicit none
  character(*) :: label
  if (is_timing .or. label /= 'ferry') error stop 'the clock was started twice'
  is_timing = .true.
end subroutine

subroutine stop_clock(label)
  use qe_records
  implicit none
  character(*) :: label
  if (.not. is_timing .or. label /= 'ferry') error stop 'the clock was not running'
  is_timing = .false.
  timed_calls = timed_calls + 1
end subroutine
