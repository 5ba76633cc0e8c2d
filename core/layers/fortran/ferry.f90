! ferry for Fortran 2018. These names are the whole interface: the ferry_mod_ modules are internal.
module ferry
  use ferry_mod_status, only: FERRY_SUCCESS, FERRY_INVALID_ARGUMENT, FERRY_UNSUPPORTED, &
    FERRY_OUT_OF_MEMORY, FERRY_UNAVAILABLE, FERRY_FAILURE, ferry_last_error, ferry_set_last_error
  use ferry_mod_runtime, only: ferry_init, ferry_finalize, ferry_backend_name, ferry_version, &
    ferry_report, ferry_range_push, ferry_range_pop
  use ferry_mod_device, only: ferry_device_api, ferry_device_count, ferry_device_set, &
    ferry_device_get, ferry_device_activate, ferry_device_describe, ferry_device_synchronize, &
    ferry_device_override, FERRY_DEVICE_CHOSEN
  use ferry_mod_stream, only: ferry_stream, ferry_stream_create, ferry_stream_wrap, &
    ferry_stream_handle, ferry_stream_synchronize, ferry_stream_wait, ferry_event, &
    ferry_event_create, ferry_event_record, ferry_event_query, ferry_event_synchronize, &
    ferry_destroy
  use ferry_mod_memory, only: FERRY_MEMORY_HOST, FERRY_MEMORY_PINNED, FERRY_MEMORY_DEVICE, &
    FERRY_MEMORY_UNIFIED, FERRY_DEVICE_CURRENT, ferry_malloc, ferry_malloc_on, ferry_free, &
    ferry_free_async, ferry_free_sync, ferry_memcpy, ferry_memset, ferry_memtype_of
  use ferry_mod_pool, only: ferry_pool_stats, ferry_pool_stats_get, ferry_pool_print, &
    ferry_pool_trim
  use ferry_mod_mirror, only: ferry_mirror, ferry_mirror_create, ferry_mirror_describe, &
    ferry_mirror_resize, ferry_mirror_upload, ferry_mirror_download, ferry_destroy
  use ferry_mod_plan, only: ferry_plan, ferry_destroy
  use ferry_mod_creation, only: FERRY_SINGLE, FERRY_ON_HOST
  use ferry_mod_operators, only: FERRY_FACTOR_REAL, FERRY_FACTOR_COMPLEX, FERRY_FACTOR_SPINOR
  use ferry_mod_pointwise, only: FERRY_TIMES_REAL, FERRY_TIMES_MIXED, FERRY_TIMES_COMPLEX, &
    FERRY_TIMES_CONJUGATE, FERRY_TIMES_SPINOR, FERRY_SQUARE_REAL, FERRY_SQUARE_COMPLEX, &
    FERRY_SQUARE_SPINOR
  use ferry_mod_double, only: ferry_forward, ferry_backward, ferry_apply, ferry_add_density, &
    ferry_convolve, ferry_exchange, ferry_pointwise
  use ferry_mod_single, only: ferry_forward, ferry_backward, ferry_apply, ferry_add_density, &
    ferry_convolve, ferry_exchange, ferry_pointwise
  use ferry_mod_addresses, only: ferry_forward, ferry_backward
  use ferry_mod_pw, only: FERRY_PW_REAL, FERRY_PW_REAL_HALF, FERRY_PW_COMPLEX, &
    ferry_pw_plan_create, ferry_pw_plan_update
  use ferry_mod_pw_halves, only: ferry_plane_plan_create, ferry_stick_plan_create, &
    ferry_plane_apply, ferry_plane_add_density
  use ferry_mod_fft, only: FERRY_FFT_COMPLEX, FERRY_FFT_REAL, FERRY_FFT_IDLE_LAST, &
    ferry_fft_plan_create
  use ferry_mod_map, only: ferry_map_create
  use ferry_mod_partial, only: ferry_partial_plan_create
  implicit none
end module
