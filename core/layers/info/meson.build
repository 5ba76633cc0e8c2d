# The installed program finds the library wherever the prefix is moved.
climb = []
foreach part : get_option('bindir').split('/')
  climb += '..'
endforeach
libdir = get_option('libdir')

ferry_info = executable(
  'ferry-info',
  ['facts.cpp', 'main.cpp', 'self_test.cpp', 'speed.cpp'],
  include_directories: core_include,
  dependencies: [ferry_dep, fmt_dep, json_dep],
  override_options: modest_build,
  install: true,
  install_rpath: fs.is_absolute(libdir) ? libdir : '$ORIGIN' / '/'.join(climb) / libdir,
)
