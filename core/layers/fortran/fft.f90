! ferry/fft.h.
module ferry_mod_fft
  use, intrinsic :: iso_c_binding
  use ferry_mod_creation
  use ferry_mod_field
  use ferry_mod_plan
  use ferry_mod_status
  implicit none
  private
  public :: ferry_fft_plan_create

  integer, parameter, public :: FERRY_FFT_COMPLEX = 0
  integer, parameter, public :: FERRY_FFT_REAL = 1
  integer, parameter, public :: FERRY_FFT_IDLE_LAST = 8

  type, bind(c) :: fft_desc
    integer(c_size_t) :: struct_size
    integer(c_int64_t) :: rank, n(3), signal_stride(3) = 0, spectrum_stride(3) = 0
    integer(c_int32_t) :: kind, flags = 0
  end type

  abstract interface
    integer(c_int32_t) function fft_run(handle, input, output, stream) bind(c)
      import
      type(c_ptr), value :: handle, input, output, stream
    end function

    integer(c_int32_t) function fft_batch(handle, count, input, input_distance, output, &
                                          output_distance, stream) bind(c)
      import
      type(c_ptr), value :: handle, input, output, stream
      integer(c_int64_t), value :: count, input_distance, output_distance
    end function
  end interface

  procedure(creation), bind(c, name='ferry_fft_plan_create') :: c_create
  procedure(destruction), bind(c, name='ferry_fft_plan_destroy') :: c_destroy
  procedure(fft_run), bind(c, name='ferry_fft_forward') :: c_forward
  procedure(fft_run), bind(c, name='ferry_fft_backward') :: c_backward
  procedure(fft_batch), bind(c, name='ferry_fft_forward_many') :: c_forward_many
  procedure(fft_batch), bind(c, name='ferry_fft_backward_many') :: c_backward_many

contains

  subroutine ferry_fft_plan_create(plan, n, kind, signal_stride, spectrum_stride, stat, errmsg, &
                                   flags)
    type(ferry_plan), intent(out) :: plan
    integer, intent(in) :: n(:), kind
    integer, intent(in), optional :: signal_stride(:), spectrum_stride(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer, intent(in), optional :: flags
    character(*), parameter :: caller = 'ferry_fft_plan_create'
    type(fft_desc), target :: desc
    integer(c_int32_t) :: status
    type(plan_state) :: p
    integer :: rank
    status = FERRY_SUCCESS
    call copy_lengths(caller, 'n', n, 1, desc%n, status)
    rank = min(size(n), 3)
    if (present(signal_stride)) then
      call copy_lengths(caller, 'signal_stride', signal_stride, rank, &
                        desc%signal_stride(:rank), status)
    end if
    if (present(spectrum_stride)) then
      call copy_lengths(caller, 'spectrum_stride', spectrum_stride, rank, &
                        desc%spectrum_stride(:rank), status)
    end if
    desc%struct_size = c_sizeof(desc)
    desc%rank = rank
    desc%kind = int(kind, c_int32_t)
    desc%flags = c_flags(flags)
    if (status == FERRY_SUCCESS) status = note_origin(c_create(c_loc(desc), p%handle))
    if (status == FERRY_SUCCESS) then
      p%space = strided_field('signal', kind == FERRY_FFT_REAL, desc%n(:rank), &
                              desc%signal_stride(:rank))
      if (kind == FERRY_FFT_REAL .and. n(1) > 0) desc%n(1) = n(1)/2 + 1
      p%frequency = strided_field('spectrum', .false., desc%n(:rank), desc%spectrum_stride(:rank))
      p%batches = spaced_batches
      p%has_scale = .false.
      p%launch => launch
      p%destroy => c_destroy
      call set_precision(p, flags)
      call adopt(plan, p)
    end if
    call finish(status, stat, errmsg)
  end subroutine

  integer(c_int32_t) function launch(handle, w) result(status)
    type(c_ptr), value :: handle
    type(work) :: w
    if (w%is_batch .and. w%is_forward) then
      status = c_forward_many(handle, w%count, w%input, w%input_distance, w%output, &
                              w%output_distance, w%stream)
    else if (w%is_batch) then
      status = c_backward_many(handle, w%count, w%input, w%input_distance, w%output, &
                               w%output_distance, w%stream)
    else if (w%is_forward) then
      status = c_forward(handle, w%input, w%output, w%stream)
    else
      status = c_backward(handle, w%input, w%output, w%stream)
    end if
  end function

end module
