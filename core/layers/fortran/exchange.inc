    ! The end of each procedure behind ferry_exchange. See specifics.inc.
    if (present(orbital_output)) orbital_output_view = view_any(orbital_output)
    call run_exchange(plan, view_any(input), view_any(output), view_any(kernel), orbital_view, &
                      weights, scale, keep, band_plan, orbital_plan, components, with_itself, &
                      orbital_output_view, band_weights, count, input_distance, output_distance, &
                      orbital_count, orbital_distance, orbital_output_distance, stream, stat, errmsg)
