! With an argument, it ends in a failure that has no `stat`.
program ferry_test
  use, intrinsic :: iso_c_binding
  use checks
  use copies_test
  use double_test, only: test_double => test_operators
  use ferry
  use fft_test
  use map_test
  use memory_test
  use pw_test
  use refusals_test
  use runtime_test
  use shapes_test
  use single_test, only: test_single => test_operators
  implicit none
  character(20) :: ending
  type(ferry_plan) :: plan
  call get_command_argument(1, ending)
  select case (ending)
  case ('')
    call test_runtime()
    call test_memory()
    call test_pw()
    call test_fft()
    call test_maps()
    call test_refusals()
    call test_copies()
    call test_shapes()
    call test_double()
    call test_single()
    call conclude()
  case ('init')
    call ferry_init(errmsg=errmsg)
  case ('refusal')
    call ferry_range_push('a padded name   ')
    call ferry_range_pop()
    call ferry_pool_print()
    call ferry_finalize()
    call ferry_map_create(plan, 4, [5])
  end select
  print '(a)', 'Reached the end'
end program
