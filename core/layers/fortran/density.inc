    ! The rest of each procedure behind ferry_add_density, after its arrays. See specifics.inc.
    type(ferry_plan), intent(in) :: plan
    real(c_double), intent(in), optional :: scale, weights(:)
    integer, intent(in), optional :: density_kind, count, input_distance
    type(ferry_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call run_density(plan, view_any(input), view_any(density), scale, weights, density_kind, &
                     count, input_distance, stream, stat, errmsg)
