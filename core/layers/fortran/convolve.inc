    ! The rest of each procedure behind ferry_convolve, after its arrays. See specifics.inc.
    type(ferry_plan), intent(in) :: plan
    real(c_double), intent(in), optional :: scale, keep
    integer, intent(in), optional :: kernel_kind, count, input_distance, output_distance
    type(ferry_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(array), allocatable :: partner_view  ! absent below unless it is allocated
    if (present(partner)) partner_view = view_any(partner)
    call run_convolve(plan, view_any(input), view_any(output), view_any(kernel), scale, &
                      partner_view, keep, kernel_kind, count, input_distance, output_distance, &
                      stream, stat, errmsg)
