    ! The rest of each procedure behind ferry_apply, after its arrays. See specifics.inc.
    type(ferry_plan), intent(in) :: plan
    real(c_double), intent(in), optional :: scale, keep
    type(ferry_plan), intent(in), optional :: output_plan
    integer, intent(in), optional :: potential_kind, count, input_distance, output_distance
    type(ferry_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(array), allocatable :: diagonal_view  ! absent below unless it is allocated
    if (present(diagonal)) diagonal_view = view_any(diagonal)
    call run_apply(plan, view_any(input), view_any(output), view_any(potential), scale, &
                   diagonal_view, keep, output_plan, potential_kind, count, input_distance, &
                   output_distance, stream, stat, errmsg)
