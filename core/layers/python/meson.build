if not get_option('python').enabled()
  subdir_done()
endif

python = import('python').find_installation(pure: false)
package_folder = python.get_install_dir() / 'ferry'

# nanobind comes as sources, inside its Python package.
nanobind = fs.parent(run_command(python, '-m', 'nanobind', '--include_dir', check: true).stdout().strip())
nanobind_headers = declare_dependency(
  compile_args: ['-isystem' + nanobind / 'include', '-isystem' + nanobind / 'ext/robin_map/include'],
  dependencies: python.dependency().as_system(),
)
nanobind_library = static_library(
  'nanobind',
  nanobind / 'src/nb_combined.cpp',
  cpp_args: ['-fno-strict-aliasing', '-w'],
  dependencies: nanobind_headers,
  gnu_symbol_visibility: 'hidden',
  override_options: ['optimization=s'],
  pic: true,
)

# The package carries libferry in lib/, with the plugins in lib/ferry/, where the core looks for
# them. A wheel cannot hold links, so the library is copied under its soname. Built alone, the
# package uses the installed core.
carried = []
if builds_core
  copy = {'command': ['cp', '@INPUT@', '@OUTPUT@'], 'install': true, 'install_tag': 'python-runtime'}
  carried += custom_target(input: libferry, output: 'libferry.so.' + soversion, install_dir: package_folder / 'lib', kwargs: copy)
  foreach name, plugin : plugins
    carried += custom_target(
      input: plugin,
      output: fs.name(plugin.full_path()),
      install_dir: package_folder / 'lib/ferry',
      kwargs: copy,
    )
  endforeach
endif

# An RPATH, unlike a RUNPATH, comes before LD_LIBRARY_PATH, which may lead to an older libferry.
extension = python.extension_module(
  '_core',
  ['memory.cpp', 'module.cpp', 'operands.cpp', 'plans.cpp'],
  dependencies: [ferry_dep, nanobind_headers, openmp_dep],
  link_with: nanobind_library,
  link_args: builds_core ? ['-Wl,--disable-new-dtags,-rpath,$ORIGIN/lib'] : [],
  install: true,
  install_tag: 'python-runtime',
  subdir: 'ferry',
)

install_subdir('ferry', exclude_directories: '__pycache__', install_dir: python.get_install_dir(), install_tag: 'python-runtime')
alias_target('python-package', extension, carried)
