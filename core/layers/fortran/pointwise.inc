    ! The rest of each procedure behind ferry_pointwise, after its arrays, up to the factor.
    integer, intent(in) :: operation, n(:)
    real(c_double), intent(in), optional :: scale, keep
    integer, intent(in), optional :: padded_n(:), flags, count, input_distance, output_distance
    type(ferry_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(array), allocatable :: factor_view  ! absent below unless it is allocated
