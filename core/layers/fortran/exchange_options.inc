    ! The arguments of ferry_exchange that are no fields.
    type(ferry_plan), intent(in) :: plan
    real(c_double), intent(in), optional :: weights(:), scale, keep, band_weights(:)
    type(ferry_plan), intent(in), optional :: band_plan, orbital_plan
    integer, intent(in), optional :: components, count, input_distance, output_distance
    integer, intent(in), optional :: orbital_count, orbital_distance, orbital_output_distance
    logical, intent(in), optional :: with_itself
    type(ferry_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
