plugin_settings = {'name_prefix': '', 'include_directories': public_include}
# No file has this soname.
vendor_library = shared_library('vendor', 'vendor.c', link_args: '-Wl,-soname,libvendor.so.99')

test_plugins = [
  vendor_library,
  shared_library('actor', 'actor.c', dependencies: dl_dep, kwargs: plugin_settings),
  shared_library(
    'needy',
    'actor.c',
    c_args: '-DNEEDS_VENDOR',
    link_with: vendor_library,
    dependencies: dl_dep,
    kwargs: plugin_settings,
  ),
  shared_library('ferry-composed', 'forward.c', kwargs: plugin_settings),
  shared_library('wrong', 'forward.c', c_args: '-DSWAPS_DIRECTIONS', kwargs: plugin_settings),
  shared_library('ferry-declines', 'forward.c', c_args: '-DDECLINES', kwargs: plugin_settings),
  shared_library('swapped', 'layer.c', c_args: '-DSWAPS', kwargs: plugin_settings),
  shared_library('ferry-nopointwise', 'layer.c', c_args: '-DNO_POINTWISE', kwargs: plugin_settings),
  shared_library('ferry-wraps', 'layer.c', c_args: '-DWRAPS', kwargs: plugin_settings),
  shared_library('ferry-sparse', 'layer.c', c_args: '-DSPARSE', kwargs: plugin_settings),
  shared_library('ferry-copies', 'layer.c', c_args: '-DCOPIES', kwargs: plugin_settings),
]
test_plugin_folder = meson.current_build_dir()
