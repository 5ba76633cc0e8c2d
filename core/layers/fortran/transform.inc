    ! The rest of each procedure behind ferry_forward and ferry_backward, after its arrays.
    type(ferry_plan), intent(in) :: plan
    real(c_double), intent(in), optional :: scale
    integer, intent(in), optional :: count, input_distance, output_distance
    type(ferry_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call run_arrays(plan, is_forward, view_any(input), view_any(output), scale, stream, stat, &
                    errmsg, count, input_distance, output_distance)
