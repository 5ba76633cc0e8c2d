client = executable('client', 'client.cpp', dependencies: ferry_dep, override_options: quick_build)

test(
  'loader',
  executable(
    'loader',
    ['choice_test.cpp', 'info_test.cpp', 'rejection_test.cpp', 'settings_test.cpp'],
    dependencies: [process_dep, catch_dep],
    cpp_pch: '../support/precompiled.hpp',
    override_options: ['optimization=0'],
  ),
  depends: [client, ferry_info, test_plugins, plugin_links],
  kwargs: test_settings,
)
